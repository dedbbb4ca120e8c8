//! The Sources tab and the page that a citation opens. Files go up through the REST route, which can show progress.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::chat::message::MessageView;
use crate::domain::error::AppError;
use crate::domain::ids::{MessageId, SourceId, ThreadId};
use crate::domain::source::citation::Citation;
use crate::domain::source::{Cited, Hit, PageView, Place, Progress, Source};
#[cfg(feature = "ssr")]
use {
    crate::api::request::caller,
    crate::server::work::{messages, sources},
};

#[server(prefix = "/api/fn", endpoint = "list_sources", input = Json)]
pub async fn list_sources(thread: ThreadId) -> Result<Vec<Source>, AppError> {
    sources::list(&caller().await?, thread).await
}

#[server(prefix = "/api/fn", endpoint = "reading_progress", input = Json)]
pub async fn reading_progress(thread: ThreadId, name: String) -> Result<Option<Progress>, AppError> {
    sources::progress(&caller().await?, thread, &name).await
}

#[server(prefix = "/api/fn", endpoint = "find_passages", input = Json)]
pub async fn find_passages(thread: ThreadId, q: String) -> Result<Vec<Hit>, AppError> {
    sources::search::passages(&caller().await?, thread, &q, None, 20).await
}

#[server(prefix = "/api/fn", endpoint = "view_source", input = Json)]
pub async fn view_source(
    thread: ThreadId,
    citation: Citation,
    page: Option<i32>,
    as_text: bool,
) -> Result<PageView, AppError> {
    sources::pages::view(&caller().await?, thread, citation, page, as_text).await
}

#[server(prefix = "/api/fn", endpoint = "quote_source", input = Json)]
pub async fn quote_source(thread: ThreadId, place: Place, selected: String) -> Result<Citation, AppError> {
    sources::pages::quote(&caller().await?, thread, place, selected).await
}

#[server(prefix = "/api/fn", endpoint = "where_cited", input = Json)]
pub async fn where_cited(thread: ThreadId, source: SourceId) -> Result<Cited, AppError> {
    sources::cited(&caller().await?, thread, source).await
}

#[server(prefix = "/api/fn", endpoint = "remove_source", input = Json)]
pub async fn remove_source(thread: ThreadId, source: SourceId) -> Result<(), AppError> {
    sources::remove(&caller().await?, thread, source).await.map(drop)
}

#[server(prefix = "/api/fn", endpoint = "citing_messages", input = Json)]
pub async fn citing_messages(thread: ThreadId, from: MessageId) -> Result<Vec<MessageView>, AppError> {
    messages::citing(&caller().await?, thread, from).await
}
