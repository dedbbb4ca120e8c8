//! The Word template of the caller, and of a project.

use axum::Json;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::error::AppResult;
use crate::domain::ids::SpaceId;
use crate::domain::limits;
use crate::server::app::Caller;
use crate::server::http::extract::{Path, Query, RawBody};
use crate::server::work::templates;

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct TemplateName {
    name: Option<String>,
}

async fn put(
    caller: Caller,
    project: Option<SpaceId>,
    given: TemplateName,
    body: RawBody,
) -> AppResult<Json<TemplateName>> {
    let name = given.name.as_deref().unwrap_or("Template");
    Ok(Json(TemplateName { name: Some(templates::put(&caller, project, name, body.parts(limits::TEMPLATE)?).await?) }))
}

pub async fn put_own(caller: Caller, Query(name): Query<TemplateName>, body: RawBody) -> AppResult<Json<TemplateName>> {
    put(caller, None, name, body).await
}

pub async fn put_of_project(
    caller: Caller,
    Path(project): Path<SpaceId>,
    Query(name): Query<TemplateName>,
    body: RawBody,
) -> AppResult<Json<TemplateName>> {
    put(caller, Some(project), name, body).await
}

pub async fn remove_own(caller: Caller) -> AppResult<NoContent> {
    templates::remove(&caller, None).await.map(|()| NoContent)
}

pub async fn remove_of_project(caller: Caller, Path(project): Path<SpaceId>) -> AppResult<NoContent> {
    templates::remove(&caller, Some(project)).await.map(|()| NoContent)
}
