//! Turns the shapes in which models send chart data into labels and series.

use std::cell::LazyCell;

use serde_json::{Map, Value};

use super::number::{self, Cell};
use super::{Series, records};
use crate::domain::limits::{CHART_ROWS, CHART_SERIES};
use crate::domain::text::shorten;

pub(super) const SHAPE: &str =
    r#"Send `data` as rows such as [{"name": "Q1", "value": 30}]; more numeric keys in a row are more series."#;
pub(super) const LABEL_KEYS: [&str; 12] =
    ["name", "label", "category", "x", "date", "month", "quarter", "week", "day", "year", "time", "period"];
const LABEL_LIST_KEYS: [&str; 3] = ["labels", "names", "categories"];
/// Keys that say how to draw, which is not the model's to say.
const STYLE_KEYS: [&str; 4] = ["color", "colour", "fill", "backgroundcolor"];

pub(super) type Object = Map<String, Value>;

/// The data in columns, with its cells not read yet.
pub(super) struct Columns {
    pub labels: Vec<Value>,
    pub series: Vec<(String, Vec<Value>)>,
}

/// With `repeats`, a series may have several values at one label.
pub fn table(source: &Value, repeats: bool) -> Result<(Vec<String>, Vec<Series>), String> {
    let parsed;
    let data = match &source["data"] {
        Value::String(json) => {
            parsed = serde_json::from_str(json).map_err(|_| format!("`data` is a string that is not JSON. {SHAPE}"))?;
            &parsed
        }
        data => data,
    };
    let beside = source.as_object().filter(|fields| find_key(fields, &LABEL_LIST_KEYS).is_some());
    let columns = match (data, beside) {
        (Value::Array(rows), _) if rows.len() > CHART_ROWS => return Err(too_many_rows()),
        (Value::Array(rows), Some(fields)) if rows.first().is_some_and(|row| !row.is_object() || is_dataset(row)) => {
            from_parallel(fields)?
        }
        (Value::Array(rows), _) if rows.first().is_some_and(Value::is_array) => from_tuples(rows)?,
        (Value::Array(rows), _) => records::columns(rows, &source["series"], repeats)?,
        (Value::Object(fields), _) if fields.values().any(Value::is_array) => from_parallel(fields)?,
        (Value::Object(fields), _) => Columns {
            labels: fields.keys().cloned().map(Value::String).collect(),
            series: vec![("value".into(), fields.values().cloned().collect())],
        },
        (Value::Null, Some(fields)) => from_parallel(fields)?,
        _ => return Err(format!("There is no `data`. {SHAPE}")),
    };
    columns.read()
}

/// Whether [`table`] takes this field of `source`.
pub fn reads(source: &Value, key: &str) -> bool {
    let has_labels_beside = source.as_object().is_some_and(|fields| find_key(fields, &LABEL_LIST_KEYS).is_some());
    let has_records = source["data"][0].is_object() && !is_dataset(&source["data"][0]);
    match key {
        "data" => true,
        "series" if has_records => source[key][0].is_string(),
        _ => has_labels_beside && !has_records && source[key].is_array() && !is_style(key.trim_end_matches('s')),
    }
}

/// The keys of the first row of `source` that were meant to show and do not: a colour, or a measure such as "35 ms".
pub fn passed_over(source: &Value) -> impl Iterator<Item = &String> {
    let drawn = LazyCell::new(|| table(source, false).ok());
    let is_left_out = move |text: &str| {
        drawn.as_ref().is_some_and(|(labels, series)| {
            !labels.iter().chain(series.iter().map(|series| &series.name)).any(|shown| shown.contains(text))
        })
    };
    let is_lost_measure =
        move |value: &Value| value.as_str().is_some_and(|text| text.starts_with(char::is_numeric) && is_left_out(text));
    let first = source["data"][0].as_object().into_iter().flatten();
    first.filter(move |(key, value)| !is_number(value) && (is_style(key) || is_lost_measure(value))).map(|(key, _)| key)
}

fn too_many_rows() -> String {
    format!("A chart takes at most {CHART_ROWS} rows. Aggregate the data first.")
}

pub(super) fn too_many_series() -> String {
    format!("A chart takes at most {CHART_SERIES} series. Keep the ones that matter, or make several charts.")
}

pub(super) fn find_key<'a>(fields: &'a Object, wanted: &[&str]) -> Option<&'a String> {
    wanted.iter().find_map(|wanted| fields.keys().find(|key| key.eq_ignore_ascii_case(wanted)))
}

pub(super) fn is_number(value: &Value) -> bool {
    matches!(number::read(value), Cell::Number(_))
}

pub(super) fn is_style(key: &str) -> bool {
    STYLE_KEYS.contains(&&*key.to_lowercase())
}

