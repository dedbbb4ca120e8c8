//! Reading earlier messages, starring them, and finding the starred ones.

use super::sources::citations;
use crate::domain::chat::attachment::File;
use crate::domain::chat::message::{Message, MessageView, Role, Starred, segments};
use crate::domain::document::number;
use crate::domain::error::AppResult;
use crate::domain::ids::{AttachmentId, MessageId, ThreadId};
use crate::domain::page::Page;
use crate::domain::source::citation;
use crate::domain::text::markdown::repair::repair;
use crate::server::app::Caller;
use crate::server::render;
use crate::server::runtime::off_thread;
use crate::server::store::messages::{self, Window};
use crate::server::store::{attachments, threads, turns};

/// With their replies rendered.
pub async fn views(caller: &Caller, messages: Vec<Message>) -> AppResult<Vec<MessageView>> {
    let mut checked = Vec::new();
    for message in &messages {
        // As it is drawn: each part between steps by itself, with its fences mended.
        let has_any = message.role == Role::Assistant && message.text.contains(citation::SCHEME);
        let parts = if has_any { segments(&message.text, &message.steps) } else { Vec::new() };
        let parts: Vec<_> = parts.into_iter().map(str::to_owned).collect();
        let numbers = super::numbers::in_text(caller, message.thread_id, &message.text).await?;
        let read = move || {
            let in_part = |part: &String| citation::all(&numbers.as_shown(&repair(part).text));
            (parts.iter().flat_map(in_part).collect::<Vec<_>>(), numbers)
        };
        let (cited, numbers) = if has_any { caller.compute(read).await? } else { read() };
        checked.push(render::Citations { numbers, ..citations::check(caller, message.thread_id, &cited).await? });
    }
    off_thread(move || {
        messages.into_iter().zip(&checked).map(|(message, cited)| render::message(message, cited)).collect()
    })
    .await
}

/// The replies with citations or live numbers from one message on, for a page whose sources or tables have changed.
pub async fn citing(caller: &Caller, thread: ThreadId, from: MessageId) -> AppResult<Vec<MessageView>> {
    let mut tx = caller.snapshot().await?;
    threads::get(&mut tx, thread).await?;
    let mut stored = messages::list(&mut tx, thread, Window { reaching: Some(from), ..Window::default() }).await?;
    drop(tx);
    stored.retain(|message| message.text.contains(citation::SCHEME) || number::has_any(&message.text));
    views(caller, stored).await
}

pub async fn earlier(caller: &Caller, thread: ThreadId, before: MessageId) -> AppResult<Vec<MessageView>> {
    let mut tx = caller.snapshot().await?;
    threads::get(&mut tx, thread).await?;
    let stored = messages::list(&mut tx, thread, Window { before: Some(before), ..Window::default() }).await?;
    drop(tx);
    views(caller, stored).await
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
    let items =
        views(caller, items).await?.into_iter().zip(titles).map(|(view, thread_title)| Starred { view, thread_title });
    Ok(Page { items: items.collect(), next })
}
