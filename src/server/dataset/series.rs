//! Files that follow each other, as `sales-2026-11.xlsx` and `sales-2026-12.xlsx` do, and how a query moves along them.
//! A name is only a hint, so a move is offered to the user and never made unasked.

use super::editions::{Edition, Origin, is_one_name};
use crate::domain::data::dataset::{Dataset, PASTED, UNTITLED};
use crate::domain::data::query::{Later, Source};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// A file's name, taken apart.
#[derive(Debug, Default, PartialEq)]
struct Name {
    words: Vec<String>,
    year: Option<u64>,
    /// From 0, where it is written as a word.
    month: Option<usize>,
    numbers: Vec<u64>,
}

impl Name {
    fn of(file: &str) -> Self {
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_lowercase();
        // A browser numbers a second download, which says nothing of its date.
        let is_copy = |(_, end): &(&str, &str)| end.strip_suffix(')').is_some_and(|nth| nth.parse::<u8>().is_ok());
        let stem = stem.rsplit_once('(').filter(is_copy).map_or(&*stem, |(stem, _)| stem);
        let mut name = Self::default();
        for word in stem.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
            match MONTHS.iter().position(|month| word.len() >= 3 && month.starts_with(word)) {
                Some(month) => name.month = Some(month),
                None => name.words.push(word.into()),
            }
        }
        for number in stem.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()) {
            match number {
                1900..2200 => name.year = Some(number),
                _ => name.numbers.push(number),
            }
        }
        name
    }

    /// With no year, January follows December: the months count from a little before that of the `first` file.
    fn place(self, first: Option<usize>) -> (Option<u64>, Option<usize>, Vec<u64>) {
        let start = first.filter(|_| self.year.is_none()).map_or(0, |first| first + 9);
        (self.year, self.month.map(|month| (month + 24 - start) % 12), self.numbers)
    }
}

/// One dataset for each of the uploads that have the origin's table and are `alike`, oldest first.
fn uploads<'a>(origin: &Origin<'a>, own: &'a Dataset, alike: impl Fn(&Dataset) -> bool) -> Vec<&'a Dataset> {
    let others = origin.datasets.iter().rev().filter(|other| alike(other) && origin.could_read(other));
    let mut uploads: Vec<_> = [own].into_iter().chain(others).collect();
    uploads.sort_by_key(|dataset| dataset.upload_id);
    uploads.dedup_by_key(|dataset| dataset.upload_id);
    uploads
}

/// Files in their order, with the place of one among them.
struct Line<'a> {
    files: Vec<&'a Dataset>,
    at: usize,
}

impl<'a> Line<'a> {
    fn of_editions(origin: &Origin<'a>, own: &'a Dataset) -> Self {
        let files = uploads(origin, own, |other| is_one_name(&own.name, &other.name));
        Self { at: files.iter().take_while(|file| file.upload_id < own.upload_id).count(), files }
    }

    /// The newest upload of each name.
    fn of_names(origin: &Origin<'a>, own: &'a Dataset) -> Self {
        let (words, is_named) = (Name::of(&own.name).words, ![PASTED, UNTITLED].contains(&&*own.name));
        let all = uploads(origin, own, |other| is_named && Name::of(&other.name).words == words);
        let first = Name::of(&all[0].name).month;
        let is_newest = |nth: &usize| all[nth + 1..].iter().all(|later| later.name != all[*nth].name);
        let mut files: Vec<_> = (0..all.len()).filter(is_newest).map(|nth| all[nth]).collect();
        files.sort_by_cached_key(|file| Name::of(&file.name).place(first));
        Self { at: files.iter().take_while(|file| file.name != own.name).count(), files }
    }

    fn later(&self) -> usize {
        self.files.len() - 1 - self.at
    }
}

/// Notes in a new result how many files come after each of its own. A typed query always follows its newest edition.
pub fn place(source: &mut Source, held: &[Dataset]) {
    let of_part = |part: &Source| {
        let origin = Origin::of(part, held);
        origin.own.map_or_else(Later::default, |own| Later {
            editions: Line::of_editions(&origin, own).later(),
            names: Line::of_names(&origin, own).later(),
        })
    };
    let later: Vec<_> = source.parts().iter().map(of_part).collect();
    match source.query.sql {
        Some(_) => {
            for (input, later) in source.inputs.iter_mut().zip(later) {
                // A stored query goes on calling its file `sales` when that has become `sales_v1`.
                let is_chosen =
                    held.iter().any(|dataset| dataset.id == input.dataset_id && dataset.table == input.table);
                input.later = if is_chosen { later } else { Later { editions: 0, ..later } };
            }
        }
        None => source.later = Later { editions: 0, ..later[0] },
    }
}

/// Where one of a query's tables stands among the files of its series.
pub struct Standing<'a> {
    /// Its query chose this very upload, so a newer one of the same name does not simply replace it.
    pub is_fixed: bool,
    /// If the series has gone on.
    pub next: Option<Move<'a>>,
}

pub struct Move<'a> {
    pub to: Edition<'a>,
    /// The name of the series' last file.
    pub last: String,
    pub said: String,
}

/// For each of the tables that one artifact reads, unless it is in no series. Those of one series move together, by as
/// many files as have come since.
pub fn standings<'a>(origins: &[Origin<'a>]) -> Vec<Option<Standing<'a>>> {
    let standing = |origin: &Origin<'a>| {
        let own = origin.own?;
        let is_fixed = origin.source.later.editions > 0 || origins.iter().any(|other| origin.is_other_edition(other));
        let line_of = if is_fixed { Line::of_editions } else { Line::of_names };
        let line = line_of(origin, own);
        let new_since = |other: &Origin<'a>| {
            let its = other.own.filter(|its| line.files.iter().any(|file| file.name == its.name))?;
            let Later { editions, names } = other.source.later;
            Some(line_of(other, its).later().saturating_sub(if is_fixed { editions } else { names }))
        };
        let steps = origins.iter().filter_map(new_since).min().filter(|steps| *steps > 0);
        let next = steps.and_then(|steps| {
            let (to, last) = (*line.files.get(line.at + steps)?, line.files.last()?.name.clone());
            let said = match is_fixed {
                true => format!("Upload {} of {} in place of upload {}", line.at + steps + 1, own.name, line.at + 1),
                false => format!("{} in place of {}", to.name, own.name),
            };
            Some(Move { to: origin.picked(to), last, said })
        });
        (is_fixed || line.files.len() > 1).then_some(Standing { is_fixed, next })
    };
    origins.iter().map(standing).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dated_names_are_one_series_in_the_order_of_their_dates() {
        for series in [
            ["sales-2026-9.csv", "sales-2026-12.csv", "Sales 2027-01.xlsx"],
            ["12.2025 sales.csv", "01.2026 sales.csv", "02.2026 sales.csv"],
            ["sales Nov 2026.csv", "sales December 2026.csv", "sales_jan2027.csv"],
            ["nov.csv", "dec.csv", "jan.csv"],
            ["Q4 2026.csv", "Q1 2027 (1).csv", "Q2 2027.csv"],
            ["export20261130.csv", "export20261231.csv", "export20270131.csv"],
        ] {
            let first = Name::of(series[1]);
            assert!(series.iter().all(|name| Name::of(name).words == first.words), "{series:?}");
            let places = series.map(|name| Name::of(name).place(first.month));
            assert!(places.is_sorted_by(|one, other| one < other), "{series:?}");
        }
        assert_eq!(Name::of("shops (1).csv"), Name::of("shops.csv"));
        assert_ne!(Name::of("revenue 2026.csv").words, Name::of("costs 2026.csv").words);
    }
}
