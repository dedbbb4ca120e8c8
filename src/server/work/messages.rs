//! Reading earlier messages, starring them, and finding the starred ones.

use crate::domain::chat::attachment::File;
use crate::domain::chat::message::{Message, MessageView, Starred};
use crate::domain::error::AppResult;
use crate::domain::ids::{AttachmentId, MessageId, ThreadId};
use crate::domain::page::Page;
use crate::server::app::Caller;
use crate::server::render;
use crate::server::runtime::off_thread;
use crate::server::store::messages::{self, Window};
use crate::server::store::{attachments, threads, turns};

/// With their replies rendered.
pub async fn views(messages: Vec<Message>) -> AppResult<Vec<MessageView>> {
    off_thread(move || messages.into_iter().map(render::message).collect()).await
}

pub async fn earlier(caller: &Caller, thread: ThreadId, before: MessageId) -> AppResult<Vec<MessageView>> {
    let mut tx = caller.snapshot().await?;
    threads::get(&mut tx, thread).await?;
    let stored = messages::list(&mut tx, thread, Window { before: Some(before), ..Window::default() }).await?;
    drop(tx);
    views(stored).await
}

/// What the model was sent of the workspace in a turn.
pub async fn workspace_block(caller: &Caller, thread: ThreadId, turn_index: i32) -> AppResult<String> {
    turns::seen(&mut caller.snapshot().await?, thread, turn_index).await
}

pub async fn attachment(caller: &Caller, id: AttachmentId) -> AppResult<File> {
    attachments::get(&mut caller.snapshot().await?, id).await
}

pub async fn star(caller: &Caller, message: MessageId, starred: bool) -> AppResult<()> {
    let mut tx = caller.begin().await?;
    messages::star(&mut tx, message, starred).await?;
    tx.commit().await
}

pub async fn starred(caller: &Caller, q: Option<&str>, cursor: Option<&str>) -> AppResult<Page<Message>> {
    messages::starred(&mut caller.snapshot().await?, q, cursor).await
}

/// The starred ones as the library shows them.
pub async fn library(caller: &Caller, q: &str, cursor: Option<&str>) -> AppResult<Page<Starred>> {
    let mut tx = caller.snapshot().await?;
    let Page { items, next } = messages::starred(&mut tx, Some(q), cursor).await?;
    let mut titles = Vec::new();
    for message in &items {
        titles.push(threads::get(&mut tx, message.thread_id).await?.title);
    }
    drop(tx);
    let items = views(items).await?.into_iter().zip(titles).map(|(view, thread_title)| Starred { view, thread_title });
    Ok(Page { items: items.collect(), next })
}
