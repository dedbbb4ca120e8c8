//! `query_dataset`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{IdArgument, Output, Revised, Scope, Tool, parse};
use crate::domain::artifact::kind::Kind;
use crate::domain::data::query::{Function, PERIODS, Query, Source};
use crate::domain::data::table::{FORMATS, Table};
use crate::domain::error::AppResult;
use crate::domain::text::{counted_large, shorten};
use crate::server::dataset::figures;
use crate::server::dataset::query::Outcome;
use crate::server::work::{queries, refresh};

/// What a model gets of a result. A script gets it all.
pub const MODEL_ROWS: usize = 50;
const MODEL_CELL_CHARS: usize = 200;

pub const QUERY: Tool = Tool {
    name: "query_dataset",
    description: "Compute from the uploaded datasets. Give `sql` alone, or else dataset_id with filters, groups and aggregates.",
    doing: "Querying the data…",
    schema: || {
        let mut schema = schema();
        schema["properties"]["save_as_table"] =
            json!({"type": "string", "description": "A title, to show the whole result to the user as a table."});
        schema["properties"]["artifact_id"] =
            json!({"type": "integer", "description": "Only to make the next version of a saved table."});
        schema["properties"][FORMATS] = json!({
            "type": "object",
            "description": "How to write the saved table's numbers, by example: {\"Sales\": \"€1,234\", \"Growth\": \"12.3%\"}. 0.12 reads as 12%.",
            "additionalProperties": {"type": "string"},
        });
        schema
    },
    run: |scope, arguments| Box::pin(run(scope, arguments)),
};

/// Narrower than what [`Query`] accepts: this is the shape that we ask for.
pub fn schema() -> Value {
    let text = json!({"type": "string"});
    let names = |description: &str| json!({"type": "array", "items": text, "description": description});
    let list = |properties: Value, required: &[&str]| json!({"type": "array", "items": {"type": "object", "properties": properties, "required": required}});
    let ops = ["=", "!=", "<", "<=", ">", ">=", "between", "contains", "empty", "not_empty"];
    let value = json!({"type": "string", "description": "A date may be a year or a month."});
    json!({
        "type": "object",
        "properties": {
            "sql": {"type": "string", "description": "One PostgreSQL SELECT over the datasets' tables."},
            "dataset_id": {"type": "integer"},
            "filters": list(json!({"column": text, "op": {"type": "string", "enum": ops}, "value": value, "values": names("In place of value: any of these, or the two ends for between.")}), &["column", "op"]),
            "group_by": names(&format!("Columns. Wrap a date column in a period, as in month(Date): {}.", PERIODS.join(", "))),
            "aggregates": list(json!({"fn": {"type": "string", "enum": Function::ALL}, "column": text, "as": text}), &["fn"]),
            "columns": names("For rows as they are, with no groups."),
            "split_by": {"type": "string", "description": "One series for each value of this column."},
            "unpivot": names("Wide to long: these columns, or a run such as 1990..2020, become rows of `name` and `value`."),
            "sort": list(json!({"column": text, "descending": {"type": "boolean"}}), &["column"]),
            "limit": {"type": "integer"},
        },
    })
}

/// Where a result came from, and what its reader should know.
pub fn provenance(source: &Source) -> Value {
    let mut told = json!({"source": source.caption()});
    if !source.notes.is_empty() {
        told["notes"] = json!(source.notes);
    }
    told
}

/// A query that groups gives its groups and aggregates, whatever else `columns` asks for.
pub fn ignored(query: &Query) -> Option<String> {
    let others = Query { columns: Vec::new(), filters: Vec::new(), ..query.clone() }.column_names();
    let is_given = |name: &String| {
        others.contains(name) || query.aggregates.iter().any(|aggregate| aggregate.label.as_ref() == Some(name))
    };
    let groups = !query.group_by.is_empty() || !query.aggregates.is_empty();
    (groups && !query.columns.iter().all(is_given)).then(|| "columns".into())
}

