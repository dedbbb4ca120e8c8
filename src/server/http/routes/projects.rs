//! Projects, with their members, sources and datasets, and the inbox.

use axum::Json;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{datasets, sources};
use crate::domain::data::dataset::Dataset;
use crate::domain::error::AppResult;
use crate::domain::ids::{DatasetId, SourceId, SpaceId, UserId};
use crate::domain::inbox::Notice;
use crate::domain::project::{Member, Project, ProjectChange, Role};
use crate::domain::source::Source;
use crate::server::app::Caller;
use crate::server::http::answers::Download;
use crate::server::http::extract::{Body, Path, Query, RawBody};
use crate::server::work::{inbox, members, projects, shelves};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewProject {
    name: String,
}

pub async fn create(caller: Caller, Body(NewProject { name }): Body<NewProject>) -> AppResult<Json<Project>> {
    projects::create(&caller, &name).await.map(Json)
}

#[derive(Serialize, JsonSchema)]
pub struct Projects {
    projects: Vec<Project>,
}

pub async fn list(caller: Caller) -> AppResult<Json<Projects>> {
    Ok(Json(Projects { projects: projects::list(&caller).await? }))
}

pub async fn show(caller: Caller, Path(project): Path<SpaceId>) -> AppResult<Json<Project>> {
    projects::get(&caller, project).await.map(Json)
}

pub async fn change(
    caller: Caller,
    Path(project): Path<SpaceId>,
    Body(change): Body<ProjectChange>,
) -> AppResult<Json<Project>> {
    projects::change(&caller, project, change).await.map(Json)
}

pub async fn delete(caller: Caller, Path(project): Path<SpaceId>) -> AppResult<NoContent> {
    projects::delete(&caller, project).await.map(|()| NoContent)
}

#[derive(Deserialize, JsonSchema)]
pub struct NewMember {
    email: String,
    role: Role,
}

pub async fn put_member(
    caller: Caller,
    Path(project): Path<SpaceId>,
    Body(new): Body<NewMember>,
) -> AppResult<Json<Member>> {
    members::put(&caller, project, &new.email, new.role).await.map(Json)
}

pub async fn remove_member(caller: Caller, Path((project, user)): Path<(SpaceId, UserId)>) -> AppResult<NoContent> {
    members::remove(&caller, project, user).await.map(|()| NoContent)
}

pub async fn add_source(
    caller: Caller,
    Path(project): Path<SpaceId>,
    name: Query<sources::FileName>,
    body: RawBody,
) -> AppResult<Json<Source>> {
    let shelf = shelves::of(&caller, project).await?;
    sources::add(caller, Path(shelf), name, body).await
}

pub async fn sources(caller: Caller, Path(project): Path<SpaceId>) -> AppResult<Json<sources::Sources>> {
    let shelf = shelves::of(&caller, project).await?;
    sources::list(caller, Path(shelf)).await
}

pub async fn source_file(caller: Caller, Path((project, id)): Path<(SpaceId, SourceId)>) -> AppResult<Download> {
    let shelf = shelves::of(&caller, project).await?;
    sources::file(caller, Path((shelf, id))).await
}

pub async fn remove_source(caller: Caller, Path((project, id)): Path<(SpaceId, SourceId)>) -> AppResult<NoContent> {
    shelves::remove_source(&caller, project, id).await.map(|()| NoContent)
}

pub async fn add_dataset(
    caller: Caller,
    Path(project): Path<SpaceId>,
    upload: Query<datasets::Upload>,
    body: RawBody,
) -> AppResult<Json<Dataset>> {
    let shelf = shelves::of(&caller, project).await?;
    datasets::upload(caller, Path(shelf), upload, body).await
}

pub async fn datasets(caller: Caller, Path(project): Path<SpaceId>) -> AppResult<Json<datasets::Datasets>> {
    let shelf = shelves::of(&caller, project).await?;
    datasets::list(caller, Path(shelf)).await
}

pub async fn remove_dataset(caller: Caller, Path((project, id)): Path<(SpaceId, DatasetId)>) -> AppResult<NoContent> {
    let shelf = shelves::of(&caller, project).await?;
    datasets::remove(caller, Path((shelf, id))).await
}

#[derive(Deserialize, JsonSchema)]
pub struct InboxPage {
    cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Notices {
    notices: Vec<Notice>,
    next: Option<String>,
}

pub async fn notices(caller: Caller, Query(InboxPage { cursor }): Query<InboxPage>) -> AppResult<Json<Notices>> {
    let page = inbox::list(&caller, cursor.as_deref()).await?;
    Ok(Json(Notices { notices: page.items, next: page.next }))
}

#[derive(Deserialize, JsonSchema)]
pub struct SeenThrough {
    /// The id of the newest that was seen. Without it, all.
    through: Option<i64>,
}

pub async fn mark_seen(caller: Caller, Body(SeenThrough { through }): Body<SeenThrough>) -> AppResult<NoContent> {
    inbox::mark_seen(&caller, through, None).await.map(|()| NoContent)
}
