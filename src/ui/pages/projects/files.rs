//! A project's sources and datasets.

use icondata_lu as icons;
use leptos::prelude::*;
use leptos_router::location::Url;

use crate::api::projects::{remove_project_dataset, remove_project_source};
use crate::domain::data::dataset::{Dataset, is_spreadsheet};
use crate::domain::error::AppResult;
use crate::domain::ids::{DatasetId, SourceId, SpaceId};
use crate::domain::limits;
use crate::domain::project::Role;
use crate::domain::source::Source;
use crate::domain::text::counted;
use crate::ui::browser;
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::{Banner, FileDialog, FileInput, Icon, IconButton};

#[derive(Clone, Copy)]
enum File {
    Source(SourceId),
    Dataset(DatasetId),
}

async fn upload(project: SpaceId, file: &web_sys::File) -> AppResult<()> {
    let (limit, route) =
        if is_spreadsheet(&file.name()) { (limits::DATASET, "datasets") } else { (limits::SOURCE, "sources") };
    limit.check(file.size() as usize)?;
    let url = format!("/api/app/projects/{project}/{route}?name={}", Url::escape(&file.name()));
    browser::post::<serde_json::Value>(&url, file, ArcRwSignal::default()).await.map(drop)
}

#[component]
pub fn Files(
    id: SpaceId,
    role: Memo<Role>,
    sources: RwSignal<Vec<Source>>,
    datasets: RwSignal<Vec<Dataset>>,
    reload: Callback<()>,
) -> impl IntoView {
    let (tasks, confirmations, dialog) = (Tasks::new(), Confirmations::of_page(), FileDialog::default());
    let (reading, failures) = (RwSignal::new(Vec::<String>::new()), RwSignal::new(Vec::<String>::new()));
    let add = move |files: Vec<web_sys::File>| {
        failures.set(Vec::new());
        reading.write().extend(files.iter().map(web_sys::File::name));
        tasks.spawn(async move {
            for file in files {
                let failure = upload(id, &file).await.err().map(|why| format!("{}: {why}", file.name()));
                failures.write().extend(failure);
                reading.write().retain(|name| *name != file.name());
                reload.run(());
            }
        });
    };
    browser::guard_unload(move || !reading.read_untracked().is_empty());
    let dropped = move |event: web_sys::DragEvent| {
        event.prevent_default();
        add(browser::dropped_files(&event));
    };
    let row = move |file: File, name: String, facts: String| {
        let (icon, loss) = match file {
            File::Source(_) => {
                (icons::LuBookOpen, "Its citations in every chat of the project will be marked as not found.")
            }
            File::Dataset(_) => {
                (icons::LuFileSpreadsheet, "Charts and tables that were made from it keep their numbers.")
            }
        };
        let detail = format!("{name} will be gone from all of the project's chats. {loss}");
        let remove = move |()| {
            let question = Question { title: "Remove this file?", detail: detail.clone(), action: "Remove" };
            tasks.attempt(async move {
                match (confirmations.ask(question).await, file) {
                    (false, _) => return Ok(()),
                    (true, File::Source(source)) => remove_project_source(id, source).await?,
                    (true, File::Dataset(dataset)) => remove_project_dataset(id, dataset).await?,
                }
                reload.run(());
                Ok(())
            });
        };
        view! {
            <li class="setting-row member-row">
                <div><Icon icon /> <span dir="auto">{name.clone()}</span> <span class="hint">{facts}</span></div>
                {(role.get() >= Role::Editor).then(|| view! { <IconButton icon=icons::LuTrash2 label=format!("Remove {name}") on_press=remove /> })}
            </li>
        }
    };
    let rows = move || {
        let of_source = |source: Source| {
            let facts = [format!("{} · {}", source.kind.label(), source.size())].into_iter().chain(source.warnings);
            row(File::Source(source.id), source.name, facts.collect::<Vec<_>>().join(" · "))
        };
        let of_dataset = |dataset: Dataset| {
            let notes = Some(dataset.shape.warnings.len()).filter(|count| *count > 0);
            let notes =
                notes.map(|count| format!(" · {} on how it was read, in any chat's Data tab", counted(count, "note")));
            row(File::Dataset(dataset.id), dataset.title(), dataset.size() + &notes.unwrap_or_default())
        };
        sources.get().into_iter().map(of_source).chain(datasets.get().into_iter().map(of_dataset)).collect_view()
    };
    view! {
        <section class="setting" aria-label="Files" on:dragover=|event| event.prevent_default() on:drop=dropped>
            <h2>"Sources and datasets"</h2>
            <p class="hint">"Every chat in the project can quote and query these."</p>
            <ul class="setting-list">{rows}</ul>
            {move || failures.get().into_iter().map(|message| view! { <Banner message /> }).collect_view()}
            <div class="actions" hidden=move || { role.get() < Role::Editor }>
                <span class="hint" role="status" dir="auto">{move || reading.read().first().map(|name| format!("Reading {name}…"))}</span>
                <button type="button" class="button" on:click=move |_| dialog.open()>
                    <Icon icon=icons::LuUpload />
                    "Add files"
                </button>
                <FileInput dialog label="Files for the project" multiple=true on_choose=add />
            </div>
        </section>
    }
}
