//! What a column's cells can be read as, and which format that makes it.

use super::number;
use super::row::Cell;
use crate::domain::dataset::{Column, ColumnType, Format};
use crate::domain::date;
use crate::domain::text::{counted_large, one_line, shorten};

/// Day 0 of Excel's calendar, in days before 1970.
const EXCEL_EPOCH: f64 = 25_569.0;
/// From 1950 to 2100.
const USUAL_DAYS: std::ops::Range<f64> = 18_264.0..73_051.0;
const DATE_NAMES: [&str; 5] = ["date", "day", "datum", "fecha", "datetime"];

/// What is stored for a cell that is not text, and its unit.
pub fn read<'a>(cell: Cell<'a>, format: Format) -> Option<(f64, &'a str)> {
    let is = |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(cell.text));
    let value = match format {
        Format::NumberComma if !cell.typed => return number::parse(cell.text, b','),
        Format::Number | Format::NumberComma => return number::parse(cell.text, b'.'),
        Format::DateMonthFirst | Format::DateDayFirst => date::parse(cell.text, format == Format::DateDayFirst),
        Format::Boolean => is(["true", "yes"]).then_some(1.0).or(is(["false", "no"]).then_some(0.0)),
        Format::Text => None,
    };
    value.map(|value| (value, ""))
}

/// As [`read`], with what only a user's choice of format can mean: `5 kg`, Excel's day numbers, `20260304`, 0 and 1.
pub fn read_chosen<'a>(cell: Cell<'a>, format: Format) -> Option<(f64, &'a str)> {
    read(cell, format).or_else(|| {
        if format.column_type() == ColumnType::Number {
            let (text, unit) = number::measure(cell.text)?;
            return Some((read(Cell { text, ..cell }, format)?.0, unit));
        }
        let value = match (format.column_type(), cell.text.parse::<f64>().ok()?) {
            (ColumnType::Date, days @ 61.0..3e5) => Some(((days - EXCEL_EPOCH) * date::DAY).round()),
            (ColumnType::Date, digits @ 1e7..3e7) => {
                date::start_of((digits / 1e4) as i32, digits as u32 / 100 % 100, digits as u32 % 100)
            }
            (ColumnType::Boolean, truth @ (0.0 | 1.0)) => Some(truth),
            _ => None,
        };
        Some((value?, ""))
    })
}

#[derive(Clone, Default)]
struct Fit {
    cells: usize,
    sum: f64,
    /// The first few that do not fit, with their rows.
    misfits: Vec<(usize, String)>,
}

#[derive(Clone, Default)]
pub struct Profile {
    chosen: Option<Format>,
    pub has_text: bool,
    /// Those that are neither empty nor marked as missing.
    values: usize,
    /// In the order of [`Format::ALL`], without text.
    fits: [Fit; 5],
    has_identifiers: bool,
    /// The first number and the first date that read differently in their two formats.
    two_ways: [Option<String>; 2],
    units: Vec<String>,
    timed: bool,
    /// How many are like `5 kg`.
    measures: usize,
    /// How many are numbers that Excel would take for a day of these decades.
    day_numbers: usize,
}

/// The notation that the file's other columns, or else its separator, speak for.
#[derive(Clone, Copy)]
pub struct Habit {
    pub format: Format,
    pub is_proven: bool,
}

impl Profile {
    pub fn chosen(format: Format) -> Self {
        Self { chosen: Some(format), ..Self::default() }
    }

    pub fn add(&mut self, cell: Cell, row: usize) {
        self.has_text |= !cell.text.is_empty();
        if number::is_missing(cell.text) {
            return;
        }
        self.values += 1;
        self.has_identifiers |= !cell.typed && number::is_identifier(cell.text);
        let mut values = [None; 5];
        for (index, format) in Format::ALL[..5].iter().enumerate() {
            values[index] = match index {
                _ if self.chosen == Some(*format) => read_chosen(cell, *format),
                // What spares the work: a number is nothing else, and an ISO date has no order to choose.
                2.. if values[0].or(values[1]).is_some() => None,
                3 if values[2].is_some() && cell.text.find('-') == Some(4) => values[2],
                _ => read(cell, *format),
            };
            let fit = &mut self.fits[index];
            match values[index] {
                Some((value, _)) => (fit.cells, fit.sum) = (fit.cells + 1, fit.sum + value),
                None if fit.misfits.len() < 3 => fit.misfits.push((row, shorten(&one_line(cell.text), 30))),
                None => {}
            }
        }
        for (example, pair) in self.two_ways.iter_mut().zip(values.chunks_exact(2)) {
            if example.is_none() && pair[0].zip(pair[1]).is_some_and(|(one, other)| one.0 != other.0) {
                *example = Some(cell.text.into());
            }
        }
        self.timed |= values[2].or(values[3]).is_some_and(|(at, _)| at % date::DAY != 0.0);
        match values[0].or(values[1]) {
            Some((value, _)) => self.day_numbers += usize::from(USUAL_DAYS.contains(&value)),
            None => {
                self.measures +=
                    usize::from(read_chosen(cell, Format::Number).or(read_chosen(cell, Format::NumberComma)).is_some())
            }
        }
        let unit = values[0].or(values[1]).map_or("", |(_, unit)| unit);
        if !unit.is_empty() && !self.units.iter().any(|known| known == unit) {
            self.units.push(unit.into());
        }
    }

