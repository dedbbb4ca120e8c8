//! `chart_generator`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::is_blank;
use super::{IdArgument, Output, Revised, Scope, Tool, dataset, parse};
use crate::domain::artifact::Artifact;
use crate::domain::artifact::kind::Kind;
use crate::domain::data::chart::{self, Chart, ChartKind, Look};
use crate::domain::data::query::{Query, Source};
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::counted;
use crate::server::store::datasets;
use crate::server::work::{figures, refresh};

pub const GENERATE: Tool = Tool {
    name: "chart_generator",
    description: "Draw a chart beside the chat. For an uploaded dataset give `query`, and never retype its numbers; otherwise give `data`.",
    doing: "Drawing a chart…",
    schema,
    run: |scope, arguments| Box::pin(generate(scope, arguments)),
};

/// Narrower than what [`Chart::read`] accepts: this is the shape that we ask for.
fn schema() -> Value {
    let mut schema = schema_without_query();
    let fields = &mut schema["properties"];
    fields["query"] = dataset::schema();
    fields["chart_type"]["enum"] = json!(["line", "bar", "pie", "scatter", "area", "histogram"]);
    fields["unit"] = json!({"type": "string", "description": "Such as $, % or kg."});
    fields["fractions_as_percent"] = json!({"type": "boolean", "description": "0.12 reads as 12%."});
    for (name, kind) in [
        ("log_axis", "boolean"),
        ("trend_line", "boolean"),
        ("value_labels", "boolean"),
        ("reference_value", "number"),
        ("reference_label", "string"),
    ] {
        fields[name] = json!({"type": kind});
    }
    schema["required"] = json!(["chart_type", "title"]);
    schema
}

/// For a model with little room, in a chat with no dataset.
pub fn schema_without_query() -> Value {
    json!({
        "type": "object",
        "properties": {
            "chart_type": {"type": "string", "enum": ["line", "bar", "pie", "scatter"]},
            "title": {"type": "string"},
            "data": {
                "type": "array",
                "description": "Rows such as {\"name\": \"Q1\", \"value\": 30}. For several series, give each row a number under each series' name in place of value. In a scatter chart, name is the x number.",
                "items": {
                    "type": "object",
                    "properties": {"name": {"type": "string"}},
                    "required": ["name"],
                    "additionalProperties": {"type": "number"},
                },
            },
            "stacked": {"type": "boolean"},
            "horizontal": {"type": "boolean"},
            "x_axis_title": {"type": "string"},
            "y_axis_title": {"type": "string"},
            "artifact_id": {"type": "integer", "description": "Only to make the next version of an existing chart."},
        },
        "required": ["chart_type", "title", "data"],
    })
}

#[derive(Deserialize)]
struct Arguments {
    #[serde(alias = "type")]
    chart_type: Option<String>,
    artifact_id: Option<IdArgument>,
}

async fn generate(scope: Scope<'_>, arguments: Value) -> AppResult<Output> {
    let Arguments { chart_type, artifact_id } = parse(&arguments)?;
    let earlier = scope.to_revise(artifact_id, "chart", |kind| matches!(kind, Kind::Chart(_))).await?;
    let kind = match (&chart_type, earlier.as_ref().and_then(Artifact::kind)) {
        (None, Some(Kind::Chart(kind))) => kind,
        (name, _) => ChartKind::parse(name.as_deref().unwrap_or_default()).map_err(AppError::Invalid)?,
    };
    let chart = match (query(&scope, &arguments).await?, &earlier) {
        (Some(query), _) => figures::chart(scope.caller, scope.thread, query, Look::read(kind, &arguments)).await?,
        (None, Some(earlier)) if !has_numbers(&arguments) => {
            restyled(earlier, kind, &arguments).map_err(AppError::Invalid)?
        }
        // Typed numbers cannot claim a source.
        (None, _) => Chart { source: None, ..Chart::read(kind, &arguments).map_err(AppError::Invalid)? },
    };

    if let Some(slices) = chart.drawn().next().filter(|_| kind == ChartKind::Pie && chart.labels.len() > 2) {
        let half = slices.values.iter().flatten().sum::<f64>() / 2.0;
        let is_total = |(label, value): &(&String, &Option<f64>)| {
            value.is_some_and(|value| (value - half).abs() < half * 0.005)
                && crate::server::dataset::read::names_total(label)
        };
        if let Some((label, _)) = chart.labels.iter().zip(&slices.values).find(is_total) {
            return Err(AppError::Invalid(format!("{label:?} is the sum of the other slices. Leave it out.")));
        }
    }
    let largest =
        chart.drawn().flat_map(|series| series.values.iter().flatten()).fold(0.1, |most, value| value.abs().max(most));
    if let Some(value) =
        chart.look.reference_value.filter(|value| chart.look.fractions_as_percent && value.abs() > 10.0 * largest)
    {
        return Err(AppError::Invalid(format!(
            "reference_value is a fraction like the values. For {value}%, give {}.",
            value / 100.0
        )));
    }

    let revises = earlier.as_ref().map(|earlier| Revised { id: earlier.id, made_from: None });
    let (mut draft, chart) = scope.caller.compute(move || (chart.draft(), chart)).await?;
    if let Some(earlier) = &earlier {
        draft.payload = refresh::as_chosen(earlier, draft.payload, false);
    }
    let mut summary = format!(
        "{} {}{} with {}.",
        if revises.is_some() { "Updated the" } else { "Created a" },
        Kind::Chart(kind).facts().label.to_lowercase(),
        draft.title.as_ref().map(|title| format!(" titled '{title}'")).unwrap_or_default(),
        counted(chart.labels.len(), "data point"),
    );
    if chart.source.is_none() && earlier.is_some_and(|earlier| Source::of(&earlier.payload).is_some()) {
        summary += " It has typed numbers in place of its query now, so Refresh no longer changes it.";
    }
    let mut ignored = ignored(&arguments, &chart.look, chart.source.is_some());
    ignored.extend(
        chart.source.iter().flat_map(|source| dataset::ignored(&source.query)).map(|key| format!("query.{key}")),
    );
    let data = chart.source.as_ref().map(|source| with_numbers(dataset::provenance(source), &chart));
    Ok(Output { artifact: Some(draft), revises, data, ignored, ..Output::new(summary) })
}

