//! What the browser's pages show: read in one transaction, which is given up before anything is drawn.

use super::agent::catalogue;
use super::store::{artifact_list, artifacts, briefs, datasets, documents, messages, shares, threads};
use super::work::drawings;
use super::{Caller, render};
use crate::domain::artifact::{ArtifactFilter, ArtifactSummary, ArtifactView, GalleryItem, Head, Pick};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{MessageId, ThreadId};
use crate::domain::opening::Opening;
use crate::domain::thread::Page;

/// Few, so that a long chat opens as quickly as a short one.
const FIRST_MESSAGES: i64 = 40;

pub async fn opening(
    caller: &Caller,
    thread: Option<ThreadId>,
    pick: Option<Pick>,
    message: Option<MessageId>,
) -> AppResult<Opening> {
    let models = catalogue::labels(&caller.app).await?;
    let (mut tx, user) = (caller.snapshot().await?, Some(caller.user));
    let standing = briefs::standing(&mut tx).await?;
    let Some(id) = thread else { return Ok(Opening { user, models, standing, ..Opening::default() }) };
    let thread = threads::get(&mut tx, id).await?;
    let stored =
        messages::list(&mut tx, id, messages::Window { before: None, reaching: message, size: FIRST_MESSAGES }).await?;
    let document = documents::get(&mut tx, id).await?;
    let brief = briefs::get(&mut tx, id).await?;
    let artifacts = artifact_list::of_thread(&mut tx, id).await?;
    let datasets = datasets::of_thread(&mut tx, id).await?;
    let cursor = messages::cursor(&mut tx, id).await?.to_string();
    let followed = shares::followed(&mut tx, id).await?;
    drop(tx);
    // If the artifact is gone, the panel asks again and says so.
    let open_artifact = match pick {
        Some(pick) => artifact(caller, pick).await.ok(),
        None => None,
    };
    Ok(Opening {
        user,
        models,
        thread: Some(thread),
        messages: render::message_views(stored).await?,
        document,
        brief,
        standing,
        artifacts,
        datasets,
        followed,
        open_artifact,
        cursor,
    })
}

pub async fn artifact(caller: &Caller, pick: Pick) -> AppResult<ArtifactView> {
    let mut tx = caller.snapshot().await?;
    let (artifact, versions) = (artifacts::get(&mut tx, pick).await?, artifacts::versions(&mut tx, pick.id).await?);
    drop(tx);
    drawings::view(caller, artifact, versions).await
}

pub async fn gallery(caller: &Caller, filter: &ArtifactFilter, thumbnails: bool) -> AppResult<Page<GalleryItem>> {
    let page = artifact_list::list(&mut caller.snapshot().await?, filter, if thumbnails { 24 } else { 200 }).await?;
    let mut items = Vec::new();
    for summary in page.items {
        let thumbnail = if thumbnails { thumbnail(caller, summary.clone()).await? } else { None };
        items.push(GalleryItem { summary, thumbnail });
    }
    Ok(Page { items, next: page.next })
}

/// `None` if it has just been deleted.
async fn thumbnail(caller: &Caller, summary: ArtifactSummary) -> AppResult<Option<String>> {
    let ArtifactSummary { id, version, artifact_type, title, .. } = summary;
    match drawings::thumbnail(caller, &Head { id, version, artifact_type, title }).await {
        Err(AppError::NotFound(_)) => Ok(None),
        drawn => drawn.map(Some),
    }
}
