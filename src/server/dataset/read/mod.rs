//! From a file's bytes to typed columns. It is pure, and holds no more than a chunk of cells at a time.

mod delimited;
mod header;
mod number;
mod profile;
mod records;
mod row;
mod survey;
mod workbook;

use delimited::Delimited;
use records::Records;
use row::{Cell, Rows};

use crate::domain::dataset::{Format, Reading, Shape};
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::without_nul;
use crate::server::store::datasets::{Cells, chunk_rows};

pub type Sink<'a> = &'a mut dyn FnMut(Vec<Cells>) -> AppResult<()>;

/// The bytes say what kind of file it is; names often lie. `sink` gets each chunk of rows, by column.
pub fn read(bytes: &[u8], chosen: Reading, sink: Sink) -> AppResult<Shape> {
    let mut shape = Shape { chosen, ..Shape::default() };
    if bytes.starts_with(b"PK\x03\x04") {
        return table(&mut workbook::Sheet::open(bytes, &mut shape)?, false, shape, sink);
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
        let has_keys = records.has_keys();
        table(&mut records, has_keys, shape, sink)
    } else {
        table(&mut Delimited::new(&text, &mut shape)?, false, shape, sink)
    }
}

fn table(rows: &mut dyn Rows, is_bare: bool, mut shape: Shape, sink: Sink) -> AppResult<Shape> {
    let plan = survey::survey(rows, is_bare, &mut shape)?;
    let size = chunk_rows(shape.columns.len());
    let fresh = || vec![Cells::default(); shape.columns.len()];
    let (mut chunk, mut count) = (fresh(), 0);
    plan.each(rows, &mut |row| {
        for ((cells, column), place) in chunk.iter_mut().zip(&shape.columns).zip(&plan.places) {
            let cell = row.cell(*place);
            match column.format {
                Format::Text => cells.texts.push((!cell.text.is_empty()).then(|| without_nul(cell.text))),
                format => cells.numbers.push(profile::read_chosen(cell, format).map(|(value, _)| value)),
            }
        }
        count += 1;
        if count % size == 0 || count == shape.row_count {
            sink(std::mem::replace(&mut chunk, fresh()))
        } else {
            Ok(())
        }
    })?;
    shape.warnings.iter_mut().for_each(|warning| *warning = without_nul(warning));
    Ok(shape)
}

/// A value in a query, read as a cell of this format would be.
pub fn value(text: &str, format: Format) -> Option<f64> {
    profile::read(Cell { text: text.trim(), typed: false }, format).map(|(value, _)| value)
}

#[cfg(test)]
mod tests;
