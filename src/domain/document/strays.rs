//! Lines that a person added to a table while the other side changed its columns. Left among the new rows, their
//! cells would stand under the wrong headings.

use std::ops::Range;

use super::alignment::{Alignment, Passage};
use super::blocks::{Blocks, Kind};
use super::mapping::Mapping;
use super::splice::{self, Splice};
use super::{tables, words};

const LINE_ENDS: [char; 2] = ['\r', '\n'];

pub struct Stray {
    /// The new block below the table.
    pub place: usize,
    /// The old header, if they are rows of it.
    pub head: Option<usize>,
    pub text: String,
}

/// The end of the new table that a passage is in, if a line beside it would not be a row of that. For one that was in a
/// table before, with its old header.
fn unfitting_table(Alignment { old, new, .. }: &Alignment, passage: &Passage) -> Option<(usize, Option<usize>)> {
    let head = tables::around(old, passage.old.end - 1).map(|was| was.start);
    // A row that was removed is in the table where it stood.
    let last = passage.new.end.checked_sub(1).filter(|_| head.is_some() || !passage.new.is_empty())?;
    let table = tables::around(new, last)?;
    head.is_none_or(|head| !tables::have_same_columns(old, head, new, table.start)).then_some((table.end, head))
}

/// A splice that types over the line end above a row of such a table, as two that leave it. Each has whole lines then.
pub fn cut_at_row(theirs: &Alignment, splice: &Splice) -> Option<[Splice; 2]> {
    let Alignment { old, passages, .. } = theirs;
    let reached = passages.partition_point(|passage| old.span(&passage.old).start <= splice.end());
    let row = &passages[reached.checked_sub(1)?];
    let gap =
        Some(old.gap(row.old.start)).filter(|gap| splice.at <= gap.start && old.kind(row.old.start) == Kind::Row)?;
    let (above, own) = splice.insert.rsplit_once(&old.text[gap.clone()])?;
    unfitting_table(theirs, row)?;
    Some([Splice::new(splice.at..gap.start, above), Splice::new(gap.end..splice.end(), own)])
}

/// Takes them out of what was typed in a passage.
pub fn take(theirs: &Alignment, passage: &Passage, splices: &mut Vec<Splice>) -> Vec<Stray> {
    let adds_lines = splices.iter().any(|splice| splice.insert.contains(LINE_ENDS));
    let Some((place, head)) = adds_lines.then(|| unfitting_table(theirs, passage)).flatten() else { return Vec::new() };
    let (was, is_row) = (theirs.old.source(&passage.old), theirs.old.kind(passage.old.start) == Kind::Row);
    let typed = splice::applied(was, splices);
    let lines = lines_from(&typed, &Mapping::of(splices).pieces(0..was.len()), is_row && passage.old.len() == 1);
    let [above, below] =
        [&typed[..lines.start], &typed[lines.end..]].map(|text| Some(text).filter(|text| !text.trim().is_empty()));
    let above = above.filter(|_| is_row);
    if above.is_some() || below.is_some() {
        let own = &typed[above.map_or(0, str::len)..typed.len() - below.map_or(0, str::len)];
        *splices = words::rewording(was, own).splices;
    }
    let stray = |text: &str| {
        let text = text.trim_matches(LINE_ENDS);
        let are_rows = Blocks::of(text, theirs.old.syntax).ends().is_some_and(|(first, _)| first == Kind::Row);
        Stray { place, head: head.filter(|_| are_rows), text: text.into() }
    };
    above.into_iter().chain(below).map(stray).collect()
}

/// The lines that hold the pieces which are left of a passage. A row is one line, so there it is the one with the most.
fn lines_from(typed: &str, pieces: &[Range<usize>], is_one_row: bool) -> Range<usize> {
    let mut pieces = pieces.iter().cloned();
    let left = match is_one_row {
        true => pieces.max_by_key(Range::len),
        false => pieces.next().map(|first| first.start..pieces.next_back().unwrap_or(first).end),
    };
    let Range { start, end } = left.unwrap_or(0..typed.len());
    typed[..start].rfind(LINE_ENDS).map_or(0, |at| at + 1)
        ..typed[end..].find(LINE_ENDS).map_or(typed.len(), |at| end + at)
}
