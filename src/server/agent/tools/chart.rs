//! `chart_generator`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{IdArgument, Output, Scope, Tool, parse};
use crate::domain::artifact::Draft;
use crate::domain::chart::{Chart, ChartKind};
use crate::domain::error::{AppError, AppResult};
use crate::domain::kind::Kind;
use crate::domain::limits::TITLE_CHARS;
use crate::domain::text::{counted, shorten};

pub const GENERATE: Tool = Tool {
    name: "chart_generator",
    description: "Draw a line, bar or pie chart beside the chat.",
    doing: "Drawing a chart…",
    schema,
    run: |scope, arguments| Box::pin(generate(scope, arguments)),
};

/// Narrower than what [`Chart::read`] accepts: this is the shape that we ask for.
fn schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "chart_type": {"type": "string", "enum": ["line", "bar", "pie"]},
            "title": {"type": "string"},
            "data": {
                "type": "array",
                "description": "Rows such as {\"name\": \"Q1\", \"value\": 30}. For several series, give each row a number under each series' name in place of value.",
                "items": {
                    "type": "object",
                    "properties": {"name": {"type": "string"}},
                    "required": ["name"],
                    "additionalProperties": {"type": "number"},
                },
            },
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
    chart_type: String,
    artifact_id: Option<IdArgument>,
}

async fn generate(mut scope: Scope<'_>, arguments: Value) -> AppResult<Output> {
    let Arguments { chart_type, artifact_id } = parse(&arguments)?;
    let chart =
        ChartKind::parse(&chart_type).and_then(|kind| Chart::read(kind, &arguments)).map_err(AppError::Invalid)?;
    let kind = Kind::Chart(chart.kind);

    let earlier = match artifact_id.filter(|id| id.0 != 0) {
        Some(id) => Some(scope.artifact(id.pick(None)).await?),
        None => None,
    };
    if let Some(other) = earlier.as_ref().filter(|earlier| !matches!(earlier.kind(), Some(Kind::Chart(_)))) {
        return Err(AppError::Invalid(format!(
            "Artifact {} is not a chart. Leave out artifact_id to make a new one.",
            other.id
        )));
    }
    // An artifact keeps its type, so a chart of another type is a new one.
    let revises = earlier.filter(|earlier| earlier.kind() == Some(kind)).map(|earlier| earlier.id);

    let title = (!chart.title.is_empty()).then(|| shorten(&chart.title, TITLE_CHARS));
    let summary = format!(
        "{} {}{} with {}.",
        if revises.is_some() { "Updated the" } else { "Created a" },
        kind.facts().label.to_lowercase(),
        title.as_ref().map(|title| format!(" titled '{title}'")).unwrap_or_default(),
        counted(chart.labels.len(), "data point"),
    );
    let draft = Draft { artifact_type: kind.facts().artifact_type.into(), title, payload: chart.payload() };
    Ok(Output { artifact: Some(draft), revises, ..Output::new(summary) })
}
