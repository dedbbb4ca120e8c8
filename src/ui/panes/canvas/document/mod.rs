//! The live document: its editor, and whether it is saved.

mod export;
mod marks;
mod notices;
mod open_file;
mod toolbar;

use crate::domain::chat::comment::Decision;
use crate::domain::ids::CommentId;
use crate::domain::project::Person;
use leptos::prelude::*;

use notices::{Offers, ReviewBar, review};
use toolbar::Toolbar;

use crate::domain::document::offsets::editor_offsets;
use crate::domain::document::selection::Selection;
use crate::domain::document::{Document, word_count};
use crate::domain::text::counted;
use crate::ui::browser;
use crate::ui::state::autosave::SaveState;
use crate::ui::state::canvas::Insertion;
use crate::ui::state::url::UrlQuery;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Banner, Editor, EditorHandle};

#[component]
pub fn DocumentView(hidden: Signal<bool>) -> impl IntoView {
    let workspace = Workspace::of_page();
    let Workspace { document, thread, selection, .. } = workspace;
    let autosave = document.get_value();
    let (text, state, stored) =
        (RwSignal::from(autosave.text), RwSignal::from(autosave.state), RwSignal::from(autosave.stored));
    let (editor, tinted) = (EditorHandle::default(), RwSignal::new(false));
    Effect::new(move |_| editor.get().into_iter().for_each(|editor| document.get_value().attach(editor)));
    show_sought(editor, workspace, stored);
    Effect::new(move |_| {
        let (editor, insertion) = editor.get().zip(workspace.canvas.to_insert.get())?;
        workspace.canvas.to_insert.set(None);
        // Once its pane is in view.
        request_animation_frame(move || match insertion {
            Insertion::Block(block) => editor.insert_block(&block),
            Insertion::Words(words) => editor.insert_words(&words),
        });
        Some(())
    });
    marks::show_changes(editor, stored, document);
    marks::show_cursors(editor, workspace);
    marks::show_comments(editor, workspace, stored);
    let authors = marks::show_authors(editor, workspace, tinted);
    let author_key = move |person: Person| {
        view! { <span class="author-key by-user" data-colour=move || workspace.team.colour_of(person.id) dir="auto">{person.name}</span> }
    };

    let status = move || match state.get() {
        SaveState::Saved if thread.read().is_none() || workspace.is_deleted.get() => "",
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
        // Unsaved typing tells colleagues of the cursor by itself.
        if by_user && document.read_value().revision_shown().is_some() {
            workspace.cursor_moved();
        }
        let in_use = selection
            .read_untracked()
            .as_ref()
            .is_some_and(|selection| selection.artifact_id.is_none() && selection.source.is_none());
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
            <Toolbar editor text tinted />
            {trouble}
            <Offers stored />
            <ReviewBar stored editor />
            <div class="document-body">
                <Editor
                    label="Document text"
                    placeholder="Write here, type / for blocks, or ask for a draft in the chat."
                    text
                    editor
                    on_change=move |typed| document.get_value().typed(typed)
                    on_select=select
                    on_ask=workspace.has_model.then(|| Callback::new(move |()| workspace.canvas.ask()))
                    on_comment=move |(action, id): (String, i64)| act_on_comment(workspace, &action, CommentId(id))
                    on_review=move |(id, keep)| review(workspace, Some(id), keep)
                />
            </div>
            <footer class="document-foot">
                <span>{move || counted(word_count(&stored.read().content), "word")}</span>
                <Show when=move || tinted.get()>
                    <Show when=move || !workspace.team.is_in_project()>
                        <span class="author-key by-user">"You"</span>
                    </Show>
                    {move || authors.get().into_iter().map(author_key).collect_view()}
                    <span class="author-key by-agent">"The model"</span>
                </Show>
                <span class="save-state" class:unsaved=move || status() == "Not saved" role="status">
                    {status}
                </span>
            </footer>
        </section>
    }
}

fn act_on_comment(workspace: Workspace, action: &str, id: CommentId) {
    match action {
        "comment" | "suggest" => workspace.begin_comment(action == "suggest"),
        "accept" => workspace.decide(id, Decision::Accepted),
        "reject" => workspace.decide(id, Decision::Rejected),
        // On a phone a tap in the text only places the cursor.
        _ if workspace.layout.is_tabbed() => workspace.comments.active.set(Some(id)),
        _ => workspace.open_comments(Some(id)),
    }
}

/// The place that a step's Show or a search's link asks for.
fn show_sought(editor: EditorHandle, workspace: Workspace, stored: RwSignal<Document>) {
    let (url, sought) = (UrlQuery::new(), workspace.canvas.sought);
    Effect::new(move |_| {
        let (from, to) = url.parse("from").zip(url.parse("to"))?;
        // The chat that is being left hears of the new address too.
        (url.path() == format!("/c/{}", workspace.thread.get()?)).then_some(())?;
        sought.set(Some(from..to));
        untrack(|| {
            workspace.show_document();
            url.go(&url.path(), &[("from", String::new()), ("to", String::new())], true);
        });
        Some(())
    });
    Effect::new(move |_| {
        let (editor, place) = editor.get().zip(sought.get())?;
        sought.set(None);
        let document = stored.read_untracked();
        let [from, to] = [place.start, place.end].map(editor_offsets(&document.content));
        // Once its pane is in view.
        request_animation_frame(move || editor.reveal(from, to));
        Some(())
    });
}
