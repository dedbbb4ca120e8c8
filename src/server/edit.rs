//! What a user changes by hand: the document and artifacts.

use super::Caller;
use super::store::artifacts::{self, Origin};
use super::store::{documents, threads};
use crate::domain::artifact::{Artifact, Author, Draft, Pick};
use crate::domain::document::Document;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, ThreadId};

pub async fn save_document(
    caller: &Caller,
    thread: ThreadId,
    content: String,
    base_revision: i32,
) -> AppResult<Document> {
    let mut tx = caller.begin().await?;
    let thread = threads::lock(&mut tx, thread).await?;
    let document = documents::save(&mut tx, thread, content, base_revision, Author::User).await?;
    tx.commit_with(document).await
}

pub async fn create_artifact(caller: &Caller, thread: ThreadId, draft: Draft) -> AppResult<Artifact> {
    let mut tx = caller.begin().await?;
    let thread = threads::lock(&mut tx, thread).await?;
    let artifact = artifacts::write(&mut tx, thread, None, draft, Origin::By(Author::User)).await?;
    tx.commit_with(artifact).await
}

/// Adds the version that `change` makes of the latest. With a base, only if that is still the latest.
pub async fn add_version(
    caller: &Caller,
    id: ArtifactId,
    base_version: Option<i32>,
    change: impl FnOnce(Artifact) -> AppResult<Draft>,
) -> AppResult<Artifact> {
    let mut tx = caller.begin().await?;
    let thread = artifacts::thread_of(&mut tx, id).await?;
    let thread = threads::lock(&mut tx, thread).await?;
    let latest = artifacts::get(&mut tx, Pick::latest(id)).await?;
    check_base(&latest, base_version)?;
    let artifact = artifacts::write(&mut tx, thread, Some(id), change(latest)?, Origin::By(Author::User)).await?;
    tx.commit_with(artifact).await
}

pub fn check_base(latest: &Artifact, base_version: Option<i32>) -> AppResult<()> {
    match base_version.filter(|base| *base != latest.version) {
        Some(base) => Err(AppError::Conflict(format!(
            "The artifact is at version {}, and this change was made to version {base}. Nothing was saved.",
            latest.version
        ))),
        None => Ok(()),
    }
}

/// Adds a version with an earlier one's payload.
pub async fn restore(caller: &Caller, id: ArtifactId, version: i32) -> AppResult<Artifact> {
    let payload = artifacts::get(&mut caller.begin().await?, Pick::at(id, version)).await?.payload;
    add_version(caller, id, None, |latest| Ok(Draft { payload, ..latest.into_draft() })).await
}
