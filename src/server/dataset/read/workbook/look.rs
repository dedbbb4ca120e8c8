//! What a cell's format adds to its number: a percent sign, a currency, Dr or Cr, or zeros in front.

use calamine::Style;

use crate::domain::data::date;
use crate::server::dataset::read::{cell, number};

/// Excel quotes the currency of its own region as it would any word. These are the usual ones that text files do not settle.
const QUOTED_CURRENCIES: [&str; 12] = ["Kč", "Ft", "lei", "kr.", "Fr.", "R", "Rp", "RM", "HK$", "NT$", "лв.", "₴"];

#[derive(Default)]
pub struct Look {
    unit: String,
    /// Dr or Cr, where it stands with every amount.
    side: Option<String>,
    /// It stores 0.25 and shows 25%.
    is_share: bool,
    /// As in `00000`, for a postcode.
    digits: usize,
    pub is_date: bool,
    /// As in `#,##0,`, which shows thousands.
    pub is_scaled: bool,
    /// As in `mm:ss.0`.
    pub splits_seconds: bool,
    pub indent: usize,
}

impl Look {
    pub fn of(style: &Style) -> Self {
        let indent = style.alignment.as_ref().and_then(|alignment| alignment.indent).map_or(0, usize::from);
        Self { indent, ..Self::of_code(style.number_format.as_ref().map_or("", |format| &format.format_code)) }
    }

    /// Only the part for numbers above zero is read.
    fn of_code(code: &str) -> Self {
        let mut look = Self::default();
        let (mut rest, mut bare, mut literals) = (code.chars(), String::new(), Vec::new());
        while let Some(c) = rest.next().filter(|c| *c != ';') {
            match c {
                '"' => {
                    let words: String = rest.by_ref().take_while(|c| *c != '"').collect();
                    literals.push(if QUOTED_CURRENCIES.contains(&words.trim()) {
                        number::as_currency(words.trim())
                    } else {
                        words
                    });
                }
                '\\' => literals.extend(rest.next().map(String::from)),
                // A space as wide as the next character, or a filling of it.
                '_' | '*' => _ = rest.next(),
                // `[$€-407]` is a currency and a locale, and `[Red]` is neither.
                '[' => {
                    let inner: String = rest.by_ref().take_while(|c| *c != ']').collect();
                    let currency =
                        inner.strip_prefix('$').and_then(|inner| inner.split('-').next()).unwrap_or_default();
                    literals.push(number::as_currency(&cell::folded(currency.trim())));
                }
                c => {
                    bare.push(c);
                    literals.push(c.into());
                }
            }
        }
        look.is_share = bare.contains('%');
        look.is_date = bare.contains(['y', 'Y', 'd', 'D']);
        look.is_scaled = bare.trim_end().ends_with(',') && !look.is_date;
        look.splits_seconds = bare.contains("s.0");
        look.digits = if bare.len() > 2 && bare.bytes().all(|byte| byte == b'0') { bare.len() } else { 0 };
        let mut units = literals.iter().map(|literal: &String| cell::folded(literal.trim()).into_owned());
        look.side =
            units.clone().find(|literal| ["dr", "cr"].contains(&&*literal.to_lowercase()) && !code.contains(';'));
        look.unit = units.find(|literal| number::is_unit(literal)).unwrap_or_default();
        look
    }

    pub fn pads(&self) -> bool {
        self.digits > 0
    }

    /// As a text file would have it.
    pub fn written(&self, number: f64) -> String {
        let Self { unit, digits, .. } = self;
        match self.is_date.then(|| cell::counted_date(number)).flatten() {
            Some(at) => date::iso(at, at % date::DAY != 0.0),
            // To the 15 digits that a spreadsheet keeps, so that 0.07 is 7.
            None if self.is_share => format!("{}%", format!("{:.14e}", number * 100.0).parse().unwrap_or(0.0_f64)),
            None if let Some(side) = self.side.as_ref().filter(|_| number >= 0.0) => {
                [format!("{number} {unit}").trim_end(), side].join(" ")
            }
            None if unit.is_empty() => format!("{number:0digits$}"),
            None => format!("{number} {unit}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_gives_its_unit_and_no_other_letters() {
        for (code, number, wanted) in [
            ("General", 0.07, "0.07"),
            ("0.0%", 0.07, "7%"),
            ("0\"%\"", 7.0, "7 %"),
            ("\"$\"#,##0_);[Red]\\(\"$\"#,##0\\)", -1200.5, "-1200.5 $"),
            ("#,##0.00\\ [$€-407]", 3.0, "3 €"),
            ("#,##0.00\\ \"Kč\"", 3.0, "3 ¤Kč"),
            ("_-* #,##0.00\\ _€_-", 3.0, "3"),
            ("[$-409]0.0", 3.0, "3"),
            ("\"D +\"0.0;[Red]\"R +\"0.0", 3.0, "3"),
            ("0.00\" Dr\"", 60.0, "60 Dr"),
            ("00000", 123.0, "00123"),
            ("yyyy\\-mm\\-dd", 46_037.0, "2026-01-15"),
        ] {
            assert_eq!(Look::of_code(code).written(number), wanted, "{code}");
        }
    }
}
