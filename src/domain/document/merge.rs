//! Merging two whole texts that were made from one.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use super::alignment::Alignment;
use super::blocks::Syntax;
use super::carry::carry;
use super::conflict::Conflict;
use super::splice::{self, Splice};
use super::{placing, with_endings_of};

#[derive(Debug, Default, PartialEq)]
pub struct Merged {
    pub text: String,
    pub conflicts: Vec<Conflict>,
}

/// The person's side stands in a conflict, and the result has its line ends.
pub fn merge(base: &str, person: &str, other: &str, syntax: Syntax) -> Merged {
    if other == base || person == base || person == other {
        return Merged { text: if person == base { other } else { person }.to_owned(), conflicts: Vec::new() };
    }
    let [base, other] = [base, other].map(|text| match person.contains('\r') || text.contains('\r') {
        true => Cow::Owned(with_endings_of(person, text)),
        false => Cow::Borrowed(text),
    });
    let (mine, theirs) = (Alignment::of(&base, person, syntax), Alignment::of(&base, &other, syntax));
    let twice = added_by_both(&mine, &theirs);
    let other = splice::applied(&other, &twice);
    let theirs = if twice.is_empty() { theirs } else { Alignment::of(&base, &other, syntax) };
    let carried = carry(&mine.splices(), &theirs);
    Merged { text: splice::applied(&other, &carried.splices), conflicts: carried.conflicts }
}

/// The runs of new blocks with no pair, each with the old block that it stands above.
fn added(alignment: &Alignment) -> Vec<(usize, Range<usize>)> {
    let paired = alignment.paired_in_new();
    let unpaired: Vec<_> = (0..paired.len()).filter(|nth| !paired[*nth]).collect();
    let staying: Vec<_> = alignment.passages.iter().filter(|passage| passage.stays()).collect();
    let placed = |run: &[usize]| {
        let below = staying.get(staying.partition_point(|passage| passage.new.start < run[0]));
        (below.map_or(alignment.old.count(), |passage| passage.old.start), run[0]..run[0] + run.len())
    };
    unpaired.chunk_by(|a, b| a + 1 == *b).map(placed).collect()
}

/// What removes from the other side's text the blocks that the person has added too.
fn added_by_both(mine: &Alignment, theirs: &Alignment) -> Vec<Splice> {
    let my_runs: BTreeSet<_> = added(mine).into_iter().map(|(place, run)| (place, mine.new.source(&run))).collect();
    let twins = added(theirs).into_iter().filter(|(place, run)| my_runs.contains(&(*place, theirs.new.source(run))));
    twins.map(|(_, run)| placing::remove(&theirs.new, run)).collect()
}
