//! One sheet of an xlsx file.

use std::io::{self, Cursor, Read};
use std::ops::ControlFlow;

use calamine::{DataRef, ExcelDateTime, Reader, SheetVisible, Xlsx};

use super::row::{Row, Rows, Visitor, too_many};
use crate::domain::dataset::Shape;
use crate::domain::error::{AppError, AppResult};
use crate::domain::{date, limits};

pub struct Sheet<'a> {
    workbook: Xlsx<Cursor<&'a [u8]>>,
    name: String,
}

fn unreadable(cause: impl std::fmt::Display) -> AppError {
    AppError::Invalid(format!("This is not an xlsx workbook that can be read ({cause}). Save it again as xlsx or CSV."))
}

/// The sizes that it declares refuse it quickly, but they may lie.
fn check_size(bytes: &[u8]) -> AppResult<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    limits::WORKBOOK.check(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(usize::MAX))?;
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?.take(limits::WORKBOOK.bytes as u64 + 1 - unpacked);
        unpacked += io::copy(&mut part, &mut io::sink()).map_err(unreadable)?;
        limits::WORKBOOK.check(unpacked as usize)?;
    }
    Ok(())
}

impl<'a> Sheet<'a> {
    pub fn open(bytes: &'a [u8], shape: &mut Shape) -> AppResult<Self> {
        check_size(bytes)?;
        let workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
        let mut listed = workbook.sheets_metadata().to_vec();
        listed.retain(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
        listed.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
        let (mut sheet, mut first_table) = (Self { workbook, name: String::new() }, None);
        for listed in listed {
            sheet.name = listed.name;
            let (mut rows, mut wide_rows) = (0, 0);
            // A sheet that cannot be read says so when it is chosen.
            let peeked = sheet.each(&mut |row| {
                (rows, wide_rows) = (rows + 1, wide_rows + usize::from(row.filled().nth(1).is_some()));
                Ok(if rows < 30 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            });
            if rows > 0 || peeked.is_err() {
                first_table = first_table.or((wide_rows > 1 || rows == 30).then(|| sheet.name.clone()));
                shape.sheets.push(sheet.name.clone());
            }
        }
        let all = shape.sheets.join("”, “");
        sheet.name = match shape.chosen.sheet.clone() {
            Some(chosen) if shape.sheets.contains(&chosen) => chosen,
            Some(chosen) => {
                return Err(AppError::Invalid(format!("There is no sheet “{chosen}”. The sheets are “{all}”.")));
            }
            None => first_table
                .or(shape.sheets.first().cloned())
                .ok_or_else(|| AppError::invalid("This workbook is empty."))?,
        };
        if shape.sheets.len() > 1 && shape.chosen.sheet.is_none() {
            shape.warnings.push(format!(
                "The workbook has the sheets “{all}”. Only “{}” was read; you can choose another.",
                sheet.name
            ));
        }
        shape.read_as.sheet = Some(sheet.name.clone());
        Ok(sheet)
    }
}

impl Rows for Sheet<'_> {
    fn each(&mut self, visitor: Visitor) -> AppResult<()> {
        let mut cells = self.workbook.worksheet_cells_reader(&self.name).map_err(unreadable)?;
        let mut row = Row::default();
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let (text, typed) = match cell.get_value() {
                DataRef::Empty => continue,
                DataRef::Int(number) => (number.to_string(), true),
                DataRef::Float(number) => (number.to_string(), true),
                DataRef::Bool(truth) => (truth.to_string(), true),
                DataRef::DateTime(moment) => (moment_text(moment), true),
                DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                    (text.clone(), false)
                }
                DataRef::SharedString(text) => ((*text).to_owned(), false),
                DataRef::Error(error) => (error.to_string(), false),
            };
            let (number, index) = (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
            if number != row.number {
                if row.visit(visitor)?.is_break() {
                    return Ok(());
                }
                row.start(number);
            }
            match index {
                _ if text.is_empty() => {}
                limits::DATASET_COLUMNS.. => return Err(too_many(limits::DATASET_COLUMNS, "column")),
                _ if index < row.cells.len() => return Err(unreadable("its cells are out of order")),
                _ => row.put(index, &text, typed),
            }
        }
        row.visit(visitor).map(drop)
    }
}

fn moment_text(moment: &ExcelDateTime) -> String {
    let seconds = (moment.as_f64() * date::DAY).round() as i64;
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let (sign, seconds) = (if seconds < 0 { "-" } else { "" }, seconds.abs());
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let time = f64::from(hour) * 3600.0 + f64::from(minute) * 60.0 + f64::from(second) + f64::from(milli >= 500);
    match date::start_of(year.into(), month.into(), day.into()) {
        Some(start) => date::iso(start + time, time > 0.0),
        None => moment.as_f64().to_string(),
    }
}