#[derive(Deserialize)]
struct Saving {
    artifact_id: Option<IdArgument>,
    formats: Option<BTreeMap<String, String>>,
}

async fn run(scope: Scope<'_>, mut arguments: Value) -> AppResult<Output> {
    unnest_query(&mut arguments);
    let mut take = |name: &str| arguments.as_object_mut().and_then(|fields| fields.remove(name)).unwrap_or_default();
    let mut save = take("save_as_table");
    let Saving { artifact_id, formats } = parse(&json!({"artifact_id": take("artifact_id"), FORMATS: take(FORMATS)}))?;
    let earlier = scope.to_revise(artifact_id, "table", |kind| kind == Kind::Table).await?;
    if let Some(earlier) = earlier.as_ref().filter(|_| save.as_str().is_none_or(str::is_empty)) {
        save = earlier.name().into();
    }
    let (read_limit, query) = (scope.sight.read_limit, parse(&arguments)?);
    let tell = move |outcome: Outcome| {
        let before = earlier.as_ref().map_or(&Value::Null, |earlier| &earlier.payload);
        let formats = figures::formats(&outcome, before, formats.unwrap_or_default())?;
        let mut output = told(outcome, &save, read_limit)?;
        let Some(table) = &mut output.artifact else { return Ok(output) };
        if !formats.is_empty() {
            table.payload[FORMATS] = json!(formats);
            let shown = Table::read(&table.payload).ok().and_then(|table| table.shown().next());
            output.data.get_or_insert_default()["first_row_as_shown"] = json!(shown);
        }
        if let Some(earlier) = earlier {
            table.payload = refresh::as_chosen(&earlier, table.payload.take(), false);
            output.revises = Some(Revised { id: earlier.id, made_from: None });
        }
        Ok(output)
    };
    queries::run(scope.caller, scope.thread, query, tell).await
}

/// Models put it under `query`, as they must for a chart.
fn unnest_query(arguments: &mut Value) {
    let Some(fields) = arguments.as_object_mut().filter(|fields| !fields.contains_key("sql")) else { return };
    match fields.remove("query") {
        Some(Value::Object(query)) => fields.extend(query),
        Some(sql @ Value::String(_)) => fields.extend([("sql".into(), sql)]),
        _ => {}
    }
}

fn told(outcome: Outcome, save: &Value, read_limit: Option<usize>) -> AppResult<Output> {
    let title = save.as_str().filter(|title| !title.is_empty()).map(str::to_owned);
    let artifact = (title.is_some() || save == true).then(|| figures::table(&outcome, title, &[])).transpose()?;

    let mut rows = outcome.table.rows;
    if let Some(mut room) = read_limit {
        rows.truncate(MODEL_ROWS);
        for cell in rows.iter_mut().flatten() {
            if let Value::String(text) = cell {
                *text = shorten(text, MODEL_CELL_CHARS);
            }
        }
        rows.retain(|row| {
            room = room.saturating_sub(json!(row).to_string().len());
            room > 0
        });
    }
    let note = match (outcome.total, rows.len()) {
        (0, _) if outcome.source.query.sql.is_some() => " Text is compared exactly, unless by ILIKE.".into(),
        (0, _) => " Text is compared exactly, unless the op is `contains`.".into(),
        (total, given) if total > given => format!(" Only the first {given} are given."),
        _ => String::new(),
    };
    let (count, source) = (counted_large(outcome.total, "row"), outcome.source.caption());
    let summary = match artifact.as_ref().and_then(|table| table.title.as_ref()) {
        Some(title) => format!("Saved the table '{title}', with {count}.{note}"),
        None => format!("{count} {source}.{note}"),
    };
    let mut data = provenance(&outcome.source);
    (data["columns"], data["rows"], data["row_count"]) =
        (json!(outcome.table.columns), json!(rows), json!(outcome.total));
    let ignored = Vec::from_iter(ignored(&outcome.source.query));
    Ok(Output { artifact, data: Some(data), ignored, ..Output::new(summary) })
}
