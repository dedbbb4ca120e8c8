//! What is done to a result once its rows are there: one column for each value, and its order.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::domain::data::chart::NO_LABEL;
use crate::domain::data::query::Query;
use crate::domain::data::table::{self, Table};
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::TABLE_CELLS;
use crate::server::dataset::names;

const MOST_SPLITS: usize = 100;
/// In the sort of SQL that is split, the first column and the first number of all series together, whatever the SQL
/// calls them.
pub const LABEL: &str = "label";
pub const TOTAL: &str = "total";

/// Each is a column, and whether it descends.
pub type Orders = Vec<(usize, bool)>;

pub fn sort(rows: &mut [Vec<Value>], orders: &Orders) {
    let by = |a: &[Value], b: &[Value], &(column, descending): &(usize, bool)| {
        table::compare(&a[column], &b[column], descending)
    };
    rows.sort_by(|a, b| {
        orders.iter().map(|order| by(a, b, order)).find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
    });
}

/// The column after the first `keys` gives its values as columns. Rows with the same keys share
/// one row while their cells do not meet.
pub fn split(long: Table, keys: usize) -> AppResult<Table> {
    let measures = &long.columns[keys + 1..];
    let mut names: Vec<&Value> = Vec::new();
    for name in long.rows.iter().map(|row| &row[keys]) {
        if !names.contains(&name) {
            names.push(name);
        }
        if names.len() > MOST_SPLITS {
            return Err(AppError::Invalid(format!(
                "{:?} has more than {MOST_SPLITS} values to split by. Filter it first.",
                long.columns[keys]
            )));
        }
    }
    if names.iter().all(|name| name.is_number()) {
        names.sort_by(|a, b| table::compare(a, b, false));
    }
    let heading = |name: &Value, measure: &String| {
        let name = if name.is_null() { NO_LABEL.into() } else { table::text(name) };
        if measures.len() > 1 { format!("{name}: {measure}") } else { name }
    };
    let headings = names.iter().flat_map(|name| measures.iter().map(move |measure| heading(name, measure)));
    let mut wide = Table::new(long.columns[..keys].iter().cloned().chain(headings).collect(), Vec::new());
    let mut open = HashMap::new();
    for row in &long.rows {
        let at = keys + names.iter().position(|name| **name == row[keys]).unwrap_or(0) * measures.len();
        let index = open.entry(&row[..keys]).or_insert(wide.rows.len());
        if wide.rows.get(*index).is_none_or(|shared| !shared[at].is_null()) {
            *index = wide.rows.len();
            wide.rows.push(
                row[..keys].iter().cloned().chain(std::iter::repeat(Value::Null)).take(wide.columns.len()).collect(),
            );
        }
        if wide.rows.len() * wide.columns.len() > TABLE_CELLS {
            return Err(AppError::Invalid(format!(
                "The result has more than {TABLE_CELLS} cells. Filter, or group by less."
            )));
        }
        wide.rows[*index][at..at + measures.len()].clone_from_slice(&row[keys + 1..]);
    }
    Ok(wide)
}

/// Adds, to each row of a split table, each measure's total over the splits, to sort by.
pub fn add_totals(rows: &mut [Vec<Value>], keys: usize, measures: usize) {
    for row in rows {
        let total = |nth| json!(row[keys..].iter().skip(nth).step_by(measures).filter_map(Value::as_f64).sum::<f64>());
        let totals: Vec<_> = (0..measures).map(total).collect();
        row.extend(totals);
    }
}

/// Sorts and cuts a table that has been split. `place` gives a name's column, where each measure's total follows the last.
pub fn rank(
    table: &mut Table,
    (keys, measures): (usize, usize),
    query: &Query,
    place: impl Fn(&str) -> AppResult<usize>,
) -> AppResult<()> {
    add_totals(&mut table.rows, keys, measures);
    let orders = query.sort.iter().map(|order| Ok((place(&order.column)?, order.descending)));
    sort(&mut table.rows, &orders.collect::<AppResult<Orders>>()?);
    table.rows.truncate(query.limit.unwrap_or(usize::MAX));
    table.rows.iter_mut().for_each(|row| row.truncate(table.columns.len()));
    Ok(())
}

/// Splits the rows of SQL by their column `keys`, and ranks them as the query says.
pub fn split_and_rank(long: Table, keys: usize, query: &Query) -> AppResult<Table> {
    let measures = long.columns[keys + 1..].to_vec();
    let mut table = split(long, keys)?;
    let (totals, columns) = (table.columns.len(), [&table.columns[..], &measures].concat());
    let place = |name: &str| match name {
        LABEL => Ok(0),
        TOTAL => Ok(totals),
        _ => names::find(&columns.iter().map(String::as_str).collect::<Vec<_>>(), name),
    };
    rank(&mut table, (keys, measures.len()), query, place)?;
    Ok(table)
}
