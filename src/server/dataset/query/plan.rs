//! A query, checked against its dataset and then fed the chunks.

use serde_json::{Value, json};

use super::Outcome;
use super::filter::Test;
use super::frame::{self, Cell, Frame, Row};
use super::group::{Field, Groups, Measure};
use super::shape::{self, Orders};
use crate::domain::data::cells::Cells;
use crate::domain::data::dataset::{Dataset, Shape};
use crate::domain::data::query::{Aggregate, Function, Order, Query, Source};
use crate::domain::data::table::Table;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::{CHART_ROWS, TABLE_CELLS};
use crate::domain::text::counted;
use crate::server::dataset::read;

const MOST_PARTS: usize = 100;
const MOST_NOTES: usize = 6;

pub struct Run {
    frame: Frame,
    tests: Vec<Test>,
    work: Work,
    source: Source,
}

enum Work {
    Group(Groups),
    List(List),
}

/// Rows as they are. Only the first `most` in order are held.
struct List {
    /// Those that are shown, then any that are only sorted by.
    columns: Vec<usize>,
    shown: usize,
    orders: Orders,
    most: usize,
    matched: usize,
    rows: Vec<Vec<Value>>,
}

impl List {
    fn new(frame: &Frame, query: &Query) -> AppResult<Self> {
        let mut columns = query.columns.iter().map(|name| frame.find(name)).collect::<AppResult<Vec<_>>>()?;
        if let Some(split) = &query.split_by {
            let split = frame.find(split)?;
            columns.retain(|column| *column != split);
            if columns.len() < 2 {
                return Err(AppError::invalid(
                    "`split_by` needs `group_by`, or two `columns`: the labels and the values.",
                ));
            }
            columns.insert(columns.len() - 1, split);
        } else if columns.is_empty() {
            columns.extend(0..frame.columns.len());
        }
        let (shown, mut orders) = (columns.len(), Orders::new());
        for Order { column, descending } in &query.sort {
            orders.push((columns.len(), *descending));
            columns.push(frame.find(column)?);
        }
        let most = query.limit.unwrap_or(usize::MAX).min(CHART_ROWS).min(TABLE_CELLS / columns.len());
        Ok(Self { columns, shown, orders, most, matched: 0, rows: Vec::new() })
    }

    fn add(&mut self, frame: &Frame, row: &Row) {
        self.matched += 1;
        if self.rows.len() < self.most || !self.orders.is_empty() {
            let cell = |column: &usize| match row.cell(*column) {
                Cell::Empty => Value::Null,
                Cell::Number(number) => frame.columns[*column].json(number),
                Cell::Text(text) => json!(text),
            };
            self.rows.push(self.columns.iter().map(cell).collect());
        }
        if self.rows.len() > self.most * 2 + 100 {
            self.trim();
        }
    }

    fn trim(&mut self) {
        shape::sort(&mut self.rows, &self.orders);
        self.rows.truncate(self.most);
    }
}

impl Run {
    pub fn plan(dataset: &Dataset, mut query: Query) -> AppResult<Self> {
        // Some models fill every field, and write "" or 0 for "none".
        query.split_by.take_if(|name| name.is_empty());
        query.limit.take_if(|limit| *limit == 0);
        query.dataset_id = json!(dataset.id);
        if query.filters.len() + query.group_by.len() + query.aggregates.len() + query.sort.len() > MOST_PARTS {
            return Err(AppError::Invalid(format!(
                "A query takes at most {MOST_PARTS} filters, groups, aggregates and sorts."
            )));
        }
        let frame = Frame::new(&dataset.shape.columns, &query.unpivot)?;
        let tests = query.filters.iter().map(|filter| Test::new(&frame, filter)).collect::<AppResult<Vec<_>>>()?;
        let work = if query.group_by.is_empty() && query.aggregates.is_empty() {
            Work::List(List::new(&frame, &query)?)
        } else {
            let count = [Aggregate { function: Function::Count, column: None, label: None }];
            let aggregates = if query.aggregates.is_empty() { &count[..] } else { &query.aggregates };
            let unsplit = query.group_by.iter().filter(|name| Some(*name) != query.split_by.as_ref());
            let keys = unsplit.chain(&query.split_by).map(|name| Field::new(&frame, name));
            let measures = aggregates.iter().map(|aggregate| Measure::new(&frame, aggregate));
            Work::Group(Groups::new(keys.collect::<AppResult<_>>()?, measures.collect::<AppResult<_>>()?))
        };
        let description = describe(&frame, &tests, &work, &query);
        let (dataset_id, reading) = (dataset.id, dataset.shape.recipe());
        let source = Source { dataset_id, dataset: dataset.title(), description, query, notes: Vec::new(), reading };
        let mut run = Self { frame, tests, work, source };
        run.source.notes = run.notes(&dataset.shape);
        Ok(run)
    }

