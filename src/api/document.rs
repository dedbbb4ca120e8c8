//! The live document.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use crate::domain::document::{Base, Document};
use crate::domain::error::AppError;
use crate::domain::ids::ThreadId;
#[cfg(feature = "ssr")]
use {
    super::request::{caller, signed_in_tx},
    crate::server::store::documents,
    crate::server::{edit, render},
};

#[server(prefix = "/api/fn", endpoint = "load_document", input = Json)]
pub async fn load_document(thread: ThreadId) -> Result<Document, AppError> {
    documents::get(&mut signed_in_tx().await?, thread).await
}

#[derive(Serialize, Deserialize)]
pub enum Saved {
    /// Its content is left out, since the sender has it.
    AsSent(Document),
    Merged(Document),
}

#[server(prefix = "/api/fn", endpoint = "save_document", input = Json)]
pub async fn save_document(thread: ThreadId, content: String, base: Base) -> Result<Saved, AppError> {
    let (saved, _) = edit::save_document(&caller().await?, thread, content.clone(), base).await?;
    Ok(if saved.content == content {
        Saved::AsSent(Document { content: String::new(), ..saved })
    } else {
        Saved::Merged(saved)
    })
}

/// With no id, all of them.
#[server(prefix = "/api/fn", endpoint = "review_changes", input = Json)]
pub async fn review_changes(thread: ThreadId, id: Option<i64>, keep: bool) -> Result<(), AppError> {
    edit::review(&caller().await?, thread, id, keep).await
}

#[server(prefix = "/api/fn", endpoint = "settle_offer", input = Json)]
pub async fn settle_offer(thread: ThreadId, id: i64, take: bool) -> Result<(), AppError> {
    edit::settle(&caller().await?, thread, id, take).await
}

/// Takes the text, so that the rendered view shows unsaved typing too.
#[server(prefix = "/api/fn", endpoint = "render_document", input = Json)]
pub async fn render_document(thread: Option<ThreadId>, content: String) -> Result<String, AppError> {
    render::document(&caller().await?, thread, content, "document-").await
}
