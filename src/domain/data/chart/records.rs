//! Chart data as a list of objects: which key labels a row, which are series, and which are neither.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::normalise::{Columns, LABEL_KEYS, Object, SHAPE, find_key, is_number, is_style, label, too_many_series};
use super::number::{self, Cell};
use crate::domain::limits::CHART_SERIES;

/// The label keys that always are one. The rest name a time, which may also be what was measured.
const NAME_KEYS: usize = 4;

/// `order` is the `series` list of a stored payload.
pub fn columns(rows: &[Value], order: &Value, repeats: bool) -> Result<Columns, String> {
    let mut keys: Vec<&str> = order.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    keys.retain(|key| rows.iter().any(|row| row.get(key).is_some()));
    let listed = keys.clone();
    let mut labels = Vec::new();
    for (number, row) in (1..).zip(rows) {
        let fields = row.as_object().ok_or_else(|| format!("Row {number} is not an object. {SHAPE}"))?;
        let label_key = label_key(fields).ok_or_else(|| format!("Row {number} has no name. {SHAPE}"))?;
        labels.push(fields[label_key].clone());
        for (key, value) in fields {
            let is_colour = is_style(key) && !is_number(value);
            if key != label_key && !is_colour && !keys.contains(&&**key) {
                keys.push(key);
            }
            if keys.len() > CHART_SERIES * 2 {
                return Err(too_many_series());
            }
        }
    }

    let cells = |key: &str| rows.iter().map(|row| row[key].clone()).collect::<Vec<_>>();
    // An index that does not count the rows is a measure, as a stock market's is.
    let counts = |key: &str| [0, 1].into_iter().any(|first| rows.iter().zip(first..).all(|(row, nth)| row[key] == nth));
    let is_row_number =
        |key: &str| key.eq_ignore_ascii_case("id") || (key.eq_ignore_ascii_case("index") && counts(key));
    let describes = |key: &&str| {
        let words = rows.iter().any(|row| holds_words(&row[*key])) && !rows.iter().any(|row| is_number(&row[*key]));
        !listed.contains(key) && *key != "value" && (words || is_row_number(key) || key.eq_ignore_ascii_case("year"))
    };
    let (described_by, measures): (Vec<&str>, Vec<&str>) = keys.iter().copied().partition(describes);
    let group = described_by.into_iter().find(|key| !is_row_number(key) && distinct(&cells(key)).len() > 1);
    match (&measures[..], group.filter(|_| repeats || distinct(&labels).len() < labels.len())) {
        ([measure], Some(group)) if repeats && distinct(&cells(group)).len() <= CHART_SERIES => {
            let own = |name: &Value| {
                rows.iter().map(|row| if row[group] == *name { row[*measure].clone() } else { Value::Null }).collect()
            };
            let series =
                distinct(&cells(group)).into_iter().map(|name| (label(name).unwrap_or_default(), own(name))).collect();
            Ok(Columns { labels, series })
        }
        ([measure], Some(_)) if repeats => {
            Ok(Columns { labels, series: vec![((*measure).to_owned(), cells(measure))] })
        }
        ([measure], Some(group)) if LABEL_KEYS[NAME_KEYS..].contains(&&*group.to_lowercase()) => {
            pivot(&cells(group), &labels, cells(measure))
        }
        ([measure], Some(group)) => pivot(&labels, &cells(group), cells(measure)),
        ([_, _, ..], Some(group)) if !repeats => {
            let both =
                |(own, other): (&Value, Value)| [own, &other].map(|part| label(part).unwrap_or_default()).join(" · ");
            let labels = labels.iter().zip(cells(group)).map(both).map(Value::from).collect();
            Ok(Columns { labels, series: measures.iter().map(|key| ((*key).to_owned(), cells(key))).collect() })
        }
        _ => {
            let series = if measures.is_empty() { keys } else { measures };
            Ok(Columns { labels, series: series.into_iter().map(|key| (key.to_owned(), cells(key))).collect() })
        }
    }
}

fn holds_words(value: &Value) -> bool {
    value.is_string() && matches!(number::read(value), Cell::Other)
}

/// A usual name for a label; or a key that holds words; or a time; or the first of several numbers.
fn label_key(row: &Object) -> Option<&String> {
    let time = find_key(row, &LABEL_KEYS[NAME_KEYS..]);
    let worded = row.keys().find(|key| holds_words(&row[*key]) && !is_style(key) && !key.eq_ignore_ascii_case("unit"));
    let first = row.keys().next().filter(|key| row.len() > 1 && *key != "value");
    // It is also the name of a social network.
    let is_a_series =
        |key: &String| key == "X" && is_number(&row[key]) && worded.is_some() && find_key(row, &["y"]).is_none();
    let named = find_key(row, &LABEL_KEYS[..NAME_KEYS]).filter(|key| !is_a_series(key));
    named.or(time.filter(|key| holds_words(&row[*key]))).or(worded).or(time).or(first)
}

fn distinct(cells: &[Value]) -> Vec<&Value> {
    let mut seen = HashSet::new();
    cells.iter().filter(|cell| seen.insert(*cell)).collect()
}

/// A row for each pair of label and group becomes a series for each group.
fn pivot(labels: &[Value], groups: &[Value], values: Vec<Value>) -> Result<Columns, String> {
    let (along, names) = (distinct(labels), distinct(groups));
    if names.len() > CHART_SERIES {
        return Err(too_many_series());
    }
    let mut series: Vec<_> =
        names.iter().map(|name| (label(name).unwrap_or_default(), vec![Value::Null; along.len()])).collect();
    let [row_of, series_of] =
        [&along, &names].map(|among| among.iter().copied().zip(0..).collect::<HashMap<_, usize>>());
    for ((at, group), value) in labels.iter().zip(groups).zip(values) {
        if !std::mem::replace(&mut series[series_of[group]].1[row_of[at]], value).is_null() {
            return Err(format!("There are two rows for {at} and {group}. Add them up first."));
        }
    }
    Ok(Columns { labels: along.into_iter().cloned().collect(), series })
}
