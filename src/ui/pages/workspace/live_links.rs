//! Says, for as long as it is so, that people outside can watch this chat's work change.

use icondata_lu as icons;
use leptos::prelude::*;

use crate::domain::share::Shared;
use crate::ui::state::sharing::Sharing;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::Menu;

#[component]
pub fn LiveLinks(workspace: Workspace) -> impl IntoView {
    let Workspace { followed, artifacts, document, .. } = workspace;
    let sharing = Sharing::of_page();
    // A deleted artifact has taken its links with it.
    let named = move |shared| match shared {
        Shared::Document(_) => Some((shared, "The document".to_owned(), None)),
        Shared::Artifact(id) => artifacts
            .read()
            .iter()
            .find(|listed| listed.id == id)
            .map(|listed| (shared, listed.name(), Some(listed.version))),
    };
    let watched = Memo::new(move |_| followed.get().into_iter().filter_map(named).collect::<Vec<_>>());
    let entry = move |(shared, name, version): (Shared, String, Option<i32>)| {
        let revision = move || document.read_value().stored.read_untracked().revision;
        view! {
            <button type="button" dir="auto" on:click=move |_| sharing.open(shared, version.unwrap_or_else(revision))>
                {name}
            </button>
        }
    };
    view! {
        <Show when=move || !watched.read().is_empty()>
            <div class="live-links">
                <Menu name="live-links-menu" icon=icons::LuRadio label="Shared live" list_label="Shared live" labelled=true>
                    <p class="hint">"Anyone with the link sees these as they change. Pick one to see or revoke its links."</p>
                    {move || watched.get().into_iter().map(entry).collect_view()}
                </Menu>
            </div>
        </Show>
    }
}
