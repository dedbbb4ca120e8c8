//! CodeMirror, loaded after first paint. Until then the text stands in its place.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;

use super::Banner;
use crate::domain::document::offsets::Change;
use crate::ui::browser;

/// Empty until CodeMirror is mounted.
pub type EditorHandle = RwSignal<Option<SendWrapper<browser::Editor>>>;

/// It starts with `text`. Later changes from outside go through the handle.
#[component]
pub fn Editor(
    label: &'static str,
    #[prop(optional)] placeholder: &'static str,
    /// That of code, which has line numbers. Without one the text is markdown.
    #[prop(optional_no_strip)]
    language: Option<String>,
    #[prop(optional)] autofocus: bool,
    #[prop(into)] text: Signal<String>,
    #[prop(into)] on_change: Callback<Vec<Change>>,
    /// Where the selection starts, and its text.
    #[prop(optional, into)]
    on_select: Option<Callback<(usize, String)>>,
    /// A marked change's id, and whether to keep it.
    #[prop(optional, into)]
    on_review: Option<Callback<(i64, bool)>>,
    #[prop(optional)] editor: EditorHandle,
) -> impl IntoView {
    let host = NodeRef::<html::Div>::new();
    let is_code = language.is_some();
    let failed = RwSignal::new(false);

    Effect::new(move |_| {
        let host = host.get()?;
        let changed = Closure::<dyn Fn(String)>::new(move |json: String| {
            _ = serde_json::from_str(&json).map(|changes| on_change.try_run(changes));
        });
        let selected = Closure::<dyn Fn(usize, usize, String)>::new(move |from, _, text| {
            _ = on_select.map(|listener| listener.try_run((from, text)))
        });
        let reviewed = Closure::<dyn Fn(f64, bool)>::new(move |id, keep| {
            _ = on_review.map(|listener| listener.try_run((id as i64, keep)))
        });
        let options = js_sys::Object::new();
        for (name, value) in [
            ("text", text.get_untracked().into()),
            ("label", label.into()),
            ("placeholder", placeholder.into()),
            ("language", language.clone().into()),
            ("onChange", changed.into_js_value()),
            ("onSelect", selected.into_js_value()),
            ("onReview", reviewed.into_js_value()),
        ] {
            js_sys::Reflect::set(&options, &name.into(), &value).ok()?;
        }
        spawn_local(async move {
            match browser::mount_editor(&host, &options).await.map(JsCast::unchecked_into::<browser::Editor>) {
                Ok(mounted) if editor.is_disposed() => mounted.destroy(),
                Ok(mounted) => {
                    autofocus.then(|| mounted.focus());
                    editor.set(Some(SendWrapper::new(mounted)));
                }
                Err(_) => _ = failed.try_set(true),
            }
        });
        Some(())
    });
    on_cleanup(move || _ = editor.try_get_untracked().flatten().map(|editor| editor.destroy()));

    let standing_in = move || {
        editor.read().is_none().then(|| {
            view! {
                <div class="editor-standin" class:code=is_code>
                    {text.get()}
                </div>
            }
        })
    };
    view! {
        {move || failed.get().then(|| view! { <Banner message="The editor could not be loaded. Reload the page." /> })}
        <div class="editor">{standing_in} <div class="editor-host" node_ref=host></div></div>
    }
}
