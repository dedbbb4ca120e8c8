//! Earlier messages, stars and the library.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use crate::domain::error::AppError;
use crate::domain::ids::{MessageId, ThreadId};
use crate::domain::message::MessageView;
use crate::domain::thread::Page;
#[cfg(feature = "ssr")]
use {
    super::request::signed_in_tx,
    crate::server::render,
    crate::server::store::{messages, threads, turns},
};

#[server(prefix = "/api/fn", endpoint = "earlier_messages", input = Json)]
pub async fn earlier_messages(thread: ThreadId, before: MessageId) -> Result<Vec<MessageView>, AppError> {
    let mut tx = signed_in_tx().await?;
    threads::get(&mut tx, thread).await?;
    let stored =
        messages::list(&mut tx, thread, messages::Window { before: Some(before), ..Default::default() }).await?;
    drop(tx);
    render::message_views(stored).await
}

#[server(prefix = "/api/fn", endpoint = "load_workspace_block", input = Json)]
pub async fn load_workspace_block(thread: ThreadId, turn_index: i32) -> Result<String, AppError> {
    turns::seen(&mut signed_in_tx().await?, thread, turn_index).await
}

#[server(prefix = "/api/fn", endpoint = "star_message", input = Json)]
pub async fn star_message(message: MessageId, starred: bool) -> Result<(), AppError> {
    let mut tx = signed_in_tx().await?;
    messages::star(&mut tx, message, starred).await?;
    tx.commit().await
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Starred {
    pub view: MessageView,
    pub thread_title: String,
}

#[server(prefix = "/api/fn", endpoint = "list_starred", input = Json)]
pub async fn list_starred(q: String, cursor: Option<String>) -> Result<Page<Starred>, AppError> {
    let mut tx = signed_in_tx().await?;
    let Page { items, next } = messages::starred(&mut tx, Some(&q), cursor.as_deref()).await?;
    let mut titles = Vec::new();
    for message in &items {
        titles.push(threads::get(&mut tx, message.thread_id).await?.title);
    }
    drop(tx);
    let views = render::message_views(items).await?;
    Ok(Page {
        items: views.into_iter().zip(titles).map(|(view, thread_title)| Starred { view, thread_title }).collect(),
        next,
    })
}
