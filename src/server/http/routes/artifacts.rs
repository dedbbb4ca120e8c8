//! Artifacts and their versions.

use axum::Json;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::AtVersion;
use crate::domain::artifact::preview::{Storage, StorageChange};
use crate::domain::artifact::{Artifact, ArtifactFilter, ArtifactSummary, Draft, Pick, Version};
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, DatasetId, ThreadId};
use crate::server::app::Caller;
use crate::server::http::extract::{Body, Path, Query};
use crate::server::work;

pub async fn create(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(draft): Body<Draft>,
) -> AppResult<Json<Artifact>> {
    work::artifacts::create(&caller, thread, draft).await.map(Json)
}

#[derive(Serialize, JsonSchema)]
pub struct Artifacts {
    artifacts: Vec<ArtifactSummary>,
    next: Option<String>,
}

pub async fn list(caller: Caller, Query(filter): Query<ArtifactFilter>) -> AppResult<Json<Artifacts>> {
    let page = work::gallery::list(&caller, &filter, work::gallery::PAGE).await?;
    Ok(Json(Artifacts { artifacts: page.items, next: page.next }))
}

pub async fn show(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Query(AtVersion { version }): Query<AtVersion>,
) -> AppResult<Json<Artifact>> {
    work::artifacts::get(&caller, Pick { id, version }).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
pub struct Titled {
    title: String,
}

pub async fn rename(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Body(Titled { title }): Body<Titled>,
) -> AppResult<Json<Artifact>> {
    work::artifacts::rename(&caller, id, &title).await.map(Json)
}

pub async fn delete(caller: Caller, Path(id): Path<ArtifactId>) -> AppResult<NoContent> {
    work::artifacts::delete(&caller, id).await.map(|()| NoContent)
}

#[derive(Serialize, JsonSchema)]
pub struct Versions {
    versions: Vec<Version>,
}

pub async fn versions(caller: Caller, Path(id): Path<ArtifactId>) -> AppResult<Json<Versions>> {
    Ok(Json(Versions { versions: work::artifacts::versions(&caller, id).await? }))
}

#[derive(Deserialize, JsonSchema)]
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
    let change = |latest: Artifact| Ok(latest.with_payload(next.payload, next.title));
    work::artifacts::add_version(&caller, id, next.base_version, change).await.map(Json)
}

pub async fn storage(caller: Caller, Path(id): Path<ArtifactId>) -> AppResult<Json<Storage>> {
    work::previews::storage(&caller, id).await.map(Json)
}

pub async fn store(caller: Caller, Path(id): Path<ArtifactId>, Body(storage): Body<Storage>) -> AppResult<NoContent> {
    work::previews::replace(&caller, id, storage).await.map(|()| NoContent)
}

pub async fn change_storage(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Body(change): Body<StorageChange>,
) -> AppResult<Json<Storage>> {
    work::previews::change(&caller, id, change).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
pub struct Edition {
    /// Without it, a file of another name is never taken.
    dataset_id: Option<DatasetId>,
}

pub async fn refresh(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Body(Edition { dataset_id }): Body<Edition>,
) -> AppResult<Json<Artifact>> {
    let answers = work::refresh::Answers { picked: dataset_id.as_slice(), ..Default::default() };
    work::refresh::refresh(&caller, id, answers).await?;
    work::artifacts::get(&caller, Pick::latest(id)).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
pub struct Toggled {
    version: Option<i32>,
    #[serde(default)]
    hidden: Hidden,
}

/// Indexes of series, with commas between them.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Hidden(String);

impl Hidden {
    pub fn places(&self) -> Vec<usize> {
        self.0.split(',').filter_map(|index| index.parse().ok()).collect()
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Drawing {
    html: String,
}

/// For a legend that was clicked.
pub async fn drawing(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Query(Toggled { version, hidden }): Query<Toggled>,
) -> AppResult<Json<Drawing>> {
    Ok(Json(Drawing { html: work::drawings::toggled(&caller, Pick { id, version }, hidden.places()).await? }))
}
