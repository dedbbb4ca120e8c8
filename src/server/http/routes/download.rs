//! Artifacts, attachments and threads as files.

use axum::http::HeaderMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::artifacts::Hidden;
use crate::domain::artifact::Pick;
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, AttachmentId, ThreadId};
use crate::server::app::Caller;
use crate::server::export::paper::Paper;
use crate::server::http::answers::Download;
use crate::server::http::extract::{Path, Query, paper_of};
use crate::server::work::exports::{self, ExportFormat, WordChoices};
use crate::server::work::messages;

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    format: Option<String>,
    version: Option<i32>,
    #[serde(default)]
    hidden: Hidden,
}

#[derive(Deserialize, JsonSchema)]
pub struct ForWord {
    /// Without it, that of the region in `Accept-Language`. A template has its own.
    paper: Option<Paper>,
    /// Adds a table of contents.
    #[serde(default)]
    contents: bool,
    /// Adds the document's open comments.
    #[serde(default)]
    comments: bool,
}

impl ForWord {
    fn choices(self, headers: &HeaderMap) -> WordChoices {
        WordChoices {
            paper: self.paper.unwrap_or_else(|| paper_of(headers)),
            contents: self.contents,
            comments: self.comments,
        }
    }
}

pub async fn artifact(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Query(wanted): Query<Wanted>,
    Query(word): Query<ForWord>,
    headers: HeaderMap,
) -> AppResult<Download> {
    let (pick, format) = (Pick { id, version: wanted.version }, wanted.format.unwrap_or_default());
    exports::artifact(&caller, pick, format, wanted.hidden.places(), word.choices(&headers)).await.map(Download::from)
}

pub async fn attached(caller: Caller, Path(id): Path<AttachmentId>) -> AppResult<Download> {
    messages::attachment(&caller, id).await.map(Download::from)
}

#[derive(Deserialize, JsonSchema)]
pub struct Export {
    #[serde(default)]
    format: ExportFormat,
}

pub async fn thread(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(Export { format }): Query<Export>,
    Query(word): Query<ForWord>,
    headers: HeaderMap,
) -> AppResult<Download> {
    exports::thread(&caller, thread, format, word.choices(&headers)).await.map(Download::from)
}

pub async fn everything(caller: Caller) -> AppResult<Download> {
    exports::everything(&caller).await.map(Download::from)
}
