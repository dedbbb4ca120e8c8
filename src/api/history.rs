//! History and branches.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::chat::branch::Comparison;
use crate::domain::chat::history::{History, Past, Point};
use crate::domain::document::authorship::Authors;
use crate::domain::error::AppError;
use crate::domain::ids::ThreadId;
#[cfg(feature = "ssr")]
use {
    crate::api::request::caller,
    crate::server::agent,
    crate::server::work::{self, history},
};

#[server(prefix = "/api/fn", endpoint = "load_history", input = Json)]
pub async fn load_history(thread: ThreadId) -> Result<History, AppError> {
    history::of(&caller().await?, thread).await
}

#[server(prefix = "/api/fn", endpoint = "load_past", input = Json)]
pub async fn load_past(thread: ThreadId, point: Point, against: Option<i32>) -> Result<Past, AppError> {
    history::past(&caller().await?, thread, point, against).await
}

#[server(prefix = "/api/fn", endpoint = "restore_document", input = Json)]
pub async fn restore_document(thread: ThreadId, revision: i32) -> Result<(), AppError> {
    work::documents::restore(&caller().await?, thread, revision).await.map(drop)
}

#[server(prefix = "/api/fn", endpoint = "load_authors", input = Json)]
pub async fn load_authors(thread: ThreadId, revision: i32) -> Result<Authors, AppError> {
    history::authors(&caller().await?, thread, revision).await
}

#[server(prefix = "/api/fn", endpoint = "branch_thread", input = Json)]
pub async fn branch_thread(thread: ThreadId, turn_index: i32) -> Result<ThreadId, AppError> {
    Ok(work::threads::branch(&caller().await?, thread, turn_index).await?.id)
}

#[server(prefix = "/api/fn", endpoint = "switch_take", input = Json)]
pub async fn switch_take(thread: ThreadId, turn_index: i32, take: usize) -> Result<(), AppError> {
    work::takes::switch(&caller().await?, thread, turn_index, take).await
}

#[server(prefix = "/api/fn", endpoint = "retake_turn", input = Json)]
pub async fn retake_turn(
    thread: ThreadId,
    turn_index: i32,
    text: Option<String>,
    model: Option<String>,
) -> Result<(), AppError> {
    agent::retake(&caller().await?, thread, turn_index, text, model).await.map(drop)
}

#[server(prefix = "/api/fn", endpoint = "compare_threads", input = Json)]
pub async fn compare_threads(thread: ThreadId, other: ThreadId) -> Result<Comparison, AppError> {
    history::compare(&caller().await?, [thread, other]).await
}
