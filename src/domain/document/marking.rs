//! Cuts a write into the changes that the user keeps or undoes: a pair of blocks, a move, or a run of added
//! or removed blocks. What cannot be undone apart without losing or doubling a passage is one change.

use std::ops::Range;

use super::alignment::{Alignment, Passage};
use super::blocks::Kind;
use super::review::{self, Gap, Pending, Whole};
use super::sequence::Table;
use super::splice::{Splice, placed};
use super::words::{self, Bag, TELLING};

/// Two changes are one when this many words left the one and came to the other.
const WORDS_HANDED_OVER: usize = 3;
/// A word that more changes have lost than this says nothing of where it went.
const LOST_BY_FEW: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Paired,
    Added,
    Removed,
}

struct Part {
    pieces: Vec<Pending>,
    sort: Sort,
    /// The telling words that it took out of the text, and those that it brought.
    lost: Vec<u64>,
    gained: Vec<u64>,
    /// Which of those that it brought are figures.
    figures: Bag,
}

pub fn changes(written: &Alignment, first_id: i64) -> Vec<Pending> {
    let mut marker = Marker { written, parts: Vec::new(), spacing: Vec::new(), below: written.gaps_below() };
    marker.mark_old_blocks();
    marker.mark_added_blocks();
    marker.mark_spacing();
    let Marker { mut parts, spacing, .. } = marker;
    // One run that went and one that came may be all but a pair.
    if let [removed, added] = &mut parts.iter_mut().filter(|part| part.sort != Sort::Paired).collect::<Vec<_>>()[..]
        && have_place_or_word_in_common(removed, added, written.new.text)
        && let (Some(vacancy), Some(arrival)) = (&removed.pieces[0].blocks, &mut added.pieces[0].blocks)
        && removed.sort != added.sort
    {
        arrival.part = vacancy.part;
    }

    let owners = linked(&parts);
    let mut pieces: Vec<_> = (parts.into_iter().zip(owners))
        .flat_map(|(part, owner)| part.pieces.into_iter().map(move |piece| Pending { id: owner as i64, ..piece }))
        .collect();
    pieces = review::in_order(pieces);
    // White space between untouched blocks is no change by itself, unless there is no other.
    let nearest = |space: &Pending| {
        let above = pieces.partition_point(|piece| piece.from <= space.from).saturating_sub(1);
        pieces.get(above).map_or(0, |piece| piece.id)
    };
    let spacing: Vec<_> = spacing.into_iter().map(|space| Pending { id: nearest(&space), ..space }).collect();
    pieces.extend(spacing);

    let (mut pieces, mut ids) = (review::in_order(pieces), Table::default());
    for piece in &mut pieces {
        let next = first_id + ids.len() as i64;
        piece.id = *ids.entry(piece.id).or_insert(next);
    }
    pieces
}

fn have_place_or_word_in_common(removed: &Part, added: &Part, text: &str) -> bool {
    let between = text.get(removed.pieces[0].to..added.pieces[0].from);
    between.is_some_and(|between| between.trim().is_empty())
        || added.gained.iter().any(|word| removed.lost.binary_search(word).is_ok())
}

impl Alignment<'_> {
    /// For each new block, the first old block that stays in its place below it.
    fn gaps_below(&self) -> Vec<usize> {
        let mut below = Vec::new();
        for passage in self.passages.iter().filter(|passage| passage.stays()) {
            below.resize(passage.new.start, passage.old.start);
        }
        below.resize(self.new.count(), self.old.count());
        below
    }
}

struct Marker<'a> {
    written: &'a Alignment<'a>,
    parts: Vec<Part>,
    spacing: Vec<Pending>,
    below: Vec<usize>,
}

