//! Takes an earlier write out of a text, and leaves what was done since.

use std::collections::BTreeSet;

use super::alignment::{Alignment, Passage};
use super::blocks::Syntax;
use super::mapping::Mapping;
use super::merge::{Merged, merge};
use super::review::Pending;
use super::words::Bag;
use super::{marking, notes, undo};

/// The write made `after` of `before`.
pub fn revert(before: &str, after: &str, current: &str, syntax: Syntax) -> Merged {
    if current == after || current == before {
        return merge(after, current, before, syntax);
    }
    // What the person has undone already would be done twice by a merge, so the base has it undone too.
    let changes = marking::changes(&Alignment::of(after, before, syntax), 0);
    let evidence = Evidence::of(before, after, current, syntax);
    let to_do: BTreeSet<_> = changes.iter().filter(|piece| !evidence.shows(piece)).map(|piece| piece.id).collect();
    let base = undo::undo(before, &changes, syntax, |id| to_do.contains(&id)).text;
    let Merged { text, conflicts } = merge(&base, current, before, syntax);
    Merged { text: if syntax == Syntax::Markdown { notes::kept(text, &conflicts, current) } else { text }, conflicts }
}

/// What the current text has of the text before the write, and of that after it.
struct Evidence<'a> {
    from_before: Alignment<'a>,
    from_after: Alignment<'a>,
    mapping: Mapping,
    /// The old blocks of `from_after` that are gone or rewritten, and those that moved.
    gone: BTreeSet<&'a str>,
    moved: BTreeSet<&'a str>,
}

impl<'a> Evidence<'a> {
    fn of(before: &'a str, after: &'a str, current: &'a str, syntax: Syntax) -> Self {
        let (from_before, from_after) = (Alignment::of(before, current, syntax), Alignment::of(after, current, syntax));
        let first_lines = |wanted: &dyn Fn(&Passage) -> bool| {
            let blocks =
                from_after.passages.iter().filter(|passage| wanted(passage)).flat_map(|passage| passage.old.clone());
            blocks.filter_map(|nth| from_after.old.block(nth).lines().next()).collect()
        };
        let gone = first_lines(&|passage| from_after.in_words(passage).is_none());
        let moved = first_lines(&|passage| passage.moved);
        Self { mapping: from_before.mapping(), from_before, from_after, gone, moved }
    }

    /// Whether the current text has this piece of the way back already.
    fn shows(&self, piece: &Pending) -> bool {
        let old_start = piece.before.lines().next();
        match &piece.blocks {
            None => self.has_words(piece),
            Some(whole) if whole.moved && piece.is_vacancy() => old_start.is_some_and(|line| self.moved.contains(line)),
            Some(_) => {
                self.has_blocks(piece)
                    && old_start.is_none_or(|line| self.gone.contains(line) || self.moved.contains(line))
            }
        }
    }

    fn has_words(&self, piece: &Pending) -> bool {
        let (before, current) = (self.from_before.old.text, self.from_after.new.text);
        if before[piece.range()].trim().is_empty() && piece.before.trim().is_empty() {
            return true;
        }
        let there = &current[self.mapping.after_previous(piece.from)..];
        let words = &before[piece.range()];
        let kept: usize = self.mapping.pieces(piece.range()).iter().map(ExactSizeIterator::len).sum();
        let still_has_the_written =
            !piece.before.is_empty() && !words.starts_with(&piece.before) && there.starts_with(&piece.before);
        kept * 5 >= words.len() * 4 && !still_has_the_written
    }

    fn has_blocks(&self, piece: &Pending) -> bool {
        let Alignment { old, new, passages } = &self.from_before;
        old.overlapping(&piece.range()).all(|nth| {
            let passage = &passages[passages.partition_point(|passage| passage.old.end <= nth)];
            let kept = || {
                let words = Bag::of(old.block(nth));
                words.shared(&Bag::of(new.source(&passage.new))) * 10 >= words.weight() * 9
            };
            // A new row or item in the place of one that the write removed is often much like it.
            passage.stays() && self.from_before.in_words(passage).is_some() && (!piece.before.is_empty() || kept())
        })
    }
}
