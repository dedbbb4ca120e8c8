//! The Sources tab: this chat's sources, and a search through them.

use crate::api::projects::shelve_source;
use icondata_lu as icons;
use leptos::prelude::*;

use crate::api::sources::{find_passages, remove_source, where_cited};
use crate::domain::source::citation::{Citation, WHAT_FOUND_MEANS};
use crate::domain::source::{Hit, Source};
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::sources::Sources;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::uploads::As;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Empty, FilePicker, Icon, IconButton, SearchField, UploadList};

#[component]
pub fn SourcesTab() -> impl IntoView {
    let Sources { listed, query, .. } = Workspace::of_page().sources;
    let has_any = Memo::new(move |_| !listed.read().is_empty());
    let is_searching = Memo::new(move |_| has_any.get() && !query.read().trim().is_empty());
    let all = move || {
        view! {
            <ul class="source-list">
                <For each=move || listed.get() key=|source| (source.id, source.of_project) children=row />
            </ul>
        }
    };
    view! {
        <section class="side-body sources-tab" aria-label="Sources">
            <FilePicker kind=As::Source label="Source files" accept=".pdf,.docx,.odt,.epub,.html,.htm,.md,.markdown,.txt" />
            <UploadList kind=As::Source in_chat=false />
            <Show
                when=move || has_any.get()
                fallback=|| view! {
                    <Empty
                        icon=icons::LuBookOpen
                        title="No sources yet"
                        hint="Drop a PDF, Word or text file anywhere. The model reads it, and Tandem checks every quote."
                    />
                }
            >
                <SearchField label="Search the sources" value=query on_search=move |typed| query.set(typed) />
                <Show when=move || is_searching.get() fallback=all>
                    <Hits />
                </Show>
                <p class="hint what-found-means">{WHAT_FOUND_MEANS}</p>
            </Show>
        </section>
    }
}

fn row(source: Source) -> impl IntoView {
    let (workspace, confirmations, id) = (Workspace::of_page(), Confirmations::of_page(), source.id);
    let name = StoredValue::new(source.name.clone());
    let open = move |_| workspace.open_source(Citation::new(id, Some(1), String::new()), false);
    let remove = move |()| {
        let (Some(thread), name) = (workspace.thread.get_untracked(), name.get_value()) else { return };
        workspace.tasks.attempt(async move {
            workspace.document.get_value().sync().await?;
            let detail = where_cited(thread, id).await?.consequence(&name);
            let question = Question { title: "Remove this source?", detail, action: "Remove" };
            if confirmations.ask(question).await { remove_source(thread, id).await } else { Ok(()) }
        });
    };
    let shelve = move |()| {
        if let Some(thread) = workspace.thread.get_untracked() {
            workspace.tasks.attempt(shelve_source(thread, id));
        }
    };
    let warning = |text: &String| view! { <p class="source-warning"><Icon icon=icons::LuInfo />{text.clone()}</p> };
    view! {
        <li>
            <button type="button" class="card-text" title=source.name.clone() on:click=open>
                <span class="card-title" dir="auto">{source.name.clone()}</span>
                <span class="card-facts">{format!("{} · {}", source.kind.label(), source.size())} {source.of_project.then_some(" · the project's")}</span>
            </button>
            {(!source.of_project).then(|| view! {
                <Show when=move || workspace.team.is_in_project()>
                    <IconButton class="edits" icon=icons::LuFolderUp label=format!("Add {} to the project", name.get_value()) on_press=shelve />
                </Show>
                <IconButton class="edits" icon=icons::LuTrash2 label=format!("Remove {}", source.name) on_press=remove />
            })}
            {source.warnings.iter().map(warning).collect_view()}
        </li>
    }
}

#[component]
fn Hits() -> impl IntoView {
    let (workspace, hits) = (Workspace::of_page(), RwSignal::new(None::<Vec<Hit>>));
    Effect::new(move |_| {
        workspace.sources.listed.track();
        let (thread, query) = (workspace.thread.get()?, workspace.sources.query.get());
        Tasks::new().attempt(async move { find_passages(thread, query).await.map(|found| hits.set(Some(found))) });
        Some(())
    });
    let hit = move |Hit { source, page, text, excerpt: [before, word, after] }| {
        let at = Citation::new(source.id, Some(page), text);
        view! {
            <li>
                <button type="button" class="source-hit" on:click=move |_| workspace.open_source(at.clone(), false)>
                    <span class="source-place"><span dir="auto">{source.name}</span><span>{source.kind.short_place(page)}</span></span>
                    <span dir="auto">{before}<mark>{word}</mark>{after}</span>
                </button>
            </li>
        }
    };
    let none = move || hits.read().as_ref().is_some_and(Vec::is_empty).then_some("No passage has these words.");
    view! {
        <ul class="source-list" aria-label="Passages">{move || hits.get().into_iter().flatten().map(hit).collect_view()}</ul>
        <p class="hint" role="status">{none}</p>
    }
}
