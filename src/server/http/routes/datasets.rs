//! Datasets.

use axum::Json;
use axum::body::Body as Stream;
use axum::http::{HeaderMap, StatusCode, header};
use futures::TryStreamExt;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::domain::dataset::{Dataset, Reading};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{DatasetId, ThreadId};
use crate::domain::limits;
use crate::server::http::extract::{Body, Path, Query};
use crate::server::store::datasets;
use crate::server::{Caller, dataset};

const PAGE: usize = 100;

#[derive(Deserialize)]
pub struct Upload {
    name: Option<String>,
    sheet: Option<String>,
    header_row: Option<usize>,
    separator: Option<char>,
    encoding: Option<String>,
}

pub async fn upload(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(Upload { name, sheet, header_row, separator, encoding }): Query<Upload>,
    headers: HeaderMap,
    body: Stream,
) -> AppResult<Json<Dataset>> {
    let declared = headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    limits::DATASET.check(declared.unwrap_or(0))?;
    let file = async {
        let (mut file, mut parts) = (Vec::with_capacity(declared.unwrap_or(0)), body.into_data_stream());
        while let Some(part) = parts.try_next().await.map_err(|_| AppError::invalid("The upload broke off."))? {
            limits::DATASET.check(file.len() + part.len())?;
            file.extend_from_slice(&part);
        }
        Ok(file)
    };
    let reading = Reading { sheet, header_row, separator, encoding, ..Reading::default() };
    dataset::upload(&caller, thread, name.as_deref().unwrap_or("Untitled data"), reading, file).await.map(Json)
}

pub async fn list(caller: Caller, Path(thread): Path<ThreadId>) -> AppResult<Json<Value>> {
    Ok(Json(json!({"datasets": datasets::of_thread(&mut caller.begin().await?, thread).await?})))
}

pub async fn show(caller: Caller, Path(id): Path<DatasetId>) -> AppResult<Json<Dataset>> {
    datasets::get(&mut caller.begin().await?, id).await.map(Json)
}

pub async fn read_again(
    caller: Caller,
    Path(id): Path<DatasetId>,
    Body(reading): Body<Reading>,
) -> AppResult<Json<Dataset>> {
    dataset::read_again(&caller, id, reading).await.map(Json)
}

pub async fn remove(caller: Caller, Path((thread, id)): Path<(ThreadId, DatasetId)>) -> AppResult<StatusCode> {
    dataset::remove(&caller, thread, id).await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
pub struct Window {
    offset: Option<usize>,
    limit: Option<usize>,
}

pub async fn rows(
    caller: Caller,
    Path(id): Path<DatasetId>,
    Query(Window { offset, limit }): Query<Window>,
) -> AppResult<Json<Value>> {
    let (dataset, rows) = dataset::rows(&caller, id, offset.unwrap_or(0), limit.unwrap_or(PAGE)).await?;
    Ok(Json(json!({"rows": rows, "row_count": dataset.shape.row_count})))
}
