//! The Data tab: this chat's datasets, and the ways to add one.

use crate::api::projects::shelve_dataset;
use icondata_lu as icons;
use leptos::ev::DragEvent;
use leptos::prelude::*;
use web_sys::FileList;

use super::preview::Rows;
use super::reading::Doubts;
use crate::api::datasets::{refresh_all, remove_dataset};
use crate::domain::artifact::ArtifactSummary;
use crate::domain::artifact::kind::Kind;
use crate::domain::data::dataset::{Dataset, PASTED, RefreshedAll};
use crate::domain::ids::DatasetId;
use crate::domain::source::SourceKind;
use crate::domain::text::counted;
use crate::ui::browser;
use crate::ui::state::data::Face;
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::uploads::As;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Empty, FilePicker, Icon, IconButton, UploadList, later_files, remounting};

#[component]
pub fn DataTab() -> impl IntoView {
    let workspace = Workspace::of_page();
    let (data, dropping) = (workspace.data, RwSignal::new(false));
    // A text file that is brought here is a table, though anywhere else it would be a source.
    let add = move |files: Option<FileList>| {
        for file in browser::files(files) {
            let is_source = SourceKind::named(&file.name()).is_some_and(|kind| kind != SourceKind::Text);
            workspace.upload(if is_source { As::Source } else { As::Dataset }, file.name(), file.into(), false);
        }
    };
    // Cells that are copied from a spreadsheet come with a picture of them.
    let paste = move |event: web_sys::ClipboardEvent| {
        event.prevent_default();
        let clipboard = event.clipboard_data()?;
        match clipboard.get_data("text/plain").ok().filter(|text| text.contains(['\t', '\n', '{'])) {
            Some(text) => workspace.upload(As::Dataset, PASTED.into(), text.into(), false),
            None => add(clipboard.files()),
        }
        Some(())
    };
    let drag = move |event: DragEvent| {
        event.prevent_default();
        event.stop_propagation();
        dropping.set(event.type_() == "dragover");
        add(event.data_transfer().filter(|_| event.type_() == "drop").and_then(|dragged| dragged.files()));
    };
    let clear = |event: web_sys::Event| event_target::<web_sys::HtmlInputElement>(&event).set_value("");
    let (outcome, is_busy) = (RwSignal::new(RefreshedAll::default()), RwSignal::new(false));
    Effect::new(move || data.datasets.with(|_| outcome.set(RefreshedAll::default())));
    let is_data = |listed: &ArtifactSummary| Kind::of(&listed.artifact_type).is_some_and(Kind::is_data);
    let has_figures = move || !data.datasets.read().is_empty() && workspace.artifacts.read().iter().any(is_data);
    let refresh = move |moves_on: Option<bool>| {
        let Some(thread) = workspace.thread.get_untracked().filter(|_| !is_busy.get_untracked()) else { return };
        is_busy.set(true);
        workspace.tasks.attempt(async move {
            let lines = refresh_all(thread, moves_on).await;
            is_busy.try_set(false);
            lines.map(|lines| _ = outcome.try_set(lines))
        });
    };
    let ids = move || data.datasets.read().iter().map(|dataset| dataset.id).collect::<Vec<_>>();
    view! {
        <section
            class="side-body data-tab"
            class:dropping=dropping
            aria-label="Data"
            on:dragover=drag
            on:dragleave=drag
            on:drop=drag
            on:paste=move |event| _ = paste(event)
        >
            <div class="data-add edits">
                <FilePicker kind=As::Dataset label="Data files" accept=".csv,.tsv,.txt,.xlsx,.xlsm,.json,.jsonl,.ndjson" />
                <input aria-label="Paste cells" placeholder="or paste cells here" on:input=clear />
            </div>
            <UploadList kind=As::Dataset in_chat=false />
            <Show when=has_figures>
                <div class="refresh-all edits">
                    <button type="button" class="button small" aria-busy=move || is_busy.get().to_string() on:click=move |_| refresh(None)>
                        <Icon icon=icons::LuRefreshCw />
                        "Refresh all"
                    </button>
                    <div role="status">{move || outcome.get().lines.into_iter().map(|line| view! { <p dir="auto">{line}</p> }).collect_view()}</div>
                    {move || later_files(outcome.get().offers, is_busy, move |moves| refresh(Some(moves)))}
                </div>
            </Show>
            <For each=ids key=|id| *id children=card />
            <Show when=move || data.datasets.read().is_empty()>
                <Empty
                    icon=icons::LuFileSpreadsheet
                    title="No data yet"
                    hint="Drop a CSV, Excel or JSON file here. The model sees its columns, and Tandem computes every number."
                />
            </Show>
        </section>
    }
}

fn card(id: DatasetId) -> impl IntoView {
    let data = Workspace::of_page().data;
    let dataset = Memo::new(move |_| data.get(id));
    remounting(move || dataset.get().map(|dataset| view! { <Card dataset /> }))
}

#[component]
fn Card(dataset: Dataset) -> impl IntoView {
    let Workspace { data, thread, tasks, team, .. } = Workspace::of_page();
    let (id, title, size, confirmations) = (dataset.id, dataset.title(), dataset.size(), Confirmations::of_page());
    let question = Question {
        title: "Remove this dataset?",
        detail: format!("Charts and tables that were made from {title} keep their numbers."),
        action: "Remove",
    };
    let remove = move |()| {
        let question = question.clone();
        tasks.attempt(async move {
            match thread.get_untracked() {
                Some(thread) if confirmations.ask(question).await => remove_dataset(thread, id).await,
                _ => Ok(()),
            }
        });
    };
    let shelve = move |()| {
        if let Some(thread) = thread.get_untracked() {
            tasks.attempt(shelve_dataset(thread, id));
        }
    };
    let (own, upload) = (title.clone(), dataset.upload_id);
    let is_earlier = move || {
        own != PASTED && data.datasets.read().iter().any(|other| other.upload_id > upload && other.title() == own)
    };
    let open = move |face| move |_| data.open.set(Some((id, face)));
    let notes = (!dataset.shape.warnings.is_empty()).then(|| {
        let text = format!("{} on how it was read", counted(dataset.shape.warnings.len(), "note"));
        view! {
            <button type="button" class="link data-notes" on:click=open(Face::Rows)>
                <Icon icon=icons::LuInfo />
                {text}
            </button>
        }
    });
    view! {
        <article class="dataset" aria-label=title.clone()>
            <header>
                <div class="card-text">
                    <h2 class="card-title" dir="auto">
                        {title.clone()}
                    </h2>
                    <span class="card-facts">{size} {move || is_earlier().then_some(" · earlier edition")} {dataset.of_project.then_some(" · the project's")}</span>
                </div>
                {(!dataset.of_project).then(|| view! {
                    <Show when=move || team.is_in_project()>
                        <IconButton class="edits" icon=icons::LuFolderUp label="Add to the project" on_press=shelve />
                    </Show>
                    <IconButton class="edits" icon=icons::LuTrash2 label="Remove" on_press=remove />
                })}
            </header>
            <Doubts dataset=dataset.clone() />
            <Rows dataset offset=0_usize limit=3 editable=false />
            {notes}
            <div class="actions">
                <button type="button" class="button small" on:click=open(Face::Rows)>
                    "Open"
                </button>
                <button type="button" class="button small edits" on:click=open(Face::Chart)>
                    <Icon icon=icons::LuChartColumn />
                    "Make a chart"
                </button>
            </div>
        </article>
    }
}
