//! Datasets: reading a file into one, querying it, and making charts and tables of the result.

pub mod figures;
pub mod query;
pub(super) mod read;

use axum::body::Bytes;
use futures::Stream;
use serde_json::Value;
use tokio::sync::{Semaphore, SemaphorePermit, mpsc};

use super::store::{Tx, datasets, events, threads};
use super::{Caller, internal, off_thread, spool};
use crate::domain::dataset::{Dataset, Reading};
use crate::domain::error::{AppError, AppResult};
use crate::domain::event::Event;
use crate::domain::ids::{DatasetId, ThreadId};
use crate::domain::limits;

/// Each holds a whole file in memory, and a core.
static IMPORTS: Semaphore = Semaphore::const_new(2);

/// Taken before a connection is.
pub async fn turn_to_read() -> AppResult<SemaphorePermit<'static>> {
    IMPORTS.acquire().await.map_err(internal)
}

/// `file` is read only once the chat is known to be the caller's.
pub async fn upload(
    caller: &Caller,
    thread: ThreadId,
    name: &str,
    reading: Reading,
    file: impl Stream<Item = AppResult<Bytes>>,
) -> AppResult<Dataset> {
    let name = limits::title(name)?;
    threads::get(&mut caller.begin().await?, thread).await?;
    let file = spool::to_file(file).await?;
    let _turn = turn_to_read().await?;
    let file = tokio::fs::read(&file).await.map_err(internal)?;
    add(caller.begin().await?, thread, (&name, None), file, reading).await
}

/// Another sheet of a workbook, as a dataset of its own.
pub async fn add_sheet(caller: &Caller, thread: ThreadId, of: DatasetId, sheet: String) -> AppResult<Dataset> {
    let _turn = turn_to_read().await?;
    let mut tx = caller.begin().await?;
    let (first, file) = (datasets::get(&mut tx, of).await?, datasets::file(&mut tx, of).await?);
    add(tx, thread, (&first.name, Some(first.upload_id)), file, Reading { sheet: Some(sheet), ..Reading::default() })
        .await
}

async fn add(
    mut tx: Tx,
    thread: ThreadId,
    (name, upload): (&str, Option<DatasetId>),
    file: Vec<u8>,
    reading: Reading,
) -> AppResult<Dataset> {
    let dataset = store(&mut tx, (name, upload), file, reading).await?;
    let id = dataset.id;
    // Only now, so that the chat goes on during a long import.
    let thread = threads::lock(&mut tx, thread).await?;
    datasets::attach(&mut tx, thread, id).await?;
    datasets::announce(&mut tx, id).await?;
    tx.commit_with(dataset).await
}

/// It is in no thread yet.
pub async fn store(
    tx: &mut Tx,
    (name, upload): (&str, Option<DatasetId>),
    file: Vec<u8>,
    reading: Reading,
) -> AppResult<Dataset> {
    let id = datasets::create(tx, name, upload, &file).await?;
    fill(tx, id, file, reading).await
}

/// If the file cannot be read that way, the dataset stays as it was.
pub async fn read_again(caller: &Caller, id: DatasetId, reading: Reading) -> AppResult<Dataset> {
    let _turn = turn_to_read().await?;
    let mut tx = caller.begin().await?;
    let sheet = reading.sheet.clone().or(datasets::get(&mut tx, id).await?.shape.chosen.sheet);
    datasets::clear(&mut tx, id).await?;
    let file = datasets::file(&mut tx, id).await?;
    let dataset = fill(&mut tx, id, file, Reading { sheet, ..reading }).await?;
    datasets::announce(&mut tx, id).await?;
    tx.commit_with(dataset).await
}

async fn fill(tx: &mut Tx, id: DatasetId, file: Vec<u8>, reading: Reading) -> AppResult<Dataset> {
    let (sender, mut chunks) = mpsc::channel(2);
    let abandoned = |_| AppError::Unavailable("The import was abandoned.".into());
    let reader =
        off_thread(move || read::read(&file, reading, &mut |chunk| sender.blocking_send(chunk).map_err(abandoned)));
    let writer = async {
        let mut nth = 0;
        while let Some(chunk) = chunks.recv().await {
            datasets::add_chunk(tx, id, nth, chunk).await?;
            nth += 1;
        }
        Ok(())
    };
    let (shape, ()) = tokio::try_join!(reader, writer)?;
    datasets::set_shape(tx, id, &shape?).await?;
    datasets::get(tx, id).await
}

pub async fn remove(caller: &Caller, thread: ThreadId, id: DatasetId) -> AppResult<()> {
    let mut tx = caller.begin().await?;
    let thread = threads::lock(&mut tx, thread).await?;
    datasets::get(&mut tx, id).await?;
    datasets::release(&mut tx, thread.id, Some(id)).await?;
    events::append(&mut tx, thread, &Event::Datasets).await?;
    tx.commit().await
}

/// A longer page is cut to what a table can hold.
pub async fn rows(
    caller: &Caller,
    id: DatasetId,
    offset: usize,
    limit: usize,
) -> AppResult<(Dataset, Vec<Vec<Value>>)> {
    let mut tx = caller.snapshot().await?;
    let dataset = datasets::get(&mut tx, id).await?;
    let limit = limit.min(limits::TABLE_CELLS / dataset.shape.columns.len().max(1));
    let offset = offset.min(dataset.shape.row_count);
    let rows = datasets::rows(&mut tx, &dataset, offset..offset + limit).await?;
    Ok((dataset, rows))
}
