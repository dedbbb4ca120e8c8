//! Which blocks of two texts are recognisably the same, wherever they stand.

use std::ops::Range;

use super::blocks::{Blocks, Kind};
use super::sequence::{self, Table};
use super::words::{self, Bag, TELLING};

/// A word that more blocks have than this does not help to find one.
const COMMON_IN: usize = 12;
/// How many of the blocks that share a block's rare words are weighed in full.
const CANDIDATES: usize = 3;
/// The share of its words that makes a block a piece of another: beside its pair, and past a heading.
const A_PIECE: f32 = 0.5;
const SURELY_A_PIECE: f32 = 0.8;
/// How many blocks one can be split into, or joined from.
const MOST_PIECES: usize = 40;
/// In bytes. Shorter blocks can be nearly equal by following one pattern.
const LONG_BLOCK: usize = 200;

/// A run of old blocks and the run of new ones that it became. One of the two is a single block, unless
/// they are a table that was rearranged.
#[derive(Clone)]
pub struct Pair {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

struct Side<'a> {
    blocks: &'a Blocks<'a>,
    keys: Vec<u64>,
    paired: Vec<bool>,
    /// Of the blocks that have no equal on the other side.
    bags: Vec<Bag>,
    /// For each of those, the most that it shares with any one block of the other side.
    best_shared: Vec<u32>,
}

impl<'a> Side<'a> {
    fn of(blocks: &'a Blocks) -> Self {
        let key = |nth| words::hash(blocks.block(nth).trim_end().bytes().filter(|byte| *byte != b'\r'));
        let keys = (0..blocks.count()).map(key).collect();
        Self { blocks, keys, paired: vec![false; blocks.count()], bags: Vec::new(), best_shared: Vec::new() }
    }

    fn unpaired(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.paired.len()).filter(|nth| !self.paired[*nth])
    }

    fn fill_bags(&mut self) {
        let bag =
            |(nth, paired): (usize, &bool)| if *paired { Bag::default() } else { Bag::of(self.blocks.block(nth)) };
        self.bags = self.paired.iter().enumerate().map(bag).collect();
    }

    fn find_best_shared(&mut self, other: &Self, index: &Index) {
        let best = |bag: &Bag| index.sharing_rare_words(bag).into_iter().map(|nth| bag.shared(&other.bags[nth])).max();
        self.best_shared = self.bags.iter().map(|bag| best(bag).unwrap_or(0)).collect();
    }

    /// Takes into `run` the blocks around it that hold the words of its pair that it lacks.
    fn grow(&mut self, run: &mut Range<usize>, whole: &Bag, past_blank_lines: bool) {
        let mut missing = run.clone().fold(whole.clone(), |missing, nth| missing.without(&self.bags[nth]));
        for step in [1, -1] {
            while run.len() < MOST_PIECES {
                let edge = if step > 0 { run.end - 1 } else { run.start };
                let Some(piece) = self.piece_beyond(edge, step, whole, &missing) else { break };
                if !past_blank_lines && self.blocks.text[self.blocks.gap(edge.max(piece))].matches('\n').count() > 1 {
                    break;
                }
                missing = missing.without(&self.bags[piece]);
                *run = run.start.min(piece)..run.end.max(piece + 1);
                self.paired[run.clone()].fill(true);
            }
        }
    }

    fn is_free(&self, nth: usize, kind: Kind) -> bool {
        self.paired.get(nth) == Some(&false) && self.blocks.kind(nth) == kind
    }

    /// Takes into `run` the other items of its list that have no pair.
    fn take_list(&mut self, run: &mut Range<usize>) {
        let is_tight = |nth: usize| self.blocks.text[self.blocks.gap(nth)].matches('\n').count() < 2;
        while run.len() < MOST_PIECES && self.is_free(run.end, Kind::Item) && is_tight(run.end) {
            run.end += 1;
        }
        while run.len() < MOST_PIECES && self.is_free(run.start.wrapping_sub(1), Kind::Item) && is_tight(run.start) {
            run.start -= 1;
        }
        self.paired[run.clone()].fill(true);
    }

    fn piece_beyond(&self, edge: usize, step: isize, whole: &Bag, missing: &Bag) -> Option<usize> {
        let free = |nth: usize| nth.checked_add_signed(step).filter(|next| self.paired.get(*next) == Some(&false));
        let next = free(edge)?;
        let (piece, needed) = match self.blocks.kind(next) {
            Kind::Heading => (free(next)?, SURELY_A_PIECE),
            _ => (next, A_PIECE),
        };
        let bag = &self.bags[piece];
        let fits_best = bag.shared(whole) >= self.best_shared[piece];
        let adds_something = bag.share_in(missing) >= needed / 2.0 || bag.shared(missing) >= TELLING;
        let fits = fits_best && bag.share_in(whole) >= needed && adds_something;
        (fits && self.blocks.kind(piece) != Kind::Heading).then_some(piece)
    }
}

