//! A typed query's groups and aggregates, as SQL.

use super::frame::Frame;
use super::period::Period;
use crate::domain::data::dataset::{Column, ColumnType};
use crate::domain::data::query::{Aggregate, Function};
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::capitalised;
use crate::server::dataset::sql::name;

/// A column, or a period of one.
pub struct Field {
    pub index: usize,
    pub name: String,
    pub column: Column,
    pub period: Option<Period>,
}

impl Field {
    pub fn new(frame: &Frame, given: &str) -> AppResult<Self> {
        let (index, period) = match (frame.find(given), Period::split(given)) {
            (Err(_), Some((period, name, column))) => (frame.find(column)?, Some((period, name))),
            (found, _) => (found?, None),
        };
        let column = frame.columns[index].clone();
        if period.is_some() && column.column_type != ColumnType::Date {
            return Err(AppError::Invalid(format!("{:?} is not a date column. Group by it as it is.", column.name)));
        }
        let name = period.as_ref().map_or_else(|| column.name.clone(), |(_, name)| format!("{name} ({})", column.name));
        Ok(Self { index, name, column, period: period.map(|(period, _)| period) })
    }

    /// `Month`, unless one of the `others` would be called that too.
    pub fn heading(&self, others: &[Self]) -> String {
        let short = |field: &Self| field.period.map_or_else(|| field.name.clone(), |period| period.heading().into());
        let is_shared = others.iter().filter(|other| short(other).eq_ignore_ascii_case(&short(self))).count() > 1;
        if is_shared && self.period.is_some() { capitalised(&self.name) } else { short(self) }
    }

    /// What it is grouped and put in order by.
    pub fn key(&self) -> String {
        let column = name(&self.column.name);
        self.period.map_or(column.clone(), |period| period.key(&column))
    }

    /// How a key is shown.
    pub fn label(&self, key: &str) -> String {
        self.period.map_or(key.into(), |period| period.label(key))
    }

    pub fn is_text(&self) -> bool {
        self.column.column_type == ColumnType::Text
    }
}

pub struct Measure {
    pub function: Function,
    pub field: Option<Field>,
    pub name: String,
    pub description: String,
}

impl Measure {
    pub fn new(frame: &Frame, aggregate: &Aggregate) -> AppResult<Self> {
        let function = aggregate.function;
        let given = aggregate.column.as_deref().filter(|name| !matches!(*name, "" | "*"));
        let field = given.map(|name| Field::new(frame, name)).transpose()?;
        let description = match (function, &field) {
            (Function::Count, None) => "count".into(),
            (_, None) => return Err(AppError::Invalid(format!("The aggregate {} needs a `column`.", function.name()))),
            (Function::Distinct, Some(field)) => format!("distinct {}", field.name),
            (_, Some(Field { column, .. })) if !fits(function, column.column_type) => {
                let (function, kind) = (function.name(), column.column_type.name());
                return Err(AppError::Invalid(format!(
                    "There is no {function} of {:?}, which is a {kind} column.",
                    column.name
                )));
            }
            (Function::Count, Some(field)) => format!("count of {}", field.name),
            (_, Some(Field { column, .. })) if !column.mixed_units.is_empty() => {
                return Err(AppError::Invalid(format!(
                    "There is no {} of {:?}, which mixes {}. It can be allowed under the file in the Data tab.",
                    function.name(),
                    column.name,
                    column.mixed_units.join(" and ")
                )));
            }
            (_, Some(field)) => format!("{} of {}", function.name(), field.name),
        };
        let name = aggregate.label.clone().filter(|label| !label.is_empty()).unwrap_or_else(|| description.clone());
        let counts = matches!(function, Function::Count | Function::Distinct);
        let unit = field.as_ref().and_then(|field| field.column.unit.as_ref()).filter(|_| !counts);
        let description = unit.map(|unit| format!("{description} in {unit}")).unwrap_or(description);
        Ok(Self { function, field, name, description })
    }

    pub fn sql(&self) -> String {
        let Some(field) = &self.field else { return "count(*)".into() };
        match self.function {
            Function::Count => format!("count({})", field.key()),
            Function::Distinct => format!("count(DISTINCT {})", field.key()),
            Function::Mean => format!("avg({})", field.key()),
            function => field.label(&format!("{}({})", function.name(), field.key())),
        }
    }
}

fn fits(function: Function, column: ColumnType) -> bool {
    match function {
        Function::Count | Function::Distinct => true,
        Function::Sum | Function::Mean => matches!(column, ColumnType::Number | ColumnType::Boolean),
        Function::Median | Function::Min | Function::Max => column != ColumnType::Text,
    }
}
