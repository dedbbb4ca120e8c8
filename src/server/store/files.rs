//! A user's bytes, stored once by their hash. Attachments, pictures, sources and datasets refer to them.

use futures::TryStreamExt;
use sha2::{Digest, Sha256};
use sqlx::AssertSqlSafe;
use tokio::io::AsyncWriteExt;

use super::{Tx, quota};
use crate::domain::error::AppResult;
use crate::server::runtime::internal;

/// A part is copied several times on its way, which adds to an upload's peak memory.
const PART_BYTES: usize = 512 << 10;

const UNUSED: &str = "user_id = $1
    AND NOT EXISTS (SELECT FROM attachments a WHERE (a.user_id, a.hash) = (f.user_id, f.hash))
    AND NOT EXISTS (SELECT FROM pictures p WHERE (p.user_id, p.hash) = (f.user_id, f.hash))
    AND NOT EXISTS (SELECT FROM sources s WHERE (s.user_id, s.hash) = (f.user_id, f.hash))
    AND NOT EXISTS (SELECT FROM datasets d WHERE (d.user_id, d.hash) = (f.user_id, f.hash))";

/// Gives their hash. The file stays until the transaction ends, which must refer to it by then.
pub async fn add(tx: &mut Tx, bytes: &[u8]) -> AppResult<Vec<u8>> {
    let hash = tokio::task::block_in_place(|| Sha256::digest(bytes)).to_vec();
    // Twice only if another transaction adds the same file in between.
    loop {
        let hold = sqlx::query("SELECT FROM files WHERE user_id = $1 AND hash = $2 FOR KEY SHARE");
        if hold.bind(tx.user).bind(&hash).execute(tx.db()).await?.rows_affected() > 0 {
            return Ok(hash);
        }
        let insert = sqlx::query("INSERT INTO files VALUES ($1, $2) ON CONFLICT DO NOTHING");
        if insert.bind(tx.user).bind(&hash).execute(tx.db()).await?.rows_affected() > 0 {
            break;
        }
    }
    quota::spend(tx, bytes.len()).await?;
    for (part, bytes) in (0_i32..).zip(bytes.chunks(PART_BYTES)) {
        let query = sqlx::query("INSERT INTO file_parts VALUES ($1, $2, $3, $4)");
        query.bind(tx.user).bind(&hash).bind(part).bind(bytes).execute(tx.db()).await?;
    }
    Ok(hash)
}

pub async fn read(tx: &mut Tx, hash: &[u8]) -> AppResult<Vec<u8>> {
    let query = sqlx::query_scalar("SELECT bytes FROM file_parts WHERE user_id = $1 AND hash = $2 ORDER BY part");
    let parts: Vec<Vec<u8>> = query.bind(tx.user).bind(hash).fetch_all(tx.db()).await?;
    Ok(parts.concat())
}

/// A part at a time, for a file that may be large.
pub async fn copy_to(tx: &mut Tx, hash: &[u8], file: &mut tokio::fs::File) -> AppResult<()> {
    let query = sqlx::query_scalar("SELECT bytes FROM file_parts WHERE user_id = $1 AND hash = $2 ORDER BY part");
    let mut parts = query.bind(tx.user).bind(hash).fetch(tx.db());
    while let Some(part) = parts.try_next().await? {
        file.write_all(Vec::as_slice(&part)).await.map_err(internal)?;
    }
    file.flush().await.map_err(internal)
}

/// Deletes those that nothing refers to. It looks again once it holds them, since a reference may have been
/// committed meanwhile.
pub async fn sweep(tx: &mut Tx) -> AppResult<()> {
    let hold = AssertSqlSafe(format!("SELECT hash FROM files f WHERE {UNUSED} FOR UPDATE SKIP LOCKED"));
    let held: Vec<Vec<u8>> = sqlx::query_scalar(hold).bind(tx.user).fetch_all(tx.db()).await?;
    let delete = AssertSqlSafe(format!("DELETE FROM files f WHERE hash = ANY($2) AND {UNUSED}"));
    sqlx::query(delete).bind(tx.user).bind(held).execute(tx.db()).await?;
    Ok(())
}
