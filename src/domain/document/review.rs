//! The agent's changes that the user has not yet kept or undone, and how they move with the text.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::alignment::Alignment;
use super::blocks::{Blocks, Kind, Syntax};
use super::mapping::Mapping;
use super::{marking, reshaping, tables, undo};

/// The agent put `from..to` where `before` was. The pieces of one change share an id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Pending {
    pub id: i64,
    pub from: usize,
    pub to: usize,
    pub before: String,
    /// Set on a piece of whole blocks. Any other is some words in a block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ssr", schemars(skip))]
    pub blocks: Option<Whole>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Whole {
    /// The gaps that were there before the change.
    pub above: Gap,
    pub below: Gap,
    /// Shared by the pieces that typing cuts it into, and by the vacancy that its blocks came from.
    pub part: usize,
    /// Whether an undo takes its blocks back to that vacancy as they are.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub moved: bool,
    /// Whether it is all of a table whose columns changed. See [`reshaping`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub table: bool,
    /// The part as the agent wrote it, once the user has deleted some of it. Only its first piece has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<String>,
}

/// It serves again between blocks of the same kinds. No kind is the text's start or end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    pub text: String,
    pub between: (Option<Kind>, Option<Kind>),
}

impl Gap {
    pub fn above(blocks: &Blocks, nth: usize) -> Self {
        let kind = |nth: Option<usize>| Some(blocks.list.get(nth?)?.kind);
        Self { text: blocks.text[blocks.gap(nth)].into(), between: (kind(nth.checked_sub(1)), kind(Some(nth))) }
    }
}

impl Pending {
    pub fn range(&self) -> Range<usize> {
        self.from..self.to
    }

    /// Whether it is the place from which blocks were removed or moved.
    pub fn is_vacancy(&self) -> bool {
        self.blocks.is_some() && self.from == self.to
    }

    /// Shared by the pieces that were one run of blocks.
    pub(super) fn key(&self) -> Option<(i64, usize)> {
        Some((self.id, self.blocks.as_ref()?.part))
    }

    pub(super) fn is_table(&self) -> bool {
        self.blocks.as_ref().is_some_and(|whole| whole.table)
    }

    pub(super) fn written(&self) -> Option<&str> {
        self.blocks.as_ref()?.written.as_deref()
    }

    pub fn moved(&self) -> Option<(i64, usize)> {
        self.blocks.as_ref().filter(|whole| whole.moved).and(self.key())
    }
}

/// In changes, not pieces.
pub fn count(pending: &[Pending]) -> usize {
    pending.iter().map(|piece| piece.id).collect::<BTreeSet<_>>().len()
}

/// Before the user's change of `text`. The pieces forget what is deleted from them, so an undo would take a figure that
/// was typed over another for one that was added to it.
pub fn remember_written(pending: &mut [Pending], mapping: &Mapping, text: &str) {
    let is_cut =
        |piece: &&Pending| mapping.pieces(piece.range()).iter().map(Range::len).sum::<usize>() < piece.range().len();
    let replacing: BTreeSet<_> =
        pending.iter().filter(|piece| !piece.before.is_empty()).filter_map(Pending::key).collect();
    let cut: BTreeSet<_> = pending
        .iter()
        .filter(|piece| piece.key().is_some_and(|key| replacing.contains(&key)))
        .filter(is_cut)
        .filter_map(Pending::key)
        .collect();
    let mut parts = BTreeMap::<_, (usize, String)>::new();
    for (nth, piece) in pending.iter().enumerate().filter(|(_, piece)| !piece.is_vacancy() && piece.moved().is_none()) {
        if let Some(key) = piece.key().filter(|key| cut.contains(key)) {
            parts.entry(key).or_insert((nth, String::new())).1 += &text[piece.range()];
        }
    }
    for (first, written) in parts.into_values() {
        if let Some(whole) = &mut pending[first].blocks {
            whole.written.get_or_insert(written);
        }
    }
}

