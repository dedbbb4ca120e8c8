//! The data of an app: the result of each query that it names. Each is stored as the payload of a table is.

use serde_json::{Map, Value, json};

use super::Artifact;
use super::kind::Kind;
use crate::domain::data::query::Source;
use crate::domain::text::{counted_large, listed, shorten};

pub const KEY: &str = "data";
const GLOBAL: &str = "tandem.data.";
const SAMPLE_ROWS: usize = 3;

/// By name. A script may have stored anything else under the same key.
pub fn tables(artifact: &Artifact) -> Vec<(&str, &Value)> {
    let all = artifact.payload[KEY].as_object().filter(|_| artifact.kind().is_some_and(Kind::is_app));
    let is_table = |table: &Value| table["columns"].is_array() && table["rows"].is_array();
    all.into_iter().flatten().filter(|(_, table)| is_table(table)).map(|(name, table)| (&**name, table)).collect()
}

/// All that its numbers were computed from. That of a chart or a table has no name.
pub fn sources(artifact: &Artifact) -> Vec<(&str, Source)> {
    let tables = [("", &artifact.payload)].into_iter().chain(tables(artifact));
    tables.filter_map(|(name, table)| Some((name, Source::of(table)?))).collect()
}

/// What the page gets, as JSON: columns and rows, and nothing of how they were found. Empty if it has no data.
pub fn for_page(artifact: &Artifact) -> String {
    let bare =
        |(name, table): (&str, &Value)| (name.into(), json!({"columns": table["columns"], "rows": table["rows"]}));
    let all: Map<_, _> = tables(artifact).into_iter().map(bare).collect();
    if all.is_empty() { String::new() } else { Value::Object(all).to_string() }
}

/// What a model is told of one table.
pub fn outline(table: &Value) -> Value {
    let rows = table["rows"].as_array().map_or(&[][..], Vec::as_slice);
    let cell = |cell: &Value| cell.as_str().map_or_else(|| cell.clone(), |text| shorten(text, 100).into());
    let cells = |row: &Value| row.as_array().into_iter().flatten().map(cell).collect::<Vec<_>>();
    let (first, source): (Vec<_>, _) = (rows.iter().take(SAMPLE_ROWS).map(cells).collect(), &table["source"]);
    json!({"query": source["query"], "columns": table["columns"], "row_count": rows.len(), "first_rows": first, "notes": source["notes"]})
}

/// `12 rows of Region and Total`.
pub fn describe(table: &Value) -> String {
    let columns = table["columns"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let rows = counted_large(table["rows"].as_array().map_or(0, Vec::len), "row");
    format!("{rows} of {}", listed(&columns.map(str::to_owned).collect::<Vec<_>>()))
}

/// Gives the next version's `payload` the tables that it lacks, unless its code has no use for them. With
/// `only_named`, those that its code names.
pub fn carry(earlier: &Artifact, payload: &mut Value, only_named: bool) {
    let content = payload["content"].as_str().unwrap_or_default();
    let is_used = |name: &str| content.contains("tandem") && (!only_named || content.contains(name));
    let lacked = |(name, _): &(&str, &Value)| is_used(name) && payload[KEY].get(name).is_none();
    for (name, table) in tables(earlier).into_iter().filter(lacked).collect::<Vec<_>>() {
        payload[KEY][name] = table.clone();
    }
}

pub fn is_name(name: &str) -> bool {
    name.len() <= 64 && name.starts_with(char::is_alphabetic) && name.chars().all(is_in_name)
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The names that its code reads, and that it has no query for.
pub fn lacking(payload: &Value) -> Vec<&str> {
    let read = payload["content"].as_str().unwrap_or_default().split(GLOBAL).skip(1);
    let mut names: Vec<_> = read.filter_map(|rest| rest.split(|c| !is_in_name(c)).next()).collect();
    names.retain(|name| is_name(name) && payload[KEY].get(name).is_none());
    names.sort_unstable();
    names.dedup();
    names
}
