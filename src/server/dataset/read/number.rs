//! Numbers as spreadsheets write them, and the marks that stand for none.

const SIGNS: [char; 16] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺', '₪', '₫', '฿', '₦', '円', '元', '%', '‰'];
const ANY_CURRENCY: char = '¤';
const CODES: [&str; 18] = [
    "US$", "R$", "A$", "C$", "USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "INR", "SEK", "NOK", "DKK", "PLN", "kr",
    "zł",
];
/// The letters with which statistics offices mark a figure as provisional, estimated and so on.
const FLAGS: [char; 11] = ['b', 'c', 'd', 'e', 'f', 'n', 'p', 'r', 's', 'u', 'z'];
const MISSING: [&str; 20] = [
    "-", "--", "–", "—", ".", "..", "...", "…", "?", "n/a", "na", "n.a.", "#n/a", "null", "none", "nan", "\\n",
    "#div/0!", "$ -", "$-",
];

/// Only in a column that is not text: there, `NA` may be Namibia.
pub fn is_missing(text: &str) -> bool {
    let is_marked = || MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(text)) || is_withheld(text);
    let may_be_marked = |first: u8| !first.is_ascii_alphanumeric() || first.eq_ignore_ascii_case(&b'n');
    text.bytes().next().is_none_or(|first| text.len() <= 7 && may_be_marked(first) && is_marked())
}

/// How statistics offices write it: `:`, or `: c` with the reason.
pub fn is_withheld(text: &str) -> bool {
    text.strip_prefix(':').is_some_and(|flags| flags.trim_start().chars().all(|flag| FLAGS.contains(&flag)))
}

/// What stands beside a number, other than a sign or a currency.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tag {
    None,
    Credit,
    /// Its value is below zero.
    Debit,
    /// `12*` or `12 (p)`.
    Flag,
    /// `12 p`, which only its column can tell from a unit.
    Letters,
    /// `5 kg`.
    Measure,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number<'a> {
    pub value: f64,
    pub unit: &'a str,
    pub tag: Tag,
    /// As it is written.
    pub beside: &'a str,
}

/// As [`parse`], with a tag.
pub fn tagged(text: &str, decimal: u8) -> Option<Number<'_>> {
    if let Some((value, unit)) = parse(text, decimal) {
        return Some(Number { value, unit, tag: Tag::None, beside: "" });
    }
    let (digits, tag, beside) = booked(text).or_else(|| flagged(text)).or_else(|| measured(text))?;
    let (value, unit) = parse(digits.trim(), decimal)?;
    match tag {
        Tag::Credit | Tag::Debit if value < 0.0 => None,
        Tag::Debit => Some(Number { value: -value, unit, tag, beside }),
        _ => Some(Number { value, unit, tag, beside }),
    }
}

type Split<'a> = Option<(&'a str, Tag, &'a str)>;

fn booked(text: &str) -> Split<'_> {
    let text = text.strip_suffix('.').unwrap_or(text);
    let side = |word: &str| {
        let sides = [("cr", Tag::Credit), ("dr", Tag::Debit), ("db", Tag::Debit)];
        // Decibels are `dB`.
        sides.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name) && word != "dB").map(|(_, tag)| tag)
    };
    let (digits, after) = text.split_at_checked(text.len().checked_sub(2)?).unwrap_or_default();
    // German books write Soll and Haben after an amount with its cents.
    let has_cents = |digits: &str| digits.rsplit_once(',').is_some_and(|(_, cents)| cents.len() == 2);
    match text.rsplit_once(' ') {
        Some((amount, mark @ "S")) if has_cents(amount) => return Some((amount, Tag::Debit, mark)),
        Some((amount, mark @ "H")) if has_cents(amount) => return Some((amount, Tag::Credit, mark)),
        _ => {}
    }
    // With no space, `CR1024` is a code.
    let (before, rest) = text.split_once(' ').unwrap_or_default();
    side(after).map(|tag| (digits, tag, after)).or_else(|| Some((rest, side(before)?, before)))
}

fn flagged(text: &str) -> Split<'_> {
    let bracketed = || {
        let (digits, flags) = text.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
        are_flags(flags).then_some(digits)
    };
    let digits =
        Some(text.trim_end_matches(['*', '†'])).filter(|digits| digits.len() < text.len()).or_else(bracketed)?;
    Some((digits, Tag::Flag, text[digits.len()..].trim()))
}

fn are_flags(letters: &str) -> bool {
    (1..=3).contains(&letters.len()) && letters.chars().all(|letter| FLAGS.contains(&letter))
}

fn measured(text: &str) -> Split<'_> {
    let (digits, unit) = text.rsplit_once([' ', '\u{a0}']).filter(|_| text.len() < 30)?;
    let is_unit = unit.chars().count() <= 5 && unit.starts_with(|c: char| c.is_alphabetic() || c == '°');
    is_unit.then_some((digits, if are_flags(unit) { Tag::Letters } else { Tag::Measure }, unit))
}

