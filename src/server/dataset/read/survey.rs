//! The first pass: which rows are the table, and what their columns hold.

use std::ops::{ControlFlow, RangeInclusive};

use super::header::{self, Head};
use super::profile::{Habit, Profile};
use super::row::{Row, Rows, too_many};
use crate::domain::dataset::{Format, NO_SEPARATOR, Shape};
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::{DATASET_CELLS, DATASET_ROWS};
use crate::domain::text::counted_large;

const HEAD_ROWS: usize = 100;
const MOST_NOTES: usize = 60;
const MOST_WARNINGS: usize = 40;
const NOTE_STARTS: [&str; 10] = ["source:", "sources:", "note:", "notes:", "quelle:", "stand:", "*", "©", "# ", "__"];
const TOTALS: [&str; 8] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "insgesamt", "totaal"];

/// Where the table is in the file.
pub struct Plan {
    rows: RangeInclusive<usize>,
    /// For each of the dataset's columns, its place in a row.
    pub places: Vec<usize>,
    header: Vec<Row>,
}

impl Plan {
    /// As where files were joined, or a report was printed in pages.
    fn repeats_header(&self, row: &Row) -> bool {
        self.header.iter().any(|header| header.filled().eq(row.filled()) && header.extent() > 1)
    }

    pub fn each(&self, rows: &mut dyn Rows, visitor: &mut dyn FnMut(&Row) -> AppResult<()>) -> AppResult<()> {
        rows.each(&mut |row| {
            if self.rows.contains(&row.number) && !self.repeats_header(row) {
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
    profiles: Vec<Profile>,
    count: usize,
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
        self.profiles.resize_with(self.profiles.len().max(extent), Profile::default);
        (self.count, self.last) = (self.count + 1, row.number);
        if self.count > DATASET_ROWS {
            return Err(too_many(DATASET_ROWS, "row"));
        } else if self.count * self.profiles.len() > DATASET_CELLS {
            return Err(too_many(DATASET_CELLS, "cell"));
        }
        self.profiles
            .iter_mut()
            .take(extent)
            .enumerate()
            .for_each(|(index, profile)| profile.add(row.cell(index), row.number));
        self.long.count(row, self.extent > 0 && extent > self.extent);
        if let Some(separator) = self.separator {
            self.short.count(row, row.cells.len() < self.extent);
            let holds_rows =
                |text: &str| text.contains('\n') && text.matches(separator).count() + 1 >= self.extent.max(2);
            self.swallowing.count(row, row.cells.as_slice().contains('\n') && row.texts().any(holds_rows));
        }
        Ok(())
    }

    /// `previous` is the row before it, if that looked like a note too.
    fn looks_like_note(&self, row: &Row, previous: Option<&Row>) -> bool {
        let (width, filled) = (self.profiles.len(), row.filled().take(4).count());
        if self.count == 0 || width < 2 || filled > 3 {
            return false;
        }
        let first = row.filled().next().unwrap_or_default();
        let is_apart = previous.is_some() || row.number > self.last + 1;
        let is_sentence = first.split(' ').nth(4).is_some();
        let is_marked =
            NOTE_STARTS.iter().any(|start| first.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start)));
        let is_ragged = self.separator.is_some() && row.cells.len() < self.extent;
        let has_values = || row.filled().any(|text| text.parse::<f64>().is_ok());
        (is_marked && (filled < width || is_apart))
            || (filled == 1 && (is_apart || is_sentence || is_ragged) && !has_values())
            || (filled < width && is_apart && (is_ragged || is_sentence) && !has_values())
    }

    fn is_total(&self, row: &Row) -> bool {
        self.profiles.iter().enumerate().any(|(index, profile)| profile.adds_up_to(row.cell(index)))
    }
}

fn says_total(row: &Row) -> bool {
    row.filled()
        .next()
        .is_some_and(|label| TOTALS.iter().any(|total| total.eq_ignore_ascii_case(label.trim_end_matches(':'))))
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
    let first = found.end.checked_sub(1).map_or(0, |last| head[last].number + 1);
    Ok((head[..found.start].to_vec(), head[found].to_vec(), first))
}

/// `is_bare` is for a file that can have no titles and no notes.
pub fn survey(rows: &mut dyn Rows, is_bare: bool, shape: &mut Shape) -> AppResult<Plan> {
    let (titles, header, first) = split_head(rows, if is_bare { Some(1) } else { shape.chosen.header_row })?;
    shape.read_as.header_row = (!is_bare).then(|| header.first().map_or(0, |row| row.number));
    let extent = header.iter().map(Row::extent).max().unwrap_or(0);
    let mut plan = Plan { rows: first..=usize::MAX, places: Vec::new(), header };
    let mut body = Body {
        extent,
        separator: shape.read_as.separator.filter(|mark| *mark != NO_SEPARATOR),
        profiles: vec![Profile::default(); extent],
        ..Body::default()
    };
    let (mut tail, mut repeats) = (Vec::<Row>::new(), Tally::default());
    rows.each(&mut |row| {
        if row.number >= first && plan.repeats_header(row) {
            repeats.count(row, true);
        } else if row.number >= first {
            // Only what nothing follows is a note or a total, so these wait.
            let waits = !is_bare && (body.looks_like_note(row, tail.last()) || (tail.is_empty() && says_total(row)));
            if !waits || tail.len() == MOST_NOTES {
                tail.drain(..).try_for_each(|row| body.add(&row))?;
            }
            if waits { tail.push(row.clone()) } else { body.add(row)? }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    if tail.first().is_some_and(|row| says_total(row) && !body.is_total(row)) {
        body.add(&tail.remove(0))?;
    }
    if body.count == 0 {
        return Err(AppError::invalid("This file has a header and no rows under it."));
    }
    plan.rows = first..=body.last;

    let no_header = plan.header.is_empty() && shape.chosen.header_row.is_none();
    shape.warnings.extend(
        [
            left_out("above the table", &titles),
            left_out("below the table", &tail),
            no_header.then(|| {
                "No row looks like a header, so the columns are numbered. Choose the header row if there is one.".into()
            }),
            (plan.header.len() > 1).then(|| "Two rows were joined to name the columns.".into()),
            repeats.warning("Left out where the header is repeated"),
            body.long.warning("More cells than the header has, kept in extra columns"),
            body.short.warning("Fewer cells than the header has, filled up with empty ones"),
            body.swallowing.warning("A quoted cell seems to hold whole rows, so check for a stray quotation mark"),
        ]
        .into_iter()
        .flatten(),
    );
    shape.row_count = body.count;
    let is_named = |index: usize| plan.header.iter().any(|row| !row.cell(index).text.is_empty());
    plan.places = (0..body.profiles.len()).filter(|index| body.profiles[*index].has_text || is_named(*index)).collect();
    describe_columns(rows, &plan, body.profiles, shape)?;
    Ok(plan)
}

fn describe_columns(rows: &mut dyn Rows, plan: &Plan, mut profiles: Vec<Profile>, shape: &mut Shape) -> AppResult<()> {
    let names = header::names(&plan.header, &plan.places);
    let made_up: Vec<_> = names.iter().filter(|(_, made_up)| *made_up).map(|(name, _)| &**name).take(10).collect();
    if !made_up.is_empty() && !plan.header.is_empty() {
        shape.warnings.push(format!("Blank or repeated column names became “{}”.", made_up.join("”, “")));
    }
    // Only now are the names known by which formats were chosen.
    let mut chosen = Vec::new();
    for (place, (name, _)) in plan.places.iter().zip(&names) {
        if let Some(format) = shape.chosen.formats.get(name) {
            chosen.push((*place, *format));
        } else if profiles[*place].counts_days(name) {
            chosen.push((*place, Format::DateMonthFirst));
            shape.warnings.push(format!(
                "The numbers in “{name}” were read as Excel's dates. Choose a number format if they are not."
            ));
        }
    }
    if !chosen.is_empty() {
        chosen.iter().for_each(|(place, format)| profiles[*place] = Profile::chosen(*format));
        plan.each(rows, &mut |row| {
            chosen.iter().for_each(|(place, _)| profiles[*place].add(row.cell(*place), row.number));
            Ok(())
        })?;
    }
    let continental = shape.read_as.separator == Some(';');
    let habits = [0, 1].map(|pair| {
        let mut proven: Vec<_> = profiles.iter().filter_map(|profile| profile.proves(pair)).collect();
        proven.dedup();
        match proven[..] {
            [format] => Habit { format, is_proven: true },
            _ => Habit { format: Format::ALL[2 * pair + usize::from(continental)], is_proven: false },
        }
    });
    for (place, (name, _)) in plan.places.iter().zip(names) {
        shape.columns.push(profiles[*place].column(name, habits, &mut shape.warnings));
    }
    let more = shape.warnings.split_off(shape.warnings.len().min(MOST_WARNINGS)).len();
    shape.warnings.extend((more > 0).then(|| format!("And {more} more like these, in later columns.")));
    Ok(())
}
