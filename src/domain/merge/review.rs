//! The agent's changes that the user has not yet kept or undone.

use serde::{Deserialize, Serialize};

use super::diff;
use super::splice::{self, Mapping, Splice};

/// The agent put `from..to` where `before` was. Typing inside a change cuts it into pieces with one id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Pending {
    pub id: i64,
    pub from: usize,
    pub to: usize,
    pub before: String,
}

/// What undoes these changes, and nothing else.
pub fn undoing(text: &str, pending: &[Pending]) -> Vec<Splice> {
    let undo = |pieces: &[Pending]| {
        // The old words go on the side where the typing between the pieces brings its own space.
        let ends_in_space = text.get(..pieces[0].to).is_some_and(|before| before.ends_with(char::is_whitespace));
        let holder = if ends_in_space { pieces.len() - 1 } else { 0 };
        let before: String = pieces.iter().map(|piece| &*piece.before).collect();
        let splice = |(nth, piece): (usize, &Pending)| {
            Splice::new(piece.from..piece.to, if nth == holder { &before } else { "" })
        };
        pieces.iter().enumerate().map(splice).collect::<Vec<_>>()
    };
    pending.chunk_by(|a, b| a.id == b.id).flat_map(undo).collect()
}

/// After the agent has made `new` of `old`: all that differs from the text as the user last accepted it.
/// Ids come from the revision, so a click on a mark that has since been redrawn hits nothing.
pub fn after_agent(old: &str, pending: &[Pending], new: &str, revision: i32) -> Vec<Pending> {
    let accepted = splice::apply(old, &undoing(old, pending)).unwrap_or_else(|| old.to_owned());
    // A first draft changes nothing of the user's, and marking all of it would only hinder reading.
    if accepted.trim().is_empty() {
        return Vec::new();
    }
    let change = |(id, undo): (i64, Splice)| Pending { id, from: undo.at, to: undo.end(), before: undo.insert };
    let seams = line_ends(old, pending, new);
    let undos = as_phrases(new, diff::splices(new, &accepted)).into_iter().flat_map(|undo| cut_at(&seams, undo));
    (i64::from(revision) << 22..).zip(undos).map(change).collect()
}

/// Where earlier changes that end with a line now end.
fn line_ends(old: &str, pending: &[Pending], new: &str) -> Vec<usize> {
    if pending.is_empty() {
        return Vec::new();
    }
    let followed = follow(pending, &Mapping::of(&diff::splices(old, new)));
    let ends = followed.chunk_by(|a, b| a.id == b.id).filter_map(|pieces| Some(pieces.last()?.to));
    let at_line_end = |(before, after): (&str, &str)| before.ends_with('\n') || after.starts_with('\n');
    ends.filter(|at| new.split_at_checked(*at).is_some_and(at_line_end)).collect()
}

/// Chapters that were added one after another can each be undone.
fn cut_at(seams: &[usize], undo: Splice) -> Vec<Splice> {
    if !undo.insert.is_empty() {
        return vec![undo];
    }
    let inner = seams[seams.partition_point(|at| *at <= undo.at)..].iter().take_while(|at| **at < undo.end());
    let mut bounds: Vec<_> = [undo.at].into_iter().chain(inner.copied()).chain([undo.end()]).collect();
    bounds.dedup();
    bounds.windows(2).map(|part| Splice::new(part[0]..part[1], "")).collect()
}

/// Changes with one word between them are one phrase, and undoing half of it would leave nonsense.
fn as_phrases(text: &str, splices: Vec<Splice>) -> Vec<Splice> {
    let mut joined: Vec<Splice> = Vec::new();
    for next in splices {
        let is_one_word = |between: &str| between.trim_matches(' ').chars().all(|c| c.is_ascii_alphabetic());
        match joined.last_mut().filter(|last| is_one_word(&text[last.end()..next.at])) {
            Some(last) => {
                *last =
                    Splice::new(last.at..next.end(), [&last.insert, &text[last.end()..next.at], &next.insert].concat())
            }
            None => joined.push(next),
        }
    }
    joined
}

/// After anyone else's change. Text that was typed over is the user's now.
pub fn follow(pending: &[Pending], mapping: &Mapping) -> Vec<Pending> {
    let mut followed = Vec::new();
    for change in pending {
        let mut before = change.before.clone();
        let piece = |piece: std::ops::Range<usize>| Pending {
            id: change.id,
            from: piece.start,
            to: piece.end,
            before: std::mem::take(&mut before),
        };
        followed.extend(mapping.pieces(change.from..change.to).into_iter().map(piece));
    }
    followed
}

/// In changes, not pieces.
pub fn count(pending: &[Pending]) -> usize {
    pending.chunk_by(|a, b| a.id == b.id).count()
}

#[test]
fn a_reworded_phrase_is_one_change() {
    let old = "It has a warm room. It has a cold hall.";
    let pending = after_agent(old, &[], "It has somewhere warm to sit. It has a bright hall.", 1);
    assert_eq!(pending.iter().map(|change| &*change.before).collect::<Vec<_>>(), ["a warm room", "cold"]);
}

#[test]
fn each_addition_is_a_change_of_its_own() {
    let (mut text, mut pending) = ("My preface.".to_owned(), Vec::new());
    for (revision, chapter) in (1..).zip(["# One\n\nIt begins.", "# Two\n\nIt goes on.\n", "# Three\n\nIt ends."]) {
        let longer = crate::domain::document::append(&text, chapter);
        (pending, text) = (after_agent(&text, &pending, &longer, revision), longer);
    }
    let edited = text.replace("goes on", "drags");
    let pending = after_agent(&text, &pending, &edited, 4);
    let added: Vec<_> = pending.iter().map(|change| edited[change.from..change.to].trim()).collect();
    assert_eq!(added, ["# One\n\nIt begins.", "# Two\n\nIt drags.", "# Three\n\nIt ends."]);
}