/// In any of the shapes that [`Chart::read`] takes.
fn has_numbers(arguments: &Value) -> bool {
    let mut fields = arguments.as_object().into_iter().flatten();
    let is_empty = |value: &Value| [Value::Null, json!([]), json!({}), json!("")].contains(value);
    fields.any(|(key, value)| !is_empty(value) && (key == "data" || (value.is_array() && key != "omitted")))
}

/// With its numbers and its query, and as much of its look as the arguments leave.
fn restyled(earlier: &Artifact, kind: ChartKind, arguments: &Value) -> Result<Chart, String> {
    let (chart, mut given) = (Chart::of(earlier)?, arguments.as_object().cloned().unwrap_or_default());
    let is_of_type = |key: &str| ["area", "histogram"].contains(&key);
    let has_type = given.contains_key("chart_type") || given.contains_key("type");
    given.retain(|key, value| !value.is_null() && (key != "title" || !is_blank(value)));
    for (key, value) in json!(chart.look).as_object().into_iter().flatten() {
        if !(is_blank(value) || (has_type && is_of_type(key))) {
            given.entry(key).or_insert(value.clone());
        }
    }
    let look = Look::read(kind, &given.into());
    if look.is_histogram() != chart.look.is_histogram() {
        return Err("A histogram has other numbers than any other chart. Give the `query` again.".into());
    }
    Chart { look, ..chart }.checked()
}

/// The model has not seen the numbers that a query gave.
fn with_numbers(mut data: Value, chart: &Chart) -> Value {
    if chart.labels.len() <= dataset::MODEL_ROWS {
        let table = chart.table();
        (data["columns"], data["rows"]) = (json!(table.columns), json!(table.rows));
    } else {
        data["numbers"] = "Too many to give here. get_artifact reads them.".into();
    }
    data
}

fn ignored(arguments: &Value, look: &Look, is_queried: bool) -> Vec<String> {
    let is_taken = |key: &str, value: &Value| match key {
        "chart_type" | "type" | "artifact_id" => true,
        "query" | "sql" | "dataset_id" => is_queried || *value == 0,
        _ => look.shows(key, value) || (!is_queried && chart::reads(arguments, key)),
    };
    let fields = arguments.as_object().into_iter().flatten();
    let unused = fields.filter(|(key, value)| !is_blank(value) && !is_taken(key, value)).map(|(key, _)| key.clone());
    unused.chain(chart::passed_over(arguments).filter(|_| !is_queried).map(|key| format!("data.{key}"))).collect()
}

/// Some models fill every field, so a query beside `data` counts only where there is a dataset to ask.
async fn query(scope: &Scope<'_>, arguments: &Value) -> AppResult<Option<Query>> {
    let given = match &arguments["query"] {
        Value::Null if arguments["sql"].as_str().is_some_and(|sql| !sql.is_empty()) => json!({"sql": arguments["sql"]}),
        Value::String(text) if !text.trim().is_empty() && arguments["data"].is_null() => {
            serde_json::from_str(text).unwrap_or_else(|_| json!({"sql": text}))
        }
        Value::String(json) => serde_json::from_str(json).unwrap_or_default(),
        given => given.clone(),
    };
    let has_data = ![Value::Null, json!([])].contains(&arguments["data"]);
    let is_blank = given.as_object().is_none_or(serde_json::Map::is_empty)
        || (has_data && given["dataset_id"] == 0 && is_blank(&given["sql"]));
    if is_blank || (has_data && datasets::of_thread(&mut scope.read().await?, scope.thread).await?.is_empty()) {
        return Ok(None);
    }
    let mut query: Query = parse(&given)?;
    if query.dataset_id.is_null() {
        query.dataset_id = arguments["dataset_id"].clone();
    }
    Ok(Some(query))
}
