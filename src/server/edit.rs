//! What a user changes by hand: the document, the brief and artifacts.

use serde_json::json;

use super::Caller;
use super::store::artifacts::{self, Origin};
use super::store::documents::{self, Write};
use super::store::threads::{self, Locked};
use super::store::{Tx, briefs, revisions};
use crate::domain::artifact::{Artifact, Author, Draft, Pick};
use crate::domain::brief::{Brief, BriefChange};
use crate::domain::document::{Base, Cause, Document};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::domain::merge::Conflict;
use crate::domain::options::Options;

async fn writing_in(caller: &Caller, thread: ThreadId) -> AppResult<(Tx, Locked)> {
    let mut tx = caller.begin().await?;
    let thread = threads::lock(&mut tx, thread).await?;
    Ok((tx, thread))
}

async fn writing_to(caller: &Caller, id: ArtifactId) -> AppResult<(Tx, Locked, Artifact)> {
    let mut tx = caller.begin().await?;
    let thread = artifacts::thread_of(&mut tx, id).await?;
    let thread = threads::lock(&mut tx, thread).await?;
    let latest = artifacts::get(&mut tx, Pick::latest(id)).await?;
    Ok((tx, thread, latest))
}

pub async fn save_document(
    caller: &Caller,
    thread: ThreadId,
    content: String,
    base: Base,
) -> AppResult<(Document, Vec<Conflict>)> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let saved = documents::save(&mut tx, thread, Write { content, base, author: Author::User, cause: None }).await?;
    tx.commit_with(saved).await
}

/// Adds a revision with an earlier one's text.
pub async fn restore_document(caller: &Caller, thread: ThreadId, revision: i32) -> AppResult<Document> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let content = revisions::text(&mut tx, thread.id, revision).await?;
    let write = Write { content, base: Base::Latest, author: Author::User, cause: Some(Cause::Restore) };
    let (document, _) = documents::save(&mut tx, thread, write).await?;
    tx.commit_with(document).await
}

pub async fn review(caller: &Caller, thread: ThreadId, id: Option<i64>, keep: bool) -> AppResult<()> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    documents::review(&mut tx, thread, id, keep).await?;
    tx.commit().await
}

pub async fn settle(caller: &Caller, thread: ThreadId, id: i64, take: bool) -> AppResult<()> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    documents::settle(&mut tx, thread, id, take).await?;
    tx.commit().await
}

pub async fn change_brief(caller: &Caller, thread: ThreadId, changes: Vec<BriefChange>) -> AppResult<Brief> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let brief = briefs::change(&mut tx, thread, changes).await?;
    tx.commit_with(brief).await
}

/// Puts a candidate in its place, and records the choice as the next version of the options.
pub async fn pick_option(caller: &Caller, id: ArtifactId, index: usize) -> AppResult<()> {
    let (mut tx, thread, latest) = writing_to(caller, id).await?;
    let mut options =
        Options::of(&latest).ok_or_else(|| AppError::invalid("That artifact is not a set of options."))?;
    match options.replaces.as_ref().and_then(|passage| passage.artifact_id) {
        Some(target) => {
            let target = artifacts::get(&mut tx, Pick::latest(target)).await?;
            let (target_id, content) = (target.id, options.pick(index, &target.source())?);
            artifacts::write(&mut tx, thread, Some(target_id), target.with_content(content)?, Origin::By(Author::User))
                .await?;
        }
        None => {
            let content = options.pick(index, &documents::get(&mut tx, thread.id).await?.content)?;
            let write = Write { content, base: Base::Latest, author: Author::Agent, cause: Some(Cause::Pick) };
            documents::save(&mut tx, thread, write).await?;
        }
    }
    let picked = Draft { payload: json!(options), ..latest.into_draft() };
    artifacts::write(&mut tx, thread, Some(id), picked, Origin::By(Author::User)).await?;
    tx.commit().await
}

pub async fn create_artifact(caller: &Caller, thread: ThreadId, draft: Draft) -> AppResult<Artifact> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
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
    let (mut tx, thread, latest) = writing_to(caller, id).await?;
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
    let earlier = artifacts::get(&mut caller.begin().await?, Pick::at(id, version)).await?.into_draft();
    add_version(caller, id, None, |latest| Ok(Draft { title: latest.title, ..earlier })).await
}
