//! The right pane: the brief, this chat's artifacts, and its history.

mod artifact_index;
mod brief;
mod items;

use icondata_lu as icons;
use leptos::prelude::*;

use artifact_index::ArtifactIndex;
use brief::BriefView;
pub use brief::StandingPreferences;

use super::history::{BranchTree, Timeline};
use super::widgets::{Empty, Loaded, Tabs};
use super::workspace::Workspace;
use crate::api::history::{History, load_history};
use crate::domain::ids::ThreadId;

#[component]
pub fn SidePane() -> impl IntoView {
    let thread = Workspace::of_page().thread;
    let chosen = RwSignal::new(0);
    let history = move || {
        match thread.get() {
        Some(thread) => view! { <RecentHistory thread /> }.into_any(),
        None => view! { <Empty icon=icons::LuHistory title="No history yet" hint="Every change to the document and its artifacts is listed here." /> }.into_any(),
    }
    };
    view! {
        <aside class="pane side-pane" aria-label="Brief, artifacts and history">
            <header class="pane-head">
                <Tabs label="Show in the side pane" options=vec!["Brief", "Artifacts", "History"] chosen on_choose=move |index| chosen.set(index) />
            </header>
            <section class="side-body brief" aria-label="Brief" hidden=move || chosen.get() != 0>
                <BriefView />
            </section>
            <section class="side-body" aria-label="Artifacts" hidden=move || chosen.get() != 1>
                <ArtifactIndex />
            </section>
            <Show when=move || chosen.get() == 2>
                <section class="side-body" aria-label="History">{history}</section>
            </Show>
        </aside>
    }
}

#[component]
fn RecentHistory(thread: ThreadId) -> impl IntoView {
    let Workspace { document, messages, artifacts, brief, .. } = Workspace::of_page();
    let stored = document.read_value().stored.clone();
    let changes = move || {
        let versions: i32 = artifacts.read().iter().map(|artifact| artifact.version).sum();
        (stored.read().revision, messages.read().len(), versions, brief.read().revision)
    };
    let history = Resource::new(changes, move |_| load_history(thread));
    let show = move |History { turns, family, .. }| {
        view! {
            <BranchTree thread family />
            <Timeline thread turns />
        }
    };
    view! { <Loaded resource=history children=show /> }
}
