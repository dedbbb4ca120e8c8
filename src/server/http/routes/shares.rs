//! Share links.

use axum::Json;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::Serialize;

use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, ShareId, ThreadId};
use crate::domain::share::{Share, ShareTerms, Shared};
use crate::server::http::extract::{Body, Origin, Path};
use crate::server::{Caller, shares, store};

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
}

pub async fn list(caller: Caller, Origin(origin): Origin) -> AppResult<Json<Shares>> {
    Ok(Json(Shares { shares: store::shares::list(&mut caller.begin().await?, &origin, None).await? }))
}

pub async fn revoke(caller: Caller, Path(share): Path<ShareId>) -> AppResult<NoContent> {
    let mut tx = caller.begin().await?;
    store::shares::revoke(&mut tx, share).await?;
    tx.commit_with(NoContent).await
}
