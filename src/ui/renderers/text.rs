//! Code and markdown, as the server drew them.

use leptos::prelude::*;

use crate::ui::widgets::Prose;

pub fn code(listing: String) -> AnyView {
    view! { <div class="scroll source" inner_html=listing></div> }.into_any()
}

pub fn markdown(html: String) -> AnyView {
    view! {
        <div class="reading" tabindex="0">
            <Prose html />
        </div>
    }
    .into_any()
}
