//! What became of each block when one whole text took the place of another.

use std::ops::Range;

use super::blocks::{Blocks, Kind, Syntax};
use super::mapping::Mapping;
use super::pairing::{self, Pair};
use super::splice::Splice;
use super::{cells, sequence, tables, words};

pub enum Fate {
    /// Left as it was, or lightly reworded by these splices, which count from its own start.
    Kept(Vec<Splice>),
    Rewritten,
    /// It has no pair, and the new blocks are only the likeliest to stand for it.
    Displaced,
    Removed,
}

/// Old blocks, and the new ones that they became. For a removed one, that is the empty run where it stood.
pub struct Passage {
    pub old: Range<usize>,
    pub new: Range<usize>,
    pub fate: Fate,
    pub moved: bool,
}

impl Passage {
    pub fn is_paired(&self) -> bool {
        matches!(self.fate, Fate::Kept(_) | Fate::Rewritten)
    }

    pub fn stays(&self) -> bool {
        self.is_paired() && !self.moved
    }

    /// Only a table whose columns changed has several blocks on both sides.
    pub fn is_table(&self) -> bool {
        self.old.len() > 1 && self.new.len() > 1
    }

    pub fn rewording(&self) -> Option<&[Splice]> {
        if let Fate::Kept(splices) = &self.fate { Some(splices) } else { None }
    }

    pub fn is_untouched(&self) -> bool {
        !self.moved && self.rewording().is_some_and(<[_]>::is_empty)
    }
}

pub struct Alignment<'a> {
    pub old: Blocks<'a>,
    pub new: Blocks<'a>,
    /// Every old block is in one, in order.
    pub passages: Vec<Passage>,
}

impl<'a> Alignment<'a> {
    pub fn of(old: &'a str, new: &'a str, syntax: Syntax) -> Self {
        let (old, new) = (Blocks::of(old, syntax), Blocks::of(new, syntax));
        let rearranged = tables::rearranged(&old, &new);
        Self::around(old, new, rearranged)
    }

    /// With each of these tables as one passage.
    pub(super) fn around(old: Blocks<'a>, new: Blocks<'a>, tables: Vec<(Range<usize>, Range<usize>)>) -> Self {
        let pairs = pairing::pairs(&old, &new, tables);
        let mut alignment = Self { old, new, passages: Vec::new() };
        let (mut old_taken, mut new_taken) = (vec![false; alignment.old.count()], vec![false; alignment.new.count()]);
        for pair in &pairs {
            old_taken[pair.old.clone()].fill(true);
            new_taken[pair.new.clone()].fill(true);
        }
        let starts: Vec<_> = pairs.iter().map(|pair| (pair.old.start, pair.new.start)).collect();
        let mut in_order = sequence::rising(&starts).into_iter().peekable();
        let free = |taken: &[bool], run: Range<usize>| run.filter(|nth| !taken[*nth]).collect::<Vec<_>>();
        let (mut old_at, mut new_at) = (0, 0);
        for pair in pairs {
            let stays = in_order.next_if(|(start, _)| *start == pair.old.start).is_some();
            if stays {
                alignment.add_unpaired(
                    &free(&old_taken, old_at..pair.old.start),
                    &free(&new_taken, new_at..pair.new.start),
                    new_at,
                );
                (old_at, new_at) = (pair.old.end, pair.new.end);
            }
            alignment.add_pair(pair, !stays);
        }
        alignment.add_unpaired(
            &free(&old_taken, old_at..old_taken.len()),
            &free(&new_taken, new_at..new_taken.len()),
            new_at,
        );
        alignment.passages.sort_by_key(|passage| passage.old.start);
        alignment
    }

    fn add_pair(&mut self, Pair { old, new }: Pair, moved: bool) {
        let (before, after) = (self.old.source(&old), self.new.source(&new));
        let mut passage = Passage { old, new, fate: Fate::Rewritten, moved };
        if before == after {
            passage.fate = Fate::Kept(Vec::new());
        } else if !passage.is_table()
            && let Some(light) = Some(words::rewording(before, after)).filter(|rewording| rewording.is_light)
        {
            passage.fate = Fate::Kept(light.splices);
        }
        self.passages.push(passage);
    }

