//! One sheet of an xlsx file.

mod formulas;
mod look;
mod package;
mod reckon;

use std::io::Cursor;
use std::ops::ControlFlow;

use calamine::{DataRef, Dimensions, ExcelDateTime, Reader, SheetVisible, Xlsx};
use formulas::Formulas;
use look::Look;

use super::row::{Origin, Row, Rows, Visitor, too_many};
use crate::domain::data::dataset::{Doubt, Shape};
use crate::domain::data::date;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;
/// A row and a column, from 0.
type Place = (u32, u32);

pub struct Sheet<'a> {
    workbook: Workbook<'a>,
    name: String,
    formulas: Formulas,
    /// Those that reach over several rows, by where they start.
    merged: Vec<Dimensions>,
    has_scaled_numbers: bool,
}

fn unreadable(cause: impl std::fmt::Display) -> AppError {
    AppError::Invalid(format!("This is not an xlsx workbook that can be read ({cause}). Save it again as xlsx or CSV."))
}

impl<'a> Sheet<'a> {
    pub fn open(bytes: &'a [u8], shape: &mut Shape) -> AppResult<Self> {
        let holds = package::check(bytes)?;
        let workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
        let mut listed = workbook.sheets_metadata().to_vec();
        listed.retain(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
        listed.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
        let mut sheet = Self {
            workbook,
            name: String::new(),
            formulas: Formulas::default(),
            merged: Vec::new(),
            has_scaled_numbers: false,
        };
        let mut first_table = None;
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
        if holds.hidden_rows {
            let note = "The workbook has rows that are hidden or filtered out. Any in this table are counted.";
            shape.doubt(Doubt::new(note.into()));
        }
        if holds.formulas {
            sheet.formulas = Formulas::of(&mut sheet.workbook, &sheet.name, shape)?;
        }
        if holds.merged_cells {
            sheet.merged = sheet.workbook.merge_cells_by_sheet_name(&sheet.name).map_err(unreadable)?;
            sheet.merged.retain(|area| area.end.0 > area.start.0);
            sheet.merged.sort_unstable();
        }
        // The other sheets were peeked at too.
        sheet.has_scaled_numbers = false;
        Ok(sheet)
    }

    /// What is known only once its rows have been read.
    pub fn doubts(&self) -> Option<Doubt> {
        let note = "The sheet shows some numbers in thousands or millions. They were read in full, whatever their heading says.";
        self.has_scaled_numbers.then(|| Doubt::new(note.into()))
    }
}

/// The merged cells that reach down into the present row, by column.
#[derive(Default)]
struct Reaching(Vec<(Dimensions, String, bool)>);

impl Reaching {
    /// Puts those that are left of `column` and not in the row yet.
    fn fill(&self, row: &mut Row, column: usize) {
        let from = self.0.partition_point(|(area, ..)| (area.start.1 as usize) < row.cells.len());
        for (area, text, is_typed) in self.0[from..].iter().take_while(|(area, ..)| (area.start.1 as usize) < column) {
            if (area.start.1 as usize) >= row.cells.len() {
                row.put(area.start.1 as usize, text, Origin { is_copy: true, ..Origin::typed(*is_typed) });
            }
        }
    }
}

impl Rows for Sheet<'_> {
    fn each(&mut self, visitor: Visitor) -> AppResult<()> {
        let mut cells = self.workbook.worksheet_cells_reader(&self.name).map_err(unreadable)?;
        let looks: Vec<_> = cells.styles().iter().map(Look::of).collect();
        let (mut row, mut reaching, plain) = (Row::default(), Reaching::default(), Look::default());
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
            let (place, look) = (cell.get_position(), looks.get(style).unwrap_or(&plain));
            let (text, is_typed) = match self.formulas.value(place) {
                Some(computed) => (computed.map(|number| look.written(number)).unwrap_or_default(), true),
                None => text_of(cell.get_value(), look),
            };
            if text.is_empty() {
                continue;
            }
            let (number, index) = (place.0 as usize + 1, place.1 as usize);
            if number != row.number {
                reaching.fill(&mut row, limits::DATASET_COLUMNS);
                if row.visit(visitor)?.is_break() {
                    return Ok(());
                }
                row.start(number);
                reaching.0.retain(|(area, ..)| area.end.0 >= place.0);
            }
            if index >= limits::DATASET_COLUMNS {
                return Err(too_many(limits::DATASET_COLUMNS, "column"));
            } else if index < row.cells.len() {
                return Err(unreadable("its cells are out of order"));
            }
            // Some programs leave a value in the cells that a merged one covers.
            if reaching.0.binary_search_by_key(&place.1, |(area, ..)| area.start.1).is_ok() {
                reaching.fill(&mut row, index + 1);
                continue;
            }
            self.has_scaled_numbers |= is_typed && look.is_scaled;
            reaching.fill(&mut row, index);
            row.put(index, &text, Origin { formula: self.formulas.kind(place), ..Origin::typed(is_typed) });
            row.indent = row.indent.max(if is_typed { 0 } else { look.indent });
            if let Ok(found) = self.merged.binary_search_by_key(&place, |area| area.start) {
                let at = reaching.0.partition_point(|(area, ..)| area.start.1 < place.1);
                reaching.0.insert(at, (self.merged[found], text, is_typed));
            }
        }
        reaching.fill(&mut row, limits::DATASET_COLUMNS);
        row.visit(visitor).map(drop)
    }
}

/// And whether the file typed it.
fn text_of(value: &DataRef, look: &Look) -> (String, bool) {
    match value {
        DataRef::Empty => (String::new(), false),
        DataRef::Int(number) => (look.written(*number as f64), !look.pads()),
        DataRef::Float(number) => (look.written(*number), !look.pads()),
        DataRef::Bool(truth) => (truth.to_string(), true),
        DataRef::DateTime(moment) => (moment_text(moment, look), true),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => (text.clone(), false),
        DataRef::SharedString(text) => ((*text).to_owned(), false),
        DataRef::Error(error) => (error.to_string(), false),
    }
}

fn moment_text(moment: &ExcelDateTime, look: &Look) -> String {
    // A shift may end at 24:00 or later, which is no day of January 1900.
    if moment.is_duration() || moment.as_f64() < if look.is_date { 1.0 } else { 31.0 } {
        let parts = if look.splits_seconds { 1_000 } else { 1 };
        let count = (moment.as_f64() * date::DAY * parts as f64).round() as i64;
        let (sign, seconds) = (if count < 0 { "-" } else { "" }, (count / parts).abs());
        let fraction = if look.splits_seconds { format!(".{:03}", (count % parts).abs()) } else { String::new() };
        return format!("{sign}{:02}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let time = f64::from(hour) * 3600.0 + f64::from(minute) * 60.0 + f64::from(second) + f64::from(milli >= 500);
    match date::start_of(year.into(), month.into(), day.into()) {
        Some(start) => date::iso(start + time, time > 0.0),
        None => moment.as_f64().to_string(),
    }
}
