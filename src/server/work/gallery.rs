//! Finding artifacts, across chats.

use super::drawings;
use crate::domain::artifact::{ArtifactFilter, ArtifactSummary, GalleryItem, Head};
use crate::domain::error::{AppError, AppResult};
use crate::domain::page::Page;
use crate::domain::share::Shared;
use crate::server::app::Caller;
use crate::server::store::{artifact_list, shares};

pub const PAGE: usize = 200;
const PAGE_OF_THUMBNAILS: usize = 24;

/// `size` does not bound the list of one thread, which comes whole.
pub async fn list(caller: &Caller, filter: &ArtifactFilter, size: usize) -> AppResult<Page<ArtifactSummary>> {
    artifact_list::list(
        &mut super::projects::narrowed(caller, filter.project_id).await?.snapshot().await?,
        filter,
        size,
    )
    .await
}

/// The types and the languages that the caller's artifacts have.
pub async fn facets(caller: &Caller) -> AppResult<(Vec<String>, Vec<String>)> {
    artifact_list::facets(&mut caller.snapshot().await?).await
}

pub async fn items(caller: &Caller, filter: &ArtifactFilter, thumbnails: bool) -> AppResult<Page<GalleryItem>> {
    let page = list(caller, filter, if thumbnails { PAGE_OF_THUMBNAILS } else { PAGE }).await?;
    let threads = page.items.iter().map(|summary| summary.thread_id);
    let (shared, mut items) = (shares::shown(&mut caller.snapshot().await?, threads).await?, Vec::new());
    for summary in page.items {
        let thumbnail = if thumbnails { thumbnail(caller, summary.clone()).await? } else { None };
        items.push(GalleryItem { is_shared: shared.contains(&Shared::Artifact(summary.id)), summary, thumbnail });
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
