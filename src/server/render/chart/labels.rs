//! Naming rows, and fitting text into a width, by an estimate that holds for the widest usual sans-serif fonts.

use chrono::{Datelike, NaiveDate};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::sheet::Font;
use crate::domain::text::one_line;

pub fn width(text: &str, font: Font) -> f64 {
    let ems = |grapheme: &str| match grapheme.chars().next().unwrap_or(' ') {
        c if !c.is_alphabetic() && grapheme.width() > 1 => 1.3,
        _ if grapheme.width() > 1 => 1.02,
        'i' | 'j' | 'l' | 'I' | '.' | ',' | '\'' | ':' | ';' | ' ' => 0.32,
        'f' | 'r' | 't' | '-' | '(' | ')' | '/' => 0.42,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' | '—' => 1.0,
        c if c.is_uppercase() || !c.is_ascii() || c.is_ascii_punctuation() => 0.76,
        _ => 0.64,
    };
    text.graphemes(true).map(ems).sum::<f64>() * font.size * if font.bold { 1.1 } else { 1.0 }
}

/// The bytes of the longest start that is no wider than `room`.
fn fitting_bytes(text: &str, room: f64, font: Font) -> usize {
    let mut used = 0.0;
    let overflows = |(_, grapheme): &(usize, &str)| {
        used += width(grapheme, font);
        used > room
    };
    text.grapheme_indices(true).find(overflows).map_or(text.len(), |(at, _)| at)
}

/// One line, with an ellipsis where it had to be cut.
pub fn fit(text: &str, room: f64, font: Font) -> String {
    let text = one_line(text);
    if fitting_bytes(&text, room, font) == text.len() {
        return text;
    }
    format!("{}…", text[..fitting_bytes(&text, room - width("…", font), font)].trim_end())
}

/// Breaks at spaces and between CJK characters. A word or an ending that does not fit is cut short.
pub fn wrap(text: &str, room: f64, font: Font, max_lines: usize) -> Vec<String> {
    let text = one_line(text);
    let mut rest = &*text;
    let mut lines = Vec::new();
    while !rest.is_empty() {
        let end = fitting_bytes(rest, room, font);
        let breaks = rest.grapheme_indices(true).take_while(|(at, _)| *at <= end);
        let last_break = breaks.filter(|(at, grapheme)| *at > 0 && (*grapheme == " " || grapheme.width() > 1)).last();
        match last_break.filter(|_| end < rest.len() && lines.len() + 1 < max_lines) {
            Some((at, _)) => {
                lines.push(rest[..at].trim_end().to_owned());
                rest = rest[at..].trim_start();
            }
            None => lines.push(fit(std::mem::take(&mut rest), room, font)),
        }
    }
    lines
}

pub fn is_cut(lines: &[String]) -> bool {
    lines.last().is_some_and(|line| line.ends_with('…'))
}

/// A query by month gives each month's first day, which would read as one day's figure.
pub fn as_months(labels: &[String]) -> Option<Vec<String>> {
    let first_day = |label: &String| label.parse::<NaiveDate>().ok().filter(|date| date.day() == 1);
    let days: Vec<_> = labels.iter().map(first_day).collect::<Option<_>>()?;
    // Those of quarters and years stand for more than their months.
    let are_months = days.iter().any(|day| day.month() % 3 != 1);
    (days.len() > 1 && are_months).then(|| days.iter().map(|day| day.format("%b %Y").to_string()).collect())
}

#[test]
fn only_the_first_days_of_months_are_named_as_months() {
    let named = |labels: [&str; 2]| as_months(&labels.map(String::from)).map(|months| months.join(", "));
    assert_eq!(named(["2025-12-01", "2026-01-01"]).unwrap(), "Dec 2025, Jan 2026");
    for labels in [["2026-02-01", "2026-02-02"], ["2026-01-01", "2026-04-01"], ["2026-02-01", "Total"]] {
        assert_eq!(named(labels), None);
    }
}
