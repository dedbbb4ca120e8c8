//! Threads, their documents, their tools and their messages.

use axum::Json;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::domain::document::Document;
use crate::domain::error::AppResult;
use crate::domain::ids::{MessageId, ThreadId};
use crate::domain::thread::{Thread, ThreadChange};
use crate::server::agent::tools::{self, Envelope, Seen};
use crate::server::http::extract::{Body, Path, Query};
use crate::server::store::messages::{self, Window};
use crate::server::store::{documents, threads};
use crate::server::{Caller, agent, edit};

#[derive(Deserialize)]
pub struct Search {
    q: Option<String>,
    cursor: Option<String>,
}

pub async fn create(caller: Caller, Body(ThreadChange { title, .. }): Body<ThreadChange>) -> AppResult<Json<Thread>> {
    let mut tx = caller.begin().await?;
    let thread = threads::create(&mut tx, title.as_deref()).await?;
    tx.commit_with(Json(thread)).await
}

pub async fn list(caller: Caller, Query(search): Query<Search>) -> AppResult<Json<Value>> {
    let page = threads::list(&mut caller.begin().await?, search.q.as_deref(), search.cursor.as_deref()).await?;
    Ok(Json(json!({"threads": page.items, "next": page.next})))
}

#[derive(Deserialize)]
pub struct Before {
    before: Option<MessageId>,
}

pub async fn show(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(Before { before }): Query<Before>,
) -> AppResult<Json<Value>> {
    let mut tx = caller.snapshot().await?;
    let mut body = json!(threads::get(&mut tx, thread).await?);
    body["brief"] = Value::Null;
    body["messages"] = json!(messages::list(&mut tx, thread, Window { before, reaching: None }).await?);
    body["last_event_id"] = messages::cursor(&mut tx, thread).await?.to_string().into();
    Ok(Json(body))
}

pub async fn change(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(change): Body<ThreadChange>,
) -> AppResult<Json<Thread>> {
    let mut tx = caller.begin().await?;
    let thread = threads::change(&mut tx, thread, change).await?;
    tx.commit_with(Json(thread)).await
}

pub async fn delete(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<StatusCode> {
    agent::delete_thread(&caller, thread).await.map(|()| StatusCode::NO_CONTENT)
}

pub async fn stop(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<StatusCode> {
    agent::stop_turn(&caller, thread).await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
pub struct AsOf {
    turn_index: Option<i32>,
}

pub async fn document(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(as_of): Query<AsOf>,
) -> AppResult<Json<Document>> {
    let mut tx = caller.begin().await?;
    Ok(Json(match as_of.turn_index {
        Some(turn_index) => documents::as_of(&mut tx, thread, turn_index).await?,
        None => documents::get(&mut tx, thread).await?,
    }))
}

#[derive(Deserialize)]
pub struct Save {
    content: String,
    base_revision: i32,
}

pub async fn save_document(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(save): Body<Save>,
) -> AppResult<Json<Value>> {
    let Document { content, revision } = edit::save_document(&caller, thread, save.content, save.base_revision).await?;
    // A stale save is refused whole, so one that succeeds has no conflicts.
    Ok(Json(json!({"content": content, "revision": revision, "conflicts": []})))
}

pub async fn run_tool(
    caller: Caller,
    Path((thread, name)): Path<(ThreadId, String)>,
    Body(arguments): Body<Value>,
) -> AppResult<Json<Envelope>> {
    let tool = tools::find(&name).ok_or_else(|| tools::unknown(&name))?;
    tools::run(&caller, thread, tool, arguments, &mut Seen::default()).await.map(Json)
}

async fn set_star(caller: Caller, message: MessageId, starred: bool) -> AppResult<StatusCode> {
    let mut tx = caller.begin().await?;
    messages::star(&mut tx, message, starred).await?;
    tx.commit_with(StatusCode::NO_CONTENT).await
}

pub async fn star(caller: Caller, Path(message): Path<MessageId>) -> AppResult<StatusCode> {
    set_star(caller, message, true).await
}

pub async fn unstar(caller: Caller, Path(message): Path<MessageId>) -> AppResult<StatusCode> {
    set_star(caller, message, false).await
}

pub async fn library(caller: Caller, Query(search): Query<Search>) -> AppResult<Json<Value>> {
    let page = messages::starred(&mut caller.begin().await?, search.q.as_deref(), search.cursor.as_deref()).await?;
    Ok(Json(json!({"messages": page.items, "next": page.next})))
}
