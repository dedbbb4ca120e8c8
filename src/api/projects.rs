//! Projects, their members and files, moving chats between them, and the inbox.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::error::AppError;
use crate::domain::ids::{DatasetId, SourceId, SpaceId, ThreadId, UserId};
use crate::domain::inbox::Notice;
use crate::domain::page::Page;
use crate::domain::project::{Overview, Project, ProjectChange, Role};
#[cfg(feature = "ssr")]
use {
    crate::api::request::caller,
    crate::server::work::{datasets, inbox, members, moves, projects, shelves, threads},
};

#[server(prefix = "/api/fn", endpoint = "list_projects", input = Json)]
pub async fn list_projects() -> Result<Vec<Project>, AppError> {
    projects::list(&caller().await?).await
}

#[server(prefix = "/api/fn", endpoint = "create_project", input = Json)]
pub async fn create_project(name: String) -> Result<Project, AppError> {
    projects::create(&caller().await?, &name).await
}

#[server(prefix = "/api/fn", endpoint = "open_project", input = Json)]
pub async fn open_project(project: SpaceId) -> Result<Overview, AppError> {
    projects::overview(&caller().await?, project).await
}

#[server(prefix = "/api/fn", endpoint = "project_of_thread", input = Json)]
pub async fn project_of_thread(thread: ThreadId) -> Result<Option<Project>, AppError> {
    projects::of_thread(&caller().await?, thread).await
}

#[server(prefix = "/api/fn", endpoint = "change_project", input = Json)]
pub async fn change_project(project: SpaceId, change: ProjectChange) -> Result<Project, AppError> {
    projects::change(&caller().await?, project, change).await
}

#[server(prefix = "/api/fn", endpoint = "delete_project", input = Json)]
pub async fn delete_project(project: SpaceId) -> Result<(), AppError> {
    projects::delete(&caller().await?, project).await
}

#[server(prefix = "/api/fn", endpoint = "put_member", input = Json)]
pub async fn put_member(project: SpaceId, email: String, role: Role) -> Result<(), AppError> {
    members::put(&caller().await?, project, &email, role).await.map(drop)
}

#[server(prefix = "/api/fn", endpoint = "remove_member", input = Json)]
pub async fn remove_member(project: SpaceId, member: UserId) -> Result<(), AppError> {
    members::remove(&caller().await?, project, member).await
}

#[server(prefix = "/api/fn", endpoint = "start_in_project", input = Json)]
pub async fn start_in_project(project: SpaceId) -> Result<ThreadId, AppError> {
    Ok(threads::create(&caller().await?, None, Some(project)).await?.id)
}

/// Who would see what, if the chat were moved there.
#[server(prefix = "/api/fn", endpoint = "move_statement", input = Json)]
pub async fn move_statement(thread: ThreadId, project: Option<SpaceId>) -> Result<Vec<String>, AppError> {
    moves::statement(&caller().await?, thread, project).await
}

#[server(prefix = "/api/fn", endpoint = "shelve_source", input = Json)]
pub async fn shelve_source(thread: ThreadId, source: SourceId) -> Result<(), AppError> {
    shelves::take_source(&caller().await?, thread, source).await
}

#[server(prefix = "/api/fn", endpoint = "shelve_dataset", input = Json)]
pub async fn shelve_dataset(thread: ThreadId, dataset: DatasetId) -> Result<(), AppError> {
    shelves::take_dataset(&caller().await?, thread, dataset).await
}

#[server(prefix = "/api/fn", endpoint = "remove_project_source", input = Json)]
pub async fn remove_project_source(project: SpaceId, source: SourceId) -> Result<(), AppError> {
    shelves::remove_source(&caller().await?, project, source).await
}

#[server(prefix = "/api/fn", endpoint = "remove_project_dataset", input = Json)]
pub async fn remove_project_dataset(project: SpaceId, dataset: DatasetId) -> Result<(), AppError> {
    let caller = caller().await?;
    datasets::remove(&caller, shelves::of(&caller, project).await?, dataset).await
}

#[server(prefix = "/api/fn", endpoint = "list_notices", input = Json)]
pub async fn list_notices(cursor: Option<String>) -> Result<Page<Notice>, AppError> {
    inbox::list(&caller().await?, cursor.as_deref()).await
}

#[server(prefix = "/api/fn", endpoint = "count_notices", input = Json)]
pub async fn count_notices() -> Result<Option<usize>, AppError> {
    inbox::unseen(&caller().await?).await
}

#[server(prefix = "/api/fn", endpoint = "see_notices", input = Json)]
pub async fn see_notices(through: Option<i64>, thread: Option<ThreadId>) -> Result<(), AppError> {
    inbox::mark_seen(&caller().await?, through, thread).await
}
