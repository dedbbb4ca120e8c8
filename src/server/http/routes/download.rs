//! Artifacts, attachments and threads as files.

use schemars::JsonSchema;
use serde::Deserialize;

use super::artifacts::Hidden;
use crate::domain::artifact::Pick;
use crate::domain::attachment::File;
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, AttachmentId, ThreadId};
use crate::server::Caller;
use crate::server::export::{self, Content, ExportFormat};
use crate::server::http::answers::Download;
use crate::server::http::extract::{Path, Query};
use crate::server::store::{artifacts, attachments};

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    format: Option<String>,
    version: Option<i32>,
    #[serde(default)]
    hidden: Hidden,
}

pub async fn artifact(caller: Caller, Path(id): Path<ArtifactId>, Query(wanted): Query<Wanted>) -> AppResult<Download> {
    let permit = caller.app.permits.drawings.take(caller.user).await?;
    let artifact = artifacts::get(&mut caller.begin().await?, Pick { id, version: wanted.version }).await?;
    let (name, content) = permit
        .run(move || {
            export::artifact::file(&artifact, wanted.format.as_deref().unwrap_or_default(), &wanted.hidden.places())
        })
        .await??;
    Ok(Download::named(name, Content::Bytes(content)))
}

pub async fn attached(caller: Caller, Path(id): Path<AttachmentId>) -> AppResult<Download> {
    let File { name, media_type, bytes } = attachments::get(&mut caller.begin().await?, id).await?;
    Ok(Download { name, media_type, content: Content::Bytes(bytes) })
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
    export::file(&caller, thread, format).await.map(|(name, content)| Download::named(name, content))
}

pub async fn everything(caller: Caller) -> AppResult<Download> {
    export::archive::of_user(&caller).await.map(|(name, file)| Download::named(name, Content::File(file)))
}
