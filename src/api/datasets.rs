//! The Data tab and the chart controls. Files go up through the REST route, which can show progress.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::domain::chart::{ChartData, Look};
use crate::domain::dataset::{Dataset, Reading};
use crate::domain::error::AppError;
use crate::domain::ids::{ArtifactId, DatasetId, ThreadId};
use crate::domain::query::Query;
#[cfg(feature = "ssr")]
use {
    super::request::{caller, signed_in_tx},
    crate::server::dataset::{figures, query::run},
    crate::server::store::datasets,
    crate::server::{off_thread, render, work},
};

#[server(prefix = "/api/fn", endpoint = "list_datasets", input = Json)]
pub async fn list_datasets(thread: ThreadId) -> Result<Vec<Dataset>, AppError> {
    datasets::of_thread(&mut signed_in_tx().await?, thread).await
}

#[server(prefix = "/api/fn", endpoint = "dataset_rows", input = Json)]
pub async fn dataset_rows(dataset: DatasetId, offset: usize, limit: usize) -> Result<Vec<Vec<Value>>, AppError> {
    Ok(crate::server::dataset::rows(&caller().await?, dataset, offset, limit).await?.1)
}

#[server(prefix = "/api/fn", endpoint = "read_dataset_again", input = Json)]
pub async fn read_dataset_again(dataset: DatasetId, reading: Reading) -> Result<Dataset, AppError> {
    crate::server::dataset::read_again(&caller().await?, dataset, reading).await
}

#[server(prefix = "/api/fn", endpoint = "add_sheet", input = Json)]
pub async fn add_sheet(thread: ThreadId, dataset: DatasetId, sheet: String) -> Result<Dataset, AppError> {
    crate::server::dataset::add_sheet(&caller().await?, thread, dataset, sheet).await
}

#[server(prefix = "/api/fn", endpoint = "remove_dataset", input = Json)]
pub async fn remove_dataset(thread: ThreadId, dataset: DatasetId) -> Result<(), AppError> {
    crate::server::dataset::remove(&caller().await?, thread, dataset).await
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ChartPreview {
    pub series: Vec<String>,
    /// Or why these series cannot be drawn that way.
    pub html: Result<String, String>,
}

#[server(prefix = "/api/fn", endpoint = "preview_chart", input = Json)]
pub async fn preview_chart(thread: ThreadId, data: ChartData, look: Look) -> Result<ChartPreview, AppError> {
    let chart = figures::composed(&mut signed_in_tx().await?, thread, data, look).await?;
    let series = chart.series.iter().map(|series| series.name.clone()).collect();
    off_thread(move || ChartPreview {
        series,
        html: chart.checked().map(|chart| render::chart::responsive(&chart, None)),
    })
    .await
}

#[server(prefix = "/api/fn", endpoint = "save_chart", input = Json)]
pub async fn save_chart(thread: ThreadId, data: ChartData, look: Look) -> Result<ArtifactId, AppError> {
    Ok(figures::save(&caller().await?, thread, data, look).await?.id)
}

#[server(prefix = "/api/fn", endpoint = "save_table", input = Json)]
pub async fn save_table(thread: ThreadId, query: Query) -> Result<ArtifactId, AppError> {
    let caller = caller().await?;
    let outcome = run(&mut caller.begin().await?, thread, query).await?;
    Ok(work::artifacts::create(&caller, thread, figures::table(&outcome, None)?).await?.id)
}

/// Says whether there was anything newer.
#[server(prefix = "/api/fn", endpoint = "refresh_artifact", input = Json)]
pub async fn refresh_artifact(artifact: ArtifactId) -> Result<bool, AppError> {
    figures::refresh(&caller().await?, artifact).await
}
