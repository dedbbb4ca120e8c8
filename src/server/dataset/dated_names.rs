//! The date or the number in a file's name, and the order that those give to files.

use crate::domain::data::date;

/// They say nothing of what a file holds.
const STAGES: [&str; 7] = ["final", "copy", "corrected", "updated", "new", "draft", "latest"];
/// With one of these, its number is no month.
const OTHER_PERIODS: [&str; 8] = ["h", "q", "quarter", "w", "wk", "kw", "cw", "week"];

#[derive(Debug, Default, PartialEq)]
pub struct Name {
    pub words: Vec<String>,
    year: Option<u64>,
    /// From 0, where it is written as a word.
    month: Option<u64>,
    numbers: Vec<u64>,
}

impl Name {
    pub fn of_file(file: &str) -> Self {
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        // A browser numbers a second download, which says nothing of its date.
        let is_copy = |(_, end): &(&str, &str)| end.strip_suffix(')').is_some_and(|nth| nth.parse::<u8>().is_ok());
        Self::of(stem.rsplit_once('(').filter(is_copy).map_or(stem, |(stem, _)| stem))
    }

    /// Among sentences, a month that is also a word counts only with its capital.
    pub fn of_title(title: &str) -> Self {
        let words = title.split(' ').filter(|word| !["may", "mar", "march"].contains(word));
        Self::of(&words.collect::<Vec<_>>().join(" "))
    }

    pub fn of(text: &str) -> Self {
        let (text, mut name) = (text.to_lowercase(), Self::default());
        for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty() && !STAGES.contains(word)) {
            match date::month_named(word) {
                Some(month) => name.month = Some(u64::from(month) - 1),
                None => name.words.push(word.into()),
            }
        }
        for number in text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()) {
            match number {
                1900..2200 => name.year = Some(number),
                _ => name.numbers.push(number),
            }
        }
        name
    }

    pub fn has_date(&self) -> bool {
        self.year.is_some() || self.month.is_some()
    }

    /// From 0.
    pub fn month_of_year(&self) -> Option<u64> {
        self.month.or_else(|| Some(self.months()? % 12))
    }

    /// Counted from the year 0, for a name with a year, a month and no day.
    pub fn months(&self) -> Option<u64> {
        let month =
            match (self.month, &self.numbers[..], self.words.iter().any(|word| OTHER_PERIODS.contains(&&**word))) {
                (Some(month), [], _) => month,
                (None, &[month @ 1..=12], false) => month - 1,
                _ => return None,
            };
        Some(self.year? * 12 + month)
    }
}

/// Each `Q3` and the like, from 1.
pub fn quarters(text: &str) -> Vec<u8> {
    let bytes = [b" ", text.as_bytes(), b" "].concat();
    let quarter = |around: &[u8]| match *around {
        [before, b'q' | b'Q', nth @ b'1'..=b'4', after] if !before.is_ascii_alphabetic() && !after.is_ascii_digit() => {
            Some(nth - b'0')
        }
        _ => None,
    };
    bytes.windows(4).filter_map(quarter).collect()
}

/// Earliest first. Those of one date stay as they are.
pub fn sort<T>(files: &mut [T], name_of: impl Fn(&T) -> Name) {
    let names: Vec<_> = files.iter().map(&name_of).collect();
    let is_day_first = names.iter().any(|name| name.year.is_some() && matches!(name.numbers[..], [13..=31, 1..=12]));
    // With no year, January may follow December. The series starts after the longest run of months that it lacks.
    let months: Vec<_> = names.iter().filter(|name| name.year.is_none()).filter_map(|name| name.month).collect();
    let gap_before = |month: &u64| (1..12).take_while(|back| !months.contains(&((month + 12 - back) % 12))).count();
    let start = months.iter().copied().max_by_key(|month| (gap_before(month), 12 - month)).unwrap_or(0);
    files.sort_by_cached_key(|file| {
        let Name { year, month, mut numbers, .. } = name_of(file);
        if is_day_first {
            numbers.reverse();
        }
        // March may be a word in one name and a 3 in the next.
        let month = month.map(|month| 1 + if year.is_some() { month } else { (month + 12 - start) % 12 });
        (year, month.into_iter().chain(numbers).collect::<Vec<_>>())
    });
}

#[test]
fn dated_names_are_one_series_in_the_order_of_their_dates() {
    for series in [
        &["sales-2026-9.csv", "sales-2026-12 final.csv", "Sales 2027-01.xlsx"][..],
        &["12.2025 sales.csv", "01.2026 sales.csv", "02.2026 sales.csv"],
        &["sales 31.10.2026.csv", "sales 30.11.2026.csv", "sales 02.12.2026.csv"],
        &["sales Nov 2026.csv", "sales December 2026.csv", "sales_jan2027.csv"],
        &["sales 2026-02.csv", "sales March 2026.csv", "sales 2026-04.csv"],
        &["nov.csv", "dec.csv", "jan.csv"],
        &["jan.csv", "mar.csv", "may.csv", "jul.csv", "sep.csv", "oct.csv"],
        &["Q4 2026.csv", "Q1 2027 (1).csv", "Q2 2027.csv"],
        &["export20261130.csv", "export20261231.csv", "export20270131.csv"],
    ] {
        assert!(series.iter().all(|name| Name::of_file(name).words == Name::of_file(series[0]).words), "{series:?}");
        let mut sorted: Vec<_> = series.iter().rev().copied().collect();
        sort(&mut sorted, |name| Name::of_file(name));
        assert_eq!(sorted, series);
    }
    assert_eq!(Name::of_file("shops (1).csv"), Name::of_file("shops.csv"));
    assert_ne!(Name::of_file("revenue 2026.csv").words, Name::of_file("costs 2026.csv").words);
}

#[test]
fn a_verb_in_a_title_is_no_month() {
    let month = |title| Name::of_title(title).month_of_year();
    assert_eq!(
        [month("Shops that may close"), month("May sales"), month("April costs may rise")],
        [None, Some(4), Some(3)]
    );
}
