//! Uploading a table, correcting how it is read, and removing it.

use crate::domain::project::Role;
use axum::body::Bytes;
use futures::Stream;
use serde_json::Value;
use tokio::sync::mpsc;

use super::entering;
use crate::domain::chat::event::Event;
use crate::domain::data::dataset::{Dataset, Reading, Shape};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{DatasetId, ThreadId};
use crate::domain::limits;
use crate::server::app::Caller;
use crate::server::dataset::{editions, read};
use crate::server::runtime::permits::Permit;
use crate::server::runtime::{internal, off_thread, spool};
use crate::server::store::datasets::{self, CellsId};
use crate::server::store::{Tx, events, files, threads};

/// Taken before a connection is.
pub async fn turn_to_read(caller: &Caller) -> AppResult<Permit> {
    caller.app.permits.reading.take(caller.user).await
}

/// `file` is read only once the chat or shelf is known to be one that the caller may edit.
pub async fn upload(
    caller: &Caller,
    thread: ThreadId,
    name: &str,
    reading: Reading,
    file: impl Stream<Item = AppResult<Bytes>>,
) -> AppResult<Dataset> {
    let name = limits::title(name)?;
    let mut tx = caller.snapshot().await?;
    threads::enter(&mut tx, thread, Role::Editor).await?;
    check_room(&mut tx, thread).await?;
    drop(tx);
    let file = spool::to_file(file).await?;
    let _turn = turn_to_read(caller).await?;
    let file = tokio::fs::read(&file).await.map_err(internal)?;
    add(caller, thread, (&name, None), file.into(), reading).await
}

pub(super) async fn check_room(tx: &mut Tx, thread: ThreadId) -> AppResult<()> {
    limits::DATASETS_PER_CHAT.check(datasets::count(tx, thread).await? + 1)
}

/// Newest first.
pub async fn list(caller: &Caller, thread: ThreadId) -> AppResult<Vec<Dataset>> {
    datasets::of_thread(&mut caller.snapshot().await?, thread).await
}

pub async fn get(caller: &Caller, id: DatasetId) -> AppResult<Dataset> {
    datasets::get(&mut caller.snapshot().await?, id).await
}

/// Another sheet or table of an upload, as a dataset of its own.
pub async fn add_part(caller: &Caller, thread: ThreadId, of: DatasetId, part: Reading) -> AppResult<Dataset> {
    super::check_may_edit(caller, thread).await?;
    let _turn = turn_to_read(caller).await?;
    let mut tx = caller.begin().await?;
    let (first, file) = (datasets::get(&mut tx, of).await?, datasets::file(&mut tx, of).await?);
    drop(tx);
    let Reading { separator, encoding, .. } = first.shape.chosen;
    let reading = Reading { separator, encoding, ..Reading::default() }.with(part);
    add(caller, thread, (&first.name, Some(first.upload_id)), file.into(), reading).await
}

/// The corrections to the table's last edition hold for this one too.
async fn add(
    caller: &Caller,
    thread: ThreadId,
    (name, upload): (&str, Option<DatasetId>),
    file: Bytes,
    reading: Reading,
) -> AppResult<Dataset> {
    let mut earlier = datasets::of_thread(&mut caller.begin().await?, thread).await?;
    earlier.retain(|other| editions::is_one_name(&other.name, name) && upload.is_none_or(|own| other.upload_id < own));
    let bytes = file.clone();
    let reading = off_thread(move || editions::inherited(&bytes, &earlier, reading)).await?;
    let mut tx = entering(caller.begin().await?, thread).await?;
    let dataset = store(&mut tx, (name, upload), file, reading).await?;
    // Only now, so that the chat goes on during a long import.
    let thread = threads::lock_holder(&mut tx, thread, Role::Editor).await?;
    check_room(&mut tx, thread.id).await?;
    datasets::attach(&mut tx, thread, dataset.id).await?;
    events::tell_all(&mut tx, thread, &Event::Datasets).await?;
    let dataset = datasets::get(&mut tx, dataset.id).await?;
    tx.commit_with(dataset).await
}

/// It is in no thread yet.
pub async fn store(tx: &mut Tx, named: (&str, Option<DatasetId>), file: Bytes, reading: Reading) -> AppResult<Dataset> {
    let hash = files::add(tx, &file).await?;
    let (cells, shape) = fill(tx, file, reading).await?;
    let id = datasets::create(tx, named, &hash, (cells, &shape)).await?;
    datasets::get(tx, id).await
}

