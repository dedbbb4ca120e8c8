//! The live document.

use std::ops::Range;

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::artifact::Sort;
use crate::domain::document::finding::Listed;
use crate::domain::document::replica::{News, Save};
use crate::domain::document::{Base, Document};
use crate::domain::error::AppError;
use crate::domain::ids::{SpaceId, ThreadId};
use crate::domain::page::Page;
#[cfg(feature = "ssr")]
use {crate::api::request::caller, crate::server::work};

/// Without its marks.
#[server(prefix = "/api/fn", endpoint = "load_document", input = Json)]
pub async fn load_document(thread: ThreadId, revision: i32) -> Result<Document, AppError> {
    work::documents::get(&caller().await?, thread, None, Some(revision)).await
}

/// Answers with all that came after `base`, this save included.
#[server(prefix = "/api/fn", endpoint = "save_typing", input = Json)]
pub async fn save_typing(thread: ThreadId, base: i32, save: Save) -> Result<News, AppError> {
    work::documents::type_in_editor(&caller().await?, thread, base, save).await
}

#[server(prefix = "/api/fn", endpoint = "catch_up", input = Json)]
pub async fn catch_up(thread: ThreadId, revision: i32) -> Result<News, AppError> {
    work::documents::news(&caller().await?, thread, revision, true).await
}

#[server(prefix = "/api/fn", endpoint = "save_whole_text", input = Json)]
pub async fn save_whole_text(thread: ThreadId, content: String, base: Base) -> Result<(), AppError> {
    work::documents::save(&caller().await?, thread, content, base, None).await.map(drop)
}

/// With no id, all of them.
#[server(prefix = "/api/fn", endpoint = "review_changes", input = Json)]
pub async fn review_changes(thread: ThreadId, id: Option<i64>, keep: bool) -> Result<(), AppError> {
    work::documents::review(&caller().await?, thread, id, keep).await.map(drop)
}

#[server(prefix = "/api/fn", endpoint = "settle_offer", input = Json)]
pub async fn settle_offer(thread: ThreadId, id: i64, take: bool) -> Result<(), AppError> {
    work::documents::settle(&caller().await?, thread, id, take).await
}

/// Takes the text, so that the editor can draw what is not saved yet.
#[server(prefix = "/api/fn", endpoint = "render_document", input = Json)]
pub async fn render_document(thread: Option<ThreadId>, content: String) -> Result<String, AppError> {
    work::embeds::rendered(&caller().await?, thread, content, "document-".into()).await
}

#[server(prefix = "/api/fn", endpoint = "place_of_change", input = Json)]
pub async fn place_of_change(thread: ThreadId, revision: i32) -> Result<Option<Range<usize>>, AppError> {
    work::documents::place_of_change(&caller().await?, thread, revision).await
}

#[server(prefix = "/api/fn", endpoint = "list_documents", input = Json)]
pub async fn list_documents(
    only: Option<SpaceId>,
    q: Option<String>,
    sort: Sort,
    cursor: Option<String>,
    thumbnails: bool,
) -> Result<Page<Listed>, AppError> {
    work::search::documents(&caller().await?, only, q.as_deref(), sort, cursor.as_deref(), thumbnails).await
}