    /// Whether `cell` is the sum of this column's numbers, as nearly as rounding allows.
    pub fn adds_up_to(&self, cell: Cell) -> bool {
        let is_sum = |(format, fit): (&Format, &Fit)| {
            fit.cells > 1
                && read(cell, *format).is_some_and(|(total, _)| (total - fit.sum).abs() <= total.abs() * 0.002)
        };
        Format::ALL.iter().zip(&self.fits).take(2).any(is_sum)
    }

    /// Whether it holds Excel's day numbers, under a name that says that they are dates.
    pub fn counts_days(&self, name: &str) -> bool {
        let last_word = name.rsplit([' ', '_']).next().unwrap_or_default();
        let is_named_so =
            DATE_NAMES.iter().any(|word| word.eq_ignore_ascii_case(last_word)) && !name.to_lowercase().contains("per");
        is_named_so && self.values > 0 && self.day_numbers == self.values && self.units.is_empty()
    }

    /// Of the two number formats (0) or the two date formats (1), the one that alone fits.
    pub fn proves(&self, pair: usize) -> Option<Format> {
        let [one, other] = [2 * pair, 2 * pair + 1];
        let best = if self.fits[one].cells > self.fits[other].cells { one } else { other };
        (self.fits[one].cells != self.fits[other].cells && self.is_mostly(best)).then_some(Format::ALL[best])
    }

    /// Nine in ten, or all but one in a short column.
    fn is_mostly(&self, index: usize) -> bool {
        let (cells, odd) = (self.fits[index].cells, self.values - self.fits[index].cells);
        cells > 0 && (odd * 10 <= self.values || (odd == 1 && cells >= 4))
    }

    pub fn column(&self, name: String, habits: [Habit; 2], warnings: &mut Vec<String>) -> Column {
        let is_habit = |index: usize| habits.get(index / 2).is_some_and(|habit| habit.format == Format::ALL[index]);
        let mut best = (0..5).max_by_key(|index| (self.fits[*index].cells, is_habit(*index))).unwrap_or(0);
        let mut or_format = None;
        if let Some(Some(example)) = self.two_ways.get(best / 2)
            && self.chosen.is_none()
            && self.fits[best].cells == self.fits[best ^ 1].cells
            && self.is_mostly(best)
        {
            let conventional = match best / 2 {
                0 => matches!(self.units.first().map(String::as_str), Some("$" | "£" | "US$")).then_some(0),
                _ => example.split(' ').next().is_some_and(|day| day.contains('.')).then_some(3),
            };
            best = conventional.unwrap_or(best);
            if conventional.is_none() && !habits[best / 2].is_proven {
                or_format = Some(Format::ALL[best ^ 1]);
                let [used, other] = [best, best ^ 1].map(|index| shown(example, Format::ALL[index]));
                warnings.push(format!("In “{name}”, {example} is ambiguous: it was read as {used}, and may mean {other}. Choose the column's format."));
            }
        }
        let is_id = best < 2 && self.has_identifiers;
        let format =
            self.chosen.unwrap_or(if self.is_mostly(best) && !is_id { Format::ALL[best] } else { Format::Text });
        let tried = Format::ALL[..5].iter().position(|known| *known == format).unwrap_or(best);
        let Fit { cells, misfits, .. } = &self.fits[tried];
        let is_near_miss = self.chosen.is_none() && !is_id && cells * 2 >= self.values;
        if !misfits.is_empty() && (format != Format::Text || is_near_miss) {
            let examples: Vec<_> = misfits.iter().map(|(row, text)| format!("“{text}” in row {row}")).collect();
            let outcome = match format {
                Format::Text => "So the column is text; choose its format to leave them empty instead",
                _ => "They are left empty; make the column text to keep them",
            };
            warnings.push(format!(
                "In “{name}”, {} cannot be read as a {}: {}. {outcome}.",
                counted_large(self.values - cells, "cell"),
                Format::ALL[tried].column_type().name(),
                examples.join(", ")
            ));
        }
        if let Some((row, _)) = misfits.iter().find(|(_, text)| *text == name).filter(|_| format != Format::Text) {
            warnings.push(format!(
                "“{name}” starts again in row {row}: the file may hold several tables. They were read as one."
            ));
        }
        let are_measures = self.chosen.is_none() && format == Format::Text && self.measures * 10 >= self.values * 9;
        if let Some((_, example)) = misfits.first().filter(|_| are_measures) {
            warnings.push(format!("“{name}” has a unit in its cells, as in “{example}”, so it is text. Choose a number format to compute with it."));
        }
        let column_type = format.column_type();
        let units = if column_type == ColumnType::Number { &self.units[..] } else { &[] };
        warnings.extend(
            (units.len() > 1).then(|| format!("“{name}” mixes {}, and nothing was converted.", units.join(" and "))),
        );
        let unit = (units.len() == 1).then(|| units[0].clone());
        Column { name, column_type, format, or_format, unit, timed: self.timed && column_type == ColumnType::Date }
    }
}

fn shown(text: &str, format: Format) -> String {
    let value = read(Cell { text, typed: false }, format).map_or(0.0, |(value, _)| value);
    match format.column_type() {
        ColumnType::Date => date::moment(value).format("%-d %B %Y").to_string(),
        _ => value.to_string(),
    }
}
