//! The pictures that a chat holds.

use super::threads::Locked;
use super::{Tx, files};
use crate::domain::chat::attachment::File;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{PictureId, ThreadId};

pub async fn count(tx: &mut Tx, thread: ThreadId) -> AppResult<usize> {
    super::count(tx, "SELECT count(*) FROM pictures WHERE thread_id = $1", thread).await
}

/// Its bytes are stored already, under `hash`. Says whether the id now stands for them, as it may have before.
pub async fn add(tx: &mut Tx, thread: Locked, id: PictureId, file: &File, hash: &[u8]) -> AppResult<bool> {
    let query = sqlx::query(
        "INSERT INTO pictures VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (thread_id, id) DO UPDATE SET name = pictures.name WHERE pictures.hash = $7",
    );
    let query = query.bind(thread.id).bind(id).bind(tx.space).bind(&file.name).bind(&file.media_type);
    Ok(query.bind(file.bytes.len() as i32).bind(hash).execute(tx.db()).await?.rows_affected() > 0)
}

/// Those of the ids that the thread holds, each with its size in bytes.
pub async fn among(tx: &mut Tx, thread: ThreadId, ids: Vec<i64>) -> AppResult<Vec<(PictureId, i32)>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let query = sqlx::query_as("SELECT id, size FROM pictures WHERE thread_id = $1 AND id = ANY($2) ORDER BY id");
    Ok(query.bind(thread).bind(ids).fetch_all(tx.db()).await?)
}

pub async fn get(tx: &mut Tx, thread: ThreadId, id: PictureId) -> AppResult<File> {
    let query = sqlx::query_as("SELECT name, media_type, hash FROM pictures WHERE thread_id = $1 AND id = $2");
    let (name, media_type, hash): (_, _, Vec<u8>) =
        query.bind(thread).bind(id).fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("picture"))?;
    Ok(File { name, media_type, bytes: files::read(tx, &hash).await? })
}
