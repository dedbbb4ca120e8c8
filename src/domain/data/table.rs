//! Rows under named columns: a query's result, a chart's numbers, and the payload of a `table`.

use std::cell::LazyCell;
use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::style::Style;

/// In a payload.
pub const FORMATS: &str = "formats";

/// One tiny number should not pad a whole column with more zeros than this.
const MOST_DECIMALS: usize = 7;
/// Its words stand in every cell of its column.
pub const EXAMPLE_BYTES: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<String>,
    /// Each is as long as `columns`.
    pub rows: Vec<Vec<Value>>,
    /// For some columns' names, an example of how their numbers are written, such as `€1,234` or `12.3%`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub formats: BTreeMap<String, String>,
    /// For some columns' names, whether their query gives 12 for 12% and not 0.12.
    #[serde(skip)]
    pub in_percent: BTreeMap<String, bool>,
}

impl Table {
    pub fn new(columns: Vec<String>, rows: Vec<Vec<Value>>) -> Self {
        Self { columns, rows, ..Self::default() }
    }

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
        if columns.len().saturating_mul(given.len()) > crate::domain::limits::TABLE_CELLS {
            return Err(format!("A table takes at most {} cells.", crate::domain::limits::TABLE_CELLS));
        }
        let rows = (1..).zip(given).map(row).collect::<Result<_, _>>()?;
        Ok(Self { formats: BTreeMap::deserialize(&payload[FORMATS]).unwrap_or_default(), ..Self::new(columns, rows) })
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().all(|row| row[column].is_number() || row[column].is_null())
    }

    pub fn style(&self, column: usize) -> Option<Style> {
        Style::of_example(self.formats.get(&self.columns[column]).filter(|example| example.len() <= EXAMPLE_BYTES)?)
    }

    pub fn formats(&self) -> Vec<Format> {
        let format = |column| {
            let is_numeric = self.is_numeric(column);
            let mut cells = self.rows.iter().map(|row| &row[column]).filter(|cell| !cell.is_null());
            let most = cells.try_fold(0, |most, cell| Some(decimals(cell)?.max(most)));
            Format { is_numeric, decimals: most.filter(|most| *most <= MOST_DECIMALS), style: self.style(column) }
        };
        (0..self.columns.len()).map(format).collect()
    }

    /// Each row's cells, as they are read.
    pub fn shown(&self) -> impl Iterator<Item = Vec<String>> {
        let formats = self.formats();
        self.rows.iter().map(move |row| row.iter().zip(&formats).map(|(cell, format)| format.show(cell)).collect())
    }

    /// The rows that hold every word of `filter`, as indexes, sorted by a column and whether it descends.
    pub fn arranged(&self, filter: &str, sort: Option<(usize, bool)>) -> Vec<usize> {
        let filter = filter.to_lowercase();
        let formats = LazyCell::new(|| self.formats());
        let holds = |row: &[Value], word| {
            row.iter().zip(formats.iter()).any(|(cell, format)| {
                text(cell).to_lowercase().contains(word) || cell.is_number() && format.show(cell).contains(word)
            })
        };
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

/// To the 15 digits that a spreadsheet shows, so that 0.1 and 0.2 make 0.3.
pub fn tidy(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) }
}

/// A half goes away from zero, as it reads: 2.675 gives 2.68, though its float is just under.
pub fn rounded(number: f64, places: i32) -> f64 {
    let unit = 10_f64.powi(places.clamp(-300, 300).abs());
    let scaled = if places < 0 { number / unit } else { number * unit };
    let is_near_a_half = (scaled.abs().fract() - 0.5).abs() < 1e-3;
    let whole = if is_near_a_half { tidy(scaled) } else { scaled }.round();
    if places < 0 { whole * unit } else { whole / unit }
}

/// Written as it is [`rounded`], where `format!` alone would take a half to the even digit.
pub fn with_decimals(number: f64, decimals: usize) -> String {
    format!("{:.decimals$}", rounded(number, decimals as i32))
}

/// How a column is set for reading.
#[derive(Clone)]
pub struct Format {
    pub is_numeric: bool,
    /// For every number in it, so that their points line up.
    decimals: Option<usize>,
    style: Option<Style>,
}

