//! Candidates side by side. Picking one puts it in its place.

use leptos::ev::MouseEvent;
use leptos::prelude::*;

use crate::api::artifacts::pick_option;
use crate::domain::artifact::options::Options;
use crate::domain::artifact::{Artifact, Pick};
use crate::domain::text::shorten;
use crate::ui::state::viewer::Viewer;
use crate::ui::state::workspace::Workspace;

pub fn view(artifact: &Artifact, cards: String) -> AnyView {
    let (id, viewer, workspace) = (artifact.id, expect_context::<Viewer>(), use_context::<Workspace>());
    let (replaces, picked) =
        Options::of(artifact).map(|options| (options.replaces, options.picked)).unwrap_or_default();
    let target = replaces.as_ref().and_then(|passage| passage.artifact_id);
    let note = match (replaces, picked) {
        (_, Some(_)) => "Picking another one replaces the one in use.".into(),
        (Some(passage), None) => format!("Your pick replaces “{}”.", shorten(passage.text.trim(), 160)),
        (None, None) => "Your pick is added to the end of the document.".into(),
    };
    let click = move |event: MouseEvent| {
        let index = event_target::<web_sys::Element>(&event).get_attribute("data-option")?.parse().ok()?;
        viewer.tasks.attempt(async move {
            let Some(workspace) = workspace else {
                pick_option(id, index).await?;
                return viewer.show_latest(id).await;
            };
            workspace.document.get_value().around(pick_option(id, index)).await?;
            target.map_or_else(|| workspace.canvas.show_document(), |target| viewer.open(Pick::latest(target)));
            Ok(())
        });
        Some(())
    };
    view! {
        <div class="scroll options-stage">
            <p class="hint" dir="auto">
                {note}
            </p>
            <div class="options" inner_html=cards on:click=move |event| _ = click(event)></div>
        </div>
    }
    .into_any()
}
