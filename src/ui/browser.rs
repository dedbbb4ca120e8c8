//! The browser's own services, and those of `js/boot.ts`. Call these from effects and handlers only.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};

#[wasm_bindgen]
extern "C" {
    /// CodeMirror, behind the interface in `js/editor.ts`.
    #[derive(Clone)]
    pub type Editor;

    #[wasm_bindgen(method)]
    pub fn text(this: &Editor) -> String;

    /// Applies an outside change, keeping the cursor and the undo history.
    #[wasm_bindgen(method)]
    pub fn replace(this: &Editor, text: &str);

    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    #[wasm_bindgen(catch, js_namespace = tandem, js_name = mountEditor)]
    pub async fn mount_editor(parent: &Element, options: &js_sys::Object) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_namespace = tandem)]
    pub async fn copy(text: &str) -> Result<JsValue, JsValue>;
}

#[derive(Clone, Copy)]
struct Ready(RwSignal<bool>);

/// Marks the page once its handlers are live, for styles, for tests and for [`not_ready`].
pub fn provide_readiness() {
    let ready = RwSignal::new(false);
    provide_context(Ready(ready));
    Effect::new(move || {
        ready.set(true);
        document().body().map(|body| body.set_attribute("data-ready", ""));
    });
}

/// Disables what would submit a form natively, and lose its input, before the wasm has arrived.
pub fn not_ready() -> Signal<bool> {
    let ready = use_context::<Ready>();
    Signal::derive(move || !ready.is_some_and(|ready| ready.0.get()))
}

pub fn root() -> Option<HtmlElement> {
    document().document_element()?.dyn_into().ok()
}

pub fn focused() -> Option<HtmlElement> {
    document().active_element()?.dyn_into().ok()
}

pub fn matches_media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|media| media.matches())
}

/// Storage may be full or forbidden; what is kept there is then only not kept.
pub fn remember(key: &str, value: Option<&str>) {
    if let Ok(Some(storage)) = window().local_storage() {
        let key = format!("tandem.{key}");
        let _ = value.map_or_else(|| storage.remove_item(&key), |value| storage.set_item(&key, value));
    }
}

pub fn recall(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(&format!("tandem.{key}")).ok()?
}

/// Listens on the window for as long as the calling component lives.
pub fn on_window<E>(event: E, handler: impl Fn(E::EventType) + Clone + 'static)
where
    E: leptos::ev::EventDescriptor + Clone + 'static,
    E::EventType: JsCast,
{
    Effect::new(move || {
        let listener = window_event_listener(event.clone(), handler.clone());
        on_cleanup(move || listener.remove());
    });
}

/// Has the browser ask before the page is left with work unsaved.
pub fn guard_unload(unsaved: impl Fn() -> bool + Clone + 'static) {
    on_window(leptos::ev::beforeunload, move |event| {
        if unsaved() {
            event.prevent_default();
        }
    });
}
