//! `update_document` and `append_to_document`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Output, Scope, Tool, parse, schema};
use crate::domain::artifact::Author;
use crate::domain::document;
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::counted;
use crate::server::store::documents;

pub const UPDATE: Tool = Tool {
    name: "update_document",
    description: "Replace the whole shared document with new markdown.",
    doing: "Writing the document…",
    schema: schema::<Arguments>,
    run: |scope, arguments| Box::pin(update(scope, arguments)),
};

pub const APPEND: Tool = Tool {
    name: "append_to_document",
    description: "Add markdown to the end of the shared document.",
    doing: "Adding to the document…",
    schema: schema::<Arguments>,
    run: |scope, arguments| Box::pin(append(scope, arguments)),
};

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    content: String,
    #[schemars(skip)]
    base_revision: Option<i32>,
}

/// What the caller knows of the document. The default, for a script, takes the latest as its base.
#[derive(Default)]
pub struct Seen {
    revision: Option<i32>,
    only_outline: bool,
    /// A revision that a result holds, which the model reads on its next call.
    being_shown: Option<i32>,
}

impl Seen {
    pub fn by_model(revision: i32, whole: bool) -> Self {
        Self { revision: Some(revision), only_outline: !whole, being_shown: None }
    }

    pub fn next_call(&mut self) {
        self.revision = self.being_shown.take().or(self.revision);
    }
}

async fn update(scope: Scope<'_>, arguments: Value) -> AppResult<Output> {
    let Arguments { content, base_revision } = parse(&arguments)?;
    if scope.seen.only_outline {
        return Err(AppError::invalid(
            "You have seen only the document's outline, so replacing it would lose text. Use append_to_document.",
        ));
    }
    let current = documents::get(scope.tx, scope.thread.id).await?;
    let base = scope.seen.revision.or(base_revision).unwrap_or(current.revision);
    if base != current.revision {
        scope.seen.being_shown = Some(current.revision);
        let summary = "The document was edited meanwhile, so it was not replaced. Make the change again on its current text, given in `data`.";
        return Ok(Output { refused: true, data: Some(json!(current)), ..Output::new(summary) });
    }
    let words = content.split_whitespace().count();
    let saved = documents::save(scope.tx, scope.thread, content, base, Author::Agent).await?;
    scope.seen.revision = Some(saved.revision);
    Ok(Output::new(format!("Wrote the document ({}).", counted(words, "word"))))
}

/// Adding to the end overwrites nothing, so any base will do.
async fn append(scope: Scope<'_>, arguments: Value) -> AppResult<Output> {
    let Arguments { content, .. } = parse(&arguments)?;
    if content.trim().is_empty() {
        return Err(AppError::invalid("`content` is empty. Give the markdown to add."));
    }
    let current = documents::get(scope.tx, scope.thread.id).await?;
    let extended = document::append(&current.content, &content);
    let saved = documents::save(scope.tx, scope.thread, extended, current.revision, Author::Agent).await?;
    if scope.seen.revision == Some(current.revision) {
        scope.seen.revision = Some(saved.revision);
    }
    Ok(Output::new(format!("Added {} to the document.", counted(content.split_whitespace().count(), "word"))))
}
