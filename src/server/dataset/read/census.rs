//! What a column's cells can be read as, counted one by one.

use std::collections::HashSet;

use chrono::Datelike;

use super::cell::{self, Dated};
use super::companions::Words;
use super::number::{self, Number, Tag};
use super::row::Cell;
use crate::domain::data::dataset::Format;
use crate::domain::data::date;
use crate::server::dataset::time;

/// From 1950 to 2100, as Excel counts days.
const USUAL_DAYS: std::ops::Range<f64> = 18_264.0..73_051.0;
/// The same as eight digits.
const USUAL_DIGITS: std::ops::Range<f64> = 19_500_101.0..21_000_101.0;
const MOST_UNITS: usize = 8;

/// A cell's number with a decimal point, and with a decimal comma.
pub type Amount = [Option<f64>; 2];

#[derive(Clone, Default)]
pub struct Census {
    pub filled: usize,
    /// Those that are neither empty nor marked as missing.
    pub values: usize,
    /// In the order of [`Format::ALL`], without text.
    fits: [usize; 5],
    /// The first number and the first date that read differently in their two formats.
    pub two_ways: [Option<String>; 2],
    pub first_row: Option<usize>,
    /// Of merged cells.
    pub copies: usize,

    /// Those like `12 p`, in each notation.
    lettered: [usize; 2],
    /// Something that no unit explains: `:` for a missing figure, or `p`, `e` or `r` after one.
    has_flags: bool,
    /// What stands after those like `5 kg` or `12 p`, and how often.
    pub measures: Vec<(String, usize)>,
    pub first_measure: Option<String>,
    pub first_unit: Option<String>,
    pub credits: usize,
    pub debits: usize,
    /// Digits that a number would lose, as in `00123`.
    pub has_codes: bool,
    /// As in `01`.
    pub has_padded_pairs: bool,
    pub largest: f64,
    pub has_negatives: bool,
    pub years: usize,
    /// How many are numbers that could stand for a day of these decades.
    pub day_numbers: usize,
    pub dotted: Dotted,
    /// The first date whose year of two digits was read as one from 2030 on.
    pub far_year: Option<String>,

    pub words: Words,
    pub remarks: usize,
    pub months: ShortMonths,
}

/// Numbers that may be versions.
#[derive(Clone, Default)]
pub struct Dotted {
    pub any: bool,
    is_ruled_out: bool,
    /// By whole part and first decimal: those like `1.1`, and those like `1.10`.
    short: HashSet<(u8, u8)>,
    long: HashSet<(u8, u8)>,
}

impl Dotted {
    fn add(&mut self, text: &str) {
        let Some((whole, fraction)) = text.split_once('.').filter(|_| !self.is_ruled_out) else { return };
        match (whole.parse::<u8>(), fraction.as_bytes()) {
            (Ok(whole), [digit]) => _ = self.short.insert((whole, *digit)),
            (Ok(whole), [digit @ b'1'..=b'9', b'0']) => _ = self.long.insert((whole, *digit)),
            (Ok(_), [_, _]) => {}
            _ => self.is_ruled_out = true,
        }
        self.any = true;
    }

    /// One like `1.10`, beside `1.1` or after `1.9`.
    pub fn doubtful(&self) -> Option<String> {
        let is_doubtful = |&&(whole, digit): &&(u8, u8)| {
            self.short.contains(&(whole, digit)) || (digit == b'1' && self.short.contains(&(whole, b'9')))
        };
        let (whole, digit) = self.long.iter().filter(is_doubtful).min().filter(|_| !self.is_ruled_out)?;
        Some(format!("{whole}.{}0", char::from(*digit)))
    }
}

/// Those like `Nov-25`.
#[derive(Clone, Default)]
pub struct ShortMonths {
    pub first: Option<String>,
    /// A bit for each that occurs.
    names: u16,
    numbers: u128,
}

impl ShortMonths {
    pub fn may_be_days(&self) -> bool {
        self.first.is_some() && self.numbers >> 32 == 0 && self.numbers & 1 == 0
    }

    /// Years have their months, and months their days.
    pub fn look_like_days(&self) -> bool {
        self.may_be_days() && self.numbers.count_ones() > 4 && self.numbers.count_ones() > 2 * self.names.count_ones()
    }
}

/// What [`Census::add`] gives for a number, without counting it.
pub fn amount(cell: Cell) -> Amount {
    let text = cell::folded(cell.own_text());
    numbers(Cell { text: &text, ..cell }).map(|number| number.map(|number| number.value))
}

fn numbers(cell: Cell<'_>) -> [Option<Number<'_>>; 2] {
    if !cell::may_be_number(cell.text) {
        return [None; 2];
    }
    let with_point = cell::number(cell, false);
    let has_marks = !cell.origin.is_typed && cell.text.contains(['.', ',']);
    [with_point, if has_marks { cell::number(cell, true) } else { with_point }]
}

