//! The artifact panel and the gallery.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use crate::domain::artifact::{ArtifactFilter, ArtifactSummary, ArtifactView, DiffLine, Pick};
use crate::domain::error::AppError;
use crate::domain::ids::ArtifactId;
use crate::domain::thread::Page;
#[cfg(feature = "ssr")]
use {
    super::request::{caller, signed_in_tx},
    crate::server::store::{artifact_list, artifacts},
    crate::server::{edit, off_thread, render},
};

#[server(prefix = "/api/fn", endpoint = "load_artifact", input = Json)]
pub async fn load_artifact(pick: Pick) -> Result<ArtifactView, AppError> {
    render::load_artifact_view(signed_in_tx().await?, pick).await
}

#[server(prefix = "/api/fn", endpoint = "save_artifact", input = Json)]
pub async fn save_artifact(artifact: ArtifactId, content: String, base_version: Option<i32>) -> Result<(), AppError> {
    edit::add_version(&caller().await?, artifact, base_version, |latest| latest.with_content(content)).await.map(drop)
}

#[server(prefix = "/api/fn", endpoint = "restore_artifact", input = Json)]
pub async fn restore_artifact(artifact: ArtifactId, version: i32) -> Result<(), AppError> {
    edit::restore(&caller().await?, artifact, version).await.map(drop)
}

#[server(prefix = "/api/fn", endpoint = "pick_option", input = Json)]
pub async fn pick_option(artifact: ArtifactId, index: usize) -> Result<(), AppError> {
    edit::pick_option(&caller().await?, artifact, index).await
}

#[server(prefix = "/api/fn", endpoint = "rename_artifact", input = Json)]
pub async fn rename_artifact(artifact: ArtifactId, title: String) -> Result<(), AppError> {
    let mut tx = signed_in_tx().await?;
    artifacts::rename(&mut tx, artifact, &title).await?;
    tx.commit().await
}

#[server(prefix = "/api/fn", endpoint = "delete_artifact", input = Json)]
pub async fn delete_artifact(artifact: ArtifactId) -> Result<(), AppError> {
    let mut tx = signed_in_tx().await?;
    artifacts::delete(&mut tx, artifact).await?;
    tx.commit().await
}

#[server(prefix = "/api/fn", endpoint = "diff_versions", input = Json)]
pub async fn diff_versions(artifact: ArtifactId, from: i32, to: i32) -> Result<Vec<Vec<DiffLine>>, AppError> {
    let mut tx = signed_in_tx().await?;
    let old = artifacts::get(&mut tx, Pick::at(artifact, from)).await?;
    let new = artifacts::get(&mut tx, Pick::at(artifact, to)).await?;
    drop(tx);
    off_thread(move || render::diff::hunks(&old.source(), &new.source())).await
}

#[derive(Clone, Serialize, Deserialize)]
pub struct GalleryItem {
    pub summary: ArtifactSummary,
    /// Set in the grid. Empty for a kind that the frame shows.
    pub thumbnail: Option<String>,
}

#[server(prefix = "/api/fn", endpoint = "list_artifacts", input = Json)]
pub async fn list_artifacts(filter: ArtifactFilter, thumbnails: bool) -> Result<Page<GalleryItem>, AppError> {
    let mut tx = signed_in_tx().await?;
    let page = artifact_list::list(&mut tx, &filter, if thumbnails { 24 } else { 200 }).await?;
    let mut items = Vec::new();
    for summary in page.items {
        let artifact = if thumbnails { artifacts::find(&mut tx, Pick::latest(summary.id)).await? } else { None };
        let thumbnail = futures::future::OptionFuture::from(artifact.map(render::thumbnail)).await.transpose()?;
        items.push(GalleryItem { summary, thumbnail });
    }
    Ok(Page { items, next: page.next })
}

/// The types and the languages that the user's artifacts have.
#[server(prefix = "/api/fn", endpoint = "artifact_facets", input = Json)]
pub async fn artifact_facets() -> Result<(Vec<String>, Vec<String>), AppError> {
    artifact_list::facets(&mut signed_in_tx().await?).await
}
