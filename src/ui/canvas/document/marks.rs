//! What the editor draws over the text: the agent's changes, and who wrote what. The editor moves
//! both along with typing, so they are sent only when the stored document changes.

use leptos::prelude::*;
use serde_json::json;

use crate::api::history::load_authors;
use crate::domain::document::{Document, with_endings_of, with_line_feeds};
use crate::domain::ids::ThreadId;
use crate::domain::merge::diff;
use crate::domain::merge::review::{self, Pending};
use crate::domain::merge::splice::{Mapping, editor_offsets};
use crate::ui::tasks::Tasks;
use crate::ui::widgets::EditorHandle;

/// In the offsets of the editor, whose text may be ahead of the stored one.
pub fn changes_in(stored: &Document, text: &str) -> Vec<Pending> {
    if stored.pending.is_empty() {
        return Vec::new();
    }
    let text = with_endings_of(&stored.content, text);
    let pending = review::follow(&stored.pending, &Mapping::of(&diff::splices(&stored.content, &text)));
    let mut offset = editor_offsets(&text);
    pending.into_iter().map(|change| Pending { from: offset(change.from), to: offset(change.to), ..change }).collect()
}

pub fn show_changes(editor: EditorHandle, stored: RwSignal<Document>, text: RwSignal<String>) {
    Effect::new(move |_| {
        let (editor, text) = (editor.get()?, text.get_untracked());
        let changes = changes_in(&stored.read(), &text);
        // This effect may run before the one that hands the editor the same text.
        editor.replace(&text);
        editor.set_changes(&json!(changes).to_string());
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