/// In the order of the old text. The `tables` are pairs already.
pub fn pairs(old: &Blocks, new: &Blocks, tables: Vec<(Range<usize>, Range<usize>)>) -> Vec<Pair> {
    let (mut old, mut new) = (Side::of(old), Side::of(new));
    let mut found = Vec::new();
    for (before, after) in tables {
        old.paired[before.clone()].fill(true);
        new.paired[after.clone()].fill(true);
        found.push(Pair { old: before, new: after });
    }
    tell_apart_by_heading(&mut old, &mut new);
    let in_order = sequence::common(&old.keys, &new.keys);
    claim(&mut old, &mut new, in_order.iter().copied(), &mut found);
    let moved = equal_elsewhere(&old, &new);
    claim(&mut old, &mut new, moved.into_iter(), &mut found);

    let obvious = obviously_the_same(&old, &new, &in_order);
    claim(&mut old, &mut new, obvious.into_iter(), &mut found);

    if old.unpaired().next().is_some() && new.unpaired().next().is_some() {
        old.fill_bags();
        new.fill_bags();
        let equal = found.len();
        let index = Index::of(&old, &new);
        new.find_best_shared(&old, &index);
        old.find_best_shared(&new, &Index::of(&new, &old));
        let alike = most_alike_first(&old, &new, &index, &in_order);
        claim(&mut old, &mut new, alike.into_iter(), &mut found);
        // An item that could be a piece of two blocks goes with its own list.
        for past_blank_lines in [false, true] {
            for pair in &mut found[equal..] {
                if pair.old.len() == 1 {
                    new.grow(&mut pair.new, &old.bags[pair.old.start], past_blank_lines);
                }
                if pair.new.len() == 1 {
                    old.grow(&mut pair.old, &new.bags[pair.new.start], past_blank_lines);
                }
            }
        }
        for pair in found[equal..].iter_mut().filter(|pair| pair.old.len() == 1) {
            if is_retold_as_list(&old, &new, pair) {
                new.take_list(&mut pair.new);
            }
        }
    }
    found.sort_by_key(|pair| pair.old.start);
    found
}

/// Where sections have changed places, equal blocks in different ones must each go with their own.
fn tell_apart_by_heading<'a>(old: &mut Side<'a>, new: &mut Side<'a>) {
    let headings = |side: &Side| -> Table<u64, usize> {
        let all = side.keys.iter().enumerate().filter(|(nth, _)| side.blocks.kind(*nth) == Kind::Heading);
        all.map(|(nth, key)| (*key, nth)).collect()
    };
    let (before, after) = (headings(old), headings(new));
    let mut shared: Vec<_> = before.iter().filter_map(|(key, nth)| Some((*nth, *after.get(key)?))).collect();
    shared.sort_unstable();
    if shared.is_sorted_by_key(|(_, now)| *now) {
        return;
    }
    let mut counts: Table<u64, usize> = Table::default();
    old.keys.iter().for_each(|key| *counts.entry(*key).or_default() += 1);
    let is_repeated = |key: &u64| counts.get(key).is_some_and(|count| *count > 1);
    for side in [old, new] {
        let mut section = 0;
        for key in &mut side.keys {
            if is_repeated(key) {
                *key ^= section;
            } else if before.contains_key(key) && after.contains_key(key) {
                section = key.rotate_left(1);
            }
        }
    }
}

