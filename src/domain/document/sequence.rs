//! What two sequences have in common, in order. It has no deadline, so the server and the browser
//! find the same, and its time grows about as the sequences do.

use std::ops::Range;

pub type Table<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;

/// Up to this many cells, every way of matching is weighed.
const EXHAUSTIVE_CELLS: usize = 40_000;
/// How often a stretch is cut at its rarest items before the rest counts as different.
const DEEPEST: usize = 12;

/// The places of the matched items, rising on both sides.
pub fn common(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let mut matches = Vec::new();
    Search { old, new, matches: &mut matches }.within(0..old.len(), 0..new.len(), 0);
    matches
}

struct Search<'a> {
    old: &'a [u64],
    new: &'a [u64],
    matches: &'a mut Vec<(usize, usize)>,
}

impl Search<'_> {
    fn within(&mut self, mut old: Range<usize>, mut new: Range<usize>, depth: usize) {
        while !old.is_empty() && !new.is_empty() && self.old[old.start] == self.new[new.start] {
            self.matches.push((old.start, new.start));
            old.start += 1;
            new.start += 1;
        }
        let ends = self.old[old.clone()].iter().rev().zip(self.new[new.clone()].iter().rev());
        let tail = ends.take_while(|(old, new)| old == new).count();
        old.end -= tail;
        new.end -= tail;

        let cells = old.len().saturating_mul(new.len());
        if cells > EXHAUSTIVE_CELLS && depth < DEEPEST {
            self.between_anchors(old.clone(), new.clone(), depth);
        } else if (1..=EXHAUSTIVE_CELLS).contains(&cells) {
            self.exhaustively(old.clone(), new.clone());
        }
        self.matches.extend((0..tail).map(|nth| (old.end + nth, new.end + nth)));
    }

    fn between_anchors(&mut self, mut old: Range<usize>, mut new: Range<usize>, depth: usize) {
        let anchors = rising(&rarest(&self.old[old.clone()], &self.new[new.clone()]));
        if anchors.is_empty() {
            return;
        }
        let (old_start, new_start) = (old.start, new.start);
        for (old_at, new_at) in anchors {
            let (old_at, new_at) = (old_start + old_at, new_start + new_at);
            self.within(old.start..old_at, new.start..new_at, depth + 1);
            self.matches.push((old_at, new_at));
            old.start = old_at + 1;
            new.start = new_at + 1;
        }
        self.within(old, new, depth + 1);
    }

    fn exhaustively(&mut self, old: Range<usize>, new: Range<usize>) {
        let (olds, news) = (&self.old[old.clone()], &self.new[new.clone()]);
        let width = news.len() + 1;
        // How many items match from each two places on.
        let mut best = vec![0_u16; (olds.len() + 1) * width];
        for (row, item) in olds.iter().enumerate().rev() {
            let (this, below) = best[row * width..].split_at_mut(width);
            for (column, other) in news.iter().enumerate().rev() {
                this[column] = if item == other { below[column + 1] + 1 } else { below[column].max(this[column + 1]) };
            }
        }
        let (mut row, mut column) = (0, 0);
        while row < olds.len() && column < news.len() {
            if olds[row] == news[column] {
                self.matches.push((old.start + row, new.start + column));
                row += 1;
                column += 1;
            } else if best[(row + 1) * width + column] >= best[row * width + column + 1] {
                row += 1;
            } else {
                column += 1;
            }
        }
    }
}

/// The items that both sides have equally often, or failing that the rarest that both have. The nth
/// on one side goes with the nth on the other.
fn rarest(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    const NOWHERE: usize = usize::MAX;
    #[derive(Clone, Copy)]
    struct Seen {
        old: usize,
        new: usize,
        first_new: usize,
    }
    let mut seen: Table<u64, Seen> = Table::default();
    let mut next_same = vec![NOWHERE; new.len()];
    for (at, item) in new.iter().enumerate().rev() {
        let entry = seen.entry(*item).or_insert(Seen { old: 0, new: 0, first_new: NOWHERE });
        next_same[at] = std::mem::replace(&mut entry.first_new, at);
        entry.new += 1;
    }
    for item in old {
        seen.entry(*item).and_modify(|entry| entry.old += 1);
    }
    let rank = |entry: &Seen| (entry.old != entry.new, entry.old.max(entry.new));
    let Some(best) = seen.values().filter(|entry| entry.old > 0).map(rank).min() else { return Vec::new() };
    let pair = |(at, item): (usize, &u64)| {
        let entry = seen.get_mut(item).filter(|entry| rank(entry) == best && entry.first_new != NOWHERE)?;
        let partner = entry.first_new;
        entry.first_new = next_same[partner];
        Some((at, partner))
    };
    old.iter().enumerate().filter_map(pair).collect()
}

/// Of pairs whose first places rise, the most whose second places rise too.
pub fn rising(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // For each length, the pair that ends the lowest run of that length.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(pairs.len());
    for (nth, (_, place)) in pairs.iter().enumerate() {
        let length = match ends.last() {
            Some(last) if pairs[*last].1 < *place => ends.len(),
            _ => ends.partition_point(|end| pairs[*end].1 < *place),
        };
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = nth,
            None => ends.push(nth),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |nth| previous[*nth]);
    let mut run: Vec<_> = backwards.map(|nth| pairs[nth]).collect();
    run.reverse();
    run
}
