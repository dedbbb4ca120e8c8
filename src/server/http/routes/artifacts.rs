//! Artifacts and their versions.

use axum::Json;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::AtVersion;
use crate::domain::artifact::{Artifact, ArtifactFilter, Draft, Pick};
use crate::domain::chart::Chart;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::server::http::extract::{Body, Path, Query};
use crate::server::store::preview_storage::{self, Storage};
use crate::server::store::{artifact_list, artifacts};
use crate::server::{Caller, dataset, edit, off_thread, render};

const PAGE: usize = 200;

pub async fn create(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(draft): Body<Draft>,
) -> AppResult<Json<Artifact>> {
    edit::create_artifact(&caller, thread, draft).await.map(Json)
}

pub async fn list(caller: Caller, Query(filter): Query<ArtifactFilter>) -> AppResult<Json<Value>> {
    let page = artifact_list::list(&mut caller.begin().await?, &filter, PAGE).await?;
    Ok(Json(json!({"artifacts": page.items, "next": page.next})))
}

pub async fn show(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Query(AtVersion { version }): Query<AtVersion>,
) -> AppResult<Json<Artifact>> {
    artifacts::get(&mut caller.begin().await?, Pick { id, version }).await.map(Json)
}

#[derive(Deserialize)]
pub struct Titled {
    title: String,
}

pub async fn rename(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Body(Titled { title }): Body<Titled>,
) -> AppResult<Json<Artifact>> {
    let mut tx = caller.begin().await?;
    let artifact = artifacts::rename(&mut tx, id, &title).await?;
    tx.commit_with(Json(artifact)).await
}

pub async fn delete(caller: Caller, Path(id): Path<ArtifactId>) -> AppResult<StatusCode> {
    let mut tx = caller.begin().await?;
    artifacts::delete(&mut tx, id).await?;
    tx.commit_with(StatusCode::NO_CONTENT).await
}

pub async fn versions(caller: Caller, Path(id): Path<ArtifactId>) -> AppResult<Json<Value>> {
    Ok(Json(json!({"versions": artifacts::versions(&mut caller.begin().await?, id).await?})))
}

#[derive(Deserialize)]
pub struct NextVersion {
    payload: Value,
    title: Option<String>,
    base_version: Option<i32>,
}

pub async fn add_version(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Body(next): Body<NextVersion>,
) -> AppResult<Json<Artifact>> {
    let change = |latest: Artifact| {
        let mut payload = next.payload;
        // A script that sends only the new text means the same language.
        if let (Some(fields), Some(language)) = (payload.as_object_mut(), latest.payload.get("language")) {
            fields.entry("language").or_insert_with(|| language.clone());
        }
        Ok(Draft { artifact_type: latest.artifact_type, title: next.title.or(latest.title), payload })
    };
    edit::add_version(&caller, id, next.base_version, change).await.map(Json)
}

pub async fn storage(caller: Caller, Path(id): Path<ArtifactId>) -> AppResult<Json<Storage>> {
    preview_storage::get(&mut caller.begin().await?, id).await.map(Json)
}

pub async fn store(caller: Caller, Path(id): Path<ArtifactId>, Body(storage): Body<Storage>) -> AppResult<StatusCode> {
    let mut tx = caller.begin().await?;
    preview_storage::put(&mut tx, id, storage).await?;
    tx.commit_with(StatusCode::NO_CONTENT).await
}

pub async fn refresh(caller: Caller, Path(id): Path<ArtifactId>) -> AppResult<Json<Artifact>> {
    dataset::figures::refresh(&caller, id).await?;
    artifacts::get(&mut caller.begin().await?, Pick::latest(id)).await.map(Json)
}

#[derive(Deserialize)]
pub struct Toggled {
    version: Option<i32>,
    /// Indexes of series, with commas between them.
    #[serde(default)]
    hidden: String,
}

/// For a legend that was clicked.
pub async fn drawing(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Query(Toggled { version, hidden }): Query<Toggled>,
) -> AppResult<Json<Value>> {
    let artifact = artifacts::get(&mut caller.begin().await?, Pick { id, version }).await?;
    let hidden: Vec<_> = hidden.split(',').filter_map(|index| index.parse().ok()).collect();
    let html = off_thread(move || Chart::of(&artifact).map(|chart| render::chart::layouts(&chart, &hidden))).await?;
    Ok(Json(json!({"html": html.map_err(AppError::Invalid)?})))
}
