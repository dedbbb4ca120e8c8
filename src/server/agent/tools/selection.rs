//! `replace_selection`: changes the range that the user selected, and no other byte.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Output, Revised, Scope, Tool, document, parse, schema};
use crate::domain::artifact::Pick;
use crate::domain::document::Base;
use crate::domain::document::merge::merge;
use crate::domain::error::{AppError, AppResult};
use crate::server::work::anchors::Selected;

pub const REPLACE: Tool = Tool {
    name: "replace_selection",
    description: "Replace the text that the user selected.",
    doing: "Changing the selection…",
    schema: schema::<Arguments>,
    run: |scope, arguments| {
        Box::pin(async move { replace(scope, parse::<Arguments>(&arguments)?.content.trim()).await })
    },
};

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    content: String,
}

pub(super) async fn replace(scope: Scope<'_>, replacement: &str) -> AppResult<Output> {
    let selected = scope.sight.selected.clone();
    let selected =
        selected.ok_or_else(|| AppError::invalid("Nothing is selected. Use edit_document or edit_artifact."))?;
    let Selected { artifact, within, range, .. } = selected.clone();
    let changed = [&within[..range.start], replacement, &within[range.end..]].concat();
    let range = range.start..range.start + replacement.len();
    let next = Selected { within: changed.clone(), range, is_unchanged: false, ..selected };
    let output = match artifact {
        None => {
            let current = scope.document().await?;
            document::write(&scope, current, changed, Base::Text(within), "Changed the selected text.".into()).await?
        }
        Some(id) => {
            let latest = scope.artifact(Pick::latest(id)).await?;
            let (current, syntax) = (latest.source(), latest.syntax());
            let merged = scope.caller.compute(move || merge(&within, &current, &changed, syntax)).await?;
            if !merged.conflicts.is_empty() {
                return Err(AppError::Conflict(
                    "The user has changed the selected text since, so it was left as it is.".into(),
                ));
            }
            let summary = format!("Changed the selected text in '{}'.", latest.name());
            Output {
                revises: Revised::from(&latest),
                artifact: Some(latest.with_content(merged.text)?),
                ..Output::new(summary)
            }
        }
    };
    scope.sight.selected = Some(next);
    Ok(output)
}
