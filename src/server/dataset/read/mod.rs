//! From a file's bytes to typed columns. It is pure, and holds no more than a chunk of cells at a time.
//!
//! A survey finds the table, its totals and a rule for each column. One pass then applies the rules, and
//! makes both the cells and the notes about them.

mod cell;
mod census;
mod column;
mod companions;
mod delimited;
mod header;
mod heads;
mod layout;
mod lines;
mod number;
mod records;
mod row;
mod rule;
mod survey;
mod totals;
mod workbook;

pub use cell::is_amount;
pub use companions::is_converted;
pub use totals::verdict::is_of_total_rows;

use column::Reader;
use delimited::Delimited;
use layout::{Area, Layout, Watched, Within};
use records::Records;
use row::{Cell, Rows};
use survey::{Plan, survey};

use crate::domain::data::cells::{Cells, chunk_rows};
use crate::domain::data::dataset::{ALL_TABLES, Doubt, Reading, Shape};
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::without_nul;

const MOST_WARNINGS: usize = 40;
const TABLES_NAMED: usize = 5;

pub type Sink<'a> = &'a mut dyn FnMut(Vec<Cells>) -> AppResult<()>;

/// The bytes say what kind of file it is; names often lie. `sink` gets each chunk of rows, by column.
pub fn read(bytes: &[u8], chosen: Reading, sink: Sink) -> AppResult<Shape> {
    let mut shape = Shape { chosen, ..Shape::default() };
    if bytes.starts_with(b"PK\x03\x04") {
        let mut rows = workbook::Sheet::open(bytes, &mut shape)?;
        let mut shape = sheet(&mut rows, shape, sink)?;
        rows.doubts().into_iter().for_each(|doubt| shape.doubt(doubt));
        return Ok(shape);
    } else if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(AppError::invalid(
            "This is an old xls workbook, or one with a password. Save it as a plain xlsx or as CSV.",
        ));
    }
    let text = delimited::decode(bytes, &mut shape)?;
    let opening: String = text.chars().filter(|c| !c.is_whitespace()).take(9).collect::<String>().to_lowercase();
    let opens = |starts: &[&str]| starts.iter().any(|start| opening.starts_with(start));
    if opens(&["<!doctype", "<html", "<?xml", "<table", "%pdf"]) {
        Err(AppError::invalid("This is a web page, XML or a PDF, and not a table. Upload CSV, TSV, xlsx or JSON."))
    } else if opens(&["```"])
        || (opens(&["//"]) && text.lines().nth(1).is_some_and(|line| line.starts_with(['[', '{'])))
    {
        Err(AppError::invalid(
            "This file starts with a code fence or a comment. Take that away, so that only the data is left.",
        ))
    } else if opens(&["[{", "[[", "[]", "{\"", "{}"]) {
        let mut records = Records::new(&text, &mut shape)?;
        let has_names = records.has_names();
        let surveyed = survey(&mut records, has_names, &mut shape)?;
        cells(&mut records, surveyed, shape, sink)
    } else {
        sheet(&mut Delimited::new(&text, &mut shape)?, shape, sink)
    }
}

/// Nearly every sheet is one table, so it is surveyed as that while its layout is found.
fn sheet(rows: &mut dyn Rows, mut shape: Shape, sink: Sink) -> AppResult<Shape> {
    let (mut layout, mut as_one) = (Layout::default(), shape.clone());
    let surveyed = match survey(&mut Watched { rows, layout: &mut layout }, false, &mut as_one) {
        Err(error @ AppError::TooLarge(_)) => return Err(error),
        surveyed => surveyed,
    };
    let areas = layout.tables(rows)?;
    let Some(area) = chosen_area(areas, &mut shape)? else {
        (as_one.tables, as_one.read_as.table) = (shape.tables, shape.read_as.table);
        return cells(rows, surveyed?, as_one, sink);
    };
    let rows = &mut Within { rows, area };
    let surveyed = survey(rows, false, &mut shape)?;
    cells(rows, surveyed, shape, sink)
}

/// With none, the sheet is read as one table.
fn chosen_area(areas: Vec<Area>, shape: &mut Shape) -> AppResult<Option<Area>> {
    if areas.len() > 1 {
        shape.tables = areas.iter().map(|area| area.name.clone()).collect();
    }
    let more = if areas.len() > TABLES_NAMED { ", …" } else { "" };
    let named: Vec<_> = areas.iter().take(TABLES_NAMED).map(|area| format!("“{}”", area.name)).collect();
    let named = format!("{}{more}", named.join(", "));
    let has_header = |area: &&Area| shape.chosen.header_row.is_none_or(|row| area.rows.contains(&row));
    let area = match shape.chosen.table.as_deref() {
        Some(ALL_TABLES) => None,
        Some(name) => Some(
            areas
                .iter()
                .find(|area| area.name == name)
                .ok_or_else(|| AppError::Invalid(format!("There is no table “{name}”. The tables are {named}.")))?,
        ),
        None => areas.iter().find(has_header),
    };
    if areas.len() < 2 {
        return Ok(None);
    }
    shape.read_as.table = Some(area.map_or(ALL_TABLES, |area| &area.name).into());
    if let Some(area) = area.filter(|_| shape.chosen.table.is_none()) {
        shape.doubt(Doubt::new(format!(
            "The sheet has {} tables: {named}. Only “{}” was read; you can choose another.",
            areas.len(),
            area.name
        )));
    }
    Ok(area.cloned())
}

fn cells(
    rows: &mut dyn Rows,
    (plan, mut readers): (Plan, Vec<(usize, Reader)>),
    mut shape: Shape,
    sink: Sink,
) -> AppResult<Shape> {
    let (width, size) = (readers.len(), chunk_rows(readers.len()));
    let mut chunk = vec![Cells::default(); width];
    plan.each(rows, &mut |row| {
        for ((place, reader), cells) in readers.iter_mut().zip(&mut chunk) {
            reader.read(row, *place, cells);
        }
        shape.row_count += 1;
        match shape.row_count % size {
            0 => sink(std::mem::replace(&mut chunk, vec![Cells::default(); width])),
            _ => Ok(()),
        }
    })?;
    if !shape.row_count.is_multiple_of(size) {
        sink(chunk)?;
    }
    readers.into_iter().for_each(|(_, reader)| reader.finish(&mut shape));
    let more = shape.warnings.split_off(shape.warnings.len().min(MOST_WARNINGS)).len();
    shape.warnings.extend((more > 0).then(|| format!("And {more} more like these, in later columns.")));
    let notes = shape.warnings.iter_mut().chain(shape.doubts.iter_mut().map(|doubt| &mut doubt.text));
    notes.for_each(|note| *note = without_nul(note));
    Ok(shape)
}

/// A value in a query, with a decimal point.
pub fn number(text: &str) -> Option<f64> {
    let text = cell::folded(text.trim());
    cell::number(Cell::written(&text), false).filter(|number| number.beside.is_empty()).map(|number| number.value)
}

/// For a column's name.
pub fn names_total(text: &str) -> bool {
    totals::is_label(text)
}

pub fn truth(text: &str) -> Option<f64> {
    cell::truth(text.trim())
}

#[cfg(test)]
mod tests;
