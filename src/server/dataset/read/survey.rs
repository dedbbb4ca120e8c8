//! The first pass: which rows are the table, and what their columns hold.

use std::ops::{ControlFlow, RangeInclusive};

use super::census::{self, Amount, Census};
use super::column::Reader;
use super::companions;
use super::header::{self, Head};
use super::heads::Heads;
use super::lines::Lines;
use super::row::{Row, Rows, too_many};
use super::rule::{Habit, Rule, Setting};
use super::totals::Totals;
use crate::domain::data::dataset::{ColumnType, Doubt, Format, NO_SEPARATOR, Shape};
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::{DATASET_CELLS, DATASET_ROWS};
use crate::domain::text::counted_large;

const HEAD_ROWS: usize = 100;
const MOST_NOTES: usize = 60;
const NOTE_STARTS: [&str; 10] = ["source:", "sources:", "note:", "notes:", "quelle:", "stand:", "*", "©", "# ", "__"];

/// Where the table is in the file.
pub struct Plan {
    rows: RangeInclusive<usize>,
    /// In order.
    totals: Vec<usize>,
    header: Vec<Row>,
}

impl Plan {
    fn is_named(&self, index: usize) -> bool {
        self.header.iter().any(|row| !row.cell(index).text.is_empty())
    }

    /// As where files were joined, or a report was printed in pages.
    fn repeats_header(&self, row: &Row) -> bool {
        self.header.iter().any(|header| header.filled().eq(row.filled()) && header.extent() > 1)
    }

    pub fn each(&self, rows: &mut dyn Rows, visitor: &mut dyn FnMut(&Row) -> AppResult<()>) -> AppResult<()> {
        let mut totals = self.totals.iter().peekable();
        rows.each(&mut |row| {
            let is_total = totals.next_if_eq(&&row.number).is_some();
            if self.rows.contains(&row.number) && !is_total && !self.repeats_header(row) {
                visitor(row)?;
            }
            Ok(ControlFlow::Continue(()))
        })
    }
}

/// Rows of one kind: how many, and the first.
#[derive(Default)]
struct Tally(usize, usize);

impl Tally {
    fn count(&mut self, row: &Row, counts: bool) {
        if counts {
            *self = Self(self.0 + 1, if self.0 == 0 { row.number } else { self.1 });
        }
    }

    fn warning(&self, what: &str) -> Option<String> {
        (self.0 > 0).then(|| format!("{what}: {}, first row {}.", counted_large(self.0, "row"), self.1))
    }
}

#[derive(Default)]
struct Body {
    censuses: Vec<Census>,
    totals: Totals,
    lines: Lines,
    heads: Heads,
    /// Those of the latest row.
    amounts: Vec<Amount>,
    count: usize,
    first: Option<usize>,
    last: usize,
    /// The header's.
    extent: usize,
    separator: Option<char>,
    long: Tally,
    short: Tally,
    swallowing: Tally,
}

impl Body {
    fn add(&mut self, row: &Row) -> AppResult<()> {
        let extent = row.extent();
        let with_copies = row.origins.iter().rposition(|origin| origin.is_copy).map_or(0, |last| last + 1).max(extent);
        self.censuses.resize_with(self.censuses.len().max(with_copies), Census::default);
        self.first.get_or_insert(row.number);
        (self.count, self.last) = (self.count + 1, row.number);
        if self.count > DATASET_ROWS {
            return Err(too_many(DATASET_ROWS, "row"));
        } else if self.count * self.censuses.len() > DATASET_CELLS {
            return Err(too_many(DATASET_CELLS, "cell"));
        }
        let censuses = self.censuses.iter_mut().take(with_copies).enumerate();
        self.amounts.clear();
        self.amounts.extend(censuses.map(|(index, census)| census.add(row.cell(index), row.number)));
        self.totals.add(row, &self.amounts);
        self.lines.add(row, &self.amounts);
        self.heads.add(row);
        self.long.count(row, self.extent > 0 && extent > self.extent);
        if let Some(separator) = self.separator {
            self.short.count(row, row.cells.len() < self.extent);
            let holds_rows =
                |text: &str| text.contains('\n') && text.matches(separator).count() + 1 >= self.extent.max(2);
            self.swallowing.count(row, row.cells.as_slice().contains('\n') && row.texts().any(holds_rows));
        }
        Ok(())
    }

