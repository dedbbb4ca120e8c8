//! The typed query, written as the SQL that a person could have written. Only a split is left for afterwards.

use super::filter::Test;
use super::frame::Frame;
use super::groups::{Field, Measure};
use super::shape::{self, LABEL, TOTAL};
use crate::domain::data::dataset::{ColumnType, Dataset};
use crate::domain::data::query::{Aggregate, Function, Order, Query};
use crate::domain::data::table::Table;
use crate::domain::error::{AppError, AppResult};
use crate::server::dataset::sql::{ROW_NUMBER, by_letters, name};
use crate::server::dataset::{names, read};

const MOST_PARTS: usize = 100;

/// A query for a cell that makes the whole query wrong. The cell is named between the two parts of the refusal.
pub struct Check {
    pub sql: String,
    pub refusal: [String; 2],
}

pub struct Typed {
    pub sql: String,
    pub checks: Vec<Check>,
    pub notes: Vec<String>,
    pub description: String,
    /// The text columns that the rows are sorted by: each one's name, and a query for a cell of it that is a number.
    pub sorted_texts: Vec<(String, String)>,
    /// How many columns say what a row is about. A split's column comes after them.
    pub keys: usize,
    /// What else a sort may call each key, and each aggregate.
    key_names: Vec<Vec<String>>,
    measure_names: Vec<Vec<String>>,
}

/// The parts of a `SELECT` that differ between a list and groups.
#[derive(Default)]
struct Parts {
    select: Vec<String>,
    group_by: Vec<String>,
    order_by: Vec<String>,
    /// The frame's columns that it reads, and the text ones among them that it sorts by.
    used: Vec<usize>,
    sorted_texts: Vec<usize>,
    what: String,
}

fn sorted(sql: &str, is_text: bool, descending: bool) -> String {
    (if is_text { format!("lower({sql})") } else { sql.into() }) + if descending { " DESC" } else { "" }
}

fn headed(sql: String, heading: &str) -> String {
    if sql == name(heading) { sql } else { format!("{sql} AS {}", name(heading)) }
}

impl Typed {
    pub fn of(dataset: &Dataset, query: &Query) -> AppResult<Self> {
        if query.filters.len() + query.group_by.len() + query.aggregates.len() + query.sort.len() > MOST_PARTS {
            return Err(AppError::Invalid(format!(
                "A query takes at most {MOST_PARTS} filters, groups, aggregates and sorts."
            )));
        }
        let frame = Frame::new(dataset, &query.unpivot)?;
        let tests = query.filters.iter().map(|filter| Test::new(&frame, filter)).collect::<AppResult<Vec<_>>>()?;
        let checks = frame.checks().chain(tests.iter().flat_map(|test| test.checks(&frame))).collect();
        let (sql, description, sorted_texts, key_names, measure_names) = Default::default();
        let mut typed = Self {
            sql,
            checks,
            notes: notes(&frame, &tests),
            description,
            sorted_texts,
            keys: 1,
            key_names,
            measure_names,
        };
        let is_list = query.group_by.is_empty() && query.aggregates.is_empty();
        let mut parts = if is_list { typed.list(&frame, query)? } else { typed.groups(&frame, query)? };
        parts.used.extend(tests.iter().map(|test| test.column));

        let clause = |keyword: &str, parts: &[String], between: &str| {
            if parts.is_empty() { String::new() } else { format!("\n{keyword} {}", parts.join(between)) }
        };
        let filter = clause("WHERE", &tests.iter().map(|test| test.sql.clone()).collect::<Vec<_>>(), " AND ");
        let from = format!("\nFROM {}{filter}", frame.sql(&parts.used));
        let limit = query
            .limit
            .filter(|_| is_list || query.split_by.is_none())
            .map(|limit| format!("\nLIMIT {}", limit.min(u32::MAX as usize)));
        let (groups, orders) = (clause("GROUP BY", &parts.group_by, ", "), clause("ORDER BY", &parts.order_by, ", "));
        typed.sql = format!("SELECT {}{from}{groups}{orders}{}", parts.select.join(", "), limit.unwrap_or_default());
        for column in parts.sorted_texts.iter().map(|nth| &frame.columns[*nth].name) {
            let and = if filter.is_empty() { "WHERE" } else { "AND" };
            typed.sorted_texts.push((
                column.clone(),
                format!("SELECT 1{from} {and} {} ~ '^[-+]?[1-9][0-9.,]*$' LIMIT 1", name(column)),
            ));
        }
        let filters: Vec<_> = tests.iter().map(|test| test.description.clone()).collect();
        let first = query.limit.map(|limit| format!(", first {limit}")).unwrap_or_default();
        typed.description = parts.what + &clause(", where", &filters, " and ").replacen('\n', "", 1) + &first;
        Ok(typed)
    }

