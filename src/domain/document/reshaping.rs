//! Reviewing a change of a table's columns. It is one change of the whole table, since to undo it for some rows would
//! leave their cells under the wrong headings.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::alignment::{Alignment, Passage};
use super::blocks::{Blocks, Kind, Syntax};
use super::cells::{self, Cell};
use super::conflict::Offer;
use super::mapping::Mapping;
use super::review::{self, Pending};
use super::{marking, tables, undo};

/// The same texts, with each such table as one passage. `None` if there is none.
pub fn with_whole_tables<'a>(written: &Alignment<'a>) -> Option<Alignment<'a>> {
    let (Alignment { old, new, .. }, found) = (written, reshaped(written));
    (!found.is_empty())
        .then(|| Alignment::around(Blocks::of(old.text, old.syntax), Blocks::of(new.text, new.syntax), found))
}

/// The blocks of each such table, in the old text and in the new.
fn reshaped(written: &Alignment) -> Vec<(Range<usize>, Range<usize>)> {
    let Alignment { old, new, passages } = written;
    let is_head = |blocks: &Blocks, run: &Range<usize>| !run.is_empty() && blocks.kind(run.start) == Kind::TableHead;
    let kept = passages.iter().filter(|head| head.is_paired() && is_head(old, &head.old) && is_head(new, &head.new));
    // For each new header that is spoken for, the old one that it comes from.
    let mut origins: HashMap<_, _> = kept.map(|head| (head.new.start, head.old.start)).collect();
    let (in_new, mut found) = (tables::all(new), Vec::new());
    let mut in_old = tables::all(old).into_iter().peekable();
    while let Some(mut was) = in_old.next() {
        // Rows that were typed for the new columns stand below the old table, under a copy of the new header.
        let is_apart =
            |below: &Range<usize>, head: usize| below.start == was.end && old.block(was.end) == new.block(head);
        let below = in_old.peek().cloned().unwrap_or_default();
        let is_free = |head: usize| {
            origins
                .get(&head)
                .is_none_or(|origin| *origin == was.start || (*origin == was.end && is_apart(&below, head)))
        };
        let is_reshaped =
            |now: &Range<usize>| is_free(now.start) && !tables::have_same_columns(old, was.start, new, now.start);
        let Some(mut now) = reached_from(written, &was, &in_new).into_iter().find(is_reshaped) else { continue };
        let end = in_old.next_if(|below| is_apart(below, now.start)).map_or(was.end, |below| below.end);
        // Rows that were typed meanwhile stand below it, under a copy of the old header.
        if now.end < new.count() && new.block(now.end) == old.block(was.start) && is_free(now.end) {
            origins.insert(now.end, was.start);
            now.end = tables::around(new, now.end).map_or(now.end, |apart| apart.end);
        }
        origins.insert(now.start, was.start);
        was.end = end;
        found.push((was, now));
    }
    found
}

/// Those of the new `tables` in which the blocks of an old one are.
fn reached_from(written: &Alignment, was: &Range<usize>, tables: &[Range<usize>]) -> Vec<Range<usize>> {
    let place = |block: usize| written.passages.partition_point(|passage| passage.old.start < block);
    let table_of =
        |nth: usize| tables.get(tables.partition_point(|table| table.end <= nth)).filter(|table| table.start <= nth);
    let blocks =
        written.passages[place(was.start)..place(was.end)].iter().filter_map(|passage| passage.new.clone().next());
    let mut reached: Vec<_> = blocks.filter_map(table_of).cloned().collect();
    reached.dedup();
    reached
}

/// The marks to draw. Those of a whole table become those of the cells that differ, and keep their id.
pub fn in_cells(text: &str, pending: &[Pending]) -> Vec<Pending> {
    let (mut marks, mut parts) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for piece in pending {
        match piece.key().filter(|_| piece.is_table() && !piece.is_vacancy()) {
            Some(key) => parts.entry(key).or_default().push(piece),
            None => marks.push(piece.clone()),
        }
    }
    for pieces in parts.into_values() {
        marks.extend(of_table(text, &pieces).unwrap_or_else(|| pieces.into_iter().cloned().collect()));
    }
    review::in_order(marks)
}

fn of_table(text: &str, pieces: &[&Pending]) -> Option<Vec<Pending>> {
    let (first, last) = (pieces.first()?, pieces.last()?);
    let before = &pieces.iter().find(|piece| !piece.before.is_empty())?.before;
    let start = text[..first.from].rfind('\n').map_or(0, |line_end| line_end + 1);
    let (written, typed) = undo::without_typing(text, start..last.to, pieces);
    // What the user has deleted is no change of the agent's.
    let (written, since) = match pieces.iter().find_map(|piece| piece.written()) {
        Some(whole) => (whole, Alignment::of(whole, &text[start..last.to], Syntax::Markdown).mapping()),
        None => (&*written, Mapping::of(&typed)),
    };
    let written = Alignment::of(first_table(before)?, first_table(written)?, Syntax::Markdown);
    let cells = match &written.passages[..] {
        [only] if only.is_table() => of_rearranged(&written, only)?,
        _ => marking::changes(&written, 0),
    };
    let placed = |cell: Pending| Pending { id: first.id, from: start + cell.from, to: start + cell.to, ..cell };
    let cells = review::follow(&cells, &since, &text[start..]);
    (!cells.is_empty()).then(|| cells.into_iter().map(placed).collect())
}

fn first_table(text: &str) -> Option<&str> {
    let blocks = Some(Blocks::of(text, Syntax::Markdown)).filter(|blocks| blocks.count() > 0)?;
    Some(blocks.source(&tables::around(&blocks, 0)?))
}

/// The headings that moved, and the cells that are new or reworded. `None` if any is gone, which these would not show.
fn of_rearranged(Alignment { old, new, .. }: &Alignment, table: &Passage) -> Option<Vec<Pending>> {
    let (was, now) = (cells::of(old, &table.old), cells::of(new, &table.new));
    let pairs = Some(cells::paired(&was, &now)).filter(|pairs| pairs.len() == was.len())?;
    let origins: HashMap<_, _> = pairs.into_iter().map(|[was, now]| (now.at, was)).collect();
    let mark = |cell: &Cell| {
        let before = match origins.get(&cell.at) {
            Some(was) if was.text != cell.text => was.text,
            Some(was) if cell.row > 0 || (was.row, was.column) == (0, cell.column) => return None,
            _ => "",
        };
        Some(Pending { id: 0, from: cell.at, to: cell.range().end, before: before.into(), blocks: None })
    };
    Some(now.iter().filter_map(mark).collect())
}

/// Without the offers of a row or of some words in a table whose columns change, since they would not fit it.
pub fn withdraw_offers(written: &Alignment, offers: &mut Vec<Offer>) {
    if offers.is_empty() {
        return;
    }
    let with_rows = reshaped(written).into_iter().filter(|(was, now)| was.len() > 1 && now.len() > 1);
    let spans: Vec<_> = with_rows.map(|(was, _)| written.old.span(&was)).collect();
    offers.retain(|Offer { conflict, .. }| {
        let is_in_one = spans.iter().any(|span| (span.start..=span.end + 2).contains(&conflict.from));
        let first = || Blocks::of(&conflict.other, Syntax::Markdown).ends().map(|(first, _)| first);
        !(is_in_one && (!conflict.is_of_blocks() || first() == Some(Kind::Row)))
    });
}
