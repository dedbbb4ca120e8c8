//! `list_artifacts` and `get_artifact`: how the model reads what its prompt only points at.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{IdArgument, Output, Scope, Tool, parse, schema};
use crate::domain::artifact::{ArtifactSummary, data};
use crate::domain::error::AppResult;
use crate::domain::text::counted;
use crate::server::store::artifact_list;

pub const LIST: Tool = Tool {
    name: "list_artifacts",
    description: "List this chat's artifacts, newest first, without their content.",
    doing: "Looking at the artifacts…",
    schema: || json!({"type": "object", "properties": {}}),
    run: |scope, _| Box::pin(list(scope)),
};

pub const GET: Tool = Tool {
    name: "get_artifact",
    description: "Read one artifact's content or data.",
    doing: "Reading an artifact…",
    schema: schema::<Arguments>,
    run: |scope, arguments| Box::pin(get(scope, arguments)),
};

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    artifact_id: IdArgument,
    /// The latest, if left out.
    version: Option<i32>,
    /// To read on in a long one.
    offset: Option<usize>,
}

async fn list(scope: Scope<'_>) -> AppResult<Output> {
    let artifacts = artifact_list::of_thread(&mut scope.read().await?, scope.thread).await?;
    let entry = |artifact: &ArtifactSummary| {
        json!({
            "id": artifact.id,
            "artifact_type": artifact.artifact_type,
            "title": artifact.title,
            "turn_index": artifact.turn_index,
            "version": artifact.version,
        })
    };
    let summary = format!("Found {} in this chat.", counted(artifacts.len(), "artifact"));
    Ok(Output {
        data: Some(json!({"artifacts": artifacts.iter().map(entry).collect::<Vec<_>>()})),
        ..Output::new(summary)
    })
}

async fn get(scope: Scope<'_>, arguments: Value) -> AppResult<Output> {
    let Arguments { artifact_id, version, offset } = parse(&arguments)?;
    let artifact = scope.artifact(artifact_id.pick(version.filter(|version| *version != 0))).await?;
    let summary = format!("Read '{}', version {}.", artifact.name(), artifact.version);
    let source = artifact.content().map_or_else(|| artifact.payload.to_string(), str::to_owned);
    let start = source.floor_char_boundary(offset.unwrap_or(0));
    let end = source.floor_char_boundary(start.saturating_add(scope.sight.read_limit.unwrap_or(usize::MAX)));
    let mut data = json!(artifact);
    if end - start < source.len() {
        let read_to = scope.sight.read_to.entry(artifact.id).or_default();
        if start <= *read_to {
            *read_to = if end == source.len() { usize::MAX } else { end.max(*read_to) };
        }
        data["payload"] = json!({"part": source[start..end], "next_offset": (end < source.len()).then_some(end), "bytes": source.len()});
    }
    // An app's rows would fill a model's window.
    for (name, table) in data::tables(&artifact).into_iter().filter(|_| scope.sight.read_limit.is_some()) {
        data["payload"][data::KEY][name] = data::outline(table);
    }
    Ok(Output { data: Some(data), ..Output::new(summary) })
}
