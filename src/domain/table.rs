//! Rows under named columns: a query's result, a chart's numbers, and the payload of a `table`.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<String>,
    /// Each is as long as `columns`.
    pub rows: Vec<Vec<Value>>,
}

impl Table {
    /// A column may be a name or have one, and a row may be a list or an object.
    pub fn read(payload: &Value) -> Result<Self, String> {
        let list = |key: &str| payload[key].as_array().ok_or_else(|| format!("`{key}` must be a list."));
        let columns: Vec<_> =
            list("columns")?.iter().map(|column| text(column.get("name").unwrap_or(column))).collect();
        let row = |(number, row): (usize, &Value)| match row {
            Value::Array(cells) if cells.len() <= columns.len() => {
                Ok((0..columns.len()).map(|nth| row[nth].clone()).collect())
            }
            Value::Object(cells) if cells.keys().all(|key| columns.contains(key)) => {
                Ok(columns.iter().map(|name| row[name].clone()).collect())
            }
            _ => Err(format!("Row {number} does not fit the columns.")),
        };
        let given = list("rows")?;
        if columns.len().saturating_mul(given.len()) > super::limits::TABLE_CELLS {
            return Err(format!("A table takes at most {} cells.", super::limits::TABLE_CELLS));
        }
        let rows = (1..).zip(given).map(row).collect::<Result<_, _>>()?;
        Ok(Self { columns, rows })
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().all(|row| row[column].is_number() || row[column].is_null())
    }

    /// The rows that hold every word of `filter`, as indexes, sorted by a column and whether it descends.
    pub fn arranged(&self, filter: &str, sort: Option<(usize, bool)>) -> Vec<usize> {
        let filter = filter.to_lowercase();
        let holds = |row: &[Value], word| row.iter().any(|cell| text(cell).to_lowercase().contains(word));
        let wanted = |index: &usize| filter.split_whitespace().all(|word| holds(&self.rows[*index], word));
        let mut order: Vec<_> = (0..self.rows.len()).filter(wanted).collect();
        if let Some((column, descending)) = sort {
            order.sort_by(|a, b| compare(&self.rows[*a][column], &self.rows[*b][column], descending));
        }
        order
    }
}

pub fn text(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// For reading: the long fraction of a computed number is cut to four decimals, or four digits that count.
pub fn shown(cell: &Value) -> String {
    let exact = text(cell);
    // A shorter one is as someone typed it, such as a coordinate.
    let Some(number) = cell.as_f64().filter(|number| number.fract() != 0.0 && exact.len() > 13) else { return exact };
    let decimals = (3.0 - number.abs().log10().floor()).max(4.0) as usize;
    Some(format!("{number:.decimals$}")).filter(|short| short.len() < exact.len()).unwrap_or(exact)
}

/// Numbers come before text, whose case does not count. Empty cells are last either way.
pub fn compare(a: &Value, b: &Value, descending: bool) -> Ordering {
    let order = match (a, b) {
        (Value::Null, _) | (_, Value::Null) => return a.is_null().cmp(&b.is_null()),
        (Value::Number(a), Value::Number(b)) => a.as_f64().partial_cmp(&b.as_f64()).unwrap_or(Ordering::Equal),
        (Value::Number(_), _) | (_, Value::Number(_)) => b.is_number().cmp(&a.is_number()),
        (Value::String(a), Value::String(b)) => {
            a.chars().flat_map(char::to_lowercase).cmp(b.chars().flat_map(char::to_lowercase))
        }
        _ => text(a).to_lowercase().cmp(&text(b).to_lowercase()),
    };
    if descending { order.reverse() } else { order }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn rows_are_filtered_and_sorted_with_empty_cells_last() {
        let rows = json!([["b", 10], {"k": "A", "n": 9}, ["ab"], ["C", "many"]]);
        let table = Table::read(&json!({"columns": ["k", {"name": "n"}], "rows": rows})).unwrap();
        assert_eq!(table.arranged("", Some((0, false))), [1, 2, 0, 3]);
        assert_eq!(table.arranged("", Some((1, false))), [1, 0, 3, 2]);
        assert_eq!(table.arranged("", Some((1, true))), [3, 0, 1, 2]);
        assert_eq!(table.arranged("B 1", None), [0]);
        assert!(Table::read(&json!({"columns": ["k"], "rows": [[1, 2]]})).unwrap_err().contains("Row 1"));
    }

    #[test]
    fn only_a_long_fraction_is_rounded_for_reading() {
        let cells = serde_json::json!([8.22903225806452, 0.000123456789012, -122.3320708, 12345678901234567_u64]);
        assert_eq!(
            [0, 1, 2, 3].map(|nth| shown(&cells[nth])),
            ["8.2290", "0.0001235", "-122.3320708", "12345678901234567"]
        );
    }
}
