//! CodeMirror, loaded after first paint. Until then the text stands in its place.

use icondata_lu as icons;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;

use super::{Banner, IconButton};
use crate::domain::document::offsets::Change;
use crate::domain::ids::ThreadId;
use crate::ui::browser;
use crate::ui::state::surroundings::Surroundings;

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
    /// That of an artifact. The document is in the open chat.
    #[prop(optional)]
    thread: Option<ThreadId>,
    #[prop(optional)] autofocus: bool,
    #[prop(into)] text: Signal<String>,
    #[prop(into)] on_change: Callback<Vec<Change>>,
    /// Where the selection starts, and its text.
    #[prop(optional, into)]
    on_select: Option<Callback<(usize, String)>>,
    /// A marked change's id, and whether to keep it.
    #[prop(optional, into)]
    on_review: Option<Callback<(i64, bool)>>,
    #[prop(optional_no_strip)] on_ask: Option<Callback<()>>,
    /// What was asked for, as `js/editor/comments.ts` names it, and the id of its comment.
    #[prop(optional, into)]
    on_comment: Option<Callback<(String, i64)>>,
    #[prop(optional)] editor: EditorHandle,
) -> impl IntoView {
    let host = NodeRef::<html::Div>::new();
    let is_code = language.is_some();
    let (failed, surroundings) = (RwSignal::new(false), Surroundings::of_page(thread));
    if !is_code {
        draw_embeds(editor, surroundings);
    }

    Effect::new(move |_| {
        let host = host.get()?;
        let changed = Closure::<dyn Fn(String)>::new(move |json: String| {
            _ = serde_json::from_str(&json).map(|changes| on_change.try_run(changes));
        });
        let selected = Closure::<dyn Fn(usize, usize, String)>::new(move |from, _, text| {
            if let Some(listener) = on_select {
                listener.try_run((from, text));
            }
        });
        let reviewed = Closure::<dyn Fn(f64, bool)>::new(move |id, keep| {
            if let Some(listener) = on_review {
                listener.try_run((id as i64, keep));
            }
        });
        let ask = on_ask.map(|listener| Closure::<dyn Fn()>::new(move || _ = listener.try_run(())).into_js_value());
        let commented = Closure::<dyn Fn(String, f64)>::new(move |action, id| {
            if let Some(listener) = on_comment {
                listener.try_run((action, id as i64));
            }
        });
        let options = js_sys::Object::new();
        let own = [
            ("text", text.get_untracked().into()),
            ("label", label.into()),
            ("placeholder", placeholder.into()),
            ("language", language.clone().into()),
            ("onChange", changed.into_js_value()),
            ("onSelect", selected.into_js_value()),
            ("onReview", reviewed.into_js_value()),
            ("onComment", commented.into_js_value()),
            ("onAsk", ask.into()),
        ];
        for (name, value) in own.into_iter().chain(surroundings.options()) {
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
    on_cleanup(move || {
        if let Some(editor) = editor.try_get_untracked().flatten() {
            editor.destroy();
        }
    });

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

/// Again whenever a chart, a table or the sources have changed.
fn draw_embeds(editor: EditorHandle, surroundings: Surroundings) {
    let versions =
        Memo::new(move |_| surroundings.figures().iter().map(|listed| (listed.id, listed.version)).collect::<Vec<_>>());
    let sources = Memo::new(move |_| surroundings.source_ids());
    Effect::new(move |_| {
        // Read, since a memo that is only tracked never runs.
        versions.with(|_| sources.with(|_| ()));
        editor.get().map(|editor| editor.draw_embeds(&surroundings.draw()))
    });
}

/// Opens the menu of blocks, as `/` does.
#[component]
pub fn InsertButton(editor: EditorHandle) -> impl IntoView {
    let press = move |()| {
        if let Some(editor) = editor.get_untracked() {
            editor.command("insert");
        }
    };
    view! { <IconButton class="edits" icon=icons::LuPlus label="Insert" on_press=press /> }
}
