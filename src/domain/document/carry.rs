//! Carries a person's splices over a whole text that took the place of the one they typed in. Typing
//! stays with its block. Where that block was rewritten or removed, the person's stands whole.

use std::collections::BTreeMap;
use std::ops::Range;

use super::alignment::{Alignment, Passage};
use super::blocks::{Blocks, line_ends_between};
use super::conflict::Conflict;
use super::mapping::Mapping;
use super::placing::{self, Placed};
use super::splice::{self, Splice};
use super::strays::{self, Stray, Whole};
use super::weave::{Woven, weave};

/// The splices are made from the new text, and the conflicts are in the text that they leave.
#[derive(Default)]
pub struct Carried {
    pub splices: Vec<Splice>,
    pub conflicts: Vec<Conflict>,
}

pub fn carry(mine: &[Splice], theirs: &Alignment) -> Carried {
    let mut carrier =
        Carrier { theirs, typed: BTreeMap::new(), emptied: Vec::new(), strays: Vec::new(), edits: Vec::new() };
    let mut mine = mine.to_vec();
    for Whole { passage, typed, part } in strays::whole_tables(theirs, &mut mine) {
        carrier.stand(&passage, &typed, part);
    }
    for splice in &mine {
        match strays::cut_at_row(theirs, splice) {
            Some(parts) => parts.iter().for_each(|part| carrier.share_out(part)),
            None => carrier.share_out(splice),
        }
    }
    for (nth, typed) in std::mem::take(&mut carrier.typed) {
        carrier.merge(&theirs.passages[nth], typed);
    }
    carrier.finish()
}

/// The part of the person's splices that is in one passage, counted from its start.
#[derive(Default)]
struct Typed {
    splices: Vec<Splice>,
    /// They removed a gap beside it too, and that gap is not there any more.
    with_a_lost_gap: bool,
}

/// A splice of the new text. Its conflict counts from the start of what it inserts.
struct Edit {
    splice: Splice,
    conflict: Option<Conflict>,
}

struct Carrier<'a> {
    theirs: &'a Alignment<'a>,
    typed: BTreeMap<usize, Typed>,
    /// Runs of new blocks that go, each with one of its gaps.
    emptied: Vec<(Range<usize>, Option<Conflict>)>,
    strays: Vec<Stray>,
    edits: Vec<Edit>,
}

