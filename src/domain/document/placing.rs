//! Putting blocks among others, with the line ends that keep each a block of its own.

use std::ops::Range;

use super::blocks::{Blocks, Kind, line_ends_between};
use super::splice::Splice;

pub struct Placed {
    pub splice: Splice,
    /// How far into the splice's text the blocks start.
    pub lead: usize,
}

/// Puts `text` in place of a run of blocks, or between two if the run is empty. No text removes the run.
pub fn put(among: &Blocks, run: Range<usize>, text: &str) -> Placed {
    let Some((first, last)) = Blocks::of(text, among.syntax).ends() else {
        return Placed { splice: remove(among, run), lead: 0 };
    };
    let above = run.start.checked_sub(1).map(|nth| among.kind(nth));
    let below = among.list.get(run.end).map(|block| block.kind);
    let lacking = |upper: Option<Kind>, lower: Option<Kind>, gap: &str| {
        let needed = upper.zip(lower).map_or(0, |(upper, lower)| line_ends_between(upper, lower));
        among.line_end().repeat(needed.saturating_sub(gap.matches('\n').count()))
    };
    let gap = |nth| &among.text[among.gap(nth)];
    let (range, lead, trail) = if !run.is_empty() {
        // A gap that served a block of the same kind serves this one.
        let lead = lacking(above.filter(|_| among.kind(run.start) != first), Some(first), gap(run.start));
        let trail = lacking(Some(last), below.filter(|_| among.kind(run.end - 1) != last), gap(run.end));
        (among.span(&run), lead, trail)
    } else if above.is_some() {
        (among.span(&run), lacking(above, Some(first), ""), lacking(Some(last), below, gap(run.end)))
    } else {
        let start = among.gap(0).end;
        (start..start, String::new(), lacking(Some(last), below, ""))
    };
    Placed { lead: lead.len(), splice: Splice::new(range, [&lead, text, &trail].concat()) }
}

/// The longer of its two gaps stays, so that the end of a list stays the end of a list.
pub fn remove(among: &Blocks, run: Range<usize>) -> Splice {
    let (span, above, below) = (among.span(&run), among.gap(run.start), among.gap(run.end));
    let keeps_above = run.start == 0 || (run.end < among.count() && above.len() > below.len());
    match (run.is_empty(), keeps_above) {
        (true, _) => Splice::new(span, ""),
        (false, true) => Splice::new(span.start..below.end, ""),
        (false, false) => Splice::new(above.start..span.end, ""),
    }
}
