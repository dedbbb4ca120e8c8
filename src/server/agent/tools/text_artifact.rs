//! `create_artifact` and `edit_artifact`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{IdArgument, Output, Scope, Tool, parse, schema, selection};
use crate::domain::artifact::Draft;
use crate::domain::edits::{self, Edit};
use crate::domain::error::{AppError, AppResult};
use crate::domain::kind::{Kind, Text};
use crate::domain::language;
use crate::domain::text::{counted, one_line};
use crate::server::edit::check_base;

pub const CREATE: Tool = Tool {
    name: "create_artifact",
    description: "Create a text artifact: code, a page or a separate piece of writing.",
    doing: "Writing an artifact…",
    schema: || {
        let mut schema = schema::<Create>();
        schema["properties"]["artifact_type"]["enum"] = json!(text_types());
        schema
    },
    run: |scope, arguments| Box::pin(async move { create(&arguments, scope.sight.design) }),
};

pub const EDIT: Tool = Tool {
    name: "edit_artifact",
    description: "Change parts of a text artifact by exact find and replace. It makes the next version.",
    doing: "Editing an artifact…",
    schema: schema::<Change>,
    run: |scope, arguments| Box::pin(edit(scope, arguments)),
};

#[derive(Deserialize, JsonSchema)]
struct Create {
    artifact_type: String,
    title: String,
    content: String,
    /// For code.
    language: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Change {
    artifact_id: IdArgument,
    edits: Vec<Edit>,
    #[schemars(skip)]
    base_version: Option<i32>,
}

fn text_types() -> Vec<&'static str> {
    Kind::ALL.iter().filter(|kind| kind.is_text()).map(|kind| kind.facts().artifact_type).collect()
}

fn create(arguments: &Value, design: bool) -> AppResult<Output> {
    let Create { artifact_type, title, content, language } = parse(arguments)?;
    let kind = Kind::of(&artifact_type.to_lowercase()).filter(|kind| kind.is_text()).ok_or_else(|| {
        AppError::Invalid(format!(
            "artifact_type must be one of {}. For a chart, call chart_generator.",
            text_types().join(", ")
        ))
    })?;
    let kind = if design && kind == Kind::Html { Kind::Design } else { kind };
    if content.trim().is_empty() {
        return Err(AppError::invalid("`content` is empty. Give the artifact's whole text."));
    }
    let given = language.as_deref().and_then(language::canonical);
    let language = match kind {
        Kind::Code => given.or_else(|| language::of_file(&title)),
        Kind::React => given.filter(|given| given == "tsx").or(Some("jsx".into())),
        _ => Some(kind.facts().language.into()),
    };
    let summary = format!("Created '{}' ({}).", one_line(&title), counted(content.lines().count(), "line"));
    Ok(Output {
        artifact: Some(Draft::text(kind, title, &Text { content, language, cut_off: false })),
        ..Output::new(summary)
    })
}

async fn edit(mut scope: Scope<'_>, arguments: Value) -> AppResult<Output> {
    let Change { artifact_id, edits, base_version } = parse(&arguments)?;
    let latest = scope.artifact(artifact_id.pick(None)).await?;
    if let Some(selected) = scope.sight.selected_in(Some(latest.id)) {
        let replacement = selected.edited(&edits)?;
        return selection::replace(scope, &replacement).await;
    }
    check_base(&latest, base_version)?;
    let content = latest.content().ok_or_else(|| {
        AppError::invalid("That artifact is not text. To change a chart, call chart_generator with its artifact_id.")
    })?;
    let content = edits::apply(content, &edits)?;
    let summary =
        format!("Made {} to '{}', now version {}.", counted(edits.len(), "edit"), latest.name(), latest.version + 1);
    Ok(Output { revises: Some(latest.id), artifact: Some(latest.with_content(content)?), ..Output::new(summary) })
}
