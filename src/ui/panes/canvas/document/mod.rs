//! The live document: its editor, its rendered view, and whether it is saved.

mod embeds;
mod export;
mod marks;
mod notices;
mod toolbar;

use icondata_lu as icons;
use leptos::prelude::*;

use notices::{Offers, ReviewBar, review};
use toolbar::Toolbar;

use crate::api::document::render_document;
use crate::domain::document::selection::Selection;
use crate::domain::document::word_count;
use crate::domain::text::counted;
use crate::ui::browser;
use crate::ui::state::autosave::SaveState;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Banner, Editor, EditorHandle, Empty, Prose, Spinner};

#[component]
pub fn DocumentView(hidden: Signal<bool>) -> impl IntoView {
    let workspace = Workspace::of_page();
    let Workspace { document, thread, selection, .. } = workspace;
    let autosave = document.get_value();
    let (text, state, stored) =
        (RwSignal::from(autosave.text), RwSignal::from(autosave.state), RwSignal::from(autosave.stored));
    let (editor, reading, tinted) = (EditorHandle::default(), RwSignal::new(false), RwSignal::new(false));
    embeds::draw_in(editor, workspace);
    Effect::new(move |_| editor.get().into_iter().for_each(|editor| document.get_value().attach(editor)));
    marks::show_changes(editor, stored, document);
    marks::show_authors(editor, stored, text, thread, tinted);

    let status = move || match state.get() {
        SaveState::Saved if thread.read().is_none() => "",
        SaveState::Saved => "Saved",
        SaveState::Saving => "Saving…",
        SaveState::Failed { .. } => "Not saved",
    };
    let trouble = move || match state.get() {
        SaveState::Failed { cause, is_kept } => {
            let risk = if is_kept { "" } else { " The browser has no room to keep it, so leave this tab open." };
            Some(view! { <Banner message=format!("{cause} Your typing is still here.{risk}") /> })
        }
        SaveState::Saved | SaveState::Saving => None,
    };
    // The model's changes move a selection too, which must not bring back one that was dismissed.
    let select = move |(start, text): (usize, String)| {
        let by_user =
            browser::focused().is_some_and(|focused| focused.matches(".document .cm-content").unwrap_or(false));
        let in_use = selection.read_untracked().as_ref().is_some_and(|selection| selection.artifact_id.is_none());
        if in_use || (by_user && !text.is_empty()) {
            selection.set((!text.trim().is_empty()).then_some(Selection {
                text,
                start: Some(start),
                ..Selection::default()
            }));
        }
    };
    view! {
        <section class="document" aria-label="Document" hidden=hidden>
            <Toolbar editor text reading tinted />
            {trouble}
            <Offers stored />
            <ReviewBar stored editor reading />
            <div class="document-body" hidden=reading>
                <Editor
                    label="Document text"
                    placeholder="Write here, or ask for a draft in the chat."
                    text
                    editor
                    on_change=move |typed| document.get_value().typed(typed)
                    on_select=select
                    on_review=move |(id, keep)| review(workspace, Some(id), keep)
                />
            </div>
            <Show when=move || reading.get()>
                <Rendered text />
            </Show>
            <footer class="document-foot">
                <span>{move || counted(word_count(&stored.read().content), "word")}</span>
                <Show when=move || tinted.get() && !reading.get()>
                    <span class="author-key by-user">"You"</span>
                    <span class="author-key by-agent">"The model"</span>
                </Show>
                <span class="save-state" class:unsaved=move || status() == "Not saved" role="status">
                    {status}
                </span>
            </footer>
        </section>
    }
}

#[component]
fn Rendered(text: RwSignal<String>) -> impl IntoView {
    let (html, workspace) = (RwSignal::new(None), Workspace::of_page());
    let versions = embeds::versions(workspace);
    Effect::new(move || {
        versions.with(|_| ());
        let request = render_document(workspace.thread.get(), text.get());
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
    view! {
        <div class="reading" tabindex="0">
            {content}
        </div>
    }
}