impl Format {
    pub fn show(&self, cell: &Value) -> String {
        if let Some((style, number)) = self.style.as_ref().zip(cell.as_f64()) {
            return style.write(number);
        }
        let exact = text(cell);
        let (whole, fraction) = exact.split_once('.').unwrap_or((&exact, ""));
        match (cell.as_f64(), self.decimals.or_else(|| decimals(cell))) {
            (Some(number), Some(decimals)) if fraction.len() > decimals => with_decimals(number, decimals),
            // Padded as text, since a float would fill the places with its binary error.
            (Some(_), Some(decimals @ 1..)) => format!("{whole}.{fraction:0<decimals$}"),
            _ => exact,
        }
    }
}

/// By itself, where a column is too long to look through. `groups` puts commas between the thousands.
pub fn readable(cell: &Value, groups: bool) -> String {
    let shown = Format { is_numeric: true, decimals: None, style: None }.show(cell);
    let digits = shown.trim_start_matches('-').split('.').next().unwrap_or_default();
    match groups && cell.is_number() && !shown.contains('e') {
        true => shown.replacen(digits, &crate::domain::text::grouped(digits), 1),
        false => shown,
    }
}

/// As many as someone typed. The long fraction of a computed number gets two, or three digits that count.
fn decimals(cell: &Value) -> Option<usize> {
    let (size, exact) = (cell.as_f64()?.abs(), Some(text(cell)).filter(|exact| !exact.contains('e'))?);
    let typed = exact.split_once('.').map_or(0, |(_, fraction)| fraction.trim_end_matches('0').len());
    Some(if exact.len() > 13 { typed.min((2.0 - size.log10().floor()).max(2.0) as usize) } else { typed })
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
    fn a_number_is_found_as_it_is_shown_and_as_it_is_stored() {
        let table = Table::read(&json!({"columns": ["n"], "rows": [[8.22903225806452], [15.5]]})).unwrap();
        assert_eq!(["8.23", "8.229", "15.50"].map(|filter| table.arranged(filter, None)), [[0], [0], [1]]);
    }

    #[test]
    fn a_column_is_written_like_its_example() {
        for (example, cell, shown) in [
            ("€1,234", json!(20141.51), "€20,142"),
            ("12.3%", json!(1.0070655), "100.7%"),
            ("+1%", json!(-0.113), "−11%"),
            ("1.234,50 €", json!(20141.3), "20.141,30 €"),
            ("$1.2m", json!(3_450_000), "$3.5m"),
            ("12.3\\%", json!(12.5), "12.5%"),
            ("1,234 m", json!(1200), "1,200 m"),
            ("€1.234", json!(1_234_567.5), "€1.234.568"),
            ("no figure", json!(2.5), "2.5"),
            ("1%", json!("n/a"), "n/a"),
        ] {
            let table = Table::read(&json!({"columns": ["n"], "rows": [[cell]], "formats": {"n": example}})).unwrap();
            assert_eq!(table.shown().next().unwrap(), [shown]);
        }
    }

    #[test]
    fn a_number_by_itself_is_rounded_and_grouped() {
        let cells = [json!(-1_234_567.5), json!(17_342.471_939_574_5), json!(999), json!("1200")];
        assert_eq!(cells.map(|cell| readable(&cell, true)), ["-1,234,567.5", "17,342.47", "999", "1200"]);
    }

    #[test]
    fn a_column_has_one_count_of_decimals_and_only_long_fractions_are_rounded() {
        for (cells, shown) in [
            (json!([1226, 828.0, 1232.8, null]), vec!["1226.0", "828.0", "1232.8", ""]),
            (json!([8.22903225806452, 15.5]), vec!["8.23", "15.50"]),
            (json!([0.000123456789012, 1]), vec!["0.000123", "1.000000"]),
            (json!([-122.3320708, 47.6]), vec!["-122.3320708", "47.6000000"]),
            (json!([12345678901234567_u64, 0.5]), vec!["12345678901234567.0", "0.5"]),
            (json!([1234567890.12, 0.0000123]), vec!["1234567890.1200000", "0.0000123"]),
            (json!([828.0, 3]), vec!["828", "3"]),
            (json!([2012, 2013]), vec!["2012", "2013"]),
            (json!([1e-30, 2.5, 3]), vec!["1e-30", "2.5", "3"]),
            (json!(["many", 8.22903225806452, 3]), vec!["many", "8.23", "3"]),
        ] {
            let rows = cells.as_array().unwrap().iter().map(|cell| vec![cell.clone()]).collect();
            assert_eq!(Table::new(vec!["n".into()], rows).shown().flatten().collect::<Vec<_>>(), shown);
        }
    }
}
