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
    /// Empty for a text file, where all are written.
    pub origins: Vec<Origin>,
    /// A workbook's. In a text file it is spaces.
    pub indent: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Origin {
    /// By the file itself. It is then written as Rust writes numbers, or as an ISO date.
    pub is_typed: bool,
    /// Of the merged cell that reaches down to here.
    pub is_copy: bool,
    pub formula: Formula,
}

impl Origin {
    pub fn typed(is_typed: bool) -> Self {
        Self { is_typed, ..Self::default() }
    }
}

/// What a formula does with other rows of its own column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Formula {
    #[default]
    None,
    /// As in `B4+B7`.
    Combines,
    /// As in `SUM(B2:B6)`.
    Aggregates,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub text: &'a str,
    pub origin: Origin,
}

impl<'a> Cell<'a> {
    pub fn written(text: &'a str) -> Self {
        Self { text, origin: Origin::default() }
    }

    /// Empty for a copy.
    pub fn own_text(self) -> &'a str {
        if self.origin.is_copy { "" } else { self.text }
    }
}

impl Row {
    #[inline]
    pub fn cell(&self, index: usize) -> Cell<'_> {
        let text = trimmed(self.cells.get(index).unwrap_or_default());
        // How exporters keep Excel from taking digits for a number.
        let text = text.strip_prefix("=\"").and_then(|text| text.strip_suffix('"')).unwrap_or(text);
        Cell { text, origin: self.origins.get(index).copied().unwrap_or_default() }
    }

    /// Without the copies of merged cells.
    pub fn texts(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.cells.len()).map(|index| self.cell(index).own_text())
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.texts().filter(|text| !text.is_empty())
    }

    /// Up to its last cell that is not empty.
    pub fn extent(&self) -> usize {
        self.texts().rposition(|text| !text.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn formula(&self) -> Formula {
        self.origins.iter().map(|origin| origin.formula).max().unwrap_or_default()
    }

    pub fn excerpt(&self) -> String {
        shorten(&one_line(&self.filled().take(4).collect::<Vec<_>>().join(" · ")), 60)
    }

    pub fn start(&mut self, number: usize) {
        self.number = number;
        self.cells.clear();
        self.origins.clear();
        self.indent = 0;
    }

    /// Cells are put from left to right.
    pub fn put(&mut self, index: usize, text: &str, origin: Origin) {
        (self.cells.len()..index).for_each(|_| self.cells.push_field(""));
        self.cells.push_field(text);
        self.origins.resize(index, Origin::default());
        self.origins.push(origin);
    }

    pub fn visit(&self, visitor: Visitor) -> Flow {
        match self.extent() {
            0 => Ok(ControlFlow::Continue(())),
            1..=DATASET_COLUMNS => visitor(self),
            _ => Err(too_many(DATASET_COLUMNS, "column")),
        }
    }
}

/// Nearly no cell needs it, which its end bytes tell.
#[inline]
pub fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => text,
        _ => text.trim(),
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