    /// Counts the columns again without the totals, whose label would be a word among dates. Among many rows
    /// a few make no difference, and are not worth a pass.
    fn forget_totals(&mut self, rows: &mut dyn Rows, plan: &Plan) -> AppResult<()> {
        if plan.totals.len() * 1_000 < self.count {
            return Ok(());
        }
        self.censuses.fill(Census::default());
        (self.count, self.first, self.heads) = (0, None, Heads::default());
        plan.each(rows, &mut |row| {
            self.heads.add(row);
            self.count += 1;
            self.first.get_or_insert(row.number);
            self.censuses
                .iter_mut()
                .enumerate()
                .for_each(|(index, census)| _ = census.add(row.cell(index), row.number));
            Ok(())
        })
    }

    /// `previous` is the row before it, if that looked like a note too.
    fn looks_like_note(&self, row: &Row, previous: Option<&Row>) -> bool {
        let (width, filled) = (self.censuses.len(), row.filled().take(4).count());
        if self.count == 0 || width < 2 || filled > 3 {
            return false;
        }
        let first = row.filled().next().unwrap_or_default();
        let is_apart = previous.is_some() || row.number > self.last + 1;
        let is_sentence = first.split(' ').nth(4).is_some();
        let is_marked =
            NOTE_STARTS.iter().any(|start| first.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start)));
        let is_ragged = self.separator.is_some() && row.cells.len() < self.extent;
        let has_values = || (0..row.extent()).any(|index| census::amount(row.cell(index)) != [None; 2]);
        (is_marked && (filled < width || is_apart))
            || (filled == 1 && (is_apart || is_sentence || is_ragged) && !has_values())
            || (filled < width && is_apart && (is_ragged || is_sentence) && !has_values())
    }
}

fn left_out(place: &str, rows: &[Row]) -> Option<String> {
    let excerpts: Vec<_> = rows.iter().take(3).map(|row| format!("“{}”", row.excerpt())).collect();
    let more = if rows.len() > 3 { ", …" } else { "" };
    (!rows.is_empty())
        .then(|| format!("Left out {} {place}: {}{more}.", counted_large(rows.len(), "row"), excerpts.join(", ")))
}

