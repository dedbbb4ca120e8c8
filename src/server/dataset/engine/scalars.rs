//! Functions of numbers and text, where SQLite has none or its own would be wrong in silence.

use std::cmp::Ordering;

use regex::Regex;
use rusqlite::functions::{Context, FunctionFlags, SqlFnOutput};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Result};

use super::{Notes, failure};
use crate::domain::data::chart::number_json;
use crate::domain::data::table::{rounded, tidy};
use crate::domain::text::shorten;
use crate::server::dataset::read;
use crate::server::dataset::time::{self, hours};

const BY_ZERO: &str = "The query divides by zero in some rows, which are left empty there.";
const UNDEFINED: &str =
    "Some results have no value, as the root or the logarithm of a negative number has none, and are left empty.";
const ROUNDED: &str = "A cast to a whole number rounded some values. To cut them off, use floor or trunc.";
const CAPITALS: &str = "LIKE passed over some cells only because of their capitals. ILIKE would take them.";
pub const IN_HOURS: &str = "For a time such as 7:30, SQL's hours(…) gives 7.5.";
const NOT_IN: &str = "The list of a NOT IN has an empty cell, so no row passes it. Filter the list with IS NOT NULL.";

/// It gives NULL where an argument is NULL.
pub fn strict<T: SqlFnOutput + rusqlite::ToSql>(
    db: &Connection,
    name: &'static str,
    arguments: i32,
    function: impl Fn(&Context) -> Result<Option<T>> + Send + 'static,
) -> Result<()> {
    db.create_scalar_function(
        name,
        arguments,
        FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC,
        move |call| {
            if (0..call.len()).any(|nth| call.get_raw(nth) == ValueRef::Null) { Ok(None) } else { function(call) }
        },
    )
}

pub fn text<'a>(call: &'a Context, nth: usize) -> Result<&'a str> {
    call.get_raw(nth).as_str().map_err(|error| failure(error.to_string()))
}

/// For a cast, whose second argument says whether it may give NULL.
pub fn read_or_fail(call: &Context, read: Option<f64>, kind: &str) -> Result<Option<f64>> {
    match read {
        None if !call.get::<bool>(1)? && kind == "number" && hours(text(call, 0)?.trim()).is_some() => {
            Err(failure(format!("{:?} is no number. {IN_HOURS}", shorten(text(call, 0)?, 40))))
        }
        // Not even TRY_CAST, which would leave amounts out of a sum.
        None if kind == "number" && read::is_amount(text(call, 0)?.trim()) => Err(failure(format!(
            "{:?} has a separator or a unit, which a cast does not read. Take it out with replace, or give the column a number format.",
            shorten(text(call, 0)?, 40)
        ))),
        None if !call.get::<bool>(1)? => Err(failure(format!(
            "{:?} is no {kind}. Filter such cells out, or use TRY_CAST to leave them empty.",
            shorten(text(call, 0)?, 40)
        ))),
        read => Ok(read),
    }
}

pub fn add(db: &Connection, notes: &Notes) -> Result<()> {
    add_numbers(db, notes)?;
    add_texts(db, notes)?;
    db.create_collation("with_times", time::order)?;
    for (name, wanted) in [("greatest", Ordering::Greater), ("least", Ordering::Less)] {
        db.create_scalar_function(name, -1, FunctionFlags::SQLITE_DETERMINISTIC, move |call| {
            let given = (0..call.len()).filter(|nth| call.get_raw(*nth) != ValueRef::Null);
            let best = given
                .reduce(|best, nth| if compare(call.get_raw(nth), call.get_raw(best)) == wanted { nth } else { best });
            best.map_or(Ok(Value::Null), |nth| call.get(nth))
        })?;
    }
    // It has no value. It takes anything that is not NULL, a column so that it is not run in advance, and the note.
    let of_gaps = notes.clone();
    strict(db, "noted", 3, move |call| text(call, 2).map(|note| of_gaps.add(note)).map(|()| None::<f64>))?;
    let notes = notes.clone();
    db.create_scalar_function("watch_not_in", 1, FunctionFlags::SQLITE_DETERMINISTIC, move |call| {
        if call.get_raw(0) == ValueRef::Null {
            notes.add(NOT_IN);
        }
        call.get::<Value>(0)
    })
}

/// Of two values of one type.
pub fn compare(one: ValueRef, other: ValueRef) -> Ordering {
    let number = |value: ValueRef| value.as_f64().or(value.as_i64().map(|whole| whole as f64)).unwrap_or(0.0);
    match (one, other) {
        (ValueRef::Text(_), ValueRef::Text(_)) => time::order(one.as_str().unwrap_or(""), other.as_str().unwrap_or("")),
        _ => number(one).total_cmp(&number(other)),
    }
}

/// Its name, how many numbers it takes, what it makes of them, and the note for when that is no number.
type OfNumbers = (&'static str, i32, fn(f64, f64) -> f64, &'static str);

/// To the 15 digits of the larger one, past which there is only the error of its float. So `0.3 - 0.1 - 0.2` is 0.
fn difference(one: f64, other: f64) -> f64 {
    let places = 14.0 - one.abs().max(other.abs()).log10().floor();
    if (1.0..=22.0).contains(&places) { rounded(one - other, places as i32) + 0.0 } else { one - other }
}

