//! Threads and their turns.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::artifact::Pick;
use crate::domain::chat::attachment::Upload;
use crate::domain::chat::branch::Remains;
use crate::domain::chat::opening::Opening;
use crate::domain::chat::presence::Caret;
use crate::domain::chat::thread::{Thread, ThreadChange, TurnRequest, Waiting};
use crate::domain::error::AppError;
use crate::domain::ids::{MessageId, SpaceId, ThreadId, WaitingId};
use crate::domain::page::Page;
#[cfg(feature = "ssr")]
use {
    crate::api::request::caller,
    crate::server::agent,
    crate::server::work::{events, example, opening, search, threads, turns},
};

#[server(prefix = "/api/fn", endpoint = "open_workspace", input = Json)]
pub async fn open_workspace(
    thread: Option<ThreadId>,
    pick: Option<Pick>,
    message: Option<MessageId>,
) -> Result<Opening, AppError> {
    opening::workspace(&caller().await?, thread, pick, message).await
}

#[server(prefix = "/api/fn", endpoint = "create_thread", input = Json)]
pub async fn create_thread() -> Result<Thread, AppError> {
    threads::create(&caller().await?, None, None).await
}

#[server(prefix = "/api/fn", endpoint = "create_example", input = Json)]
pub async fn create_example() -> Result<ThreadId, AppError> {
    example::create(&caller().await?).await
}

#[server(prefix = "/api/fn", endpoint = "list_threads", input = Json)]
pub async fn list_threads(only: Option<SpaceId>, q: String, cursor: Option<String>) -> Result<Page<Thread>, AppError> {
    search::chats(&caller().await?, only, Some(&q), cursor.as_deref()).await
}

#[server(prefix = "/api/fn", endpoint = "load_thread", input = Json)]
pub async fn load_thread(thread: ThreadId) -> Result<Thread, AppError> {
    threads::get(&caller().await?, thread).await
}

#[server(prefix = "/api/fn", endpoint = "change_thread", input = Json)]
pub async fn change_thread(thread: ThreadId, change: ThreadChange) -> Result<Thread, AppError> {
    threads::change(&caller().await?, thread, change).await
}

#[server(prefix = "/api/fn", endpoint = "remains_of_thread", input = Json)]
pub async fn remains_of_thread(thread: ThreadId) -> Result<Remains, AppError> {
    threads::remains(&caller().await?, thread).await
}

#[server(prefix = "/api/fn", endpoint = "delete_thread", input = Json)]
pub async fn delete_thread(thread: ThreadId) -> Result<(), AppError> {
    threads::delete(&caller().await?, thread).await
}

/// The turn itself arrives on the thread's event stream. If one is running, the message waits for it.
#[server(prefix = "/api/fn", endpoint = "send_message", input = Json)]
pub async fn send_message(thread: ThreadId, request: TurnRequest) -> Result<(), AppError> {
    agent::send(&caller().await?, thread, request).await
}

#[server(prefix = "/api/fn", endpoint = "stop_turn", input = Json)]
pub async fn stop_turn(thread: ThreadId) -> Result<(), AppError> {
    turns::stop::in_thread(&caller().await?, thread).await
}

#[server(prefix = "/api/fn", endpoint = "list_waiting", input = Json)]
pub async fn list_waiting(thread: ThreadId) -> Result<Vec<Waiting>, AppError> {
    turns::waiting::list(&caller().await?, thread).await
}

#[server(prefix = "/api/fn", endpoint = "withdraw_message", input = Json)]
pub async fn withdraw_message(thread: ThreadId, waiting: WaitingId) -> Result<Vec<Upload>, AppError> {
    turns::waiting::withdraw(&caller().await?, thread, waiting).await
}

#[server(prefix = "/api/fn", endpoint = "tell_presence", input = Json)]
pub async fn tell_presence(thread: ThreadId, caret: Option<Caret>) -> Result<(), AppError> {
    events::tell_presence(&caller().await?, thread, caret).await
}