/// `[["Q1", 30]]`, with or without a row of headings.
fn from_tuples(rows: &[Value]) -> Result<Columns, String> {
    let width = rows[0].as_array().map_or(0, Vec::len);
    if let Some(index) = rows.iter().position(|row| row.as_array().map(Vec::len) != Some(width)) {
        return Err(format!("Row {} does not have {width} cells like the first. {SHAPE}", index + 1));
    }
    let year = |cell: &Value| label(cell)?.parse::<u16>().ok().filter(|year| (1900..2100).contains(year));
    let first: Vec<_> = (1..width).map(|column| &rows[0][column]).collect();
    let years_in_a_row =
        width > 2 && first.windows(2).all(|pair| year(pair[0]).is_some_and(|one| year(pair[1]) == Some(one + 1)));
    let is_heading = |(column, cell): (usize, &&Value)| {
        let text_over_numbers = cell.is_string() && rows.get(1).is_some_and(|row| row[column].is_number());
        matches!(number::read(cell), Cell::Other) || (year(cell).is_some() && text_over_numbers)
    };
    let headed = rows.len() > 1 && (years_in_a_row || (1..).zip(&first).all(is_heading));
    let body = &rows[usize::from(headed)..];
    let cells = |column: usize| body.iter().map(|row| row[column].clone()).collect();
    let name = |column: usize| match label(&rows[0][column]).filter(|_| headed) {
        Some(heading) => heading,
        None if width == 2 => "value".into(),
        None => format!("Series {column}"),
    };
    Ok(Columns { labels: cells(0), series: (1..width).map(|column| (name(column), cells(column))).collect() })
}

fn is_dataset(item: &Value) -> bool {
    item["data"].is_array() || item["values"].is_array()
}

/// `{"labels": [...], "values": [...]}`, or Chart.js's `datasets` beside the labels.
fn from_parallel(fields: &Object) -> Result<Columns, String> {
    let lists = || fields.iter().filter_map(|(key, value)| Some((key, value.as_array()?)));
    let named = find_key(fields, &LABEL_LIST_KEYS).or_else(|| find_key(fields, &LABEL_KEYS));
    let (label_key, labels) = lists()
        .find(|(key, _)| Some(*key) == named)
        .or_else(|| lists().find(|(_, items)| items.iter().any(|item| item.is_string() && !is_number(item))))
        .ok_or_else(|| format!("`data` has no list of labels. {SHAPE}"))?;

    let mut series = Vec::new();
    for (key, items) in lists().filter(|(key, _)| *key != label_key && !is_style(key.trim_end_matches('s'))) {
        if !items.first().is_some_and(is_dataset) {
            let name = if matches!(&**key, "values" | "data" | "y") { "value" } else { key };
            series.push((name.to_owned(), items.clone()));
            continue;
        }
        for (number, dataset) in (1..).zip(items) {
            let name = label(&dataset["label"]).or_else(|| label(&dataset["name"]));
            let values = dataset["data"].as_array().or(dataset["values"].as_array());
            series.push((name.unwrap_or_else(|| format!("Series {number}")), values.cloned().unwrap_or_default()));
        }
    }
    Ok(Columns { labels: labels.clone(), series })
}

pub(super) fn label(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

impl Columns {
    fn read(self) -> Result<(Vec<String>, Vec<Series>), String> {
        match (self.labels.len(), self.series.len()) {
            (0, _) => return Err(format!("`data` has no rows. {SHAPE}")),
            (rows, _) if rows > CHART_ROWS => return Err(too_many_rows()),
            (_, series) if series > CHART_SERIES => return Err(too_many_series()),
            _ => {}
        }
        let labels = (1..)
            .zip(&self.labels)
            .map(|(number, cell)| label(cell).ok_or_else(|| format!("Row {number} has no name. {SHAPE}")))
            .collect::<Result<Vec<_>, _>>()?;

        let mut series: Vec<Series> = Vec::new();
        for (name, mut cells) in self.series {
            number::with_one_notation(&mut cells);
            if cells.len() != labels.len() {
                return Err(format!(
                    "There are {} labels but {} values in {name:?}. Give one value for each label, and null for a gap.",
                    labels.len(),
                    cells.len()
                ));
            }
            // A series is a key of each stored row, beside `name`.
            if name == "name" || series.iter().any(|other| other.name == name) {
                return Err(format!(
                    "The series name {name:?} is taken. Give each series its own, other than \"name\"."
                ));
            }
            let values =
                labels.iter().zip(&cells).map(|(label, cell)| value(&name, label, cell)).collect::<Result<_, _>>()?;
            series.push(Series { name, values });
        }
        if series.iter().all(|series| series.values.iter().all(Option::is_none)) {
            return Err(format!("`data` has no numbers. {SHAPE}"));
        }
        Ok((labels, series))
    }
}

fn value(series: &str, label: &str, cell: &Value) -> Result<Option<f64>, String> {
    match number::read(cell) {
        Cell::Number(number) => Ok(Some(number)),
        Cell::Gap => Ok(None),
        Cell::Other => Err(format!(
            "{series:?} of {label:?} is {}, which is not a number that can be drawn. Use a plain number, or null for a gap. {SHAPE}",
            shorten(&cell.to_string(), 40)
        )),
    }
}
