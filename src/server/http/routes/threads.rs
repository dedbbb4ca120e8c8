//! Threads, with their briefs, branches, tools and messages.

use axum::Json;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::domain::brief::{Brief, BriefChange};
use crate::domain::error::AppResult;
use crate::domain::ids::{MessageId, ThreadId};
use crate::domain::thread::{Thread, ThreadChange};
use crate::server::agent::tools::{self, Envelope, Sight};
use crate::server::http::extract::{Body, Path, Query};
use crate::server::store::messages::{self, Window};
use crate::server::store::{branches, briefs, threads, timeline, turns};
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
    body["brief"] = json!(briefs::get(&mut tx, thread).await?);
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

pub async fn workspace_block(caller: Caller, Path((thread, turn)): Path<(ThreadId, i32)>) -> AppResult<Json<Value>> {
    Ok(Json(json!({"workspace": turns::seen(&mut caller.snapshot().await?, thread, turn).await?})))
}

#[derive(Deserialize)]
pub struct Changes {
    changes: Vec<BriefChange>,
}

pub async fn change_brief(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(Changes { changes }): Body<Changes>,
) -> AppResult<Json<Brief>> {
    edit::change_brief(&caller, thread, changes).await.map(Json)
}

pub async fn history(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<Json<Value>> {
    Ok(Json(json!({"turns": timeline::of(&mut caller.snapshot().await?, thread).await?})))
}

#[derive(Deserialize)]
pub struct Fork {
    turn_index: i32,
}

pub async fn branch(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(Fork { turn_index }): Body<Fork>,
) -> AppResult<Json<Thread>> {
    let mut tx = caller.begin().await?;
    let branch = branches::create(&mut tx, thread, turn_index, false).await?;
    let branch = threads::get(&mut tx, branch).await?;
    tx.commit_with(Json(branch)).await
}

pub async fn branches(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<Json<Value>> {
    Ok(Json(json!({"threads": branches::family(&mut caller.begin().await?, thread).await?})))
}

pub async fn run_tool(
    caller: Caller,
    Path((thread, name)): Path<(ThreadId, String)>,
    Body(arguments): Body<Value>,
) -> AppResult<Json<Envelope>> {
    let tool = tools::find(&name).ok_or_else(|| tools::unknown(&name))?;
    tools::run(&caller, thread, tool, arguments, &mut Sight::default()).await.map(Json)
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
