//! The types of expressions, and where one may stand for another.

use sqlparser::ast::Expr;

use super::operators::IN_DAYS;
use super::{refusal, shown};
use crate::domain::data::dataset::{Column, ColumnType};
use crate::domain::data::date;
use crate::domain::error::{AppError, AppResult};
use crate::server::dataset::engine::IN_HOURS;

/// In SQLite a date is its seconds since 1970, and a boolean is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Number,
    Text,
    Date {
        timed: bool,
    },
    Boolean,
    /// Of `NULL`, which fits any.
    Empty,
}

pub const DAY: Type = Type::Date { timed: false };
pub const MOMENT: Type = Type::Date { timed: true };

impl Type {
    pub fn of(column: &Column) -> Self {
        match column.column_type {
            ColumnType::Number => Self::Number,
            ColumnType::Text => Self::Text,
            ColumnType::Date => Self::Date { timed: column.timed },
            ColumnType::Boolean => Self::Boolean,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Text => "text",
            Self::Date { .. } => "a date",
            Self::Boolean => "true or false",
            Self::Empty => "NULL",
        }
    }

    /// The type that holds both.
    pub fn with(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Empty, either) | (either, Self::Empty) => Some(either),
            (Self::Date { timed }, Self::Date { timed: too }) => Some(Self::Date { timed: timed || too }),
            (Self::Number, Self::Boolean) | (Self::Boolean, Self::Number) => Some(Self::Number),
            _ => (self == other).then_some(self),
        }
    }
}

#[derive(Clone)]
pub struct Typed {
    pub sql: String,
    pub kind: Type,
    /// The dataset and the column whose cells it gives as they are.
    pub origin: Option<(usize, usize)>,
    /// The same for a column that it is computed from with constants alone.
    pub rests_on: Option<(usize, usize)>,
    /// Quoted text, which is a number or a date where one is wanted.
    pub literal: Option<String>,
    /// It is known to have 12 for 12%.
    pub is_percent: bool,
}

pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''").replace('\0', ""))
}

impl Typed {
    pub fn new(sql: impl Into<String>, kind: Type) -> Self {
        Self { sql: sql.into(), kind, origin: None, rests_on: None, literal: None, is_percent: false }
    }

    /// Always with a point, so that SQLite takes it for no whole number and no column's place.
    pub fn number(value: f64, kind: Type) -> Self {
        Self::new(format!("({value:?})"), kind)
    }

    pub fn text(text: &str) -> Self {
        Self { literal: Some(text.into()), ..Self::new(quoted(text), Type::Text) }
    }

    /// It is empty where this column is.
    pub fn lone_column(&self) -> Option<(usize, usize)> {
        self.origin.or(self.rests_on)
    }

    /// What to write after it where it is put in order.
    pub fn collation(&self) -> &'static str {
        if self.kind == Type::Text { " COLLATE with_times" } else { "" }
    }

    /// Of any type, as it is shown.
    pub fn as_text(&self) -> String {
        match self.kind {
            Type::Text | Type::Empty => self.sql.clone(),
            Type::Number => format!("number_text({})", self.sql),
            Type::Date { timed } => format!("date_text({}, {})", self.sql, u8::from(timed)),
            Type::Boolean => format!("(CASE {} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END)", self.sql),
        }
    }

    /// `written` is for the refusal.
    pub fn into_a(self, wanted: Type, written: &Expr) -> AppResult<Self> {
        let read = self.literal.as_deref().map(str::trim).and_then(|text| match wanted {
            Type::Number => Some((text.parse().ok().filter(|number: &f64| number.is_finite())?, wanted)),
            Type::Date { .. } => Some((whole_date(text)?, Type::Date { timed: text.contains(':') })),
            Type::Boolean => Some((crate::server::dataset::read::truth(text)?, wanted)),
            Type::Text | Type::Empty => None,
        });
        match read {
            Some((value, kind)) => Ok(Self::number(value, kind)),
            None if wanted == Type::Boolean && self.kind == Type::Number => Err(self.misfit(wanted, written)),
            None if self.kind.with(wanted).is_some() => Ok(self),
            None => Err(self.misfit(wanted, written)),
        }
    }

    fn misfit(&self, wanted: Type, written: &Expr) -> AppError {
        let remedy = match (self.kind, wanted) {
            (Type::Text, Type::Number) if self.literal.is_some() => "A column's name goes in \"double quotes\".",
            (Type::Text, Type::Number) => &format!(
                "Put a value to compare it with in 'single quotes'. If its cells are numbers, use CAST(… AS numeric), or give the column a number format. {IN_HOURS}"
            ),
            (Type::Number, Type::Date { .. }) if self.sql.contains(IN_DAYS) => {
                "One date less another is a number of days. Multiply it by 24 for hours."
            }
            (_, Type::Date { .. }) => {
                "Write a whole date, as in '2026-03-04', or take a part of one, as in extract(year from …) = 2026."
            }
            (_, Type::Boolean) => "Compare it with something.",
            _ => "CAST one of them.",
        };
        refusal(format!("{} is {}, where {} is needed. {remedy}", shown(written), self.kind.name(), wanted.name()))
    }
}

/// A year or a month alone would stand for its first day, and so compare wrongly.
pub fn whole_date(text: &str) -> Option<f64> {
    date::parse_iso(text).filter(|_| text.matches('-').count() >= 2)
}

/// Gives values that are compared, or that stand in one column, one type. Quoted text gives way, and then text.
pub fn unified(values: Vec<(Typed, &Expr)>) -> AppResult<(Vec<Typed>, Type)> {
    let firmness = |value: &Typed| match value.kind {
        Type::Empty => 0,
        Type::Text => 1,
        Type::Boolean => 2,
        Type::Number => 3,
        Type::Date { .. } => 4,
    };
    let wanted = values
        .iter()
        .map(|(value, _)| value)
        .max_by_key(|value| firmness(value))
        .map_or(Type::Empty, |value| value.kind);
    let fitted =
        values.into_iter().map(|(value, written)| value.into_a(wanted, written)).collect::<AppResult<Vec<_>>>()?;
    let kind = fitted.iter().fold(wanted, |kind, value| kind.with(value.kind).unwrap_or(kind));
    Ok((fitted, kind))
}
