//! The live document: its editor, its rendered view, and whether it is saved.

use icondata_lu as icons;
use leptos::prelude::*;

use crate::api::threads::render_document;
use crate::ui::tasks::Tasks;
use crate::ui::widgets::{Banner, CopyButton, Editor, Empty, Prose, Spinner, Tabs};
use crate::ui::workspace::Workspace;
use crate::ui::workspace::autosave::SaveState;

#[component]
pub fn DocumentView(hidden: Signal<bool>) -> impl IntoView {
    let Workspace { document, tasks, thread, .. } = Workspace::of_page();
    let text = RwSignal::from(document.read_value().text.clone());
    let state = RwSignal::from(document.read_value().state.clone());
    let reading = RwSignal::new(false);

    let status = move || match state.get() {
        SaveState::Saved if thread.read().is_none() => "",
        SaveState::Saved => "Saved",
        SaveState::Saving => "Saving…",
        SaveState::Failed(_) | SaveState::Conflict => "Not saved",
    };
    let resolve = move |keep_mine| tasks.attempt(async move { document.get_value().resolve(keep_mine).await });
    let trouble = move || match state.get() {
        SaveState::Failed(cause) => {
            view! { <Banner message=format!("{cause} Your typing is still here.") /> }.into_any()
        }
        SaveState::Conflict => view! {
            <Banner message="The document was changed elsewhere while you were typing.">
                <button type="button" class="button" on:click=move |_| resolve(true)>
                    "Keep mine"
                </button>
                <button type="button" class="button" on:click=move |_| resolve(false)>
                    "Use theirs"
                </button>
            </Banner>
        }
        .into_any(),
        SaveState::Saved | SaveState::Saving => ().into_any(),
    };
    view! {
        <section class="document" aria-label="Document" hidden=hidden>
            <div class="toolbar">
                <Tabs
                    label="Document view"
                    options=vec!["Write", "Read"]
                    chosen=Signal::derive(move || usize::from(reading.get()))
                    on_choose=move |index| reading.set(index == 1)
                />
                <span class="save-state" class:unsaved=move || status() == "Not saved" role="status">
                    {status}
                </span>
                <CopyButton label="Copy document" text=move |()| text.get_untracked() />
            </div>
            {trouble}
            <div class="document-body" hidden=reading>
                <Editor
                    label="Document text"
                    placeholder="Write here, or ask for a draft in the chat."
                    prose=true
                    text
                    on_change=move |typed| document.read_value().edited(typed)
                />
            </div>
            <Show when=move || reading.get()>
                <Rendered text />
            </Show>
        </section>
    }
}

#[component]
fn Rendered(text: RwSignal<String>) -> impl IntoView {
    let html = RwSignal::new(None);
    Effect::new(move || {
        let request = render_document(text.get());
        Tasks::new().spawn(async move { html.set(Some(request.await)) });
    });
    let content = move || match html.get() {
        None => view! { <Spinner /> }.into_any(),
        Some(Err(error)) => view! { <Banner message=error.to_string() /> }.into_any(),
        Some(Ok(html)) if html.is_empty() => view! {
            <Empty
                icon=icons::LuFileText
                title="The document is empty"
                hint="Switch to Write, or ask for a draft in the chat."
            />
        }
        .into_any(),
        Some(Ok(html)) => view! { <Prose html /> }.into_any(),
    };
    view! { <div class="reading">{content}</div> }
}