    /// The doubts about the columns that it reads, questions first, and what it does that may surprise.
    fn notes(&self, shape: &Shape) -> Vec<String> {
        let read: Vec<_> = self.frame.behind(self.used()).into_iter().map(|nth| &shape.columns[nth].name).collect();
        let mut doubts: Vec<_> = shape.doubts.iter().collect();
        doubts.retain(|doubt| doubt.column.as_ref().is_none_or(|column| read.contains(&column)));
        doubts.sort_by_key(|doubt| doubt.answers.is_empty());
        let mut notes: Vec<_> = doubts.iter().take(MOST_NOTES).map(|doubt| doubt.text.clone()).collect();
        if doubts.len() > MOST_NOTES {
            notes.push(format!("The Data tab has {} like these.", counted(doubts.len() - MOST_NOTES, "more note")));
        }
        let (totals, parts): (Vec<_>, Vec<_>) =
            self.frame.unpivoted.iter().partition(|(_, name)| read::names_total(name));
        if let (Some((_, name)), false) = (totals.first(), parts.is_empty()) {
            notes.push(format!("“{name}” looks like a total of the columns that it is listed with, so a sum over them all counts twice."));
        }
        let ordered = self.tests.iter().filter(|test| test.orders_text);
        notes.extend(ordered.map(|test| by_letters(&self.frame.columns[test.column].name)));
        notes
    }

    /// The stored columns that it reads.
    pub fn wanted(&self) -> Vec<usize> {
        let read = self.frame.behind(self.used());
        // There is always one, by which rows are counted.
        if read.is_empty() { vec![0] } else { read }
    }

    fn used(&self) -> impl Iterator<Item = usize> {
        let used = match &self.work {
            Work::List(list) => list.columns.clone(),
            Work::Group(groups) => {
                let measured = groups.measures.iter().filter_map(|measure| measure.field.as_ref());
                groups.keys.iter().chain(measured).map(|field| field.index).collect()
            }
        };
        self.tests.iter().map(|test| test.column).chain(used)
    }

    pub fn feed(&mut self, chunk: &[Cells]) -> AppResult<()> {
        for row in self.frame.rows(chunk)? {
            self.tests.iter().try_for_each(|test| test.check(&self.frame, &row))?;
            match &mut self.work {
                _ if !self.tests.iter().all(|test| test.passes(&row)) => {}
                Work::Group(groups) => groups.add(&row)?,
                Work::List(list) => list.add(&self.frame, &row),
            }
        }
        Ok(())
    }

    pub fn finish(self) -> AppResult<Outcome> {
        let Self { frame, tests, work, mut source } = self;
        for (test, cell) in tests.iter().filter_map(|test| Some((test, test.near_miss.get()?))) {
            let (column, cell) = (&frame.columns[test.column].name, crate::domain::text::shorten(cell, 40));
            source.notes.push(format!(
                "“{column}” also has “{cell}”, which the filter takes for another value because of its capitals."
            ));
        }
        let (is_split, limit) = (source.query.split_by.is_some(), source.query.limit.unwrap_or(usize::MAX));
        let (mut table, keys, left_out) = match work {
            Work::Group(groups) => {
                let keys = groups.keys.len() - usize::from(is_split);
                (grouped(groups, keys, &mut source)?, keys, 0)
            }
            Work::List(mut list) => {
                list.trim();
                let misleading = list.orders.iter().filter(|(nth, _)| has_digits_as_text(&list.rows, *nth));
                source.notes.extend(misleading.map(|(nth, _)| by_letters(&frame.columns[list.columns[*nth]].name)));
                list.rows.iter_mut().for_each(|row| row.truncate(list.shown));
                let columns =
                    list.columns[..list.shown].iter().map(|column| frame.columns[*column].name.clone()).collect();
                let (left_out, table) = (list.matched.min(limit) - list.rows.len(), Table { columns, rows: list.rows });
                if is_split {
                    (shape::split(table, list.shown - 2)?, list.shown - 2, left_out)
                } else {
                    (table, 1, left_out)
                }
            }
        };
        let total = table.rows.len().min(limit) + left_out;
        table.rows.truncate(limit.min(CHART_ROWS));
        Ok(Outcome { table, total, keys, source })
    }
}

