//! The live document.

use axum::Json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::document::conflict::Conflict;
use crate::domain::document::splice::Splice;
use crate::domain::document::typing::Typing;
use crate::domain::document::{Base, Document, replica};
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::server::app::Caller;
use crate::server::http::extract::{Body, Path, Query};
use crate::server::work;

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
    work::documents::get(&caller, thread, as_of.turn_index, as_of.revision).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
pub struct Save {
    content: String,
    base_revision: i32,
    /// A save with an id that has been seen changes nothing.
    save_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Saved {
    content: String,
    revision: i32,
    conflicts: Vec<Conflict>,
}

pub async fn save(caller: Caller, Path(thread): Path<ThreadId>, Body(save): Body<Save>) -> AppResult<Json<Saved>> {
    let (saved, conflicts) =
        work::documents::save(&caller, thread, save.content, Base::Revision(save.base_revision), save.save_id).await?;
    Ok(Json(Saved { content: saved.content, revision: saved.revision, conflicts }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Edits {
    base_revision: i32,
    /// A save with an id that has been seen changes nothing.
    save_id: String,
    splices: Vec<Splice>,
}

#[derive(Serialize, JsonSchema)]
pub struct Revised {
    revision: i32,
}

pub async fn edit(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(Edits { base_revision, save_id, splices }): Body<Edits>,
) -> AppResult<Json<Revised>> {
    let save = replica::Save { save_id, typing: Typing { splices, conflicts: Vec::new() } };
    Ok(Json(Revised { revision: work::documents::type_in(&caller, thread, base_revision, save).await? }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    id: Option<i64>,
    keep: bool,
}

pub async fn review(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(decision): Body<Decision>,
) -> AppResult<Json<Document>> {
    work::documents::review(&caller, thread, decision.id, decision.keep).await.map(Json)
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
    work::documents::restore(&caller, thread, revision).await.map(Json)
}
