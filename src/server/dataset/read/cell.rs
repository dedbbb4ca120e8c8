//! One cell as a number, a date or a truth.

use std::borrow::Cow;

use super::number::{self, Number};
use super::row::Cell;
use crate::domain::data::date;

/// Day 0 of Excel's calendar, in days before 1970.
const EXCEL_EPOCH: f64 = 25_569.0;
/// The zeros of Arabic, Persian, Devanagari, Bengali and Thai.
const ZEROS: [u32; 5] = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

/// With full-width forms and other scripts' digits as ASCII.
pub fn folded(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let ascii = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0),
        '\u{3000}' => Some(' '),
        '￥' => Some('¥'),
        '٫' => Some('.'),
        '٬' => Some(','),
        '٪' => Some('%'),
        _ => ZEROS.iter().find_map(|zero| char::from_digit(u32::from(c).checked_sub(*zero)?, 10)),
    };
    match !text.chars().any(|c| ascii(c).is_some()) {
        true => text.into(),
        false => text.chars().map(|c| ascii(c).unwrap_or(c)).collect(),
    }
}

/// It has a digit, and no more than a currency or a sign before that. Most text fails here, which is quick.
pub fn may_be_number(text: &str) -> bool {
    text.bytes()
        .take(10)
        .position(|byte| byte.is_ascii_digit())
        .is_some_and(|first| text.bytes().take(first).filter(u8::is_ascii_alphabetic).count() <= 3)
}

pub fn number(cell: Cell<'_>, has_decimal_comma: bool) -> Option<Number<'_>> {
    number::tagged(cell.text, if has_decimal_comma && !cell.origin.is_typed { b',' } else { b'.' })
}

pub fn truth(text: &str) -> Option<f64> {
    let is = |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    is(["true", "yes"]).then_some(1.0).or(is(["false", "no"]).then_some(0.0))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dated {
    Plain,
    /// `03/16/2026 as of 03/15/2026`.
    WithRemark,
    /// `Nov-25`, with the month's number and the two digits.
    Month(u32, u32),
}

pub fn date(text: &str, day_first: bool) -> Option<(f64, Dated)> {
    if !date::may_start_one(text) {
        return None;
    }
    let plain = date::parse(text, day_first).map(|at| (at, Dated::Plain));
    plain.or_else(|| short_month(text)).or_else(|| Some((before_remark(text, day_first)?, Dated::WithRemark)))
}

fn short_month(text: &str) -> Option<(f64, Dated)> {
    let (name, digits) = text.split_at_checked(text.len().checked_sub(2)?)?;
    let bare = name.trim_end_matches(['-', ' ', '/', '.', '\'', '’']);
    let month = date::month_named(bare).filter(|_| bare.len() < name.len())?;
    let year: u32 = digits.parse().ok().filter(|_| digits.starts_with(|c: char| c.is_ascii_digit()))?;
    let at = date::start_of(date::with_century(year.cast_signed()), month, 1)?;
    Some((at, if name.ends_with(['\'', '’']) { Dated::Plain } else { Dated::Month(month, year) }))
}

fn before_remark(text: &str, day_first: bool) -> Option<f64> {
    let first_word = text.split([' ', '.']).next().unwrap_or_default();
    if !text.starts_with(|c: char| c.is_ascii_digit()) && date::month_named(first_word).is_none() {
        return None;
    }
    let starts_remark = |&(at, c): &(usize, char)| {
        matches!(c, '(' | '[' | '*' | '?') || (c.is_alphabetic() && text[..at].ends_with(' '))
    };
    // The longest, so that a time stays with its date.
    let starts = text.char_indices().take(40).filter(starts_remark);
    starts.filter_map(|(at, _)| date::parse(text[..at].trim_end(), day_first)).last()
}

/// What only a column that is known to hold dates can mean: Excel's day numbers, and `20260304`.
pub fn counted_date(number: f64) -> Option<f64> {
    match number {
        days @ 61.0..3e5 => Some(((days - EXCEL_EPOCH) * date::DAY).round()),
        digits @ 1e7..3e7 => date::start_of((digits / 1e4) as i32, digits as u32 / 100 % 100, digits as u32 % 100),
        _ => None,
    }
}

pub fn is_year(number: f64) -> bool {
    number.fract() == 0.0 && (1800.0..2200.0).contains(&number)
}

/// Whether a column with a number format would read it, in one notation or the other.
pub fn is_amount(text: &str) -> bool {
    [b'.', b','].into_iter().any(|decimal| number::parse(text, decimal).is_some())
}
