//! A small preview that cannot be interacted with.

use leptos::prelude::*;

use crate::domain::ids::ArtifactId;

/// `html` is the server's, and empty for a kind that the frame shows.
#[component]
pub fn Thumbnail(id: ArtifactId, version: i32, name: String, html: String) -> impl IntoView {
    if html.is_empty() {
        // `sandbox` is set before `src`, and never has `allow-same-origin`.
        view! {
            <div class="thumbnail" inert>
                <iframe
                    class="sandbox"
                    sandbox="allow-scripts allow-forms"
                    title=name
                    src=format!("/frame/{id}?version={version}")
                ></iframe>
            </div>
        }
        .into_any()
    } else {
        view! { <div class="thumbnail prose" inert inner_html=html></div> }.into_any()
    }
}
