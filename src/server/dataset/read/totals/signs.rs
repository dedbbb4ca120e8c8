//! What sets a row apart from the rows of details before it.

use super::labels::{self, Label};
use crate::domain::data::date;
use crate::server::dataset::read::census::Amount;
use crate::server::dataset::read::row::{Formula, Row, trimmed};
use crate::server::dataset::read::{cell, number};

/// How many columns, from the left, can name a group.
pub const GROUPING: usize = 3;
const LABEL_BYTES: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    /// A label that says nothing else, a label beside an empty key, or a formula such as `SUM`.
    Sure,
    /// A label such as `Total sales`, or a formula such as `B4+B7`.
    Named,
    /// A label such as `All regions`.
    Vague,
    /// An empty key cell.
    Keyless,
    /// A word such as `Total`, in a row that has keys of its own.
    Mention,
    Average,
    /// A label such as `Max`.
    Statistic,
    /// A label such as `of which`.
    Part,
    Result,
}

/// What the rows of details have been like.
#[derive(Default)]
pub struct Usual {
    rows: usize,
    cells: usize,
    /// For each column, how many rows have words in it, and how many a number.
    counts: Vec<[usize; 2]>,
    /// For each column, whether the header names it.
    named: Vec<bool>,
    /// A table need not start in the first column.
    pub first: usize,
    /// From `first` on, the latest that were not empty.
    pub keys: [String; GROUPING],
    /// Whether each has been another.
    pub varies: [bool; GROUPING],
    lower: String,
}

impl Usual {
    pub fn new(named: Vec<bool>) -> Self {
        Self { first: named.iter().position(|is_named| *is_named).unwrap_or(0), named, ..Self::default() }
    }

    pub fn is_unknown(&self) -> bool {
        self.rows == 0
    }

    pub fn add(&mut self, row: &Row, amounts: &[Amount]) {
        self.rows += 1;
        self.first = row.texts().take(self.first).position(|text| !text.is_empty()).unwrap_or(self.first);
        self.counts.resize(self.counts.len().max(amounts.len()), [0; 2]);
        for ((counts, text), amount) in self.counts.iter_mut().zip(&row.cells).zip(amounts) {
            if !trimmed(text).is_empty() {
                // A time adds up, and may still be the key that a subtotal lacks.
                counts[usize::from(*amount != [None; 2] && !text.contains(':'))] += 1;
                self.cells += 1;
            }
        }
    }

    /// Most rows have words in it. The first column may number them.
    pub fn is_key(&self, column: usize) -> bool {
        let [words, numbers] = self.counts.get(column).copied().unwrap_or_default();
        self.rows > 0 && (words + if column == self.first { numbers } else { 0 }) * 5 >= self.rows * 3
    }

    /// Whether a key other than the one at `except` differs from that of the row above.
    fn has_own_key(&self, row: &Row, except: Option<usize>) -> bool {
        let differs = |(column, key): (usize, &String)| {
            let text = row.cell(column).text;
            Some(column) != except && self.is_key(column) && !text.is_empty() && text != key
        };
        (self.first..).zip(&self.keys).any(differs)
    }

    /// What every row has, such as the name of a statistic, sets none apart.
    fn is_in_every_row(&self, column: usize, text: &str) -> bool {
        let nth = column.checked_sub(self.first).filter(|nth| *nth < GROUPING);
        nth.is_some_and(|nth| !self.varies[nth] && self.keys[nth] == text)
    }

    fn is_period_after_months(&self, row: &Row) -> bool {
        let is_month = |key: &str| date::month_named(key).is_some() || cell::date(key, false).is_some();
        labels::is_long_period(row.cell(self.first).text) && is_month(&self.keys[0])
    }

    pub fn lacks_key(&self, row: &Row, amounts: &[Amount]) -> bool {
        let is_empty = |column: &usize| row.cells.get(*column).is_none_or(|text| trimmed(text).is_empty());
        match self.rows {
            // Above the details, only the header says where keys may be.
            0 => {
                let labels = amounts.iter().rposition(|amount| *amount != [None; 2]).unwrap_or(0);
                (0..labels).filter(is_empty).any(|column| self.named.get(column) == Some(&true))
            }
            1 if self.has_own_key(row, None) => false,
            _ => (0..self.counts.len()).filter(is_empty).any(|column| self.is_key(column)),
        }
    }

    /// Half as full as the others, or with words where they have numbers.
    pub fn is_unlike(&self, row: &Row, amounts: &[Amount]) -> bool {
        let is_misplaced = |(column, [words, numbers]): (usize, &[usize; 2])| {
            let is_word = amounts.get(column) == Some(&[None; 2]) && !number::is_missing(row.cell(column).text);
            is_word && column > self.first && *numbers > 4 * words
        };
        row.filled().count() * 2 * self.rows <= self.cells || self.counts.iter().enumerate().any(is_misplaced)
    }

    /// With the column of its label.
    pub fn sign(&mut self, row: &Row, amounts: &[Amount]) -> Option<(Sign, Option<usize>)> {
        let mut best = None;
        for (column, text) in row.cells.iter().enumerate().take(amounts.len()) {
            let is_digits = || text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
            let may_be_label = amounts[column] == [None; 2] || !cell::may_be_number(text) || text.contains(' ');
            if may_be_label && text.len() <= LABEL_BYTES && !is_digits() {
                let label = labels::of(row.cell(column).own_text(), &mut self.lower);
                let label = label.filter(|label| *label == Label::Wholly || !self.is_in_every_row(column, text.trim()));
                best = best.max(label.map(|label| (label, column)));
            }
        }
        let (label, place) = best.unzip();
        let lacks_key = self.lacks_key(row, amounts);
        let is_dashed = |column| place == Some(self.first) && self.is_key(column) && row.cell(column).text == "--";
        let sign = match (row.formula(), label) {
            (Formula::Aggregates, Some(Label::Average)) => Sign::Average,
            (Formula::Aggregates, _) | (_, Some(Label::Wholly)) => Sign::Sure,
            (_, Some(Label::Partly)) if lacks_key || (0..self.counts.len()).any(is_dashed) => Sign::Sure,
            (Formula::Combines, _) => Sign::Named,
            (_, Some(Label::Result)) => Sign::Result,
            (_, Some(Label::Part)) => Sign::Part,
            (_, Some(Label::Statistic)) => Sign::Statistic,
            _ if self.is_period_after_months(row) => Sign::Named,
            (_, Some(Label::Average)) => Sign::Average,
            _ if lacks_key => Sign::Keyless,
            (_, Some(_)) if self.has_own_key(row, place) => Sign::Mention,
            (_, Some(Label::Partly)) => Sign::Named,
            (_, Some(Label::Vague)) => Sign::Vague,
            (_, None) => return None,
        };
        Some((sign, place))
    }
}
