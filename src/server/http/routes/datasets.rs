//! Datasets.

use axum::Json;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::domain::data::dataset::{Dataset, Reading, UNTITLED};
use crate::domain::error::AppResult;
use crate::domain::ids::{DatasetId, ThreadId};
use crate::domain::limits;
use crate::server::app::Caller;
use crate::server::http::extract::{Body, Path, Query, RawBody};
use crate::server::work;

const PAGE: usize = 100;

#[derive(Deserialize, JsonSchema)]
pub struct Upload {
    name: Option<String>,
    sheet: Option<String>,
    table: Option<String>,
    header_row: Option<usize>,
    separator: Option<char>,
    encoding: Option<String>,
}

pub async fn upload(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(Upload { name, sheet, table, header_row, separator, encoding }): Query<Upload>,
    body: RawBody,
) -> AppResult<Json<Dataset>> {
    let file = body.parts(limits::DATASET)?;
    let reading = Reading { sheet, table, header_row, separator, encoding, ..Reading::default() };
    work::datasets::upload(&caller, thread, name.as_deref().unwrap_or(UNTITLED), reading, file).await.map(Json)
}

#[derive(Serialize, JsonSchema)]
pub struct Datasets {
    datasets: Vec<Dataset>,
}

pub async fn list(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<Json<Datasets>> {
    Ok(Json(Datasets { datasets: work::datasets::list(&caller, thread).await? }))
}

pub async fn show(caller: Caller, Path(id): Path<DatasetId>) -> AppResult<Json<Dataset>> {
    work::datasets::get(&caller, id).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
pub struct Within {
    /// The chat in which it is to change, where several hold it.
    thread_id: Option<ThreadId>,
}

pub async fn read_again(
    caller: Caller,
    Path(id): Path<DatasetId>,
    Query(Within { thread_id }): Query<Within>,
    Body(reading): Body<Reading>,
) -> AppResult<Json<Dataset>> {
    work::refresh::correct(&caller, id, thread_id, reading).await.map(Json)
}

pub async fn remove(caller: Caller, Path((thread, id)): Path<(ThreadId, DatasetId)>) -> AppResult<NoContent> {
    work::datasets::remove(&caller, thread, id).await.map(|()| NoContent)
}

#[derive(Deserialize, JsonSchema)]
pub struct Window {
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Rows {
    rows: Vec<Vec<Value>>,
    row_count: usize,
}

pub async fn rows(
    caller: Caller,
    Path(id): Path<DatasetId>,
    Query(Window { offset, limit }): Query<Window>,
) -> AppResult<Json<Rows>> {
    let (dataset, rows) = work::datasets::rows(&caller, id, offset.unwrap_or(0), limit.unwrap_or(PAGE)).await?;
    Ok(Json(Rows { rows, row_count: dataset.shape.row_count }))
}
