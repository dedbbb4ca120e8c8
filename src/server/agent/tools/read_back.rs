//! `list_artifacts` and `get_artifact`: how the model reads what its prompt only points at.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{IdArgument, Output, Scope, Tool, parse, schema};
use crate::domain::artifact::ArtifactSummary;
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
}

async fn list(scope: Scope<'_>) -> AppResult<Output> {
    let artifacts = artifact_list::of_thread(scope.tx, scope.thread.id).await?;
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

async fn get(mut scope: Scope<'_>, arguments: Value) -> AppResult<Output> {
    let Arguments { artifact_id, version } = parse(&arguments)?;
    let artifact = scope.artifact(artifact_id.pick(version)).await?;
    let summary = format!("Read '{}', version {}.", artifact.name(), artifact.version);
    Ok(Output { data: Some(json!(artifact)), ..Output::new(summary) })
}
