//! Typing in a table whose columns one side has changed. Among the other side's rows, its cells would stand under the
//! wrong headings.

use std::cell::LazyCell;
use std::ops::Range;

use super::alignment::{Alignment, Fate, Passage};
use super::blocks::{Blocks, Kind};
use super::mapping::Mapping;
use super::splice::{self, Splice};
use super::weave::Woven;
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

/// Rows that the person changed, unless `woven` puts each change under the heading that it was typed under.
pub fn of_changed_rows(theirs: &Alignment, passage: &Passage, typed: &str, woven: Option<&[Woven]>) -> Option<Stray> {
    let Alignment { old, new, .. } = theirs;
    let was = old.source(&passage.old);
    (old.kind(passage.old.start) == Kind::Row && typed.trim() != was.trim()).then_some(())?;
    let (place, head) = unfitting_table(theirs, passage)?;
    let (old_head, new_head) = (old.block(head?), new.block(tables::around(new, place - 1)?.start));
    let fits = |woven: &[Woven]| {
        let now = new.source(&passage.new);
        let merged = splice::applied(now, &woven.iter().map(|woven| woven.splice.clone()).collect::<Vec<_>>());
        woven.iter().all(|woven| woven.overruled.is_none())
            && changed_columns(old_head, was, typed)
                .is_some_and(|mine| Some(mine) == changed_columns(new_head, now, &merged))
    };
    (!woven.is_some_and(fits)).then(|| Stray { place, head, text: typed.trim_matches(LINE_ENDS).into() })
}

/// The headings under which two rows differ. `None` if they are not of one length.
fn changed_columns<'a>(head: &'a str, was: &str, now: &str) -> Option<Vec<&'a str>> {
    let (own, [was, now]) = (tables::cells_of(head), [was, now].map(tables::cells_of));
    let changed = was.iter().zip(&now).enumerate().filter(|(_, (was, now))| was != now);
    (was.len() == now.len()).then(|| changed.filter_map(|(nth, _)| own.get(nth).copied()).collect())
}

/// A table as the person has it, in `part` of what they `typed` in it.
pub struct Whole {
    pub passage: Passage,
    pub typed: String,
    pub part: Range<usize>,
}

/// The tables under whose header, as the person changed it, the other side's rows would not fit. Takes their splices out.
pub fn whole_tables(theirs: &Alignment, mine: &mut Vec<Splice>) -> Vec<Whole> {
    let (Alignment { old, new, passages, .. }, paired) = (theirs, LazyCell::new(|| theirs.paired_in_new()));
    let is_head = |blocks: &Blocks, run: &Range<usize>| run.len() == 1 && blocks.kind(run.start) == Kind::TableHead;
    let whole = |head: &Passage| {
        let touching = |span: &Range<usize>| {
            mine.partition_point(|splice| splice.end() < span.start)
                ..mine.partition_point(|splice| splice.at <= span.end)
        };
        (!touching(&old.span(&head.old)).is_empty()).then_some(())?;
        let (was, now) = (tables::around(old, head.old.start)?, tables::around(new, head.new.start)?);
        let span = old.span(&was);
        let own = touching(&span);
        let within = |splice: &Splice| {
            (span.start <= splice.at && splice.end() <= span.end).then(|| splice.shifted(span.start, 0))
        };
        let typed =
            splice::applied(old.source(&was), &mine[own.clone()].iter().map(within).collect::<Option<Vec<_>>>()?);
        let blocks = Some(Blocks::of(&typed, old.syntax)).filter(|blocks| blocks.count() > 0)?;
        let part = blocks.span(&tables::around(&blocks, 0)?);
        let clashes = match tables::have_same_columns(old, was.start, new, now.start) {
            true => !tables::have_same_columns(old, was.start, &blocks, 0) && paired[now.clone()].contains(&false),
            false => tables::cells_of(blocks.block(0)) != tables::cells_of(old.block(was.start)),
        };
        clashes.then(|| mine.drain(own))?;
        Some(Whole { passage: Passage { old: was, new: now, fate: Fate::Rewritten, moved: false }, typed, part })
    };
    passages
        .iter()
        .filter(|passage| is_head(old, &passage.old) && is_head(new, &passage.new))
        .filter_map(whole)
        .collect()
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