/// The rows above the header, the header, and the number of the first row after it.
fn split_head(rows: &mut dyn Rows, header_row: Option<usize>) -> AppResult<(Vec<Row>, Vec<Row>, usize)> {
    let mut head = Vec::new();
    rows.each(&mut |row| {
        head.push(row.clone());
        Ok(if head.len() < HEAD_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    let found = match header_row {
        _ if head.is_empty() => return Err(AppError::invalid("This file is empty.")),
        Some(0) => 0..0,
        Some(number) => {
            head.iter().position(|row| row.number == number).map(|index| index..index + 1).ok_or_else(|| {
                AppError::Invalid(format!(
                    "Row {number} cannot be the header: it is empty, or not among the first {HEAD_ROWS}."
                ))
            })?
        }
        None => Head::new(&head).find(),
    };
    // Qualtrics names its columns a third time, for its own importer.
    let ids = head.get(found.end).filter(|row| row.cell(0).text.starts_with("{\"ImportId\":"));
    let first = ids.or(head[..found.end].last()).map_or(0, |row| row.number + 1);
    Ok((head[..found.start].iter().chain(ids).cloned().collect(), head[found].to_vec(), first))
}

/// Sorts the plan's rows into the table's and the notes under it, and counts repeated headers.
fn walk(rows: &mut dyn Rows, plan: &Plan, is_bare: bool, shape: &Shape) -> AppResult<(Body, Vec<Row>, Tally)> {
    let extent = plan.header.iter().map(Row::extent).max().unwrap_or(0);
    let mut body = Body {
        extent,
        separator: shape.read_as.separator.filter(|mark| *mark != NO_SEPARATOR),
        censuses: vec![Census::default(); extent],
        totals: Totals::new((0..extent).map(|index| plan.is_named(index)).collect()),
        lines: Lines::under(&plan.header),
        ..Body::default()
    };
    let (mut tail, mut repeats) = (Vec::<Row>::new(), Tally::default());
    rows.each(&mut |row| {
        if row.number > *plan.rows.end() {
            tail.push(row.clone());
        } else if plan.rows.contains(&row.number) && plan.repeats_header(row) {
            repeats.count(row, true);
        } else if plan.rows.contains(&row.number) {
            // Only what nothing follows is a note, so these wait.
            let waits = !is_bare && body.looks_like_note(row, tail.last());
            if !waits || tail.len() == MOST_NOTES {
                tail.drain(..).try_for_each(|row| body.add(&row))?;
            }
            if waits { tail.push(row.clone()) } else { body.add(row)? }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    match body.count {
        0 => Err(AppError::invalid("This file has a header and no rows under it.")),
        _ => Ok((body, tail, repeats)),
    }
}

/// Gives a reader for each column, with its place in a row. `is_bare` is for a file that can have no titles
/// and no notes.
pub fn survey(rows: &mut dyn Rows, is_bare: bool, shape: &mut Shape) -> AppResult<(Plan, Vec<(usize, Reader)>)> {
    let (titles, header, first) = split_head(rows, if is_bare { Some(1) } else { shape.chosen.header_row })?;
    shape.read_as.header_row = (!is_bare).then(|| header.first().map_or(0, |row| row.number));
    let mut plan = Plan { rows: first..=usize::MAX, totals: Vec::new(), header };
    let (mut body, mut tail, mut repeats) = walk(rows, &plan, is_bare, shape)?;
    let mut found = std::mem::take(&mut body.totals).finish();
    if let Some(last) = found.ends_at.filter(|_| !is_bare) {
        plan.rows = first..=last;
        (body, tail, repeats) = walk(rows, &plan, is_bare, shape)?;
        found = std::mem::take(&mut body.totals).finish();
    }
    plan.rows = first..=body.last;

    shape.warnings.extend(left_out("above the table", &titles));
    let has_numbers = |row: &Row| (0..row.extent()).any(|index| census::amount(row.cell(index)) != [None; 2]);
    match left_out("below the table", &tail) {
        Some(note) if tail.iter().any(has_numbers) => shape.doubt(Doubt::new(note)),
        note => shape.warnings.extend(note),
    }
    plan.totals = found.settle(shape);
    if plan.header.is_empty() && shape.chosen.header_row.is_none() {
        shape.warnings.push(
            "No row looks like a header, so the columns are numbered. Choose the header row if there is one.".into(),
        );
    }
    shape.warnings.extend((plan.header.len() > 1).then(|| "Two rows were joined to name the columns.".into()));
    shape.warnings.extend(repeats.warning("Left out where the header is repeated"));
    shape.warnings.extend(body.short.warning("Fewer cells than the header has, filled up with empty ones"));
    let shifted = body.long.warning("More cells than the header has, kept in extra columns");
    let swallowed =
        body.swallowing.warning("A quoted cell seems to hold whole rows, so check for a stray quotation mark");
    // In a text file, a separator that lacks its quotes moves numbers into other columns.
    match shifted {
        Some(note) if body.separator.is_some() => shape.doubt(Doubt::new(note)),
        note => shape.warnings.extend(note),
    }
    swallowed.into_iter().for_each(|note| shape.doubt(Doubt::new(note)));

    if !plan.totals.is_empty() {
        body.forget_totals(rows, &plan)?;
    }
    let readers = readers(&plan, &body, shape);
    Ok((plan, readers))
}

fn readers(plan: &Plan, body: &Body, shape: &mut Shape) -> Vec<(usize, Reader)> {
    let censuses = &body.censuses;
    let places: Vec<_> =
        (0..censuses.len()).filter(|index| censuses[*index].filled > 0 || plan.is_named(*index)).collect();
    let names = header::names(&plan.header, &places);
    let made_up: Vec<_> = names.iter().filter(|(_, made_up)| *made_up).map(|(name, _)| &**name).take(10).collect();
    if !made_up.is_empty() && !plan.header.is_empty() {
        shape.warnings.push(format!("Blank or repeated column names became “{}”.", made_up.join("”, “")));
    }
    let continental = shape.read_as.separator == Some(';');
    let habits = [0, 1].map(|pair| {
        let mut proven: Vec<_> = censuses.iter().filter_map(|census| census.proves(pair)).collect();
        proven.dedup();
        match proven[..] {
            // Between semicolons, `1.2` is as likely to number a position.
            [format] => Habit { format, is_proven: !(continental && format == Format::Number) },
            _ => Habit { format: Format::ALL[2 * pair + usize::from(continental)], is_proven: false },
        }
    });
    let setting = Setting { habits, chosen: &shape.chosen, rows: body.count, first_row: body.first };
    let column = |(place, (name, _)): (&usize, (String, bool))| {
        let mut rule = Rule::of(&name, *place == places[0], &censuses[*place], &setting);
        let repeated = body.lines.note(*place, &name).filter(|_| rule.format.column_type() == ColumnType::Number);
        rule.doubts.extend(repeated.map(|note| Doubt::on(&name, note)));
        (*place, name, rule)
    };
    let mut columns: Vec<_> = places.iter().zip(names).map(column).collect();
    companions::settle(&mut columns, censuses, &shape.chosen);
    body.heads.settle(&columns, censuses, shape);
    columns.into_iter().map(|(place, name, rule)| (place, Reader::new(name, rule))).collect()
}
