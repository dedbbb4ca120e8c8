//! What the editor draws over the text: the agent's changes, conflicts, and who wrote what. The editor moves
//! them along with typing, so they are sent only when the stored document changes.

use leptos::prelude::*;
use serde_json::json;

use crate::api::history::load_authors;
use crate::domain::document::conflict::Offer;
use crate::domain::document::offsets::editor_offsets;
use crate::domain::document::review::Pending;
use crate::domain::document::{Document, with_line_feeds};
use crate::domain::ids::ThreadId;
use crate::ui::state::autosave::Autosave;
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::EditorHandle;

/// In the editor's offsets.
pub fn changes_in(marked: &Document) -> Vec<Pending> {
    let mut offset = editor_offsets(&marked.content);
    let moved = |change: Pending| Pending { from: offset(change.from), to: offset(change.to), ..change };
    marked.pending.iter().cloned().map(moved).collect()
}

pub fn show_changes(editor: EditorHandle, stored: RwSignal<Document>, document: StoredValue<Autosave>) {
    Effect::new(move |_| {
        stored.track();
        let (editor, marked) = (editor.get()?, document.read_value().marked());
        editor.set_changes(&json!(changes_in(&marked)).to_string());
        let mut offset = editor_offsets(&marked.content);
        let span = |Offer { conflict, .. }: &Offer| json!({"from": offset(conflict.from), "to": offset(conflict.to)});
        editor.set_conflicts(&json!(marked.offers.iter().map(span).collect::<Vec<_>>()).to_string());
        Some(())
    });
}

pub fn show_authors(
    editor: EditorHandle,
    stored: RwSignal<Document>,
    text: RwSignal<String>,
    thread: RwSignal<Option<ThreadId>>,
    wanted: RwSignal<bool>,
) {
    Effect::new(move |_| {
        let editor = editor.get()?;
        if !wanted.get() {
            editor.set_authors("[]");
            return None;
        }
        let request = load_authors(thread.get()?, stored.read().revision);
        Tasks::new().attempt(async move {
            let spans = request.await?;
            // Otherwise a save is on its way, and brings this round again.
            if *text.read_untracked() == with_line_feeds(&stored.read_untracked().content) {
                editor.set_authors(&json!(spans).to_string());
            }
            Ok(())
        });
        Some(())
    });
}
