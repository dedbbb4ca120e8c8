//! The artifact panel and the gallery.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::artifact::preview::Started;
use crate::domain::artifact::{ArtifactFilter, ArtifactSummary, ArtifactView, DiffLine, GalleryItem, Pick, SavedEdit};
use crate::domain::error::AppError;
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::domain::page::Page;
#[cfg(feature = "ssr")]
use {
    crate::api::request::caller,
    crate::server::work::{artifacts, gallery, numbers, previews},
};

#[server(prefix = "/api/fn", endpoint = "load_artifact", input = Json)]
pub async fn load_artifact(pick: Pick) -> Result<ArtifactView, AppError> {
    artifacts::view(&caller().await?, pick).await
}

/// The newest few that match.
#[server(prefix = "/api/fn", endpoint = "find_artifacts", input = Json)]
pub async fn find_artifacts(q: String) -> Result<Vec<ArtifactSummary>, AppError> {
    let filter = ArtifactFilter { q: Some(q), ..ArtifactFilter::default() };
    Ok(gallery::list(&caller().await?, &filter, 6).await?.items)
}

#[server(prefix = "/api/fn", endpoint = "save_artifact", input = Json)]
pub async fn save_artifact(artifact: ArtifactId, content: String, base_version: i32) -> Result<SavedEdit, AppError> {
    artifacts::save_edit(&caller().await?, artifact, content, base_version).await
}

#[server(prefix = "/api/fn", endpoint = "rewrite_number", input = Json)]
pub async fn rewrite_number(
    artifact: ArtifactId,
    version: i32,
    link: String,
    copy: [usize; 2],
    words: String,
) -> Result<(), AppError> {
    numbers::rewrite(&caller().await?, artifact, version, link, copy, words).await
}

#[server(prefix = "/api/fn", endpoint = "restore_artifact", input = Json)]
pub async fn restore_artifact(artifact: ArtifactId, version: i32) -> Result<(), AppError> {
    artifacts::restore(&caller().await?, artifact, version).await
}

#[server(prefix = "/api/fn", endpoint = "pick_option", input = Json)]
pub async fn pick_option(artifact: ArtifactId, index: usize) -> Result<(), AppError> {
    artifacts::pick_option(&caller().await?, artifact, index).await
}

/// Gives the version that has the new title.
#[server(prefix = "/api/fn", endpoint = "rename_artifact", input = Json)]
pub async fn rename_artifact(artifact: ArtifactId, title: String) -> Result<i32, AppError> {
    Ok(artifacts::rename(&caller().await?, artifact, &title).await?.version)
}

#[server(prefix = "/api/fn", endpoint = "delete_artifact", input = Json)]
pub async fn delete_artifact(artifact: ArtifactId) -> Result<(), AppError> {
    artifacts::delete(&caller().await?, artifact).await
}

#[server(prefix = "/api/fn", endpoint = "diff_versions", input = Json)]
pub async fn diff_versions(artifact: ArtifactId, from: i32, to: i32) -> Result<Vec<Vec<DiffLine>>, AppError> {
    artifacts::diff(&caller().await?, artifact, from, to).await
}

#[server(prefix = "/api/fn", endpoint = "report_preview", input = Json)]
pub async fn report_preview(thread: ThreadId, started: Started) -> Result<(), AppError> {
    previews::started(&caller().await?, thread, started).await
}

#[server(prefix = "/api/fn", endpoint = "list_artifacts", input = Json)]
pub async fn list_artifacts(filter: ArtifactFilter, thumbnails: bool) -> Result<Page<GalleryItem>, AppError> {
    gallery::items(&caller().await?, &filter, thumbnails).await
}

/// The types and the languages that the user's artifacts have.
#[server(prefix = "/api/fn", endpoint = "artifact_facets", input = Json)]
pub async fn artifact_facets() -> Result<(Vec<String>, Vec<String>), AppError> {
    gallery::facets(&caller().await?).await
}
