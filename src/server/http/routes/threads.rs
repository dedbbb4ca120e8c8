//! Threads, with their briefs, branches, tools and messages.

use axum::Json;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::domain::branch::Family;
use crate::domain::brief::{Brief, BriefChange};
use crate::domain::error::AppResult;
use crate::domain::history::TurnHistory;
use crate::domain::ids::{MessageId, ThreadId};
use crate::domain::message::Message;
use crate::domain::thread::{Thread, ThreadChange};
use crate::server::agent::tools::{self, Call, Envelope};
use crate::server::http::extract::{Body, Path, Query};
use crate::server::store::messages::{self, Window};
use crate::server::store::{branches, briefs, threads, timeline, turns};
use crate::server::{Caller, agent, work};

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    q: Option<String>,
    cursor: Option<String>,
}

pub async fn create(caller: Caller, Body(ThreadChange { title, .. }): Body<ThreadChange>) -> AppResult<Json<Thread>> {
    let mut tx = caller.begin().await?;
    let thread = threads::create(&mut tx, title.as_deref()).await?;
    tx.commit_with(Json(thread)).await
}

#[derive(Serialize, JsonSchema)]
pub struct Threads {
    threads: Vec<Thread>,
    next: Option<String>,
}

pub async fn list(caller: Caller, Query(search): Query<Search>) -> AppResult<Json<Threads>> {
    let page = threads::list(&mut caller.begin().await?, search.q.as_deref(), search.cursor.as_deref()).await?;
    Ok(Json(Threads { threads: page.items, next: page.next }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Before {
    before: Option<MessageId>,
}

#[derive(Serialize, JsonSchema)]
pub struct Opened {
    #[serde(flatten)]
    thread: Thread,
    brief: Brief,
    messages: Vec<Message>,
    last_event_id: String,
}

pub async fn show(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(Before { before }): Query<Before>,
) -> AppResult<Json<Opened>> {
    let mut tx = caller.snapshot().await?;
    Ok(Json(Opened {
        thread: threads::get(&mut tx, thread).await?,
        brief: briefs::get(&mut tx, thread).await?,
        messages: messages::list(&mut tx, thread, Window { before, ..Window::default() }).await?,
        last_event_id: messages::cursor(&mut tx, thread).await?.to_string(),
    }))
}

pub async fn change(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(change): Body<ThreadChange>,
) -> AppResult<Json<Thread>> {
    work::threads::change(&caller, thread, change).await.map(Json)
}

pub async fn delete(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<NoContent> {
    agent::delete_thread(&caller, thread).await.map(|()| NoContent)
}

pub async fn stop(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<NoContent> {
    agent::stop_turn(&caller, thread).await.map(|()| NoContent)
}

#[derive(Serialize, JsonSchema)]
pub struct WorkspaceBlock {
    workspace: String,
}

pub async fn workspace_block(
    caller: Caller,
    Path((thread, turn)): Path<(ThreadId, i32)>,
) -> AppResult<Json<WorkspaceBlock>> {
    Ok(Json(WorkspaceBlock { workspace: turns::seen(&mut caller.snapshot().await?, thread, turn).await? }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Changes {
    changes: Vec<BriefChange>,
}

pub async fn change_brief(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(Changes { changes }): Body<Changes>,
) -> AppResult<Json<Brief>> {
    work::brief::change(&caller, thread, changes).await.map(Json)
}

#[derive(Serialize, JsonSchema)]
pub struct Turns {
    turns: Vec<TurnHistory>,
}

pub async fn history(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<Json<Turns>> {
    Ok(Json(Turns { turns: timeline::of(&mut caller.snapshot().await?, thread).await? }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Fork {
    turn_index: i32,
}

pub async fn branch(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(Fork { turn_index }): Body<Fork>,
) -> AppResult<Json<Thread>> {
    work::threads::branch(&caller, thread, turn_index).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
pub struct Take {
    turn_index: i32,
    /// From 1.
    take: usize,
}

pub async fn switch_take(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(Take { turn_index, take }): Body<Take>,
) -> AppResult<NoContent> {
    work::takes::switch(&caller, thread, turn_index, take).await.map(|()| NoContent)
}

#[derive(Serialize, JsonSchema)]
pub struct Branches {
    threads: Family,
}

pub async fn branches(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<Json<Branches>> {
    Ok(Json(Branches { threads: branches::family(&mut caller.begin().await?, thread).await? }))
}

pub async fn run_tool(
    caller: Caller,
    Path((thread, name)): Path<(ThreadId, String)>,
    Body(arguments): Body<Value>,
) -> AppResult<Json<Envelope>> {
    let tool = tools::find(&name).ok_or_else(|| tools::unknown(&name))?;
    Call { caller: &caller, thread, tool, arguments }.run_alone().await.map(Json)
}

async fn set_star(caller: Caller, message: MessageId, starred: bool) -> AppResult<NoContent> {
    let mut tx = caller.begin().await?;
    messages::star(&mut tx, message, starred).await?;
    tx.commit_with(NoContent).await
}

pub async fn star(caller: Caller, Path(message): Path<MessageId>) -> AppResult<NoContent> {
    set_star(caller, message, true).await
}

pub async fn unstar(caller: Caller, Path(message): Path<MessageId>) -> AppResult<NoContent> {
    set_star(caller, message, false).await
}

#[derive(Serialize, JsonSchema)]
pub struct Messages {
    messages: Vec<Message>,
    next: Option<String>,
}

pub async fn library(caller: Caller, Query(search): Query<Search>) -> AppResult<Json<Messages>> {
    let page = messages::starred(&mut caller.begin().await?, search.q.as_deref(), search.cursor.as_deref()).await?;
    Ok(Json(Messages { messages: page.items, next: page.next }))
}