    /// The blocks without a pair in one place, which starts at the new block `place`.
    fn add_unpaired(&mut self, removed: &[usize], added: &[usize], place: usize) {
        let is_heading = |blocks: &Blocks, nth: &usize| blocks.kind(*nth) == Kind::Heading;
        if removed.iter().map(|nth| is_heading(&self.old, nth)).eq(added.iter().map(|nth| is_heading(&self.new, nth))) {
            for (from, to) in removed.iter().zip(added) {
                self.add_pair(Pair { old: *from..from + 1, new: *to..to + 1 }, false);
            }
            return;
        }
        let bodies: Vec<_> = added.iter().copied().filter(|nth| !is_heading(&self.new, nth)).collect();
        let runs: Vec<_> = bodies.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect();
        let wanted = removed.iter().filter(|nth| !is_heading(&self.old, nth)).count();
        let mut stand_ins = match wanted {
            _ if wanted == bodies.len() => bodies.iter().map(|nth| *nth..nth + 1).collect(),
            _ if wanted == runs.len() => runs,
            _ => Vec::new(),
        }
        .into_iter();
        for from in removed {
            let stand_in = if is_heading(&self.old, from) { None } else { stand_ins.next() };
            let (new, fate) = stand_in.map_or((place..place, Fate::Removed), |run| (run, Fate::Displaced));
            self.passages.push(Passage { old: *from..from + 1, new, fate, moved: false });
        }
    }

    /// Where a passage's words differ, if it is still one block of the same kind.
    pub fn in_words<'p>(&self, passage: &'p Passage) -> Option<&'p [Splice]> {
        let Passage { old, new, .. } = passage;
        passage
            .rewording()
            .filter(|_| old.len() == 1 && new.len() == 1 && self.old.kind(old.start) == self.new.kind(new.start))
    }

    /// For each new block, whether it came from an old one.
    pub fn paired_in_new(&self) -> Vec<bool> {
        let mut paired = vec![false; self.new.count()];
        for passage in self.passages.iter().filter(|passage| passage.is_paired()) {
            paired[passage.new.clone()].fill(true);
        }
        paired
    }

    /// What makes the new text of the old. Words are told apart only inside a pair.
    pub fn splices(&self) -> Vec<Splice> {
        let (old, new) = (self.old.text, self.new.text);
        let (mut splices, mut old_at, mut new_at) = (Vec::new(), 0, 0);
        for passage in self.passages.iter().filter(|passage| passage.stays()) {
            let (before, after) = (self.old.span(&passage.old), self.new.span(&passage.new));
            splices.extend(words::replacing(old, old_at..before.start, &new[new_at..after.start]));
            match passage.rewording() {
                Some(inner) => splices.extend(inner.iter().map(|splice| splice.shifted(0, before.start))),
                None => splices.push(Splice::new(before.clone(), &new[after.clone()])),
            }
            (old_at, new_at) = (before.end, after.end);
        }
        splices.extend(words::replacing(old, old_at..old.len(), &new[new_at..]));
        splices
    }

    /// Unlike that of [`Self::splices`], it follows a block that moved.
    pub fn mapping(&self) -> Mapping {
        let mut mapping = Mapping::default();
        self.map_gap(&mut mapping, 0, 0);
        for passage in &self.passages {
            let (before, after) = (self.old.span(&passage.old), self.new.span(&passage.new));
            match passage.rewording() {
                Some(inner) => mapping.add_spliced(before, after.start, inner),
                None if passage.is_table() => self.map_cells(&mut mapping, passage),
                None => mapping.add_replaced(before, after),
            }
            self.map_gap(&mut mapping, passage.old.end, passage.new.end);
        }
        mapping
    }

    /// A place in a table that was rearranged goes with its cell.
    fn map_cells(&self, mapping: &mut Mapping, Passage { old, new, .. }: &Passage) {
        let Range { start: mut at, end } = self.old.span(old);
        for [was, now] in cells::paired(&cells::of(&self.old, old), &cells::of(&self.new, new)) {
            mapping.add_replaced(at..was.at, now.at..now.at);
            at = was.range().end;
            match was.text == now.text {
                true => mapping.add_kept(was.range(), now.at),
                false => mapping.add_replaced(was.range(), now.range()),
            }
        }
        mapping.add_replaced(at..end, self.new.span(new));
    }

    /// A place on an empty line stays above the next block, whatever that is now.
    fn map_gap(&self, mapping: &mut Mapping, old_nth: usize, new_nth: usize) {
        let (before, after) = (self.old.gap(old_nth), self.new.gap(new_nth));
        let (old_gap, new_gap) = (&self.old.text[before.clone()], &self.new.text[after.clone()]);
        let was_last = old_nth == self.old.count() && new_nth < self.new.count();
        let room = if old_gap == new_gap && !was_last { new_gap.len() } else { new_gap.rfind('\n').unwrap_or(0) };
        let kept = words::shared_ends(old_gap, &new_gap[..room]).0;
        mapping.add_kept(before.start..before.start + kept, after.start);
        mapping.add_replaced(before.start + kept..before.end, after.start + kept..after.start + kept);
    }
}