/// One name for the two ways to write a currency.
pub fn currency(unit: &str) -> &str {
    match unit {
        "USD" | "US$" => "$",
        "EUR" => "€",
        "GBP" => "£",
        "JPY" | "円" => "¥",
        "INR" => "₹",
        other => other,
    }
}

/// Whether it is a currency or a percent sign.
pub fn is_unit(text: &str) -> bool {
    without_unit(text).is_some_and(|(rest, _)| rest.is_empty())
}

/// A name that a workbook says is a currency's, such as Kč, written so that it is read as one.
pub fn as_currency(name: &str) -> String {
    if name.is_empty() || is_unit(name) { name.into() } else { format!("{ANY_CURRENCY}{name}") }
}

/// Digits that a number would not keep: `00123`, or more of them than a float holds.
pub fn is_identifier(text: &str) -> bool {
    let is_long = || text.parse::<u64>().map_or(true, |whole| whole > 1 << 53);
    text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_digit()) && (text.starts_with('0') || is_long())
}

/// The number and its unit. `decimal` is `b'.'` or `b','`.
pub fn parse(text: &str, decimal: u8) -> Option<(f64, &str)> {
    let is_plain = |byte: u8| byte.is_ascii_digit() || (byte == b'.' && decimal == b'.');
    if text.len() < 300 && text.bytes().all(is_plain) && !text.ends_with('.') {
        return Some((text.parse().ok()?, ""));
    }
    let (mut rest, mut unit, mut negative) = (text, "", false);
    let is_bare = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_digit() || c == char::from(decimal))
            && text.ends_with(|c: char| c.is_ascii_digit())
    };
    while !is_bare(rest) {
        // As in `12,–`, where the dash stands for no cents.
        let dashless = Some(rest.trim_end_matches(['-', '–', '—'])).filter(|digits| digits.len() < rest.len());
        if let Some(whole) = dashless.and_then(|digits| digits.strip_suffix(char::from(decimal))) {
            rest = whole;
            continue;
        }
        let bracketed = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let signed =
            bracketed.or(rest.strip_prefix(['-', '−', '–', '△', '▲'])).or(rest.strip_suffix('-')).filter(|_| !negative);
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

fn without_unit(text: &str) -> Option<(&str, &str)> {
    let coded = CODES.iter().find_map(|code| Some((text.strip_prefix(code).or(text.strip_suffix(code))?, *code)));
    let before = || text.strip_prefix(SIGNS).map(|rest| (rest, &text[..text.len() - rest.len()]));
    let after = || text.strip_suffix(SIGNS).map(|rest| (rest, &text[rest.len()..]));
    let marked = text.split_once(ANY_CURRENCY).filter(|(_, name)| !name.is_empty() && !name.contains(char::is_numeric));
    marked.or(coded).or_else(before).or_else(after).map(|(rest, unit)| (rest.trim(), unit))
}

fn plain(digits: &str, decimal: u8) -> Option<f64> {
    let finite = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    let thousands = if decimal == b'.' { ',' } else { '.' };
    let (whole, fraction) = digits.split_once(char::from(decimal)).unwrap_or((digits, ""));
    let marks = [thousands, ' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}'];
    if !whole.contains(marks) && (decimal == b'.' || fraction.is_empty()) {
        return finite(digits);
    }
    let last_group = whole.rsplit(marks).next().unwrap_or_default();
    if last_group.len() != 3 && last_group.len() < whole.len() {
        return None;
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
            ("12,- €", None, Some(12.0)),
            ("CHF 12’000.–", Some(12_000.0), None),
            ("7-", Some(-7.0), Some(-7.0)),
        ] {
            assert_eq!(both(text), [point, comma], "{text}");
        }
        for text in ["1,2,3", "22-23", "inf", "1e999", "--1", "5 kg", "$", "", "192.168.1.100", "555 1234"] {
            assert_eq!(both(text), [None, None], "{text}");
        }
    }

    #[test]
    fn what_stands_beside_a_number_is_told_apart() {
        for (text, wanted) in [
            ("900.00 CR", Some((900.0, Tag::Credit))),
            ("$1,200.00Dr.", Some((-1200.0, Tag::Debit))),
            ("DR 50", Some((-50.0, Tag::Debit))),
            ("12.5*", Some((12.5, Tag::Flag))),
            ("12.5 (p)", Some((12.5, Tag::Flag))),
            ("12.5 ep", Some((12.5, Tag::Letters))),
            ("80 dB", Some((80.0, Tag::Measure))),
            ("2 kg", Some((2.0, Tag::Measure))),
            ("-5 DR", None),
            ("CR1024", None),
            ("12 (est)", None),
        ] {
            assert_eq!(tagged(text, b'.').map(|number| (number.value, number.tag)), wanted, "{text}");
        }
    }
}
