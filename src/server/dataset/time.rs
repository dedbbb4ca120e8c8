//! Times, which are text, as numbers of hours and in their order.

use std::cmp::Ordering;

/// Of a length of time or a time of day: `37:30`, `-0:15:30.5` or `5:30 PM`.
pub fn hours(time: &str) -> Option<f64> {
    let (sign, time) = time.strip_prefix('-').map_or((1.0, time), |rest| (-1.0, rest));
    let (hours, rest) = time.split_at(time.find(|c: char| !c.is_ascii_digit())?);
    let (minutes, rest) = sixtieths(rest)?;
    let (seconds, rest) = match sixtieths(rest) {
        Some(_) => {
            let (digits, rest) =
                rest[1..].split_at(rest[1..].find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len() - 1));
            (digits.parse::<f64>().ok().filter(|seconds| *seconds < 60.0)?, rest)
        }
        None => (0.0, rest),
    };
    let (hours, half) = (f64::from(hours.parse::<u32>().ok()?), rest.trim_start());
    let hours = match ["am", "pm"].iter().position(|known| known.eq_ignore_ascii_case(half)) {
        Some(nth) if hours <= 12.0 => hours % 12.0 + 12.0 * nth as f64,
        None if half.is_empty() => hours,
        _ => return None,
    };
    Some(sign * (hours + minutes / 60.0 + seconds / 3600.0))
}

/// From `:00` to `:59`, with what follows.
fn sixtieths(text: &str) -> Option<(f64, &str)> {
    let [b':', tens @ b'0'..=b'5', ones @ b'0'..=b'9', ..] = text.as_bytes() else { return None };
    Some((f64::from((tens - b'0') * 10 + ones - b'0'), &text[3..]))
}

/// The hours with which a text such as `8:15 Uhr` or `08:00-09:00` starts, and what follows them.
fn leading(text: &str) -> Option<(f64, &str)> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
        return None;
    }
    let (start, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ':').unwrap_or(text.len()));
    hours(text).map(|whole| (whole + 0.0, "")).or_else(|| Some((hours(start)?, rest)))
}

pub fn starts_with_one(text: &str) -> bool {
    leading(text).is_some()
}

/// Times go by their length, so that 9:00 is before 12:00. They come before any other text.
pub fn order(one: &str, other: &str) -> Ordering {
    match (leading(one), leading(other)) {
        (Some(one), Some(other)) => one.0.total_cmp(&other.0).then(one.1.cmp(other.1)),
        (None, None) => one.cmp(other),
        (own, others) => own.is_none().cmp(&others.is_none()),
    }
}
