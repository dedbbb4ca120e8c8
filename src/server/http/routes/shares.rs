//! Share links.

use axum::Json;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, ShareId, SpaceId, ThreadId};
use crate::domain::share::{Share, ShareTerms, Shared};
use crate::server::app::Caller;
use crate::server::http::extract::{Body, Origin, Path, Query};
use crate::server::work::shares;

pub async fn of_artifact(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Origin(origin): Origin,
    Body(terms): Body<ShareTerms>,
) -> AppResult<Json<Share>> {
    shares::create(&caller, Shared::Artifact(id), terms, &origin).await.map(Json)
}

pub async fn of_document(
    caller: Caller,
    Path(id): Path<ThreadId>,
    Origin(origin): Origin,
    Body(terms): Body<ShareTerms>,
) -> AppResult<Json<Share>> {
    shares::create(&caller, Shared::Document(id), terms, &origin).await.map(Json)
}

#[derive(Serialize, JsonSchema)]
pub struct Shares {
    shares: Vec<Share>,
    next: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct From {
    cursor: Option<String>,
    project_id: Option<SpaceId>,
}

pub async fn list(caller: Caller, Origin(origin): Origin, Query(from): Query<From>) -> AppResult<Json<Shares>> {
    let page = shares::list(&caller, from.project_id, None, from.cursor.as_deref(), &origin).await?;
    Ok(Json(Shares { shares: page.items, next: page.next }))
}

pub async fn revoke(caller: Caller, Path(share): Path<ShareId>) -> AppResult<NoContent> {
    shares::revoke(&caller, share).await.map(|()| NoContent)
}
