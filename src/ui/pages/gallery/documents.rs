//! The chats' documents, above the artifacts.

use icondata_lu as icons;
use leptos::prelude::*;

use crate::api::document::list_documents;
use crate::domain::artifact::ArtifactFilter;
use crate::domain::document::finding::Listed;
use crate::domain::page::Page;
use crate::ui::widgets::{Ago, Icon, Loaded, ShowMore, passage};

/// A type or a language is a filter for artifacts alone.
#[component]
pub fn Documents(filter: Memo<ArtifactFilter>, grid: Memo<bool>) -> impl IntoView {
    let fetch = async |(filter, grid): (ArtifactFilter, bool)| match (&filter.artifact_type, &filter.language) {
        (None, None) => list_documents(filter.project_id, filter.q, filter.sort, None, grid).await,
        _ => Ok(Page { items: Vec::new(), next: None }),
    };
    let first_page = Resource::new(move || (filter.get(), grid.get()), fetch);
    let results = move |page: Page<Listed>| {
        let (filter, grid, has_any) = (filter.get_untracked(), grid.get_untracked(), !page.items.is_empty());
        let items = RwSignal::new(page.items);
        let next_page =
            move |cursor| list_documents(filter.project_id, filter.q.clone(), filter.sort, Some(cursor), grid);
        has_any.then(|| {
            view! {
                <h2 class="gallery-heading">"Documents"</h2>
                <ul class=if grid { "gallery as-grid" } else { "gallery as-list" } aria-label="Documents">
                    <For each=move || items.get() key=|listed| listed.chat.id children=item />
                </ul>
                <ShowMore items next=page.next fetch=next_page />
                <h2 class="gallery-heading">"Artifacts"</h2>
            }
        })
    };
    view! { <Loaded resource=first_page children=results /> }
}

fn item(Listed { chat, name, thumbnail, is_shared }: Listed) -> impl IntoView {
    let path = chat.path();
    view! {
        <li class="gallery-item of-document">
            {thumbnail.map(|html| view! { <div class="thumbnail prose" inert inner_html=html></div> })}
            <div class="gallery-details">
                <Icon icon=icons::LuFileText />
                <a class="gallery-title" href=path dir="auto">
                    {name}
                </a>
                {super::kind_line("Document", is_shared)}
                <span class="gallery-chat" dir="auto">
                    {chat.title}
                </span>
                <Ago time=chat.updated_at />
            </div>
            {chat.passage.map(passage)}
        </li>
    }
}