/// Its items have little of the paragraph, and no paragraph beside it lacks a pair. So the rest of it is in the
/// items around them, in other words.
fn is_retold_as_list(old: &Side, new: &Side, pair: &Pair) -> bool {
    let (nth, whole) = (pair.old.start, &old.bags[pair.old.start]);
    let missing = pair.new.clone().fold(whole.clone(), |missing, item| missing.without(&new.bags[item]));
    old.blocks.kind(nth) == Kind::Paragraph
        && pair.new.clone().all(|item| new.blocks.kind(item) == Kind::Item)
        && missing.weight() * 2 > whole.weight()
        && ![nth.wrapping_sub(1), nth + 1].into_iter().any(|beside| old.is_free(beside, Kind::Paragraph))
}

fn claim(old: &mut Side, new: &mut Side, candidates: impl Iterator<Item = (usize, usize)>, found: &mut Vec<Pair>) {
    for (from, to) in candidates {
        if !old.paired[from] && !new.paired[to] {
            old.paired[from] = true;
            new.paired[to] = true;
            found.push(Pair { old: from..from + 1, new: to..to + 1 });
        }
    }
}

/// Long blocks that stand level with each other, and differ only in a little at one place or are all that has
/// changed. Weighing their words would be most of the work.
fn obviously_the_same(old: &Side, new: &Side, anchors: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let is_only_change = old.unpaired().nth(1).is_none() && new.unpaired().nth(1).is_none();
    let are_alike = |(from, to): &(usize, usize)| {
        let (before, after) = (old.blocks.block(*from), new.blocks.block(*to));
        let (head, tail) = words::shared_ends(before, after);
        let is_nearly_equal = (head + tail) * 10 >= before.len().max(after.len()) * 9;
        let is_same_kind = old.blocks.kind(*from) == Kind::Paragraph && new.blocks.kind(*to) == Kind::Paragraph;
        is_same_kind && before.len() >= LONG_BLOCK && (is_nearly_equal || is_only_change)
    };
    let (mut found, mut start) = (Vec::new(), (0, 0));
    for end in anchors.iter().copied().chain([(old.keys.len(), new.keys.len())]) {
        if end.0 - start.0 == end.1 - start.1 {
            found.extend((start.0..end.0).zip(start.1..end.1).filter(are_alike));
        }
        start = (end.0 + 1, end.1 + 1);
    }
    found
}

/// A rule or a closing bracket that goes here and comes there has not moved.
fn equal_elsewhere(old: &Side, new: &Side) -> Vec<(usize, usize)> {
    let mut places: Table<u64, Vec<usize>> = Table::default();
    for nth in old.unpaired().rev().filter(|nth| old.blocks.block(*nth).contains(char::is_alphanumeric)) {
        places.entry(old.keys[nth]).or_default().push(nth);
    }
    new.unpaired().filter_map(|nth| Some((places.get_mut(&new.keys[nth])?.pop()?, nth))).collect()
}

/// `anchors` are the equal blocks that kept their order. Two blocks between the same anchors are in one place.
fn most_alike_first(old: &Side, new: &Side, index: &Index, anchors: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut scored = Vec::new();
    for to in new.unpaired() {
        let place = anchors.partition_point(|(_, anchor)| *anchor < to);
        let (old_start, new_start) =
            place.checked_sub(1).map_or((0, 0), |above| (anchors[above].0 + 1, anchors[above].1 + 1));
        let old_place = old_start..anchors.get(place).map_or(old.keys.len(), |(anchor, _)| *anchor);
        let level = Some(old_start + to - new_start).filter(|from| old_place.contains(from) && !old.paired[*from]);
        for from in index.sharing_rare_words(&new.bags[to]).into_iter().chain(level) {
            if are_the_same(old, from, new, to, old_place.contains(&from)) {
                let nearness = 1.0 + 0.2 * f32::from(old_place.contains(&from)) + 0.05 * f32::from(level == Some(from));
                scored.push((index.likeness(&old.bags[from], &new.bags[to]) * nearness, from, to));
            }
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, from, to)| (from, to)).collect()
}