impl Census {
    pub fn add(&mut self, cell: Cell, row: usize) -> Amount {
        if cell.text.is_empty() {
            return [None; 2];
        }
        self.filled += 1;
        self.first_row = Some(self.first_row.map_or(row, |first| first.min(row)));
        self.copies += usize::from(cell.origin.is_copy);
        let text = cell::folded(cell.text);
        if number::is_missing(&text) {
            self.has_flags |= number::is_withheld(&text);
            return [None; 2];
        }
        self.values += 1;
        self.words.add(&text);
        let cell = Cell { text: &text, ..cell };
        // What spares the work: a date such as `2026-03-04` is no number, and a number is seldom anything else.
        let is_iso = text.len() >= 10 && text.as_bytes()[4] == b'-' && text.as_bytes()[7] == b'-';
        let numbers = if is_iso { [None; 2] } else { numbers(cell) };
        match numbers {
            [Some(number), _] | [_, Some(number)] => {
                self.add_number(cell, number, numbers);
                // `10.2026` is a month, if all of its column could be.
                if !cell.origin.is_typed && text.len() == 7 && text.as_bytes()[2] == b'.' {
                    self.add_date(&text, false);
                }
            }
            _ if cell::truth(&text).is_some() => self.fits[4] += 1,
            // It stays text, and still has to add up to its total.
            _ if let Some(hours) = time::hours(&text).filter(|_| !text.ends_with(['m', 'M'])) => {
                return [Some(hours).filter(|_| !cell.origin.is_copy); 2];
            }
            _ => self.add_date(&text, is_iso),
        }
        numbers.map(|number| number.filter(|_| !cell.origin.is_copy).map(|number| number.value))
    }

    fn add_number(&mut self, cell: Cell, number: Number, both: [Option<Number>; 2]) {
        for notation in (0..2).filter(|notation| both[*notation].is_some()) {
            match number.tag {
                Tag::Letters => self.lettered[notation] += 1,
                Tag::Measure => {}
                _ => self.fits[notation] += 1,
            }
        }
        if let [Some(one), Some(other)] = both
            && one.value != other.value
        {
            self.two_ways[0].get_or_insert_with(|| cell.text.into());
        }
        match number.tag {
            Tag::Credit => self.credits += 1,
            Tag::Debit => self.debits += 1,
            Tag::Letters | Tag::Measure => self.add_measure(cell.text, number.beside),
            Tag::None | Tag::Flag => {}
        }
        if !number.unit.is_empty() {
            self.first_unit.get_or_insert_with(|| number.unit.into());
        }
        self.largest = self.largest.max(number.value);
        self.has_negatives |= number.value < 0.0;
        self.years += usize::from(cell::is_year(number.value));
        self.day_numbers += usize::from(
            USUAL_DAYS.contains(&number.value)
                || (USUAL_DIGITS.contains(&number.value) && cell::counted_date(number.value).is_some()),
        );
        if !cell.origin.is_typed {
            let is_identifier = number::is_identifier(cell.text);
            self.has_padded_pairs |= is_identifier && cell.text.len() == 2;
            self.has_codes |= is_identifier && cell.text.len() > 2;
            self.dotted.add(cell.text);
        }
    }

    fn add_measure(&mut self, text: &str, unit: &str) {
        self.first_measure.get_or_insert_with(|| text.into());
        self.has_flags |= matches!(unit, "p" | "e" | "r" | "ep" | "bp" | "be");
        match self.measures.iter().position(|(known, _)| known == unit) {
            Some(index) => self.measures[index].1 += 1,
            None if self.measures.len() < MOST_UNITS => self.measures.push((unit.into(), 1)),
            None => {}
        }
    }

    fn add_date(&mut self, text: &str, is_iso: bool) {
        let month_first = cell::date(text, false);
        // With a month's name, or the year first, there is no order to choose.
        let has_order = !is_iso && text.starts_with(|c: char| c.is_ascii_digit());
        let day_first = if has_order { cell::date(text, true) } else { month_first };
        self.fits[2] += usize::from(month_first.is_some());
        self.fits[3] += usize::from(day_first.is_some());
        if month_first.zip(day_first).is_some_and(|(one, other)| one.0 != other.0) {
            self.two_ways[1].get_or_insert_with(|| text.into());
        }
        let year = month_first
            .or(day_first)
            .filter(|_| !is_iso && self.far_year.is_none())
            .map(|(at, _)| date::moment(at).year());
        if year.is_some_and(|year| (2030..2050).contains(&year) && !text.contains(&year.to_string())) {
            self.far_year = Some(text.into());
        }
        match month_first.or(day_first) {
            Some((_, Dated::WithRemark)) => self.remarks += 1,
            Some((_, Dated::Month(month, digits))) => {
                self.months.first.get_or_insert_with(|| text.into());
                self.months.names |= 1 << month;
                self.months.numbers |= 1 << digits;
            }
            Some((_, Dated::Plain)) | None => {}
        }
    }

    /// Beside pounds, `50 p` is pence.
    pub fn takes_flags(&self) -> bool {
        self.has_flags && self.first_unit.as_deref().is_none_or(|unit| unit == "%")
    }

    /// How many cells fit the format at this place in [`Format::ALL`].
    pub fn fitting(&self, index: usize) -> usize {
        match index {
            0 | 1 if self.takes_flags() => self.fits[index] + self.lettered[index],
            // Notes that start with a date are text.
            2 | 3 if self.remarks * 2 > self.values => self.fits[index].saturating_sub(self.remarks),
            _ => self.fits[index],
        }
    }

    /// Nine in ten, or all but one in a short column.
    pub fn is_mostly(&self, index: usize) -> bool {
        let (cells, odd) = (self.fitting(index), self.values - self.fitting(index));
        cells > 0 && (odd * 10 <= self.values || (odd == 1 && cells >= 4))
    }

    /// Of the two number formats (0) or the two date formats (1), the one that alone fits.
    pub fn proves(&self, pair: usize) -> Option<Format> {
        let [one, other] = [2 * pair, 2 * pair + 1];
        let best = if self.fitting(one) > self.fitting(other) { one } else { other };
        (self.fitting(one) != self.fitting(other) && self.is_mostly(best)).then_some(Format::ALL[best])
    }
}
