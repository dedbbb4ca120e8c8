//! Comments on the document.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::chat::comment::{Comment, CommentChange, Errand, NewComment};
use crate::domain::error::AppError;
use crate::domain::ids::{CommentId, ThreadId};
#[cfg(feature = "ssr")]
use {
    crate::api::request::caller,
    crate::server::{agent, work},
};

#[server(prefix = "/api/fn", endpoint = "list_comments", input = Json)]
pub async fn list_comments(thread: ThreadId) -> Result<Vec<Comment>, AppError> {
    work::comments::list(&caller().await?, thread).await
}

#[server(prefix = "/api/fn", endpoint = "add_comment", input = Json)]
pub async fn add_comment(thread: ThreadId, said: NewComment) -> Result<CommentId, AppError> {
    Ok(agent::comments::add(&caller().await?, thread, said).await?.id())
}

#[server(prefix = "/api/fn", endpoint = "reply_to_comment", input = Json)]
pub async fn reply_to_comment(comment: CommentId, said: NewComment) -> Result<(), AppError> {
    agent::comments::reply(&caller().await?, comment, said).await.map(drop)
}

#[server(prefix = "/api/fn", endpoint = "change_comment", input = Json)]
pub async fn change_comment(comment: CommentId, change: CommentChange) -> Result<(), AppError> {
    work::comments::change(&caller().await?, comment, change).await.map(drop)
}

#[server(prefix = "/api/fn", endpoint = "delete_comment", input = Json)]
pub async fn delete_comment(comment: CommentId) -> Result<(), AppError> {
    work::comments::delete(&caller().await?, comment).await
}

#[server(prefix = "/api/fn", endpoint = "start_errand", input = Json)]
pub async fn start_errand(thread: ThreadId, errand: Errand, model: Option<String>) -> Result<(), AppError> {
    agent::comments::start(&caller().await?, thread, errand, model.as_deref()).await
}