/// The words that both sides have.
struct Index(Table<u64, Holders>);

#[derive(Default)]
struct Holders {
    /// How many blocks of each side have the word.
    old: usize,
    new: usize,
    first_old_ones: Vec<usize>,
}

impl Index {
    fn of(old: &Side, new: &Side) -> Self {
        let mut holders: Table<u64, Holders> = Table::default();
        for (word, _) in new.bags.iter().flat_map(Bag::words) {
            holders.entry(word).or_default().new += 1;
        }
        for nth in old.unpaired() {
            for (word, _) in old.bags[nth].words() {
                if let Some(holders) = holders.get_mut(&word) {
                    holders.old += 1;
                    holders.first_old_ones.extend((holders.old <= COMMON_IN).then_some(nth));
                }
            }
        }
        holders.retain(|_, holders| holders.old > 0);
        Self(holders)
    }

    fn sharing_rare_words(&self, bag: &Bag) -> Vec<usize> {
        let mut votes = Vec::new();
        for (word, weight) in bag.words() {
            if let Some(holders) = self.0.get(&word).filter(|holders| holders.old <= COMMON_IN) {
                votes.extend(
                    holders.first_old_ones.iter().map(|block| (*block, weight as usize * COMMON_IN / holders.old)),
                );
            }
        }
        votes.sort_unstable();
        let total = |same: &[(usize, usize)]| (same.iter().map(|(_, vote)| vote).sum::<usize>(), same[0].0);
        let mut totals: Vec<_> = votes.chunk_by(|a, b| a.0 == b.0).map(total).collect();
        totals.sort_by_key(|(total, _)| std::cmp::Reverse(*total));
        totals.into_iter().take(CANDIDATES).map(|(_, block)| block).collect()
    }

    /// A word counts the less, the more blocks have it, so that rows and formulas are told apart by what differs.
    fn likeness(&self, old: &Bag, new: &Bag) -> f32 {
        let worth = |(word, weight): (u64, u32)| {
            self.0.get(&word).map_or(0.0, |holders| weight as f32 / (holders.old.max(holders.new) as f32).powi(2))
        };
        let shared: f32 = old.words().filter(|(word, _)| new.has(*word)).map(worth).sum();
        shared / old.words().chain(new.words()).map(worth).sum::<f32>().max(f32::MIN_POSITIVE)
    }
}

fn are_the_same(old: &Side, from: usize, new: &Side, to: usize, in_one_place: bool) -> bool {
    let (before, after) = (&old.bags[from], &new.bags[to]);
    let shared = before.shared(after);
    let likeness = 2.0 * shared as f32 / (before.weight() + after.weight()).max(1) as f32;
    let of_the_shorter = shared as f32 / before.weight().min(after.weight()).max(1) as f32;
    // A piece of a block may have less of it than a neighbour on the same subject has.
    let rival_for = |whole: &Bag, best: u32, part: &Bag| if part.share_in(whole) >= SURELY_A_PIECE { 0 } else { best };
    let rival = rival_for(before, old.best_shared[from], after).max(rival_for(after, new.best_shared[to], before));
    let is_far_more_like_another = shared * 3 < rival * 2;
    match (old.blocks.kind(from), new.blocks.kind(to)) {
        _ if is_far_more_like_another => false,
        (Kind::Line, _) if !in_one_place => likeness >= 0.7,
        (Kind::Heading, Kind::Heading) => likeness >= 0.4,
        // A new heading often has the words of the paragraph under it.
        (Kind::Heading, _) | (_, Kind::Heading) => likeness >= 0.8,
        _ if of_the_shorter >= SURELY_A_PIECE && shared >= 3 * TELLING => true,
        _ => likeness >= 0.2 && of_the_shorter >= 0.3 && (in_one_place || shared >= TELLING),
    }
}
