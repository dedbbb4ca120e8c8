//! A small preview that cannot be interacted with.

use leptos::prelude::*;

use super::frame::Sandbox;
use crate::domain::ids::ArtifactId;

/// `html` is the server's, and empty for a kind that the frame shows.
#[component]
pub fn Thumbnail(id: ArtifactId, version: i32, name: String, html: String) -> impl IntoView {
    if html.is_empty() {
        view! { <div class="thumbnail" inert><Sandbox id version title=name /></div> }.into_any()
    } else {
        view! { <div class="thumbnail prose" inert inner_html=html></div> }.into_any()
    }
}