fn by_letters(column: &str) -> String {
    format!("“{column}” is text, so it was put in order letter by letter, where 10 comes before 9.")
}

fn has_digits_as_text(rows: &[Vec<Value>], column: usize) -> bool {
    rows.iter()
        .filter_map(|row| row[column].as_str())
        .any(|text| !text.starts_with('0') && read::number(text).is_some())
}

fn grouped(groups: Groups, keys: usize, Source { query, notes, .. }: &mut Source) -> AppResult<Table> {
    // What else a sort may call each key and each measure.
    let of_key = |field: &Field| {
        vec![field.name.clone(), field.name.split(" (").next().unwrap_or_default().into(), field.column_name().into()]
    };
    let of_measure = |Measure { function, field, name, .. }: &Measure| {
        let (function, column) = (function.name(), field.as_ref().map_or("", |field| &field.name));
        vec![
            name.clone(),
            format!("{function}{column}"),
            format!("{column}{function}"),
            column.into(),
            function,
            "value".into(),
        ]
    };
    let key_names: Vec<_> = groups.keys[..keys].iter().map(of_key).collect();
    let measure_names: Vec<_> = groups.measures.iter().map(of_measure).collect();
    let headings = groups.keys.iter().map(|field| field.heading(&groups.keys));
    let columns = headings.chain(groups.measures.iter().map(|measure| measure.name.clone())).collect();
    let mut table = Table { columns, rows: groups.rows() };
    let mut first_measure = keys;
    if query.split_by.is_some() {
        table = shape::split(table, keys)?;
        shape::add_totals(&mut table.rows, keys, measure_names.len());
        first_measure = table.columns.len();
    }
    let order = |Order { column, descending }: &Order| {
        let place = |among: &[Vec<String>]| {
            among.iter().position(|names| names.iter().any(|name| frame::bare(name) == frame::bare(column)))
        };
        let exact = frame::find(&table.columns.iter().map(|name| &**name).collect::<Vec<_>>(), column);
        let found = exact
            .or_else(|error| place(&measure_names).map(|nth| first_measure + nth).or(place(&key_names)).ok_or(error));
        Ok((found?, *descending))
    };
    let orders: Orders = query.sort.iter().map(order).collect::<AppResult<_>>()?;
    let misleading = orders.iter().filter(|(nth, _)| *nth < keys && has_digits_as_text(&table.rows, *nth));
    notes.extend(misleading.map(|(nth, _)| by_letters(&table.columns[*nth])));
    shape::sort(&mut table.rows, &orders);
    table.rows.iter_mut().for_each(|row| row.truncate(table.columns.len()));
    Ok(table)
}

/// `sum of Revenue by Region, where Year = 2026`.
fn describe(frame: &Frame, tests: &[Test], work: &Work, query: &Query) -> String {
    let and = |parts: Vec<&str>| parts.join(" and ");
    let what = match work {
        Work::List(_) if query.columns.is_empty() => "all columns".into(),
        Work::List(list) => {
            list.columns[..list.shown].iter().map(|column| &*frame.columns[*column].name).collect::<Vec<_>>().join(", ")
        }
        Work::Group(Groups { keys, measures, .. }) => {
            let by = if keys.is_empty() { "" } else { " by " };
            and(measures.iter().map(|measure| &*measure.description).collect())
                + by
                + &and(keys.iter().map(|field| &*field.name).collect())
        }
    };
    let filters =
        (!tests.is_empty()).then(|| format!(", where {}", and(tests.iter().map(|test| &*test.description).collect())));
    let limit = query.limit.map(|limit| format!(", first {limit}"));
    what + &filters.unwrap_or_default() + &limit.unwrap_or_default()
}
