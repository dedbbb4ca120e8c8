//! A project's sources and datasets.

use std::sync::Arc;

use futures::lock::Mutex;
use icondata_lu as icons;
use leptos::prelude::*;

use crate::api::projects::{remove_project_dataset, remove_project_source};
use crate::domain::data::dataset::Dataset;
use crate::domain::ids::{DatasetId, SourceId, SpaceId};
use crate::domain::project::Role;
use crate::domain::source::Source;
use crate::domain::text::counted;
use crate::ui::browser;
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::tasks::Tasks;
use crate::ui::state::uploads::{As, send_file};
use crate::ui::widgets::{Banner, FileDialog, FileInput, Icon, IconButton};

#[derive(Clone, Copy)]
enum File {
    Source(SourceId),
    Dataset(DatasetId),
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
    let line = StoredValue::new(Arc::new(Mutex::new(())));
    let add = move |files: Vec<web_sys::File>| {
        failures.set(Vec::new());
        reading.write().extend(files.iter().map(web_sys::File::name));
        for file in files {
            let (name, line) = (file.name(), line.get_value());
            let sending = async move {
                let (_line, name) = (line.lock().await, file.name());
                send_file(&format!("projects/{id}"), As::fitting(&name), &name, &file, ArcRwSignal::default()).await
            };
            tasks.see_through(sending, move |stored| {
                failures.write().extend(stored.err().map(|why| why.to_string()));
                reading.write().retain(|other| *other != name);
                reload.run(());
            });
        }
    };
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
