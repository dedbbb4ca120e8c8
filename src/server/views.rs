//! What the browser's pages show: read in one transaction, which is given up before anything is drawn.

use super::agent::catalogue;
use super::store::{Tx, artifact_list, artifacts, briefs, datasets, documents, messages, threads};
use super::{Caller, render};
use crate::domain::artifact::{Artifact, ArtifactFilter, ArtifactView, GalleryItem, Pick};
use crate::domain::error::AppResult;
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
    // If the artifact is gone, the panel asks again and says so.
    let open_artifact = match pick {
        Some(pick) => artifact(tx, pick).await.ok(),
        None => tx.commit_with(None).await?,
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
        open_artifact,
        cursor,
    })
}

pub async fn artifact(mut tx: Tx, pick: Pick) -> AppResult<ArtifactView> {
    let artifact = artifacts::get(&mut tx, pick).await?;
    render::artifact_view(tx, artifact).await
}

pub async fn gallery(mut tx: Tx, filter: &ArtifactFilter, thumbnails: bool) -> AppResult<Page<GalleryItem>> {
    let page = artifact_list::list(&mut tx, filter, if thumbnails { 24 } else { 200 }).await?;
    let mut to_draw = Vec::new();
    for summary in &page.items {
        to_draw.push(if thumbnails { artifacts::find(&mut tx, Pick::latest(summary.id)).await? } else { None });
    }
    drop(tx);
    let thumbnails = futures::future::try_join_all(to_draw.into_iter().map(thumbnail)).await?;
    let items = page.items.into_iter().zip(thumbnails).map(|(summary, thumbnail)| GalleryItem { summary, thumbnail });
    Ok(Page { items: items.collect(), next: page.next })
}

async fn thumbnail(artifact: Option<Artifact>) -> AppResult<Option<String>> {
    futures::future::OptionFuture::from(artifact.map(render::thumbnail)).await.transpose()
}
