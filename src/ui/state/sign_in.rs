//! The page's side of signing in and out, which `js/boot/sign-in.ts` looks after.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = ["tandem", "signIn"])]
extern "C" {
    pub fn watch(on_held: &JsValue);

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
