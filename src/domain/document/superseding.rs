//! The marks that go when a person's change takes the place of the agent's, so that no undo brings their text back.

use std::collections::BTreeSet;

use super::blocks::{Blocks, Syntax};
use super::conflict::Conflict;
use super::mapping::Mapping;
use super::placing;
use super::review::Pending;
use super::splice::{self, Splice};
use super::words::Bag;

/// How alike a block must be to the one that a conflict started from, to count as that block.
const THE_SAME_BLOCK: f32 = 0.75;
/// In bytes: an empty line, whatever its line ends.
const A_GAP: usize = 4;

/// The person's version of a block is about to stand in place of the agent's. `mapping` leads from the text that the
/// pieces are in to the one that the conflict is in.
pub fn forget(pending: &mut Vec<Pending>, conflict: &Conflict, mapping: &Mapping) {
    if conflict.is_of_strays() {
        return;
    }
    let is_of_blocks = |piece: &Pending| piece.blocks.is_some() && piece.moved().is_none();
    let distance = |piece: &Pending| {
        let now = mapping.range(piece.range());
        now.start.saturating_sub(conflict.to).max(conflict.from.saturating_sub(now.end))
    };
    // A block that is merely like this one, or equal to it, may be in another change.
    let is_there = |piece: &Pending| match (conflict.other.is_empty(), mapping.range(piece.range())) {
        (true, _) => distance(piece) <= A_GAP,
        (false, now) if now.is_empty() => !piece.is_vacancy() && distance(piece) <= A_GAP,
        (false, now) => now.start < conflict.to && conflict.from < now.end,
    };
    let there: BTreeSet<_> =
        pending.iter().filter(|piece| is_of_blocks(piece) && is_there(piece)).map(|piece| piece.id).collect();
    // Where the agent removed a block is only a guess, so its change need not be there.
    let may_hold = |piece: &Pending| is_of_blocks(piece) && (there.contains(&piece.id) || conflict.other.is_empty());
    let mut holders: Vec<_> = (0..pending.len()).filter(|nth| may_hold(&pending[*nth])).collect();
    holders.sort_by_cached_key(|nth| distance(&pending[*nth]));

    // A long table is one passage, and its rows need not be looked for one by one.
    let whole = holders.iter().find(|nth| there.contains(&pending[**nth].id) && pending[**nth].before == conflict.was);
    let stands = Blocks::of(if whole.is_some() { "" } else { &conflict.was }, Syntax::Markdown);
    whole.inspect(|nth| pending[**nth].before.clear());
    for (source, bag) in (0..stands.count()).map(|nth| (stands.block(nth), Bag::of(stands.block(nth)))) {
        let mut best: Option<(f32, usize, Splice)> = None;
        for &index in &holders {
            let (blocks, is_there) =
                (Blocks::of(&pending[index].before, Syntax::Markdown), there.contains(&pending[index].id));
            for nth in 0..blocks.count() {
                let likeness = match blocks.block(nth) {
                    block if block == source => 2.0,
                    block if is_there => Bag::of(block).likeness(&bag),
                    _ => 0.0,
                };
                if likeness >= THE_SAME_BLOCK && best.as_ref().is_none_or(|(best, ..)| likeness > *best) {
                    best = Some((likeness, index, placing::remove(&blocks, nth..nth + 1)));
                }
            }
        }
        if let Some((_, index, removal)) = best {
            pending[index].before = splice::applied(&pending[index].before, &[removal]);
        }
    }
    pending.retain(|piece| !(piece.is_vacancy() && piece.before.is_empty()));
}

/// The agent's cuts at the edges of the lines that these splices delete. An undo would add them to a neighbour.
pub fn forget_cuts(pending: &mut Vec<Pending>, text: &str, splices: &[Splice]) {
    const LINE_ENDS: [char; 2] = ['\r', '\n'];
    let edges = |splice: &Splice| {
        let gone =
            Some(&text[splice.at..splice.end()]).filter(|gone| gone.contains('\n') && splice.insert.is_empty())?;
        let start = splice.end() - gone.trim_start_matches(LINE_ENDS).len();
        let end = splice.at + gone.trim_end_matches(LINE_ENDS).len();
        let is_edge = |beside: Option<char>| beside.is_none_or(|c| LINE_ENDS.contains(&c));
        (start < end && is_edge(text[..start].chars().next_back()) && is_edge(text[end..].chars().next()))
            .then_some([start, end])
    };
    let edges: BTreeSet<_> = splices.iter().filter_map(edges).flatten().collect();
    pending.retain(|piece| {
        piece.blocks.is_some()
            || piece.from < piece.to
            || piece.before.trim().is_empty()
            || piece.before.contains('\n')
            || !edges.contains(&piece.from)
    });
}
