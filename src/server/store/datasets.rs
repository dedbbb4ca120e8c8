//! Uploaded tables: their files, and their cells in chunks by column.

use crate::domain::project::Role;
use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;
use sqlx::AssertSqlSafe;
use sqlx::types::Json;

use super::threads::{self, Locked};
use super::{Lock, Tx, files};
use crate::domain::data::cells::{Cells, chunk_rows};
use crate::domain::data::dataset::{Dataset, Shape, name_tables};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{DatasetId, ThreadId};

const COLUMNS: &str = "id, name, coalesce(upload_id, id) AS upload_id, earlier_ids, shape,
    EXISTS (SELECT FROM thread_datasets WHERE dataset_id = id AND thread_id = space_id) AS of_project";
/// The datasets of the thread `$1`, with its project's.
const HELD: &str = "datasets JOIN thread_datasets ON dataset_id = id
    WHERE thread_id IN ($1, (SELECT space_id FROM threads WHERE id = $1))";
const UNUSED: &str = "space_id = $1 AND NOT EXISTS (SELECT FROM datasets WHERE cells_id = c.id)";

/// All the cells of one reading. A branch's datasets share them with the parent's.
#[derive(Clone, Copy, PartialEq, Eq, Hash, sqlx::Type)]
#[sqlx(transparent)]
pub struct CellsId(i64);

/// It is in no thread yet. `hash` is its file's.
pub async fn create(
    tx: &mut Tx,
    (name, upload): (&str, Option<DatasetId>),
    hash: &[u8],
    (cells, shape): (CellsId, &Shape),
) -> AppResult<DatasetId> {
    let query = sqlx::query_scalar(
        "INSERT INTO datasets (space_id, name, upload_id, hash, cells_id, shape) VALUES ($1, $2, $3, $4, $5, $6) RETURNING id",
    );
    Ok(query.bind(tx.space).bind(name).bind(upload).bind(hash).bind(cells).bind(Json(shape)).fetch_one(tx.db()).await?)
}

pub async fn file(tx: &mut Tx, id: DatasetId) -> AppResult<Vec<u8>> {
    let query = sqlx::query_scalar("SELECT hash FROM datasets WHERE id = $1").bind(id);
    let hash: Vec<u8> = query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("dataset"))?;
    files::read(tx, &hash).await
}

pub async fn cells_of(tx: &mut Tx, id: DatasetId) -> AppResult<CellsId> {
    Ok(sqlx::query_scalar("SELECT cells_id FROM datasets WHERE id = $1").bind(id).fetch_one(tx.db()).await?)
}

pub async fn cells_in(tx: &mut Tx, thread: ThreadId) -> AppResult<HashMap<DatasetId, CellsId>> {
    let query = sqlx::query_as(AssertSqlSafe(format!("SELECT id, cells_id FROM {HELD}")));
    Ok(query.bind(thread).fetch_all(tx.db()).await?.into_iter().collect())
}

pub async fn new_cells(tx: &mut Tx) -> AppResult<CellsId> {
    let query = sqlx::query_scalar("INSERT INTO dataset_cells (space_id) VALUES ($1) RETURNING id");
    Ok(query.bind(tx.space).fetch_one(tx.db()).await?)
}

pub async fn add_chunk(tx: &mut Tx, cells: CellsId, chunk: i32, columns: Vec<Cells>) -> AppResult<()> {
    for (col, Cells { numbers, texts }) in (0_i32..).zip(columns) {
        let query = sqlx::query("INSERT INTO dataset_chunks VALUES ($1, $2, $3, $4, $5, $6)");
        query.bind(cells).bind(chunk).bind(col).bind(tx.space).bind(numbers).bind(texts).execute(tx.db()).await?;
    }
    Ok(())
}

pub async fn set_cells(tx: &mut Tx, id: DatasetId, cells: CellsId, shape: &Shape) -> AppResult<()> {
    let query = sqlx::query("UPDATE datasets SET cells_id = $2, shape = $3 WHERE id = $1");
    query.bind(id).bind(cells).bind(Json(shape)).execute(tx.db()).await?;
    Ok(())
}

/// Deletes the cells that no dataset has. It looks again once it holds them, since a branch may have been
/// committed meanwhile.
pub async fn sweep(tx: &mut Tx) -> AppResult<()> {
    tx.hold(Lock::Sweep(tx.space)).await?;
    let hold = AssertSqlSafe(format!("SELECT id FROM dataset_cells c WHERE {UNUSED} FOR UPDATE SKIP LOCKED"));
    let held: Vec<i64> = sqlx::query_scalar(hold).bind(tx.space).fetch_all(tx.db()).await?;
    let delete = AssertSqlSafe(format!("DELETE FROM dataset_cells c WHERE id = ANY($2) AND {UNUSED}"));
    sqlx::query(delete).bind(tx.space).bind(held).execute(tx.db()).await?;
    Ok(())
}

/// The threads that have it, oldest first. Only one stored under schema 4 or earlier can have several.
pub async fn holders(tx: &mut Tx, id: DatasetId) -> AppResult<Vec<ThreadId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM thread_datasets JOIN threads ON id = thread_id WHERE dataset_id = $1 ORDER BY created_at, id",
    );
    Ok(query.bind(id).fetch_all(tx.db()).await?)
}

