//! Functions of dates, which are seconds since 1970.

use std::fmt::Write;

use chrono::{Datelike, Months, Timelike};
use rusqlite::{Connection, Result};

use super::failure;
use super::scalars::{read_or_fail, strict, text};
use crate::domain::data::date::{self, DAY};

pub const DATE_PARTS: [&str; 13] =
    ["year", "quarter", "month", "week", "day", "dow", "isodow", "doy", "isoyear", "hour", "minute", "second", "epoch"];
/// A week starts on Monday.
pub const DATE_UNITS: [&str; 7] = ["year", "quarter", "month", "week", "day", "hour", "minute"];

fn part(name: &str, seconds: f64) -> f64 {
    let at = date::moment(seconds);
    f64::from(match name {
        "year" => return at.year().into(),
        "isoyear" => return at.iso_week().year().into(),
        "quarter" => at.quarter(),
        "month" => at.month(),
        "week" => at.iso_week().week(),
        "day" => at.day(),
        "dow" => at.weekday().num_days_from_sunday(),
        "isodow" => at.weekday().number_from_monday(),
        "doy" => at.ordinal(),
        "hour" => at.hour(),
        "minute" => at.minute(),
        "second" => at.second(),
        _ => return seconds,
    })
}

fn start(unit: &str, seconds: f64) -> Option<f64> {
    let (at, whole) = (date::moment(seconds), |length: f64| (seconds / length).floor() * length);
    match unit {
        "year" => date::start_of(at.year(), 1, 1),
        "quarter" => date::start_of(at.year(), at.month0() / 3 * 3 + 1, 1),
        "month" => date::start_of(at.year(), at.month(), 1),
        "week" => Some(whole(DAY) - f64::from(at.weekday().num_days_from_monday()) * DAY),
        "day" => Some(whole(DAY)),
        "hour" => Some(whole(3_600.0)),
        _ => Some(whole(60.0)),
    }
}

pub fn add(db: &Connection) -> Result<()> {
    strict(db, "date_part", 2, |call| Ok(Some(part(text(call, 0)?, call.get(1)?))))?;
    strict(db, "date_start", 2, |call| Ok(start(text(call, 0)?, call.get(1)?)))?;
    strict(db, "date_text", 2, |call| Ok(Some(date::iso(call.get(0)?, call.get(1)?).replace('T', " "))))?;
    strict(db, "date_written", 2, |call| {
        let mut written = String::new();
        write!(written, "{}", date::moment(call.get(0)?).format(text(call, 1)?))
            .map_err(|_| failure("A date here has no time zone.".into()))?;
        Ok(Some(written))
    })?;
    strict(db, "to_date", 2, |call| {
        read_or_fail(call, date::parse_iso(text(call, 0)?.trim()), "date like 2026-03-04")
    })?;
    strict(db, "make_date", 3, |call| {
        let [year, month, day]: [f64; 3] = [call.get(0)?, call.get(1)?, call.get(2)?];
        let made = date::start_of(year as i32, month as u32, day as u32);
        made.map(Some).ok_or_else(|| failure(format!("There is no date {year}-{month}-{day}.")))
    })?;
    strict(db, "add_months", 2, |call| {
        let (at, count) = (date::moment(call.get(0)?), call.get::<f64>(1)?);
        let months = Months::new(count.abs() as u32);
        Ok(if count < 0.0 { at.checked_sub_months(months) } else { at.checked_add_months(months) }.map(date::seconds))
    })
}