/// If the file cannot be read that way, the dataset stays as it was. Where several chats hold it, it changes
/// only in `thread`, or else in the oldest.
pub async fn read_again(
    caller: &Caller,
    id: DatasetId,
    thread: Option<ThreadId>,
    reading: Reading,
) -> AppResult<Dataset> {
    let _turn = turn_to_read(caller).await?;
    let mut tx = caller.begin().await?;
    let Dataset { shape, of_project, .. } = datasets::get(&mut tx, id).await?;
    let Reading { sheet, table, .. } = shape.chosen;
    let holder = datasets::holders(&mut tx, id).await?.pop().ok_or_else(|| AppError::not_found("dataset"))?;
    threads::enter(&mut tx, holder, Role::Editor).await?;
    // A project's dataset changes for all of its chats.
    let thread = thread.filter(|_| !of_project);
    let table = table.filter(|_| reading.sheet.is_none() || reading.sheet == sheet);
    let file = datasets::file(&mut tx, id).await?;
    let (cells, shape) =
        fill(&mut tx, file.into(), Reading { sheet, table, ..Reading::default() }.with(reading)).await?;

    // Nothing was locked while the file was read, so the dataset or a chat may have gone since.
    let holders = datasets::holders(&mut tx, id).await?;
    if !of_project {
        threads::lock_all(&mut tx, &holders).await?;
    }
    let holders = datasets::holders(&mut tx, id).await?;
    let mut corrected = thread.map_or(!holders.is_empty(), |thread| holders.contains(&thread)).then_some(id);
    for (nth, holder) in holders.into_iter().enumerate() {
        let locked = threads::lock_holder(&mut tx, holder, Role::Editor).await?;
        let own = if nth == 0 { id } else { datasets::part(&mut tx, locked, id).await? };
        corrected = corrected.map(|corrected| if thread == Some(holder) { own } else { corrected });
        events::tell_all(&mut tx, locked, &Event::Datasets).await?;
    }
    let corrected = corrected.ok_or_else(|| AppError::not_found("dataset"))?;
    datasets::set_cells(&mut tx, corrected, cells, &shape).await?;
    datasets::sweep(&mut tx).await?;
    let dataset = datasets::get(&mut tx, corrected).await?;
    tx.commit_with(dataset).await
}

async fn fill(tx: &mut Tx, file: Bytes, reading: Reading) -> AppResult<(CellsId, Shape)> {
    let cells = datasets::new_cells(tx).await?;
    let (sender, mut chunks) = mpsc::channel(1);
    let abandoned = |_| AppError::Unavailable("The import was abandoned.".into());
    let reader =
        off_thread(move || read::read(&file, reading, &mut |chunk| sender.blocking_send(chunk).map_err(abandoned)));
    let writer = async {
        let mut nth = 0;
        while let Some(chunk) = chunks.recv().await {
            datasets::add_chunk(tx, cells, nth, chunk).await?;
            nth += 1;
        }
        Ok(())
    };
    let (shape, ()) = tokio::try_join!(reader, writer)?;
    Ok((cells, shape?))
}

pub async fn remove(caller: &Caller, thread: ThreadId, id: DatasetId) -> AppResult<()> {
    let mut tx = caller.begin_in(thread).await?;
    let thread = threads::lock_holder(&mut tx, thread, Role::Editor).await?;
    let own = datasets::of_thread(&mut tx, thread.id).await?.into_iter().find(|dataset| dataset.has_id(id));
    let own = own.ok_or_else(|| AppError::not_found("dataset"))?;
    super::shelves::check_holds(&tx, thread, &own.name, own.of_project)?;
    // It may lock a chat that is new, which comes before a sweep in the order of locks.
    events::tell_all(&mut tx, thread, &Event::Datasets).await?;
    datasets::release(&mut tx, thread.id, Some(own.id)).await?;
    tx.commit().await
}

pub async fn rows(
    caller: &Caller,
    id: DatasetId,
    offset: usize,
    limit: usize,
) -> AppResult<(Dataset, Vec<Vec<Value>>)> {
    let mut tx = caller.snapshot().await?;
    let dataset = datasets::get(&mut tx, id).await?;
    let offset = offset.min(dataset.shape.row_count);
    let limit = limit.min(dataset.shape.row_count - offset);
    let most = limits::TABLE_CELLS / dataset.shape.columns.len().max(1);
    if limit > most {
        return Err(AppError::TooLarge(format!(
            "A page can have at most {} cells, which is {most} rows of this dataset. Give a smaller `limit`.",
            limits::TABLE_CELLS
        )));
    }
    let rows = datasets::rows(&mut tx, &dataset, offset..offset + limit).await?;
    Ok((dataset, rows))
}
