//! Numbers as spreadsheets write them, and the marks that stand for none.

const SIGNS: [char; 14] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺', '₪', '₫', '฿', '₦', '%', '‰'];
const CODES: [&str; 18] = [
    "US$", "R$", "A$", "C$", "USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "INR", "SEK", "NOK", "DKK", "PLN", "kr",
    "zł",
];
const MISSING: [&str; 20] = [
    "-", "--", "–", "—", ".", "..", "...", "…", "?", "n/a", "na", "n.a.", "#n/a", "null", "none", "nan", "\\n",
    "#div/0!", "$ -", "$-",
];

/// Only in a column that is not text: there, `NA` may be Namibia.
pub fn is_missing(text: &str) -> bool {
    text.is_empty() || (text.len() <= 7 && MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(text)))
}

/// Digits that a number would not keep: `00123`, or more of them than a float holds.
pub fn is_identifier(text: &str) -> bool {
    let is_long = || text.parse::<u64>().map_or(true, |whole| whole > 1 << 53);
    text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_digit()) && (text.starts_with('0') || is_long())
}

/// The number and its unit. `decimal` is `b'.'` or `b','`.
pub fn parse(text: &str, decimal: u8) -> Option<(f64, &str)> {
    let (mut rest, mut unit, mut negative) = (text, "", false);
    let is_bare = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_digit() || c == char::from(decimal))
            && text.ends_with(|c: char| c.is_ascii_digit())
    };
    while !is_bare(rest) {
        let bracketed = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let signed = bracketed.or(rest.strip_prefix(['-', '−', '–'])).or(rest.strip_suffix('-')).filter(|_| !negative);
        if let Some(inner) = signed.or(rest.strip_prefix('+')) {
            (rest, negative) = (inner.trim(), negative || signed.is_some());
        } else if unit.is_empty() {
            (rest, unit) = without_unit(rest)?;
        } else {
            return None;
        }
    }
    let number = plain(rest, decimal)?;
    Some((if negative { -number } else { number }, unit))
}

/// The digits and the unit of a measure such as `5 kg`.
pub fn measure(text: &str) -> Option<(&str, &str)> {
    let (digits, unit) = text.rsplit_once([' ', '\u{a0}']).filter(|_| text.len() < 30)?;
    (unit.chars().count() <= 5 && unit.starts_with(|c: char| c.is_alphabetic() || c == '°')).then_some((digits, unit))
}

fn without_unit(text: &str) -> Option<(&str, &str)> {
    let coded = CODES.iter().find_map(|code| Some((text.strip_prefix(code).or(text.strip_suffix(code))?, *code)));
    let before = || text.strip_prefix(SIGNS).map(|rest| (rest, &text[..text.len() - rest.len()]));
    let after = || text.strip_suffix(SIGNS).map(|rest| (rest, &text[rest.len()..]));
    coded.or_else(before).or_else(after).map(|(rest, unit)| (rest.trim(), unit))
}

fn plain(digits: &str, decimal: u8) -> Option<f64> {
    let finite = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    let thousands = if decimal == b'.' { ',' } else { '.' };
    let (whole, fraction) = digits.split_once(char::from(decimal)).unwrap_or((digits, ""));
    let marks = [thousands, ' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}'];
    if !whole.contains(marks) && (decimal == b'.' || fraction.is_empty()) {
        return finite(digits);
    }
    // Groups of three, or of two before the last as in India.
    let groups: Vec<_> = whole.split(marks).collect();
    let is_regular = |(nth, group): (usize, &&str)| match nth {
        0 => (1..=3).contains(&group.len()) && !group.starts_with('0'),
        _ => group.len() == 3 || (group.len() == 2 && nth + 1 < groups.len() && whole.contains(',')),
    };
    let is_grouped = groups.len() == 1 || groups.iter().enumerate().all(is_regular);
    is_grouped.then(|| finite(&[&groups.concat(), ".", fraction].concat()))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_notation_reads_only_what_is_regular_in_it() {
        let both = |text| [b'.', b','].map(|decimal| parse(text, decimal).map(|(number, _)| number));
        for (text, point, comma) in [
            ("1.200", Some(1.2), Some(1200.0)),
            ("0.125", Some(0.125), None),
            (".097", Some(0.097), None),
            ("-$1,200.50", Some(-1200.5), None),
            ("$ (12)", Some(-12.0), Some(-12.0)),
            ("1\u{202f}200,5 €", None, Some(1200.5)),
            ("12,34,567", Some(1_234_567.0), None),
            ("CHF 1'200", Some(1200.0), Some(1200.0)),
            ("45 %", Some(45.0), Some(45.0)),
            ("1,5E-3", None, Some(0.0015)),
            ("7-", Some(-7.0), Some(-7.0)),
        ] {
            assert_eq!(both(text), [point, comma], "{text}");
        }
        for text in ["1,2,3", "22-23", "inf", "1e999", "--1", "5 kg", "$", "", "192.168.1.100", "555 1234"] {
            assert_eq!(both(text), [None, None], "{text}");
        }
    }
}
