//! Groups and their aggregates. Text is numbered as it is met, so every key and value is a number.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::frame::{Cell, Frame, Row};
use super::period::Period;
use crate::domain::data::chart::number_json;
use crate::domain::data::dataset::{Column, ColumnType};
use crate::domain::data::query::{Aggregate, Function};
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::{QUERY_GROUPS, TABLE_CELLS};
use crate::domain::text::capitalised;

/// It sorts last.
const EMPTY: f64 = f64::INFINITY;
/// What medians and distinct counts may hold between them.
const MOST_KEPT: usize = 20_000_000;

/// A column, or a period of one, as numbers.
pub struct Field {
    pub index: usize,
    pub name: String,
    column: Column,
    period: Option<Period>,
    texts: HashMap<String, usize>,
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
        Ok(Self { index, name, column, period: period.map(|(period, _)| period), texts: HashMap::new() })
    }

    /// `Month`, unless one of the `others` would be called that too.
    pub fn heading(&self, others: &[Self]) -> String {
        let short = |field: &Self| field.period.map_or_else(|| field.name.clone(), |period| period.heading().into());
        let is_shared = others.iter().filter(|other| short(other).eq_ignore_ascii_case(&short(self))).count() > 1;
        if is_shared && self.period.is_some() { capitalised(&self.name) } else { short(self) }
    }

    pub fn column_name(&self) -> &str {
        &self.column.name
    }

    fn number(&mut self, row: &Row) -> f64 {
        match row.cell(self.index) {
            Cell::Empty => EMPTY,
            // Adding zero makes −0 and 0 one key.
            Cell::Number(number) => self.period.map_or(number + 0.0, |period| period.key(number)),
            Cell::Text(text) => self.texts.get(text).copied().unwrap_or_else(|| {
                self.texts.insert(text.into(), self.texts.len());
                self.texts.len() - 1
            }) as f64,
        }
    }

    /// What turns its numbers back into cells.
    fn reader(&self) -> impl Fn(f64) -> Value {
        let mut texts = vec![""; self.texts.len()];
        self.texts.iter().for_each(|(text, nth)| texts[*nth] = text);
        move |number| match (self.period, self.column.column_type) {
            _ if number == EMPTY => Value::Null,
            (Some(period), _) => period.label(number),
            (_, ColumnType::Text) => json!(texts[number as usize]),
            _ => self.column.json(number),
        }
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

    fn result(&self, mut tally: Tally) -> Value {
        tally.values.sort_unstable_by(f64::total_cmp);
        let (count, values, sum) = (tally.count, &tally.values, tally.sum + tally.lost);
        let number = match self.function {
            Function::Count => return json!(count),
            Function::Distinct => return json!(values.chunk_by(f64::eq).count()),
            _ if count == 0 => return Value::Null,
            Function::Sum => return number_json(Some(tidy(sum))),
            Function::Mean => return number_json(Some(tidy(sum / count as f64))),
            Function::Median => tidy(values[(count - 1) / 2].midpoint(values[count / 2])),
            Function::Min | Function::Max => tally.extreme,
        };
        self.field.as_ref().map_or(Value::Null, |field| field.reader()(number))
    }
}

fn fits(function: Function, column: ColumnType) -> bool {
    match function {
        Function::Count | Function::Distinct => true,
        Function::Sum | Function::Mean => matches!(column, ColumnType::Number | ColumnType::Boolean),
        Function::Median | Function::Min | Function::Max => column != ColumnType::Text,
    }
}

/// To the 15 digits that a spreadsheet shows, so that 0.1 and 0.2 make 0.3.
fn tidy(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) }
}

#[derive(Clone, Default)]
struct Tally {
    count: usize,
    sum: f64,
    /// What rounding took from the sum.
    lost: f64,
    extreme: f64,
    values: Vec<f64>,
}

impl Tally {
    fn add(&mut self, function: Function, value: f64) {
        self.count += 1;
        match function {
            Function::Count => {}
            Function::Sum | Function::Mean => {
                let (large, small) = if self.sum.abs() > value.abs() { (self.sum, value) } else { (value, self.sum) };
                self.sum = large + small;
                self.lost += large - self.sum + small;
            }
            Function::Min | Function::Max if self.count == 1 => self.extreme = value,
            Function::Min => self.extreme = self.extreme.min(value),
            Function::Max => self.extreme = self.extreme.max(value),
            Function::Median | Function::Distinct => self.values.push(value),
        }
    }
}

pub struct Groups {
    pub keys: Vec<Field>,
    pub measures: Vec<Measure>,
    /// By the bits of the keys.
    tallies: HashMap<Vec<u64>, Vec<Tally>>,
    key: Vec<u64>,
    kept: usize,
}

impl Groups {
    pub fn new(keys: Vec<Field>, measures: Vec<Measure>) -> Self {
        // A total has its one row even where nothing matches.
        let tallies =
            keys.is_empty().then(|| (Vec::new(), vec![Tally::default(); measures.len()])).into_iter().collect();
        Self { keys, measures, tallies, key: Vec::new(), kept: 0 }
    }

    pub fn add(&mut self, row: &Row) -> AppResult<()> {
        self.key.clear();
        self.key.extend(self.keys.iter_mut().map(|field| field.number(row).to_bits()));
        let tallies = match self.tallies.get_mut(&self.key) {
            Some(tallies) => tallies,
            None => {
                let most = QUERY_GROUPS.min(TABLE_CELLS / (self.keys.len() + self.measures.len()));
                if self.tallies.len() >= most {
                    return Err(AppError::Invalid(format!(
                        "There are more than {most} groups. Filter, or group by less."
                    )));
                }
                self.tallies.entry(self.key.clone()).or_insert(vec![Tally::default(); self.measures.len()])
            }
        };
        for (Measure { function, field, .. }, tally) in self.measures.iter_mut().zip(tallies) {
            let value = match field {
                Some(field) if *function != Function::Count => field.number(row),
                Some(field) if row.cell(field.index) == Cell::Empty => EMPTY,
                _ => 0.0,
            };
            if value != EMPTY {
                tally.add(*function, value);
                self.kept += usize::from(!tally.values.is_empty());
            }
        }
        if self.kept > MOST_KEPT {
            return Err(AppError::Invalid(format!(
                "Medians and distinct counts can cover {MOST_KEPT} cells at most. Ask for fewer."
            )));
        }
        Ok(())
    }

    /// Numbers and dates ascend. Text is in the order of the file.
    pub fn rows(self) -> Vec<Vec<Value>> {
        let numbers =
            |(key, tallies): (Vec<u64>, _)| (key.into_iter().map(f64::from_bits).collect::<Vec<_>>(), tallies);
        let mut groups: Vec<(_, Vec<Tally>)> = self.tallies.into_iter().map(numbers).collect();
        groups.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        let readers: Vec<_> = self.keys.iter().map(Field::reader).collect();
        let row = |(key, tallies): (Vec<f64>, Vec<Tally>)| {
            let results = self.measures.iter().zip(tallies).map(|(measure, tally)| measure.result(tally));
            readers.iter().zip(key).map(|(read, number)| read(number)).chain(results).collect()
        };
        groups.into_iter().map(row).collect()
    }
}
