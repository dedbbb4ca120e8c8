//! A file's rows as text, whatever kind of file it is.

use std::ops::ControlFlow;

use csv::StringRecord;

use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::DATASET_COLUMNS;
use crate::domain::text::{counted_large, one_line, shorten};

#[derive(Clone, Default)]
pub struct Row {
    /// As a spreadsheet counts. Empty rows are counted and not visited.
    pub number: usize,
    pub cells: StringRecord,
    /// The cells that the file typed itself. They are written as Rust writes numbers, and as ISO dates.
    pub typed: Vec<bool>,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub text: &'a str,
    pub typed: bool,
}

impl Row {
    pub fn cell(&self, index: usize) -> Cell<'_> {
        let text = self.cells.get(index).unwrap_or_default().trim();
        // How exporters keep Excel from taking digits for a number.
        let text = text.strip_prefix("=\"").and_then(|text| text.strip_suffix('"')).unwrap_or(text);
        Cell { text, typed: self.typed.get(index) == Some(&true) }
    }

    pub fn texts(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.cells.len()).map(|index| self.cell(index).text)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.texts().filter(|text| !text.is_empty())
    }

    /// Up to its last cell that is not empty.
    pub fn extent(&self) -> usize {
        self.texts().rposition(|text| !text.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn excerpt(&self) -> String {
        shorten(&one_line(&self.filled().take(4).collect::<Vec<_>>().join(" · ")), 60)
    }

    pub fn start(&mut self, number: usize) {
        self.number = number;
        self.cells.clear();
        self.typed.clear();
    }

    /// Cells are put from left to right.
    pub fn put(&mut self, index: usize, text: &str, typed: bool) {
        (self.cells.len()..index).for_each(|_| self.cells.push_field(""));
        self.cells.push_field(text);
        self.typed.resize(index, false);
        self.typed.push(typed);
    }

    pub fn visit(&self, visitor: Visitor) -> Flow {
        match self.extent() {
            0 => Ok(ControlFlow::Continue(())),
            1..=DATASET_COLUMNS => visitor(self),
            _ => Err(too_many(DATASET_COLUMNS, "column")),
        }
    }
}

pub fn too_many(limit: usize, noun: &str) -> AppError {
    AppError::TooLarge(format!("A dataset can have at most {}.", counted_large(limit, noun)))
}

pub type Flow = AppResult<ControlFlow<()>>;
pub type Visitor<'a> = &'a mut dyn FnMut(&Row) -> Flow;

/// It can be gone through more than once, so that no more than a row need be held.
pub trait Rows {
    fn each(&mut self, visitor: Visitor) -> AppResult<()>;
}
