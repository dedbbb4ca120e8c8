//! The live document.

use axum::Json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::document::{Base, Document};
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::merge::Conflict;
use crate::server::http::extract::{Body, Path, Query};
use crate::server::store::{documents, revisions};
use crate::server::{Caller, edit};

#[derive(Deserialize, JsonSchema)]
pub struct AsOf {
    turn_index: Option<i32>,
    revision: Option<i32>,
}

pub async fn show(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(as_of): Query<AsOf>,
) -> AppResult<Json<Document>> {
    let mut tx = caller.snapshot().await?;
    let revision = match (as_of.turn_index, as_of.revision) {
        (Some(turn_index), _) => revisions::as_of(&mut tx, thread, turn_index).await?.revision,
        // A deleted chat may still have the revisions that its branches read.
        (None, Some(revision)) => documents::revision(&mut tx, thread).await.map(|_| revision)?,
        (None, None) => return documents::get(&mut tx, thread).await.map(Json),
    };
    Ok(Json(Document { content: revisions::text(&mut tx, thread, revision).await?, revision, ..Document::default() }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Save {
    content: String,
    base_revision: i32,
}

#[derive(Serialize, JsonSchema)]
pub struct Saved {
    content: String,
    revision: i32,
    conflicts: Vec<Conflict>,
}

pub async fn save(caller: Caller, Path(thread): Path<ThreadId>, Body(save): Body<Save>) -> AppResult<Json<Saved>> {
    let (saved, conflicts) =
        edit::save_document(&caller, thread, save.content, Base::Revision(save.base_revision)).await?;
    Ok(Json(Saved { content: saved.content, revision: saved.revision, conflicts }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Decision {
    id: Option<i64>,
    keep: bool,
}

pub async fn review(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(decision): Body<Decision>,
) -> AppResult<Json<Document>> {
    edit::review(&caller, thread, decision.id, decision.keep).await?;
    documents::get(&mut caller.begin().await?, thread).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
pub struct Restore {
    revision: i32,
}

pub async fn restore(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(Restore { revision }): Body<Restore>,
) -> AppResult<Json<Document>> {
    edit::restore_document(&caller, thread, revision).await.map(Json)
}
