//! What cannot be drawn: a banner that says why, and the payload.

use leptos::prelude::*;

use crate::domain::artifact::Artifact;
use crate::ui::widgets::Banner;

pub fn view(why: String, artifact: &Artifact) -> AnyView {
    view! {
        <Banner message=why />
        <pre class="scroll raw-payload" tabindex="0">
            {format!("{:#}", artifact.payload)}
        </pre>
    }
    .into_any()
}