impl Carrier<'_> {
    fn add(&mut self, splice: Splice) {
        self.edits.push(Edit { splice, conflict: None });
    }

    /// The gap above the nth passage, in the old text.
    fn old_gap(&self, nth: usize) -> Range<usize> {
        let Alignment { old, passages, .. } = self.theirs;
        old.gap(passages.get(nth).map_or(old.count(), |passage| passage.old.start))
    }

    /// The new block that now stands below whatever stood above the nth passage.
    fn place_of_gap(&self, nth: usize) -> usize {
        nth.checked_sub(1).map_or(0, |above| self.theirs.passages[above].new.end)
    }

    /// Where the gap above the nth passage starts now, if it is the same and between the same blocks.
    fn intact_gap(&self, nth: usize) -> Option<usize> {
        let Alignment { old, new, passages, .. } = self.theirs;
        let place = self.place_of_gap(nth);
        let sides = &passages[nth.saturating_sub(1)..passages.len().min(nth + 1)];
        let is_intact = sides.iter().all(|side| side.rewording().is_some())
            && place == passages.get(nth).map_or(new.count(), |below| below.new.start)
            && old.text[self.old_gap(nth)] == new.text[new.gap(place)];
        is_intact.then(|| new.gap(place).start)
    }

    /// Cuts a splice at the edges of the passages. What it inserts goes with the first that it is about.
    fn share_out(&mut self, splice: &Splice) {
        let Alignment { old, passages, .. } = self.theirs;
        let span = |nth: usize| old.span(&passages[nth].old);
        let part_in = |range: Range<usize>| range.start.max(splice.at)..range.end.min(splice.end());
        let first = passages.partition_point(|passage| old.span(&passage.old).end < splice.at);
        let touched = first..passages.partition_point(|passage| old.span(&passage.old).start <= splice.end());
        let gaps: Vec<_> = (first..=touched.end).filter(|nth| !part_in(self.old_gap(*nth)).is_empty()).collect();
        let holder = touched.clone().find(|nth| !part_in(span(*nth)).is_empty()).or(touched.clone().next());

        let intact: Option<Vec<_>> =
            gaps.iter().map(|nth| Some((self.old_gap(*nth), self.intact_gap(*nth)?))).collect();
        for (gap, now) in intact.iter().flatten() {
            self.add(Splice::new(part_in(gap.clone()), "").shifted(gap.start, *now));
        }
        for nth in touched {
            let part = Splice::new(part_in(span(nth)), if holder == Some(nth) { &splice.insert } else { "" });
            if part.remove > 0 || !part.insert.is_empty() {
                let typed = self.typed.entry(nth).or_default();
                typed.splices.push(part.shifted(span(nth).start, 0));
                typed.with_a_lost_gap |= intact.is_none();
            }
        }
        if holder.is_none() {
            self.type_in_gap(first, splice);
        }
    }

    fn type_in_gap(&mut self, nth: usize, splice: &Splice) {
        if let Some(now) = self.intact_gap(nth) {
            self.add(Splice { remove: 0, ..splice.shifted(self.old_gap(nth).start, now) });
        } else {
            let place = self.place_of_gap(nth);
            self.add_blocks(place, &splice.insert);
        }
    }

    /// Blocks of the person's own, above the new block `place`.
    fn add_blocks(&mut self, place: usize, text: &str) {
        self.add(placing::put(&self.theirs.new, place..place, text.trim_matches(['\r', '\n'])).splice);
    }

    /// Under their table. Rows take their header along, and are marked.
    fn add_strays(&mut self) {
        let (Alignment { old, new, .. }, strays) = (self.theirs, std::mem::take(&mut self.strays));
        for run in strays.chunk_by(|one, next| one.head.is_some() && (one.head, one.place) == (next.head, next.place)) {
            let Stray { place, head, text } = &run[0];
            let Some(head) = head.map(|head| old.block(head)) else {
                self.add_blocks(*place, text);
                continue;
            };
            let kept = run.iter().fold(head.to_owned(), |above, row| above + old.line_end() + &row.text);
            let Placed { splice, lead } = placing::put(new, *place..*place, &kept);
            let conflict = Conflict { from: lead, to: lead + kept.len(), kept, other: String::new(), was: head.into() };
            self.edits.push(Edit { splice, conflict: Some(conflict) });
        }
    }

    fn merge(&mut self, passage: &Passage, Typed { mut splices, with_a_lost_gap }: Typed) {
        self.strays.extend(strays::take(self.theirs, passage, &mut splices));
        if splices.is_empty() {
            return;
        }
        let Alignment { old, new, .. } = self.theirs;
        let (was, now) = (old.source(&passage.old), new.span(&passage.new));
        let typed = splice::applied(was, &splices);
        if typed.trim().is_empty() && (with_a_lost_gap || passage.rewording().is_none_or(|words| !words.is_empty())) {
            return self.remove(passage);
        }
        let woven = passage.rewording().and_then(|theirs| weave(was, &splices, theirs));
        if let Some(stray) = strays::of_changed_rows(self.theirs, passage, &typed, woven.as_deref()) {
            return self.strays.push(stray);
        }
        match woven {
            Some(woven) => self.edits.extend(woven.into_iter().map(|Woven { splice, overruled }| {
                let kept = splice.insert.clone();
                let conflict =
                    overruled.map(|other| Conflict { from: 0, to: kept.len(), kept, other, was: String::new() });
                Edit { splice: splice.shifted(0, now.start), conflict }
            })),
            None => self.stand(passage, &typed, self.part_from(was, &splices, &typed)),
        }
    }

    /// The person deleted it. If the other side changed it, their version is offered.
    fn remove(&mut self, passage: &Passage) {
        let (was, other) = (self.theirs.old.source(&passage.old), self.theirs.new.source(&passage.new));
        if !other.is_empty() {
            let conflict = Conflict { from: 0, to: 0, kept: String::new(), other: other.into(), was: was.into() };
            self.emptied.push((passage.new.clone(), (was != other).then_some(conflict)));
        }
    }

    /// The blocks of `typed` that have something of `was` in them. The others are the person's own.
    fn part_from(&self, was: &str, splices: &[Splice], typed: &str) -> Range<usize> {
        let blocks = Blocks::of(typed, self.theirs.old.syntax);
        let mut left = Mapping::of(splices).pieces(0..was.len());
        left.retain(|piece| !typed[piece.clone()].trim().is_empty());
        let from_was = left.first().zip(left.last()).map_or(0..typed.len(), |(first, last)| first.start..last.end);
        let part = blocks.span(&blocks.overlapping(&from_was));
        // A new line under a paragraph, or a space at its end, is no change to what it says.
        let rest = typed[part.clone()].strip_prefix(was).filter(|rest| rest.trim().is_empty());
        rest.map_or(part.clone(), |rest| part.start..part.end - rest.len())
    }

    /// `part` of `typed` is the person's version of the passage.
    fn stand(&mut self, passage: &Passage, typed: &str, part: Range<usize>) {
        let Alignment { old, new, .. } = self.theirs;
        let (was, other) = (old.source(&passage.old), new.source(&passage.new));
        let kept = &typed[part.clone()];
        if kept.trim_end() == was.trim_end() || kept == other {
            return self.add_around(passage, &typed[..part.start], &typed[part.end..]);
        }
        let Placed { splice, lead } = placing::put(new, passage.new.clone(), typed);
        let (from, to) = (lead + part.start, lead + part.end);
        let conflict = Conflict { from, to, kept: kept.into(), other: other.into(), was: was.into() };
        self.edits.push(Edit { splice, conflict: Some(conflict) });
    }

    /// What the person put above and below a passage goes above and below what it became.
    fn add_around(&mut self, passage: &Passage, above: &str, below: &str) {
        let now = self.theirs.new.span(&passage.new);
        for (text, place, at) in [(above, passage.new.start, now.start), (below, passage.new.end, now.end)] {
            if !text.trim().is_empty() {
                self.add_blocks(place, text);
            } else if !now.is_empty() {
                // They have only just pressed Enter, or the space bar.
                self.add(Splice::new(at..at, text));
            }
        }
    }

    /// Where the new text has no block at all, the person's have only each other to keep a gap from.
    fn keep_apart(&mut self) {
        let mut below = None;
        for Edit { splice, .. } in self.edits.iter_mut().rev() {
            let Some((first, last)) = Blocks::of(&splice.insert, self.theirs.old.syntax).ends() else { continue };
            let needed = below.replace(first).map_or(0, |below| line_ends_between(last, below));
            splice.insert += &self.theirs.old.line_end().repeat(needed);
        }
    }

    fn finish(mut self) -> Carried {
        self.add_strays();
        self.emptied.sort_by_key(|(run, _)| run.start);
        for neighbours in self.emptied.chunk_by(|(above, _), (below, _)| above.end == below.start) {
            let run = neighbours[0].0.start..neighbours[neighbours.len() - 1].0.end;
            let splice = placing::remove(&self.theirs.new, run);
            let offers = neighbours.iter().filter(|(_, conflict)| conflict.is_some());
            let nothing = Splice::new(splice.at..splice.at, "");
            self.edits.extend(offers.map(|(_, conflict)| Edit { splice: nothing.clone(), conflict: conflict.clone() }));
            self.edits.push(Edit { splice, conflict: None });
        }
        self.edits.sort_by_key(|edit| (edit.splice.at, edit.splice.remove > 0));
        if self.theirs.new.count() == 0 {
            self.keep_apart();
        }

        let mut carried = Carried::default();
        let (mut old_at, mut new_at) = (0, 0);
        for Edit { splice, conflict } in self.edits {
            // Two removals may both claim the gap between them.
            let range = splice.at.max(old_at)..splice.end().max(old_at);
            let start = new_at + range.start - old_at;
            (old_at, new_at) = (range.end, start + splice.insert.len());
            carried.conflicts.extend(conflict.map(|conflict| conflict.shifted(start)));
            if !range.is_empty() || !splice.insert.is_empty() {
                carried.splices.push(Splice::new(range, splice.insert));
            }
        }
        carried
    }
}
