//! Sources, and the citations of them.

use axum::Json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::document::Document;
use crate::domain::error::AppResult;
use crate::domain::ids::{SourceId, ThreadId};
use crate::domain::limits;
use crate::domain::source::citation::Checked;
use crate::domain::source::{Cited, Place, Source};
use crate::server::app::Caller;
use crate::server::http::answers::Download;
use crate::server::http::extract::{Path, Query, RawBody};
use crate::server::work::exports::{Content, Exported};
use crate::server::work::sources::{self, citations, document, pages};

const UNTITLED: &str = "Untitled";

#[derive(Deserialize, JsonSchema)]
pub struct FileName {
    /// Its ending must fit what the file is.
    name: Option<String>,
}

pub async fn add(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(FileName { name }): Query<FileName>,
    body: RawBody,
) -> AppResult<Json<Source>> {
    sources::add(&caller, thread, name.as_deref().unwrap_or(UNTITLED), body.parts(limits::SOURCE)?).await.map(Json)
}

#[derive(Serialize, JsonSchema)]
pub struct Sources {
    sources: Vec<Source>,
}

pub async fn list(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<Json<Sources>> {
    Ok(Json(Sources { sources: sources::list(&caller, thread).await? }))
}

pub async fn remove(caller: Caller, Path((thread, id)): Path<(ThreadId, SourceId)>) -> AppResult<Json<Cited>> {
    sources::remove(&caller, thread, id).await.map(Json)
}

pub async fn file(caller: Caller, Path((thread, id)): Path<(ThreadId, SourceId)>) -> AppResult<Download> {
    sources::file(&caller, thread, id).await.map(Download::from)
}

pub async fn picture(
    caller: Caller,
    Path((thread, source_id, page)): Path<(ThreadId, SourceId, i32)>,
) -> AppResult<Download> {
    let content = Content::Bytes(pages::picture(&caller, thread, Place { source_id, page }).await?);
    Ok(Exported { name: format!("page-{page}.png"), content }.into())
}

#[derive(Serialize, JsonSchema)]
pub struct Citations {
    citations: Vec<Checked>,
}

pub async fn citations(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<Json<Citations>> {
    Ok(Json(Citations { citations: citations::of_document(&caller, thread).await? }))
}

#[derive(Serialize, JsonSchema)]
pub struct ImportedDocument {
    #[serde(flatten)]
    document: Document,
    /// What could not be kept.
    warnings: Vec<String>,
}

pub async fn import_document(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(FileName { name }): Query<FileName>,
    body: RawBody,
) -> AppResult<Json<ImportedDocument>> {
    let (name, file) = (name.as_deref().unwrap_or(UNTITLED), body.parts(limits::SOURCE)?);
    let (document, warnings) = document::import(&caller, thread, name, file).await?;
    Ok(Json(ImportedDocument { document, warnings }))
}
