//! Model-written pages. They run only in the sandboxed frame, which `js/preview/preview.ts` looks after.

use leptos::prelude::*;

use super::faces::Faces;
use super::{provenance, text};
use crate::domain::artifact::{Artifact, data};

/// `mode` is `panel`, `draft` (beside the editor) or `alone` (with no chat to ask in).
#[component]
pub fn Preview(
    artifact: Artifact,
    mode: &'static str,
    #[prop(optional, into)] source: Option<Signal<String>>,
) -> impl IntoView {
    let (name, stored, data) = (artifact.name(), artifact.source(), data::for_page(&artifact));
    view! {
        <tandem-preview
            kind=artifact.artifact_type
            name=name
            artifact-id=artifact.id.0
            version=artifact.version
            mode=mode
            data=data
            source=move || source.map_or_else(|| stored.clone(), |source| source.get())
        ></tandem-preview>
    }
}

pub fn view(artifact: Artifact, listing: String) -> AnyView {
    let mode = if use_context::<crate::ui::state::workspace::Workspace>().is_some() { "panel" } else { "alone" };
    let second = if artifact.files().is_some_and(|files| files.are_several()) { "Files" } else { "Code" };
    let footer = provenance::footer(&artifact);
    view! {
        <Faces names=["Preview", second] second=move || text::code(listing.clone())>
            <Preview artifact mode />
        </Faces>
        {footer}
    }
    .into_any()
}