impl Marker<'_> {
    fn add(&mut self, sort: Sort, pieces: Vec<Pending>, old: Range<usize>, new: Range<usize>) {
        let (before, after) = (Bag::of(self.written.old.source(&old)), Bag::of(self.written.new.source(&new)));
        let telling =
            |bag: Bag| bag.words().filter(|(_, weight)| *weight >= TELLING / 2).map(|(word, _)| word).collect();
        let is_heading = sort == Sort::Added && new.len() == 1 && self.written.new.kind(new.start) == Kind::Heading;
        let gained = if is_heading { Vec::new() } else { telling(after.without(&before)) };
        let figures = words::figures(self.written.new.source(&new)).without(&before);
        self.parts.push(Part { pieces, sort, lost: telling(before.without(&after)), gained, figures });
    }

    /// A piece that stands for a run of old blocks.
    fn in_place_of(&self, old: Range<usize>, range: Range<usize>, moved: bool) -> Pending {
        let blocks = &self.written.old;
        let whole = Whole {
            written: None,
            above: Gap::above(blocks, old.start),
            below: Gap::above(blocks, old.end),
            part: self.parts.len(),
            moved,
            table: false,
        };
        Pending { id: 0, from: range.start, to: range.end, before: blocks.source(&old).into(), blocks: Some(whole) }
    }

    /// A piece for a run of new blocks where there were none.
    fn arrival(&self, new: Range<usize>, moved: bool) -> Pending {
        let (gap, range) = (Gap::above(&self.written.old, self.below[new.start]), self.written.new.span(&new));
        let whole =
            Whole { above: gap.clone(), below: gap, part: self.parts.len(), moved, table: false, written: None };
        Pending { id: 0, from: range.start, to: range.end, before: String::new(), blocks: Some(whole) }
    }

    fn words_of(&self, passage: &Passage) -> Vec<Pending> {
        let (old, start) = (self.written.old.source(&passage.old), self.written.new.span(&passage.new).start);
        let phrases = as_phrases(old, self.written.in_words(passage).unwrap_or_default());
        let piece = |(at, splice): (usize, &Splice)| {
            let (from, before) = (start + at, old[splice.at..splice.end()].into());
            Pending { id: 0, from, to: from + splice.insert.len(), before, blocks: None }
        };
        placed(&phrases).map(piece).collect()
    }

    fn mark_old_blocks(&mut self) {
        let written = self.written;
        let slides = |passage: &Passage| passage.moved && self.written.in_words(passage).is_some();
        let go_together = |above: &Passage, below: &Passage| {
            (!above.is_paired() && !below.is_paired())
                || (slides(above) && slides(below) && above.new.end == below.new.start)
        };
        let runs: Vec<_> = written.passages.chunk_by(go_together).collect();
        let mut vacancy = 0..0;
        for run in runs {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            let (old, new) = (first.old.start..last.old.end, first.new.start..last.new.end);
            if first.stays() {
                vacancy = written.new.span(&(new.end..new.end));
            }
            if !first.is_paired() {
                self.add(Sort::Removed, vec![self.in_place_of(old.clone(), vacancy.clone(), false)], old, 0..0);
                continue;
            }
            let mut pieces: Vec<_> = run.iter().flat_map(|passage| self.words_of(passage)).collect();
            let is_reworded = self.written.in_words(first).is_some();
            if first.moved {
                pieces.extend([
                    self.in_place_of(old.clone(), vacancy.clone(), is_reworded),
                    self.arrival(new.clone(), is_reworded),
                ]);
                pieces.extend(
                    run[1..].iter().filter_map(|passage| self.space_above(passage.old.start, passage.new.start)),
                );
            } else if !is_reworded {
                pieces.push(self.in_place_of(old.clone(), written.new.span(&new), false));
            }
            for whole in pieces.iter_mut().filter_map(|piece| piece.blocks.as_mut()) {
                whole.table = first.is_table();
            }
            if !pieces.is_empty() {
                self.add(Sort::Paired, pieces, old, new);
            }
        }
    }

    fn mark_added_blocks(&mut self) {
        let paired = self.written.paired_in_new();
        let added: Vec<_> = (0..paired.len()).filter(|nth| !paired[*nth]).collect();
        for run in added.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()) {
            self.add(Sort::Added, vec![self.arrival(run.clone(), false)], 0..0, run);
        }
    }

    /// The gaps that no piece of whole blocks brings back: those between two blocks that keep their places.
    fn mark_spacing(&mut self) {
        let Alignment { old, new, passages, .. } = self.written;
        let mut below_the_last = Some(0);
        for passage in passages {
            let is_plain = passage.stays() && self.written.in_words(passage).is_some();
            if is_plain && below_the_last == Some(passage.new.start) {
                self.spacing.extend(self.space_above(passage.old.start, passage.new.start));
            }
            below_the_last = is_plain.then_some(passage.new.end);
        }
        if below_the_last == Some(new.count()) {
            self.spacing.extend(self.space_above(old.count(), new.count()));
        }
    }

    fn space_above(&self, old_nth: usize, new_nth: usize) -> Option<Pending> {
        let Alignment { old, new, .. } = self.written;
        let undoing = words::replacing(new.text, new.gap(new_nth), &old.text[old.gap(old_nth)])?;
        Some(Pending { id: 0, from: undoing.at, to: undoing.end(), before: undoing.insert, blocks: None })
    }
}