/// Into the next `text`. Typing inside a piece cuts it in two, and what was typed over is the user's now.
pub fn follow(pending: &[Pending], mapping: &Mapping, text: &str) -> Vec<Pending> {
    // The old text of a piece that is gone stays with the rest of its blocks.
    let (mut followed, mut orphaned) = (Vec::new(), BTreeMap::new());
    for piece in pending {
        if piece.is_vacancy() {
            let at = mapping.after_previous(piece.from);
            followed.push(Pending { from: at, to: at, ..piece.clone() });
            continue;
        }
        let left = mapping.pieces(piece.range());
        let (above, written): (String, _) = piece.key().and_then(|key| orphaned.remove(&key)).unwrap_or_default();
        let (mut before, mut written) = (above + &piece.before, Option::or(written, piece.written()));
        if left.is_empty() {
            orphaned.extend(piece.key().map(|key| (key, (before, written))));
            continue;
        }
        // The old words go on the side where the typing between the pieces brings its own space.
        let ends_in_space = left.first().is_some_and(|first| text[..first.end].ends_with(char::is_whitespace));
        let holder = if ends_in_space && piece.blocks.is_none() { left.len() - 1 } else { 0 };
        followed.extend(left.into_iter().enumerate().map(|(nth, range)| Pending {
            id: piece.id,
            from: range.start,
            to: range.end,
            before: if nth == holder { std::mem::take(&mut before) } else { String::new() },
            blocks: piece.blocks.clone().map(|whole| Whole { written: written.take().map(Into::into), ..whole }),
        }));
    }
    let arrived: BTreeSet<_> = followed.iter().filter(|piece| !piece.is_vacancy()).filter_map(Pending::moved).collect();
    followed.retain(|piece| piece.moved().is_none_or(|key| arrived.contains(&key)));
    in_order(followed)
}

pub fn in_order(mut pending: Vec<Pending>) -> Vec<Pending> {
    pending.sort_by_key(|piece| (piece.from, !piece.is_vacancy()));
    pending
}

/// After the agent has made the new text of the old. Earlier changes that it has not touched stay as they
/// are. The others are marked anew, against the text as the user last accepted it, after `amend`.
/// Ids come from the revision, so a click on a mark that has since been redrawn hits nothing.
pub fn after_agent(
    written: &Alignment,
    pending: &[Pending],
    revision: i32,
    amend: impl FnOnce(String) -> String,
) -> Vec<Pending> {
    let (old, new) = (written.old.text, written.new.text);
    let touched = touched(written, pending);
    let accepted = amend(undo::undo(old, pending, Syntax::Markdown, |id| touched.contains(&id)).text);
    let untouched: Vec<_> = pending.iter().filter(|piece| !touched.contains(&piece.id)).cloned().collect();
    let mut marks = follow(&untouched, &written.mapping(), new);
    let first_id = i64::from(revision) << 22;
    let changes = |alignment: &Alignment| {
        marking::changes(reshaping::with_whole_tables(alignment).as_ref().unwrap_or(alignment), first_id)
    };
    // A first draft changes nothing of the user's, and marking all of it would only hinder reading.
    if !accepted.trim().is_empty() && accepted == old {
        marks.extend(changes(written));
    } else if !accepted.trim().is_empty() {
        marks.extend(changes(&Alignment::of(&accepted, new, Syntax::Markdown)));
    }
    in_order(marks)
}

/// The changes that have a piece in or beside what was written, or whose old text it brings back.
fn touched(written: &Alignment, pending: &[Pending]) -> BTreeSet<i64> {
    if pending.is_empty() {
        return BTreeSet::new();
    }
    let Alignment { old, new, passages, .. } = written;
    let changed = passages.iter().filter(|passage| !passage.is_untouched());
    let changed: Vec<_> = changed.map(|passage| old.span(&passage.old)).collect();
    let spliced: Vec<_> = written.splices().iter().map(|splice| splice.at..splice.end()).collect();
    let meets = |ranges: &[Range<usize>], piece: &Pending| {
        ranges.get(ranges.partition_point(|range| range.end < piece.from)).is_some_and(|range| range.start <= piece.to)
    };
    let paired = written.paired_in_new();
    let added: BTreeSet<_> =
        (0..new.count()).filter(|nth| !paired[*nth]).filter_map(|nth| new.block(nth).lines().next()).collect();
    // A row belongs to its header, even where it is added at the table's end.
    let is_written_into = |piece: &Pending| {
        let first = old.overlapping(&piece.range()).next().filter(|_| piece.is_table());
        let table = first.and_then(|nth| tables::around(old, nth));
        let end = table.map_or(0, |table| old.span(&table).end + old.line_end().len() + 1).max(piece.to);
        let next = spliced.get(spliced.partition_point(|range| range.start <= piece.from));
        piece.blocks.is_some() && next.is_some_and(|range| range.start < end)
    };
    let is_touched = |piece: &&Pending| {
        let is_in_a_gap = old.text[piece.range()].trim().is_empty();
        let comes_back = piece.blocks.is_some() && piece.before.lines().any(|line| added.contains(line));
        meets(&changed, piece) || (is_in_a_gap && meets(&spliced, piece)) || comes_back || is_written_into(piece)
    };
    pending.iter().filter(is_touched).map(|piece| piece.id).collect()
}
