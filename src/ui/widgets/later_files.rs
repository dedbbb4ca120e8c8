//! Refresh's question where a series of files has gone on.

use leptos::prelude::*;

/// Each of the `offers` says which file would replace which.
pub fn later_files(offers: Vec<String>, is_busy: RwSignal<bool>, answer: impl Fn(bool) + Copy + 'static) -> AnyView {
    if offers.is_empty() {
        return ().into_any();
    }
    view! {
        <div class="doubt" role="group" aria-label="Newer files">
            <div role="status">
                <p>"There are newer files. Should these be used?"</p>
                <ul>{offers.into_iter().map(|offer| view! { <li dir="auto">{offer}</li> }).collect_view()}</ul>
            </div>
            <button type="button" class="button small primary" disabled=is_busy on:click=move |_| answer(true)>
                "Use the newer files"
            </button>
            <button type="button" class="button small" disabled=is_busy on:click=move |_| answer(false)>
                "Keep the present ones"
            </button>
        </div>
    }
    .into_any()
}
