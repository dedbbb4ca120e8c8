//! Comments on the document.

use axum::Json;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::chat::comment::{Comment, CommentChange, Errand, NewComment};
use crate::domain::error::AppResult;
use crate::domain::ids::{CommentId, ThreadId};
use crate::server::app::Caller;
use crate::server::http::extract::{Body, Path};
use crate::server::{agent, work};

pub async fn add(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(new): Body<NewComment>,
) -> AppResult<Json<Comment>> {
    agent::comments::add(&caller, thread, new).await.map(Json)
}

#[derive(Serialize, JsonSchema)]
pub struct Comments {
    comments: Vec<Comment>,
}

pub async fn list(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<Json<Comments>> {
    Ok(Json(Comments { comments: work::comments::list(&caller, thread).await? }))
}

pub async fn reply(caller: Caller, Path(id): Path<CommentId>, Body(new): Body<NewComment>) -> AppResult<Json<Comment>> {
    agent::comments::reply(&caller, id, new).await.map(Json)
}

pub async fn change(
    caller: Caller,
    Path(id): Path<CommentId>,
    Body(change): Body<CommentChange>,
) -> AppResult<Json<Comment>> {
    work::comments::change(&caller, id, change).await.map(Json)
}

pub async fn delete(caller: Caller, Path(id): Path<CommentId>) -> AppResult<NoContent> {
    work::comments::delete(&caller, id).await.map(|()| NoContent)
}

#[derive(Deserialize, JsonSchema)]
pub struct WithModel {
    /// Without it, the one that the chat used last.
    model: Option<String>,
}

pub async fn answer(caller: Caller, Path(id): Path<CommentId>, Body(with): Body<WithModel>) -> AppResult<NoContent> {
    agent::comments::answer(&caller, id, with.model.as_deref()).await.map(|()| NoContent)
}

pub async fn address_all(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(with): Body<WithModel>,
) -> AppResult<NoContent> {
    agent::comments::start(&caller, thread, Errand::AddressAll, with.model.as_deref()).await.map(|()| NoContent)
}

pub async fn review(caller: Caller, Path(thread): Path<ThreadId>, Body(with): Body<WithModel>) -> AppResult<NoContent> {
    agent::comments::start(&caller, thread, Errand::Review, with.model.as_deref()).await.map(|()| NoContent)
}
