//! History and branches.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use crate::domain::branch::{Comparison, Family};
use crate::domain::error::AppError;
use crate::domain::history::{Past, Point, TurnHistory};
use crate::domain::ids::ThreadId;
use crate::domain::merge::authorship::Span;
#[cfg(feature = "ssr")]
use {
    super::request::{caller, signed_in_tx},
    crate::server::store::{branches, threads, timeline},
    crate::server::{agent, edit, history},
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History {
    pub title: String,
    pub turns: Vec<TurnHistory>,
    pub family: Family,
}

#[server(prefix = "/api/fn", endpoint = "load_history", input = Json)]
pub async fn load_history(thread: ThreadId) -> Result<History, AppError> {
    let mut tx = caller().await?.snapshot().await?;
    Ok(History {
        title: threads::get(&mut tx, thread).await?.title,
        turns: timeline::of(&mut tx, thread).await?,
        family: branches::family(&mut tx, thread).await?,
    })
}

#[server(prefix = "/api/fn", endpoint = "load_past", input = Json)]
pub async fn load_past(thread: ThreadId, point: Point, against: Option<i32>) -> Result<Past, AppError> {
    history::past(&caller().await?, thread, point, against).await
}

#[server(prefix = "/api/fn", endpoint = "restore_document", input = Json)]
pub async fn restore_document(thread: ThreadId, revision: i32) -> Result<(), AppError> {
    edit::restore_document(&caller().await?, thread, revision).await.map(drop)
}

#[server(prefix = "/api/fn", endpoint = "load_authors", input = Json)]
pub async fn load_authors(thread: ThreadId, revision: i32) -> Result<Vec<Span>, AppError> {
    history::authors(&caller().await?, thread, revision).await
}

#[server(prefix = "/api/fn", endpoint = "branch_thread", input = Json)]
pub async fn branch_thread(thread: ThreadId, turn_index: i32) -> Result<ThreadId, AppError> {
    let mut tx = signed_in_tx().await?;
    let branch = branches::create(&mut tx, thread, turn_index, false).await?;
    tx.commit_with(branch).await
}

#[server(prefix = "/api/fn", endpoint = "retake_turn", input = Json)]
pub async fn retake_turn(
    thread: ThreadId,
    turn_index: i32,
    text: Option<String>,
    model: Option<String>,
) -> Result<ThreadId, AppError> {
    agent::retake(&caller().await?, thread, turn_index, text, model).await
}

#[server(prefix = "/api/fn", endpoint = "compare_threads", input = Json)]
pub async fn compare_threads(thread: ThreadId, other: ThreadId) -> Result<Comparison, AppError> {
    history::compare(&caller().await?, [thread, other]).await
}
