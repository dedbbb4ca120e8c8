//! What the user changed by hand since the model last answered, as a compact diff.

use std::collections::BTreeSet;

use crate::domain::artifact::options::Options;
use crate::domain::artifact::{Artifact, Author, Pick, data};
use crate::domain::document::diff::{self, Piece};
use crate::domain::document::{Cause, splice};
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::text::{listed, shorten};
use crate::server::runtime::off_thread;
use crate::server::store::revisions::{self, Revision};
use crate::server::store::{Tx, artifacts, timeline};

const MAX_NOTE_CHARS: usize = 1_200;
const MAX_NOTES: usize = 8;

/// Since the start of `turn_index`, which the model saw. Empty when there is nothing to tell.
pub async fn since(tx: &mut Tx, thread: ThreadId, turn_index: i32) -> AppResult<String> {
    let seen = revisions::as_of(tx, thread, turn_index - 1).await?.revision;
    let text = revisions::text(tx, thread, seen).await?;
    let steps = revisions::between(tx, thread, seen, i32::MAX).await?;
    let mut changed = Vec::new();
    for (id, before, after) in timeline::changed_by_user(tx, thread, turn_index).await? {
        changed.push((artifacts::get(tx, Pick::at(id, before)).await?, artifacts::get(tx, Pick::at(id, after)).await?));
    }
    off_thread(move || {
        let mut notes = document_notes(text, &steps);
        notes.drain(..notes.len().saturating_sub(MAX_NOTES));
        notes.extend(changed.iter().filter_map(|(before, after)| artifact_note(before, after)));
        if notes.is_empty() {
            return String::new();
        }
        format!("<user_changes key=\"[-removed-] {{+added+}}\">\n{}\n</user_changes>", notes.join("\n"))
    })
    .await
}

/// A note for each run of the user's revisions with one cause.
fn document_notes(mut text: String, steps: &[Revision]) -> Vec<String> {
    let mut notes = Vec::new();
    let runs: Vec<_> = steps.chunk_by(|a, b| (a.author, a.cause) == (b.author, b.cause)).collect();
    let last_take = runs.iter().rposition(|run| run[0].cause == Some(Cause::Take));
    let is_told = |run: &[Revision]| run[0].author == Author::User || run[0].cause == Some(Cause::Suggestion);
    // Only the last notes are kept, and some runs come to nothing.
    let first = (0..runs.len()).rev().filter(|nth| is_told(runs[*nth])).nth(MAX_NOTES * 2).unwrap_or(0);
    for (nth, run) in runs.into_iter().enumerate() {
        let before = (nth >= first && is_told(run)).then(|| text.clone());
        if run.iter().try_for_each(|revision| splice::apply_to(&mut text, &revision.step.splices)).is_none() {
            break;
        }
        let what = match run[0].cause {
            Some(Cause::Undo) => "Undid your change to the document",
            Some(Cause::Import) => "Replaced the document with a file",
            Some(Cause::Restore) => "Restored an earlier document",
            Some(Cause::Suggestion) => "Accepted a suggestion",
            _ => "Edited the document",
        };
        if let Some(before) = before.filter(|before| *before != text) {
            // The words around it may be those of a take that this one must not hear of.
            let is_in_other_take = last_take.is_some_and(|last| nth < last);
            let change = if is_in_other_take { added(&before, &text) } else { compact(&before, &text) };
            notes.extend((!change.is_empty()).then(|| format!("{what}: {change}")));
        }
    }
    notes
}

fn artifact_note(before: &Artifact, after: &Artifact) -> Option<String> {
    if let Some(options) = Options::of(after) {
        let picked = options.picked?;
        return Some(format!(
            "Picked option {} ({:?}) of {:?}, which was applied.",
            picked + 1,
            options.options.get(picked)?.label,
            after.name()
        ));
    }
    let change = before.content().zip(after.content()).map(|(before, after)| format!(": {}", compact(before, after)));
    let files_of = |artifact| data::sources(artifact).into_iter().map(|(_, source)| source.dataset).collect();
    let [read_before, read]: [BTreeSet<_>; 2] = [before, after].map(files_of);
    let moved = (read != read_before && !read.is_empty()).then(|| {
        let files = shorten(&listed(&Vec::from_iter(read)), MAX_NOTE_CHARS);
        format!("\nMoved artifact {} on to {files}. Your earlier queries would take it back: leave them out, or read it first.", after.id)
    });
    Some(format!(
        "Made version {} of artifact {}{}{}",
        after.version,
        after.id,
        change.unwrap_or_default(),
        moved.unwrap_or_default()
    ))
}

fn compact(old: &str, new: &str) -> String {
    written(diff::pieces(old, new, 24))
}

fn added(old: &str, new: &str) -> String {
    written(diff::pieces(old, new, 0).into_iter().filter(|piece| matches!(piece, Piece::Added(_))))
}

fn written(pieces: impl IntoIterator<Item = Piece>) -> String {
    shorten(&marked(pieces, 400).replace('\n', "⏎"), MAX_NOTE_CHARS)
}

/// Of each addition at most `most` characters, and of each removal half as many.
pub fn marked(pieces: impl IntoIterator<Item = Piece>, most: usize) -> String {
    let marked = |piece| match piece {
        Piece::Same(text) => text,
        Piece::Removed(text) => format!("[-{}-]", shorten(&text, most / 2)),
        Piece::Added(text) => format!("{{+{}+}}", shorten(&text, most)),
        Piece::Skipped => "…".into(),
    };
    pieces.into_iter().map(marked).collect()
}
