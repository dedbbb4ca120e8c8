//! Threads, with their briefs, branches, tools and messages.

use axum::Json;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::domain::chat::branch::Family;
use crate::domain::chat::brief::{Brief, BriefChange};
use crate::domain::chat::history::TurnHistory;
use crate::domain::chat::message::Message;
use crate::domain::chat::opening::Opened;
use crate::domain::chat::thread::{Thread, ThreadChange};
use crate::domain::error::AppResult;
use crate::domain::ids::{MessageId, SpaceId, ThreadId};
use crate::server::agent::tools::{self, Call, Envelope};
use crate::server::app::Caller;
use crate::server::http::extract::{Body, Path, Query};
use crate::server::work;

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    q: Option<String>,
    cursor: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct InProject {
    pub project_id: Option<SpaceId>,
}

pub async fn create(
    caller: Caller,
    Body(ThreadChange { title, pinned, project_id }): Body<ThreadChange>,
) -> AppResult<Json<Thread>> {
    let thread = work::threads::create(&caller, title.as_deref(), project_id.flatten()).await?;
    match pinned {
        Some(true) => {
            work::threads::change(&caller, thread.id, ThreadChange { pinned, ..Default::default() }).await.map(Json)
        }
        _ => Ok(Json(thread)),
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Threads {
    threads: Vec<Thread>,
    next: Option<String>,
}

pub async fn list(
    caller: Caller,
    Query(search): Query<Search>,
    Query(only): Query<InProject>,
) -> AppResult<Json<Threads>> {
    let page = work::search::chats(&caller, only.project_id, search.q.as_deref(), search.cursor.as_deref()).await?;
    Ok(Json(Threads { threads: page.items, next: page.next }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Before {
    before: Option<MessageId>,
}

pub async fn show(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(Before { before }): Query<Before>,
) -> AppResult<Json<Opened>> {
    work::opening::thread(&caller, thread, before).await.map(Json)
}

pub async fn change(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Body(change): Body<ThreadChange>,
) -> AppResult<Json<Thread>> {
    work::threads::change(&caller, thread, change).await.map(Json)
}

pub async fn delete(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<NoContent> {
    work::threads::delete(&caller, thread).await.map(|()| NoContent)
}

pub async fn stop(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<NoContent> {
    work::turns::stop::in_thread(&caller, thread).await.map(|()| NoContent)
}

#[derive(Serialize, JsonSchema)]
pub struct WorkspaceBlock {
    workspace: String,
}

pub async fn workspace_block(
    caller: Caller,
    Path((thread, turn)): Path<(ThreadId, i32)>,
) -> AppResult<Json<WorkspaceBlock>> {
    Ok(Json(WorkspaceBlock { workspace: work::messages::workspace_block(&caller, thread, turn).await? }))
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
    Ok(Json(Turns { turns: work::history::turns(&caller, thread).await? }))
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
    Ok(Json(Branches { threads: work::threads::family(&caller, thread).await? }))
}

pub async fn run_tool(
    caller: Caller,
    Path((thread, name)): Path<(ThreadId, String)>,
    Body(arguments): Body<Value>,
) -> AppResult<Json<Envelope>> {
    let tool = tools::find(&name).ok_or_else(|| tools::unknown(&name))?;
    Call { caller: &caller, thread, tool, arguments }.run_alone().await.map(Json)
}

pub async fn star(caller: Caller, Path(message): Path<MessageId>) -> AppResult<NoContent> {
    work::messages::star(&caller, message, true).await.map(|()| NoContent)
}

pub async fn unstar(caller: Caller, Path(message): Path<MessageId>) -> AppResult<NoContent> {
    work::messages::star(&caller, message, false).await.map(|()| NoContent)
}

#[derive(Serialize, JsonSchema)]
pub struct Messages {
    messages: Vec<Message>,
    next: Option<String>,
}

pub async fn library(caller: Caller, Query(search): Query<Search>) -> AppResult<Json<Messages>> {
    let page = work::messages::starred(&caller, search.q.as_deref(), search.cursor.as_deref()).await?;
    Ok(Json(Messages { messages: page.items, next: page.next }))
}
