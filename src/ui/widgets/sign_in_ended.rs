//! Says that the sign-in has ended.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::Banner;
use crate::ui::state::sign_in::watch;

/// Shown where the sign-in has ended, and the page has something that the browser's storage cannot keep.
#[component]
pub fn SignInEnded() -> impl IntoView {
    let is_held = RwSignal::new(false);
    Effect::new(move |_| {
        let hear = move |held| is_held.maybe_update(|was| std::mem::replace(was, held) != held);
        watch(&Closure::<dyn Fn(bool)>::new(hear).into_js_value());
    });
    view! {
        <Show when=move || is_held.get()>
            <div class="sign-in-ended">
                <Banner message="Your sign-in has ended. This page has something unsent, so sign in again in a new tab, and then come back.">
                    <a class="button small primary" href="/login?ended=true" target="_blank" rel="external">
                        "Sign in"
                    </a>
                </Banner>
            </div>
        </Show>
    }
}
