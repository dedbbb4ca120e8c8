//! Artifacts, attachments and threads as files.

use schemars::JsonSchema;
use serde::Deserialize;

use super::artifacts::Hidden;
use crate::domain::artifact::Pick;
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, AttachmentId, ThreadId};
use crate::server::app::Caller;
use crate::server::http::answers::Download;
use crate::server::http::extract::{Path, Query};
use crate::server::work::exports::{self, ExportFormat};
use crate::server::work::messages;

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    format: Option<String>,
    version: Option<i32>,
    #[serde(default)]
    hidden: Hidden,
}

pub async fn artifact(caller: Caller, Path(id): Path<ArtifactId>, Query(wanted): Query<Wanted>) -> AppResult<Download> {
    let (pick, format) = (Pick { id, version: wanted.version }, wanted.format.unwrap_or_default());
    exports::artifact(&caller, pick, format, wanted.hidden.places()).await.map(Download::from)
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
) -> AppResult<Download> {
    exports::thread(&caller, thread, format).await.map(Download::from)
}

pub async fn everything(caller: Caller) -> AppResult<Download> {
    exports::everything(&caller).await.map(Download::from)
}
