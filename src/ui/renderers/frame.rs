//! Model-written pages. They run only in the sandboxed frame, which `js/preview/preview.ts` looks after.

use leptos::prelude::*;

use super::faces::Faces;
use super::text;
use crate::domain::artifact::Artifact;

/// `mode` is `panel`, `draft` (beside the editor) or `alone` (with no chat to ask in).
#[component]
pub fn Preview(
    artifact: Artifact,
    mode: &'static str,
    #[prop(optional, into)] source: Option<Signal<String>>,
) -> impl IntoView {
    let (name, stored) = (artifact.name(), artifact.source());
    view! {
        <tandem-preview
            kind=artifact.artifact_type
            name=name
            artifact-id=artifact.id.0
            version=artifact.version
            mode=mode
            source=move || source.map_or_else(|| stored.clone(), |source| source.get())
        ></tandem-preview>
    }
}

pub fn view(artifact: Artifact, listing: String) -> AnyView {
    let mode = if use_context::<crate::ui::state::workspace::Workspace>().is_some() { "panel" } else { "alone" };
    view! {
        <Faces names=["Preview", "Source"] second=move || text::code(listing.clone())>
            <Preview artifact mode />
        </Faces>
    }
    .into_any()
}