    /// Rows as they are, in the order of the file unless they are sorted.
    fn list(&mut self, frame: &Frame, query: &Query) -> AppResult<Parts> {
        let mut columns = query.columns.iter().map(|name| frame.find(name)).collect::<AppResult<Vec<_>>>()?;
        if let Some(split) = &query.split_by {
            let split = frame.find(split)?;
            columns.retain(|column| *column != split);
            if columns.len() < 2 {
                return Err(AppError::invalid(
                    "`split_by` needs `group_by`, or two `columns`: the labels and the values.",
                ));
            }
            self.keys = columns.len() - 1;
            columns.insert(self.keys, split);
        } else if columns.is_empty() {
            columns.extend(0..frame.columns.len());
        }
        let names: Vec<_> = columns.iter().map(|nth| &*frame.columns[*nth].name).collect();
        let what = if query.columns.is_empty() { "all columns".into() } else { names.join(", ") };
        let mut parts =
            Parts { select: names.into_iter().map(name).collect(), used: columns, what, ..Parts::default() };
        for Order { column, descending } in &query.sort {
            let nth = frame.find(column)?;
            let is_text = frame.columns[nth].column_type == ColumnType::Text;
            parts.order_by.push(sorted(&name(&frame.columns[nth].name), is_text, *descending));
            parts.used.push(nth);
            parts.sorted_texts.extend(is_text.then_some(nth));
        }
        parts.order_by.push(ROW_NUMBER.into());
        Ok(parts)
    }

    /// Unless they are sorted, numbers and dates ascend, and text is in the order of the file.
    fn groups(&mut self, frame: &Frame, query: &Query) -> AppResult<Parts> {
        let count = [Aggregate { function: Function::Count, column: None, label: None }];
        let aggregates = if query.aggregates.is_empty() { &count[..] } else { &query.aggregates };
        let unsplit = query.group_by.iter().filter(|name| Some(*name) != query.split_by.as_ref());
        let keys = unsplit.chain(&query.split_by).map(|name| Field::new(frame, name)).collect::<AppResult<Vec<_>>>()?;
        let measures =
            aggregates.iter().map(|aggregate| Measure::new(frame, aggregate)).collect::<AppResult<Vec<_>>>()?;
        self.keys = keys.len() - usize::from(query.split_by.is_some());
        self.key_names = keys[..self.keys].iter().map(names_of_key).collect();
        self.measure_names = measures.iter().map(names_of_measure).collect();

        let headings: Vec<_> = keys
            .iter()
            .map(|key| key.heading(&keys))
            .chain(measures.iter().map(|measure| measure.name.clone()))
            .collect();
        let values: Vec<_> =
            keys.iter().map(|key| key.label(&key.key())).chain(measures.iter().map(Measure::sql)).collect();
        let and = |parts: Vec<&str>| parts.join(" and ");
        let by = if keys.is_empty() { "" } else { " by " };
        let mut parts = Parts {
            select: values.iter().zip(&headings).map(|(sql, heading)| headed(sql.clone(), heading)).collect(),
            group_by: keys.iter().map(Field::key).collect(),
            used: keys
                .iter()
                .chain(measures.iter().flat_map(|measure| &measure.field))
                .map(|field| field.index)
                .collect(),
            what: and(measures.iter().map(|measure| &*measure.description).collect())
                + by
                + &and(keys.iter().map(|key| &*key.name).collect()),
            ..Parts::default()
        };
        let place = |nth: usize| (nth + 1).to_string();
        for order in query.sort.iter().filter(|_| query.split_by.is_none()) {
            let nth = self.sorted_by(&order.column, &headings, keys.len())?;
            let key = keys.get(nth).filter(|key| key.is_text() || key.period.is_some_and(|period| period.is_named()));
            parts.order_by.push(sorted(
                &key.map_or(place(nth), |_| values[nth].clone()),
                key.is_some(),
                order.descending,
            ));
            parts.sorted_texts.extend(key.filter(|key| key.is_text()).map(|key| key.index));
        }
        parts.order_by.extend(keys.iter().enumerate().map(|(nth, key)| match (key.is_text(), keys.len()) {
            (true, 1) => format!("{} IS NULL, min({ROW_NUMBER})", key.key()),
            (true, _) => format!("{0} IS NULL, min(min({ROW_NUMBER})) OVER (PARTITION BY {0})", key.key()),
            (false, _) => key.period.map_or(place(nth), |_| key.key()),
        }));
        Ok(parts)
    }

