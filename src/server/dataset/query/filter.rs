//! Which rows count.

use std::ops::Range;
use std::sync::OnceLock;

use chrono::Months;
use serde_json::{Value, json};

use super::frame::{Cell, Frame, Row};
use crate::domain::data::dataset::{Column, ColumnType, Format};
use crate::domain::data::date;
use crate::domain::data::query::{Filter, Op};
use crate::domain::data::table::text;
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::shorten;
use crate::server::dataset::read;

pub struct Test {
    pub column: usize,
    op: Op,
    /// For a column that is not text: what each value spans. A month spans all its days.
    spans: Vec<Range<f64>>,
    texts: Vec<String>,
    /// Whether it puts text in order.
    pub orders_text: bool,
    /// If so, those of its values that are numbers.
    bounds: Vec<String>,
    pub description: String,
    /// A cell that it has met, which only its capitals kept from being equal.
    pub near_miss: OnceLock<String>,
}

impl Test {
    pub fn new(frame: &Frame, filter: &Filter) -> AppResult<Self> {
        let index = frame.find(&filter.column)?;
        let column = &frame.columns[index];
        let given = filter.operands();
        let op = match (filter.op, given) {
            (Op::Equal, [Value::Null]) => Op::Empty,
            (Op::Unequal, [Value::Null]) => Op::NotEmpty,
            (op, _) => op,
        };
        let wrong =
            |need: &str| Err(AppError::Invalid(format!("The filter {} on {:?} needs {need}.", json!(op), column.name)));
        let values = match (op, given.len()) {
            (Op::Empty | Op::NotEmpty, _) => &[],
            (Op::Contains, _) if column.column_type != ColumnType::Text => return wrong("a text column"),
            (Op::Equal | Op::Unequal | Op::Contains, 1..) | (Op::Between, 2) => given,
            (Op::Between, _) => return wrong("a list of two values"),
            (_, 1) => given,
            _ => return wrong("one value"),
        };
        let mut texts: Vec<_> = values.iter().map(text).collect();
        let joined = texts.join(if op == Op::Between { " and " } else { " or " });
        let description = format!("{} {} {joined}", column.name, text(&json!(op)).replace('_', " ")).trim_end().into();
        let spans = match column.column_type {
            ColumnType::Text => Vec::new(),
            _ => texts.iter().map(|value| span(value, column)).collect::<AppResult<_>>()?,
        };
        if op == Op::Contains {
            texts.iter_mut().for_each(|text| *text = text.to_lowercase());
        }
        let orders = matches!(op, Op::Less | Op::AtMost | Op::Greater | Op::AtLeast | Op::Between);
        let orders_text = orders && column.column_type == ColumnType::Text;
        let bounds = texts.iter().filter(|text| orders_text && read::number(text).is_some()).cloned().collect();
        Ok(Self { column: index, op, spans, texts, orders_text, bounds, description, near_miss: OnceLock::new() })
    }

    /// Text and a number are in the same order both ways only as digits of one length, such as two postcodes.
    pub fn check(&self, frame: &Frame, row: &Row) -> AppResult<()> {
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        for bound in &self.bounds {
            if let Cell::Text(text) = row.cell(self.column)
                && !(text.len() == bound.len() && is_digits(text) && is_digits(bound))
            {
                return Err(AppError::Invalid(format!(
                    "{:?} is a text column, so its {:?} cannot be ordered against the number {bound}. \
                     List the wanted cells in `values`, or ask the user to give the column a number format.",
                    frame.columns[self.column].name,
                    shorten(text, 40)
                )));
            }
        }
        Ok(())
    }

    pub fn passes(&self, row: &Row) -> bool {
        match (self.op, row.cell(self.column)) {
            (op, Cell::Empty) => matches!(op, Op::Empty | Op::Unequal),
            (Op::Contains, Cell::Text(text)) => self.texts.iter().any(|part| text.to_lowercase().contains(part)),
            (Op::Equal | Op::Unequal, Cell::Text(text)) if !self.texts.iter().any(|wanted| wanted == text) => {
                if self.near_miss.get().is_none() && self.texts.iter().any(|wanted| differ_in_case(wanted, text)) {
                    self.near_miss.get_or_init(|| text.into());
                }
                self.op == Op::Unequal
            }
            (_, Cell::Text(text)) => self.holds(|nth| text.cmp(&self.texts[nth]) as i8),
            (_, Cell::Number(number)) => {
                self.holds(|nth| i8::from(number >= self.spans[nth].end) - i8::from(number < self.spans[nth].start))
            }
        }
    }

    /// `side` says whether the cell is below, at or above one of the values.
    fn holds(&self, side: impl Fn(usize) -> i8) -> bool {
        match self.op {
            Op::Equal => (0..self.texts.len()).any(|nth| side(nth) == 0),
            Op::Unequal => (0..self.texts.len()).all(|nth| side(nth) != 0),
            Op::Less => side(0) < 0,
            Op::AtMost => side(0) <= 0,
            Op::Greater => side(0) > 0,
            Op::AtLeast => side(0) >= 0,
            Op::Between => side(0) >= 0 && side(1) <= 0,
            Op::NotEmpty => true,
            Op::Empty | Op::Contains => false,
        }
    }
}

fn differ_in_case(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

fn span(value: &str, column: &Column) -> AppResult<Range<f64>> {
    let point = |at: f64| at..at.next_up();
    let months =
        |start: f64, count| Some(start..date::seconds(date::moment(start).checked_add_months(Months::new(count))?));
    let (span, example) = match column.column_type {
        ColumnType::Date => {
            let start = date::parse(value, column.format == Format::DateDayFirst);
            let span = match start {
                None => value.parse().ok().and_then(|year| months(date::start_of(year, 1, 1)?, 12)),
                Some(at) if value.contains(':') => Some(point(at)),
                Some(at) if value.split(['-', '/', '.', ' ']).count() == 2 => months(at, 1),
                Some(at) => Some(at..at + date::DAY),
            };
            (span, "2026, 2026-03 or 2026-03-04")
        }
        ColumnType::Boolean => (read::truth(value).map(point), "true or false"),
        _ => (read::number(value).map(point), "1200.5"),
    };
    let kind = column.column_type.name();
    span.ok_or_else(|| {
        AppError::Invalid(format!(
            "{:?} is a {kind} column, and {value:?} is no {kind}. Write it like {example}.",
            column.name
        ))
    })
}
