//! This chat's artifacts, newest first.

use icondata_lu as icons;
use leptos::prelude::*;

use crate::domain::artifact::{ArtifactSummary, Pick, kind};
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Empty, Icon};

#[component]
pub fn ArtifactIndex() -> impl IntoView {
    let Workspace { artifacts, viewer, canvas, .. } = Workspace::of_page();
    viewer.keep_titles(move |id, title| {
        artifacts
            .write()
            .iter_mut()
            .filter(|listed| listed.id == id)
            .for_each(|listed| listed.title = Some(title.clone()));
    });
    let row = move |artifact: ArtifactSummary| {
        let id = artifact.id;
        let version = if artifact.version > 1 { format!(" · Version {}", artifact.version) } else { String::new() };
        view! {
            <li>
                <button
                    type="button"
                    class="artifact-row"
                    aria-current=move || viewer.pick.get().is_some_and(|pick| pick.id == id).then_some("true")
                    on:click=move |_| viewer.open(Pick::latest(id))
                >
                    <Icon icon=kind::icon(&artifact.artifact_type) />
                    <span class="card-text">
                        <span class="card-title" dir="auto">
                            {artifact.name()}
                        </span>
                        <span class="card-facts">
                            {kind::describe(&artifact.artifact_type, artifact.language.as_deref()) + &version}
                        </span>
                    </span>
                    <Show when=move || canvas.unseen.read().contains(&id)>
                        <span class="badge">"New"</span>
                    </Show>
                </button>
            </li>
        }
    };
    view! {
        <ul class="artifact-index">
            <For
                each=move || artifacts.get()
                key=|artifact| (artifact.id, artifact.version, artifact.title.clone())
                children=row
            />
        </ul>
        <Show when=move || artifacts.read().is_empty()>
            <Empty
                icon=icons::LuShapes
                title="No artifacts yet"
                hint="Charts, code and pages from this chat collect here."
            />
        </Show>
        <a class="side-link" href="/artifacts">
            "See all chats' artifacts"
        </a>
    }
}