fn add_numbers(db: &Connection, notes: &Notes) -> Result<()> {
    let functions: [OfNumbers; 13] = [
        // Not `tidy`, which formats and parses each number.
        ("tidied", 1, |a, _| difference(a, 0.0), UNDEFINED),
        ("difference", 2, difference, UNDEFINED),
        ("added", 2, |a, b| if a * b < 0.0 { difference(a, -b) } else { a + b }, UNDEFINED),
        ("divided", 2, |a, b| a / b, BY_ZERO),
        ("remainder", 2, |a, b| a % b, BY_ZERO),
        ("raised", 2, f64::powf, UNDEFINED),
        ("exponential", 1, |a, _| a.exp(), UNDEFINED),
        ("natural_log", 1, |a, _| a.ln(), UNDEFINED),
        ("log_to_base", 2, |a, base| if base == 10.0 { a.log10() } else { a.log2() / base.log2() }, UNDEFINED),
        ("rounded", 2, |a, places| rounded(a, places as i32), UNDEFINED),
        (
            "truncated",
            2,
            |a, places| tidy(a * 10_f64.powi(places as i32)).trunc() / 10_f64.powi(places as i32),
            UNDEFINED,
        ),
        ("rounded_up", 1, |a, _| tidy(a).ceil(), UNDEFINED),
        ("rounded_down", 1, |a, _| tidy(a).floor(), UNDEFINED),
    ];
    for (name, arguments, function, note) in functions {
        let notes = notes.clone();
        strict(db, name, arguments, move |call| {
            let result = function(call.get(0)?, if arguments == 2 { call.get(1)? } else { 0.0 });
            if !result.is_finite() {
                notes.add(note);
            }
            Ok(Some(result).filter(|result| result.is_finite()))
        })?;
    }
    let notes = notes.clone();
    strict(db, "to_whole", 1, move |call| {
        let number: f64 = call.get(0)?;
        if number.fract() != 0.0 {
            notes.add(ROUNDED);
        }
        Ok(Some(number.round()))
    })?;
    strict(db, "to_number", 2, |call| {
        read_or_fail(call, text(call, 0)?.trim().parse().ok().filter(|number: &f64| number.is_finite()), "number")
    })?;
    strict(db, "hours", 1, |call| {
        let cell = text(call, 0)?;
        let refused = || failure(format!("{:?} is no time such as 7:30. Filter such cells out.", shorten(cell, 40)));
        hours(cell.trim()).map(Some).ok_or_else(refused)
    })?;
    strict(db, "number_text", 1, |call| Ok(Some(number_json(Some(tidy(call.get(0)?))).to_string())))
}

fn add_texts(db: &Connection, notes: &Notes) -> Result<()> {
    strict(db, "lowered", 1, |call| Ok(Some(text(call, 0)?.to_lowercase())))?;
    strict(db, "uppered", 1, |call| Ok(Some(text(call, 0)?.to_uppercase())))?;
    for (name, is_left) in [("left_part", true), ("right_part", false)] {
        strict(db, name, 2, move |call| {
            let (text, count) = (text(call, 0)?, call.get::<f64>(1)?);
            let length = text.chars().count();
            let kept = if count < 0.0 { length.saturating_sub(-count as usize) } else { length.min(count as usize) };
            Ok(Some(text.chars().skip(if is_left { 0 } else { length - kept }).take(kept).collect::<String>()))
        })?;
    }
    strict(db, "padded", 3, |call| {
        let (own, length) = (text(call, 0)?, (call.get::<f64>(1)? as usize).min(10_000));
        let filling = text(call, 2)?.chars().cycle().take(length.saturating_sub(own.chars().count()));
        Ok(Some(filling.chain(own.chars()).take(length).collect::<String>()))
    })?;
    strict(db, "split_part", 3, |call| {
        let (parts, nth): (Vec<_>, f64) = (text(call, 0)?.split(text(call, 1)?).collect(), call.get(2)?);
        let index = if nth < 0.0 { parts.len().checked_sub(-nth as usize) } else { (nth as usize).checked_sub(1) };
        Ok(Some(index.and_then(|index| parts.get(index)).copied().unwrap_or_default().to_owned()))
    })?;
    let compiled = |pattern: &str| {
        Regex::new(pattern).map_err(|_| format!("{:?} is no regular expression.", shorten(pattern, 40)))
    };
    strict(db, "is_match", 2, move |call| {
        let pattern = call.get_or_create_aux(1, |pattern| compiled(pattern.as_str().unwrap_or_default()))?;
        Ok(Some(pattern.is_match(text(call, 0)?)))
    })?;
    let notes = notes.clone();
    strict(db, "is_like", 3, move |call| {
        let patterns = call.get_or_create_aux(1, |pattern| {
            let pattern = like_as_regex(pattern.as_str().unwrap_or_default());
            Ok::<_, String>([compiled(&pattern)?, compiled(&format!("(?i){pattern}"))?])
        })?;
        let [exactly, loosely] = patterns.each_ref().map(|pattern| pattern.is_match(text(call, 0).unwrap_or_default()));
        let is_found = if call.get(2)? { loosely } else { exactly };
        if loosely && !is_found {
            notes.add(CAPITALS);
        }
        Ok(Some(is_found))
    })
}

fn like_as_regex(pattern: &str) -> String {
    let (mut written, mut letters) = (String::from("(?s)^"), pattern.chars());
    while let Some(letter) = letters.next() {
        written += &match letter {
            '%' => ".*".into(),
            '_' => ".".into(),
            '\\' => regex::escape(&letters.next().unwrap_or('\\').to_string()),
            _ => regex::escape(&letter.to_string()),
        };
    }
    written + "$"
}