/// Changes with one short word between them read better as one phrase.
fn as_phrases(old: &str, splices: &[Splice]) -> Vec<Splice> {
    let mut joined: Vec<Splice> = Vec::new();
    for next in splices {
        let is_one_word =
            |between: &str| between.len() <= 6 && between.trim_matches(' ').chars().all(|c| c.is_ascii_alphabetic());
        match joined.last_mut().filter(|last| is_one_word(&old[last.end()..next.at])) {
            Some(last) => {
                *last =
                    Splice::new(last.at..next.end(), [&last.insert, &old[last.end()..next.at], &next.insert].concat())
            }
            None => joined.push(next.clone()),
        }
    }
    joined
}

/// For each part, the first of the parts that make one change with it.
fn linked(parts: &[Part]) -> Vec<usize> {
    let mut owners: Vec<_> = (0..parts.len()).collect();
    let root = |owners: &mut [usize], mut nth: usize| {
        while owners[nth] != nth {
            owners[nth] = owners[owners[nth]];
            nth = owners[nth];
        }
        nth
    };
    let mut links = handovers(parts);
    // Nobody can say which of the added blocks stands for which of the removed ones.
    let has = |sort| parts.iter().any(|part| part.sort == sort);
    if has(Sort::Added) && has(Sort::Removed) {
        let unpaired: Vec<_> = (0..parts.len()).filter(|nth| parts[*nth].sort != Sort::Paired).collect();
        links.extend(unpaired.windows(2).map(|two| (two[0], two[1])));
    }
    for (one, other) in links {
        let (one, other) = (root(&mut owners, one), root(&mut owners, other));
        owners[one.max(other)] = one.min(other);
    }
    (0..parts.len()).map(|nth| root(&mut owners, nth)).collect()
}

/// Where words went from one part to another, as when a sentence moves to the next paragraph.
fn handovers(parts: &[Part]) -> Vec<(usize, usize)> {
    let mut losers: Table<u64, Vec<usize>> = Table::default();
    for (nth, part) in parts.iter().enumerate() {
        part.lost.iter().for_each(|word| losers.entry(*word).or_default().push(nth));
    }
    let mut links = Vec::new();
    for (nth, taker) in parts.iter().enumerate() {
        // One figure is enough. Keeping the change that took it out, and undoing this one, would lose it.
        let of_figures = taker.figures.words().filter_map(|(figure, _)| losers.get(&figure));
        links.extend(of_figures.filter(|givers| givers.len() == 1).map(|givers| (givers[0], nth)));
        let few = taker.gained.iter().filter_map(|word| losers.get(word)).filter(|givers| givers.len() <= LOST_BY_FEW);
        let mut givers: Vec<_> = few.flatten().copied().collect();
        givers.sort_unstable();
        for same in givers.chunk_by(|a, b| a == b) {
            let (giver, words) = (&parts[same[0]], same.len());
            let is_most_of = |part: &Part, own: &[u64]| part.sort != Sort::Paired && words * 2 >= own.len();
            if words >= WORDS_HANDED_OVER || is_most_of(taker, &taker.gained) || is_most_of(giver, &giver.lost) {
                links.push((same[0], nth));
            }
        }
    }
    links
}
