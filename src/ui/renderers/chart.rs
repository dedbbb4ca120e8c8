//! A chart with the numbers behind it, or a table, and where those numbers came from.

use icondata_lu as icons;
use leptos::prelude::*;

use super::faces::Faces;
use super::working::QueryButton;
use crate::api::datasets::refresh_artifact;
use crate::domain::artifact::{Artifact, Pick};
use crate::domain::data::chart::Chart;
use crate::domain::data::dataset::Refreshed;
use crate::domain::data::query::Source;
use crate::domain::data::table::Table;
use crate::domain::document::number::Number;
use crate::domain::error::AppError;
use crate::domain::ids::DatasetId;
use crate::ui::state::canvas::Insertion;
use crate::ui::state::viewer::Viewer;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Grid, Icon, notes};

pub fn view(artifact: Artifact, svg: String) -> AnyView {
    let source = source(&artifact);
    view! {
        <Faces
            names=["Chart", "Data"]
            second=move || Chart::of(&artifact).ok().map(|chart| grid(&artifact, chart.table()))
        >
            <div class="scroll chart-stage" inner_html=svg></div>
        </Faces>
        {source}
    }
    .into_any()
}

pub fn table(artifact: &Artifact) -> AnyView {
    view! {
        {grid(artifact, Table::read(&artifact.payload).unwrap_or_default())}
        {source(artifact)}
    }
    .into_any()
}

/// In a chat, a cell of the latest version can be picked for the document.
fn grid(artifact: &Artifact, table: Table) -> AnyView {
    let workspace = use_context::<Workspace>().filter(|_| artifact.version == artifact.latest_version);
    let (pick, cells) = (Pick::latest(artifact.id), StoredValue::new(table.clone()));
    let on_pick = workspace.map(|workspace| {
        Callback::new(move |(row, column)| match Number::of_cell(pick, &cells.read_value(), row, column) {
            Ok(number) => {
                workspace.canvas.to_insert.set(Some(Insertion::Words(number.markdown())));
                workspace.canvas.show_document();
            }
            Err(why) => workspace.tasks.attempt(async { Err(AppError::Invalid(why)) }),
        })
    });
    view! { <Grid table on_pick /> }.into_any()
}

fn source(artifact: &Artifact) -> Option<AnyView> {
    let (id, source) = (artifact.id, Source::of(&artifact.payload)?);
    let viewer = use_context::<Viewer>().filter(|_| artifact.version == artifact.latest_version);
    let (outcome, is_busy) = (RwSignal::new(None), RwSignal::new(false));
    // What Refresh found holds only until the next upload.
    if let Some(Workspace { data, .. }) = use_context() {
        Effect::new(move || {
            data.track();
            outcome.set(None);
        });
    }
    // A query of several files may ask about each.
    let answers = StoredValue::new(Vec::new());
    let refresh = move |picked: Option<DatasetId>| {
        let Some(viewer) = viewer else { return };
        answers.update_value(|answers| {
            picked.map_or_else(Vec::new, |id| [&answers[..], &[id]].concat()).clone_into(answers)
        });
        is_busy.set(true);
        viewer.tasks.attempt(async move {
            let refreshed = refresh_artifact(id, answers.get_value()).await;
            if refreshed.is_err() {
                answers.try_update_value(Vec::pop);
            }
            is_busy.try_set(false);
            outcome.try_set(refreshed.clone().ok());
            if refreshed? == Refreshed::Changed { viewer.show_latest(id).await } else { Ok(()) }
        });
    };
    let question = move || {
        let Some(Refreshed::Asks { why, choices }) = outcome.get() else { return None };
        let choice = |(dataset, title): (DatasetId, String)| {
            view! {
                <button type="button" class="button small" dir="auto" disabled=is_busy on:click=move |_| refresh(Some(dataset))>
                    {title}
                </button>
            }
        };
        Some(view! {
            <div class="doubt" role="group" aria-label="File to use">
                <p dir="auto" role="status">{why} " Which file should it use?"</p>
                {choices.into_iter().map(choice).collect_view()}
            </div>
        })
    };
    let status = move || match outcome.get() {
        Some(Refreshed::Same(title)) => Some(format!("Up to date with {title}")),
        _ => None,
    };
    let button = viewer.map(|_| {
        view! {
            <span role="status">{status}</span>
            <button
                type="button"
                class="button small edits"
                title="Compute it again from the newest uploads of its files"
                aria-busy=move || is_busy.get().to_string()
                on:click=move |_| if !is_busy.get_untracked() { refresh(None) }
            >
                <Icon icon=icons::LuRefreshCw />
                "Refresh"
            </button>
        }
    });
    let (pick, is_latest) = (Pick::at(id, artifact.version), viewer.is_some());
    let query = use_context::<Viewer>().map(|viewer| view! { <QueryButton viewer pick is_latest /> });
    let footer = view! {
        <footer class="data-source">
            <Icon icon=icons::LuDatabase />
            <p dir="auto">{source.caption()}</p>
            {query}
            {button}
            {question}
            {notes(source.notes)}
        </footer>
    };
    Some(footer.into_any())
}
