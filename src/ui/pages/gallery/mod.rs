//! `/artifacts`: all of the user's documents and artifacts. Its filters, order and layout are in the URL.

mod documents;

use crate::api::projects::list_projects;
use icondata_lu as icons;
use leptos::prelude::*;

use documents::Documents;

use super::PlainPage;
use crate::api::artifacts::{artifact_facets, delete_artifact, list_artifacts};
use crate::domain::artifact::{ArtifactFilter, ArtifactSummary, GalleryItem, Pick, Sort, kind, language};
use crate::domain::page::Page;
use crate::ui::panel::SlideOver;
use crate::ui::renderers::Thumbnail;
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::left_edit::LeftEdit;
use crate::ui::state::url::UrlQuery;
use crate::ui::state::viewer::Viewer;
use crate::ui::widgets::{Ago, Empty, Icon, IconButton, Loaded, SearchField, ShowMore, Tabs};

#[component]
pub fn GalleryPage() -> impl IntoView {
    let url = UrlQuery::new();
    let viewer = Viewer::new("/artifacts".to_owned().into(), None);
    let filter = Memo::new(move |_| ArtifactFilter {
        artifact_type: url.get("type"),
        language: url.get("language"),
        project_id: url.parse("project"),
        q: url.get("q"),
        sort: if url.get("sort").is_some_and(|sort| sort == "title") { Sort::Title } else { Sort::Recent },
        ..ArtifactFilter::default()
    });
    let grid = Memo::new(move |_| url.get("view").is_none_or(|view| view != "list"));
    let first_page = Resource::new(move || (filter.get(), grid.get()), |(filter, grid)| list_artifacts(filter, grid));
    let facets = Resource::new(|| (), |()| async { futures::try_join!(artifact_facets(), list_projects()) });

    let selects = move || {
        let ((types, languages), projects) = facets.get().and_then(Result::ok).unwrap_or_default();
        let projects = projects.into_iter().map(|project| (project.id.to_string(), project.name)).collect();
        let labelled = |values: Vec<String>, label: fn(&str) -> &str| {
            values.iter().map(|value| (value.clone(), label(value).to_owned())).collect()
        };
        // One with nothing to choose is left out, unless the URL has it set.
        let select = |name, label, all: &str, mut options: Vec<_>| {
            options.insert(0, (String::new(), all.to_owned()));
            (options.len() > 1 || untrack(|| url.get(name)).is_some())
                .then(|| view! { <Select url name label options /> })
        };
        [
            select("project", "Project", "All projects", projects),
            select("type", "Type", "All types", labelled(types, kind::label)),
            select("language", "Language", "All code languages", labelled(languages, language::label)),
        ]
    };
    let results = move |page| view! { <Results page viewer filter=filter.get_untracked() grid=grid.get_untracked() /> };
    view! {
        <PlainPage title="Artifacts">
            <div class="filters">
                <SearchField
                    label="Search documents and artifacts"
                    value=Signal::derive(move || url.get("q").unwrap_or_default())
                    on_search=move |q| url.set("q", q)
                />
                <Transition>{selects}</Transition>
                <Select
                    url
                    name="sort"
                    label="Sort"
                    options=vec![(String::new(), "Most recent".into()), ("title".into(), "A to Z".into())]
                />
                <Tabs
                    label="Layout"
                    options=vec!["Grid", "List"]
                    chosen=Signal::derive(move || usize::from(!grid.get()))
                    on_choose=move |index: usize| url.set("view", ["", "list"][index].into())
                />
            </div>
            <Documents filter grid />
            <Loaded resource=first_page children=results />
        </PlainPage>
        <SlideOver viewer />
    }
}

/// Sets the URL's parameter `name`. Each option is a value and its label.
#[component]
fn Select(url: UrlQuery, name: &'static str, label: &'static str, options: Vec<(String, String)>) -> impl IntoView {
    let option = |(value, text): (String, String)| {
        let own = value.clone();
        let chosen = Memo::new(move |_| url.get(name).unwrap_or_default() == own);
        view! {
            <option value=value selected=chosen prop:selected=chosen>
                {text}
            </option>
        }
    };
    view! {
        <select class="select" aria-label=label on:change=move |event| url.set(name, event_target_value(&event))>
            {options.into_iter().map(option).collect_view()}
        </select>
    }
}

#[component]
fn Results(page: Page<GalleryItem>, viewer: Viewer, filter: ArtifactFilter, grid: bool) -> impl IntoView {
    let items = RwSignal::new(page.items);
    viewer.keep_titles(move |id, title| {
        items
            .write()
            .iter_mut()
            .filter(|item| item.summary.id == id)
            .for_each(|item| item.summary.title = Some(title.clone()));
    });
    let (title, hint) = if filter.q.is_some() || filter.artifact_type.is_some() || filter.language.is_some() {
        ("No artifacts match", "Try other words, or clear a filter.")
    } else {
        ("No artifacts yet", "Charts, code and pages from all your chats collect here.")
    };
    let next_page = move |cursor| list_artifacts(ArtifactFilter { cursor: Some(cursor), ..filter.clone() }, grid);
    view! {
        <ul class=if grid { "gallery as-grid" } else { "gallery as-list" } aria-label="Artifacts">
            <For each=move || items.get() key=|item| (item.summary.id, item.summary.title.clone()) let:item>
                <Item item items viewer />
            </For>
        </ul>
        <Show when=move || items.read().is_empty()>
            <Empty icon=icons::LuShapes title hint />
        </Show>
        <ShowMore items next=page.next fetch=next_page />
    }
}

fn kind_line(kind: &str, is_shared: bool) -> impl IntoView + use<> {
    view! { <span class="gallery-kind">{if is_shared { format!("Shared · {kind}") } else { kind.into() }}</span> }
}

#[component]
fn Item(item: GalleryItem, items: RwSignal<Vec<GalleryItem>>, viewer: Viewer) -> impl IntoView {
    let name = item.summary.name();
    let ArtifactSummary { id, version, thread_id, thread_title, artifact_type, language, updated_at, .. } =
        item.summary;
    let confirmations = Confirmations::of_page();
    let detail = format!("“{name}” will be deleted for good, with all its versions.");
    let delete = move |()| {
        let question = Question { title: "Delete this artifact?", detail: detail.clone(), action: "Delete" };
        viewer.tasks.attempt(async move {
            if confirmations.ask(question).await {
                delete_artifact(id).await?;
                LeftEdit::forget(id);
                viewer.pick.get_untracked().filter(|pick| pick.id == id).inspect(|_| viewer.hide());
                items.try_update(|items| items.retain(|item| item.summary.id != id));
            }
            Ok(())
        });
    };
    let thumbnail = item.thumbnail.map(|html| view! { <Thumbnail id version name=name.clone() html /> });
    view! {
        <li class="gallery-item" class:open=move || viewer.pick.get().is_some_and(|pick| pick.id == id)>
            {thumbnail}
            <div class="gallery-details">
                <Icon icon=kind::icon(&artifact_type) />
                <button type="button" class="gallery-title" dir="auto" on:click=move |_| viewer.open(Pick::latest(id))>
                    {name.clone()}
                </button>
                {kind_line(&kind::describe(&artifact_type, language.as_deref()), item.is_shared)}
                <a
                    class="gallery-chat"
                    href=format!("/c/{thread_id}?artifact={id}")
                    dir="auto"
                    title="Open in its chat"
                >
                    {thread_title}
                </a>
                <Ago time=updated_at />
                <IconButton icon=icons::LuTrash2 label=format!("Delete {name}") on_press=delete />
            </div>
        </li>
    }
}
