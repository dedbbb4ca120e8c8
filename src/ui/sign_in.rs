//! The page's side of signing in and out, which `js/sign-in.ts` looks after.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::widgets::Banner;

#[wasm_bindgen(js_namespace = ["tandem", "signIn"])]
extern "C" {
    fn watch(on_held: &JsValue);

    /// Notes whose page this is.
    #[wasm_bindgen(js_name = isOf)]
    pub fn is_of(user: &str);

    /// Whether the browser's storage has work that the server does not.
    #[wasm_bindgen(js_name = hasUnsaved)]
    pub fn has_unsaved() -> bool;

    /// Loads a page anew, so that nothing of an earlier user's stays.
    pub fn enter(user: &str, path: &str);

    /// Forgets all that the browser has of the user, and goes to the login page.
    pub fn exit();
}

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
