//! The Data tab and the chart controls. Files go up through the REST route, which can show progress.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde_json::Value;

use crate::domain::artifact::Pick;
use crate::domain::data::chart::{ChartData, ChartPreview, Look};
use crate::domain::data::dataset::{Dataset, Reading, Refreshed, RefreshedAll};
use crate::domain::data::query::{Query, Tried, Working};
use crate::domain::error::AppError;
use crate::domain::ids::{ArtifactId, DatasetId, ThreadId};
#[cfg(feature = "ssr")]
use {crate::api::request::caller, crate::server::work};

#[server(prefix = "/api/fn", endpoint = "list_datasets", input = Json)]
pub async fn list_datasets(thread: ThreadId) -> Result<Vec<Dataset>, AppError> {
    work::datasets::list(&caller().await?, thread).await
}

#[server(prefix = "/api/fn", endpoint = "dataset_rows", input = Json)]
pub async fn dataset_rows(dataset: DatasetId, offset: usize, limit: usize) -> Result<Vec<Vec<Value>>, AppError> {
    Ok(work::datasets::rows(&caller().await?, dataset, offset, limit).await?.1)
}

#[server(prefix = "/api/fn", endpoint = "read_dataset_again", input = Json)]
pub async fn read_dataset_again(
    thread: Option<ThreadId>,
    dataset: DatasetId,
    reading: Reading,
) -> Result<Dataset, AppError> {
    work::refresh::correct(&caller().await?, dataset, thread, reading).await
}

#[server(prefix = "/api/fn", endpoint = "add_sheet", input = Json)]
pub async fn add_sheet(
    thread: ThreadId,
    dataset: DatasetId,
    sheet: Option<String>,
    table: Option<String>,
) -> Result<Dataset, AppError> {
    work::datasets::add_part(&caller().await?, thread, dataset, Reading { sheet, table, ..Reading::default() }).await
}

#[server(prefix = "/api/fn", endpoint = "remove_dataset", input = Json)]
pub async fn remove_dataset(thread: ThreadId, dataset: DatasetId) -> Result<(), AppError> {
    work::datasets::remove(&caller().await?, thread, dataset).await
}

#[server(prefix = "/api/fn", endpoint = "preview_chart", input = Json)]
pub async fn preview_chart(thread: ThreadId, data: ChartData, look: Look) -> Result<ChartPreview, AppError> {
    work::figures::preview(&caller().await?, thread, data, look).await
}

#[server(prefix = "/api/fn", endpoint = "save_chart", input = Json)]
pub async fn save_chart(thread: ThreadId, data: ChartData, look: Look) -> Result<ArtifactId, AppError> {
    Ok(work::figures::save_chart(&caller().await?, thread, data, look).await?.id)
}

#[server(prefix = "/api/fn", endpoint = "save_table", input = Json)]
pub async fn save_table(thread: ThreadId, query: Query, look: Look) -> Result<ArtifactId, AppError> {
    Ok(work::figures::save_table(&caller().await?, thread, query, look).await?.id)
}

#[server(prefix = "/api/fn", endpoint = "refresh_artifact", input = Json)]
pub async fn refresh_artifact(
    artifact: ArtifactId,
    #[server(default)] picked: Vec<DatasetId>,
    #[server(default)] moves_on: Option<bool>,
) -> Result<Refreshed, AppError> {
    let answers = work::refresh::Answers { picked: &picked, moves_on, may_ask: true };
    work::refresh::refresh(&caller().await?, artifact, answers).await
}

#[server(prefix = "/api/fn", endpoint = "refresh_all", input = Json)]
pub async fn refresh_all(
    thread: ThreadId,
    #[server(default)] moves_on: Option<bool>,
) -> Result<RefreshedAll, AppError> {
    work::refresh::refresh_all(&caller().await?, thread, moves_on).await
}

#[server(prefix = "/api/fn", endpoint = "load_working", input = Json)]
pub async fn load_working(pick: Pick) -> Result<Working, AppError> {
    work::working::of(&caller().await?, pick).await
}

#[server(prefix = "/api/fn", endpoint = "try_query", input = Json)]
pub async fn try_query(pick: Pick, sql: String, behind: bool) -> Result<Tried, AppError> {
    work::working::attempt(&caller().await?, pick, sql, behind).await
}

#[server(prefix = "/api/fn", endpoint = "save_query", input = Json)]
pub async fn save_query(pick: Pick, sql: String) -> Result<(), AppError> {
    work::working::save(&caller().await?, pick, sql).await
}