    /// The column that a sort means.
    fn sorted_by(&self, given: &str, columns: &[String], first_measure: usize) -> AppResult<usize> {
        let place =
            |among: &[Vec<String>]| among.iter().position(|own| own.iter().any(|name| names::is_same(name, given)));
        let exact = names::find(&columns.iter().map(String::as_str).collect::<Vec<_>>(), given);
        exact.or_else(|error| {
            place(&self.measure_names).map(|nth| first_measure + nth).or(place(&self.key_names)).ok_or(error)
        })
    }

    /// Groups that are split are sorted and cut only then, since a sort may be by one series or by their total.
    pub fn split(&self, long: Table, query: &Query) -> AppResult<Table> {
        let mut table = shape::split(long, self.keys)?;
        if self.measure_names.is_empty() {
            return Ok(table);
        }
        let (columns, measures) = (table.columns.clone(), self.measure_names.len());
        shape::rank(&mut table, (self.keys, measures), query, |name| self.sorted_by(name, &columns, columns.len()))?;
        Ok(table)
    }

    /// The sort and limit that its SQL lacks because it is split. The sort then names one of these headings, a series,
    /// [`LABEL`] or [`TOTAL`].
    pub fn after_split(&self, query: &Query, headings: &[String]) -> (Vec<Order>, Option<usize>) {
        let by_heading = |order: &Order| match self.sorted_by(&order.column, headings, self.keys + 1) {
            Ok(0) => Order { column: LABEL.into(), ..order.clone() },
            Ok(nth) if nth == self.keys + 1 => Order { column: TOTAL.into(), ..order.clone() },
            Ok(nth) => Order { column: headings[nth].clone(), ..order.clone() },
            Err(_) => order.clone(),
        };
        match query.split_by.is_some() && !self.measure_names.is_empty() {
            true => (query.sort.iter().map(by_heading).collect(), query.limit),
            false => Default::default(),
        }
    }
}

fn names_of_key(field: &Field) -> Vec<String> {
    vec![field.name.clone(), field.name.split(" (").next().unwrap_or_default().into(), field.column.name.clone()]
}

fn names_of_measure(Measure { function, field, name, .. }: &Measure) -> Vec<String> {
    let (function, column) = (function.name(), field.as_ref().map_or("", |field| &field.name));
    vec![
        name.clone(),
        format!("{function}{column}"),
        format!("{column}{function}"),
        column.into(),
        function,
        "value".into(),
    ]
}

/// What it does that may surprise.
fn notes(frame: &Frame, tests: &[Test]) -> Vec<String> {
    let (totals, parts): (Vec<_>, Vec<_>) = frame.unpivoted.iter().partition(|column| read::names_total(&column.name));
    let counted_twice = totals.first().filter(|_| !parts.is_empty()).map(|total| {
        format!(
            "“{}” looks like a total of the columns that it is listed with, so a sum over them all counts twice.",
            total.name
        )
    });
    let ordered = tests.iter().filter(|test| test.orders_text).map(|test| by_letters(&frame.columns[test.column].name));
    counted_twice.into_iter().chain(ordered).collect()
}