/// Gives a thread a copy of a dataset, in its place if the thread shares it.
pub async fn part(tx: &mut Tx, thread: Locked, id: DatasetId) -> AppResult<DatasetId> {
    let query = sqlx::query_scalar(
        "WITH copy AS (
             INSERT INTO datasets (space_id, name, upload_id, shape, hash, cells_id, earlier_ids)
             SELECT space_id, name, coalesce(upload_id, id), shape, hash, cells_id, earlier_ids || id
             FROM datasets WHERE id = $2 RETURNING id, space_id
         ), shared AS (
             DELETE FROM thread_datasets WHERE thread_id = $1 AND dataset_id = $2 RETURNING turn_index
         )
         INSERT INTO thread_datasets SELECT $1, id, space_id, coalesce((SELECT turn_index FROM shared), 0) FROM copy
         RETURNING dataset_id",
    );
    query.bind(thread.id).bind(id).fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("dataset"))
}

pub async fn count(tx: &mut Tx, thread: ThreadId) -> AppResult<usize> {
    super::count(tx, "SELECT count(*) FROM thread_datasets WHERE thread_id = $1", thread).await
}

pub async fn attach(tx: &mut Tx, thread: Locked, id: DatasetId) -> AppResult<()> {
    let query = sqlx::query("INSERT INTO thread_datasets VALUES ($1, $2, $3, $4)");
    query.bind(thread.id).bind(id).bind(tx.space).bind(thread.turn_index).execute(tx.db()).await?;
    Ok(())
}

/// Takes one dataset, or all, out of a thread, and deletes those that no other thread has.
pub async fn release(tx: &mut Tx, thread: ThreadId, only: Option<DatasetId>) -> AppResult<()> {
    sqlx::query(
        "WITH released AS (
             DELETE FROM thread_datasets WHERE thread_id = $1 AND dataset_id = coalesce($2, dataset_id) RETURNING dataset_id
         )
         DELETE FROM datasets USING released WHERE id = released.dataset_id
           AND NOT EXISTS (SELECT FROM thread_datasets other WHERE other.dataset_id = id AND thread_id <> $1)",
    )
    .bind(thread)
    .bind(only)
    .execute(tx.db())
    .await?;
    sweep(tx).await?;
    files::sweep(tx).await
}

/// With its name in SQL, once a thread has it.
pub async fn get(tx: &mut Tx, id: DatasetId) -> AppResult<Dataset> {
    if let Some(thread) = holders(tx, id).await?.first()
        && let Some(named) = of_thread(tx, *thread).await?.into_iter().find(|dataset| dataset.id == id)
    {
        return Ok(named);
    }
    let query = sqlx::query_as(AssertSqlSafe(format!("SELECT {COLUMNS} FROM datasets WHERE id = $1")));
    query.bind(id).fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("dataset"))
}

/// With its project's, newest first. Its own copy of one of those comes before it.
pub async fn of_thread(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<Dataset>> {
    threads::enter(tx, thread, Role::Commenter).await?;
    let query = sqlx::query_as(AssertSqlSafe(format!(
        "SELECT {COLUMNS} FROM {HELD} ORDER BY coalesce(earlier_ids[1], id) DESC, of_project"
    )));
    let mut datasets = query.bind(thread).fetch_all(tx.db()).await?;
    name_tables(&mut datasets);
    Ok(datasets)
}

/// It has an entry for each of the `columns`, of which only the wanted ones are filled. `None` if the cells have gone.
pub async fn chunk(
    tx: &mut Tx,
    cells: CellsId,
    nth: usize,
    columns: usize,
    wanted: &[usize],
) -> AppResult<Option<Vec<Cells>>> {
    let query = sqlx::query_as(
        "SELECT col, numbers, texts FROM dataset_chunks WHERE cells_id = $1 AND chunk = $2 AND col = ANY($3)",
    );
    let wanted: Vec<_> = wanted.iter().map(|col| *col as i32).collect();
    let stored: Vec<(i32, _, _)> = query.bind(cells).bind(nth as i32).bind(&wanted).fetch_all(tx.db()).await?;
    if stored.is_empty() && !wanted.is_empty() {
        return Ok(None);
    }
    let mut chunk = vec![Cells::default(); columns];
    for (col, numbers, texts) in stored {
        chunk[col as usize] = Cells { numbers, texts };
    }
    Ok(Some(chunk))
}

pub async fn rows(tx: &mut Tx, dataset: &Dataset, range: Range<usize>) -> AppResult<Vec<Vec<Value>>> {
    let (columns, mut rows) = (&dataset.shape.columns, Vec::new());
    let (size, end) = (chunk_rows(columns.len()), range.end.min(dataset.shape.row_count));
    for nth in range.start / size..end.div_ceil(size) {
        let query = sqlx::query_as(
            "SELECT numbers[$3:$4] AS numbers, texts[$3:$4] AS texts FROM dataset_chunks
         WHERE cells_id = (SELECT cells_id FROM datasets WHERE id = $1) AND chunk = $2 ORDER BY col",
        );
        let (first, last) = (range.start.saturating_sub(nth * size) + 1, size.min(end - nth * size));
        let chunk: Vec<Cells> =
            query.bind(dataset.id).bind(nth as i32).bind(first as i32).bind(last as i32).fetch_all(tx.db()).await?;
        rows.extend(Cells::rows(&chunk, columns));
    }
    Ok(rows)
}
