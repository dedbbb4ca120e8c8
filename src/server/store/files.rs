//! A space's bytes, stored once by their hash. Attachments, pictures, sources and datasets refer to them.

use futures::TryStreamExt;
use sha2::{Digest, Sha256};
use sqlx::AssertSqlSafe;
use tokio::io::AsyncWriteExt;

use super::{Lock, Tx, quota};
use crate::domain::error::AppResult;
use crate::server::runtime::internal;

/// A part is copied several times on its way, which adds to an upload's peak memory.
const PART_BYTES: usize = 512 << 10;

/// Of any copy that the actor can read, since they are all the same.
const PARTS: &str = "SELECT bytes FROM file_parts
    WHERE hash = $1 AND space_id = (SELECT space_id FROM files WHERE space_id = ANY(reach('commenter')) AND hash = $1 LIMIT 1)
    ORDER BY part";

const UNUSED: &str = "space_id = $1
    AND NOT EXISTS (SELECT FROM attachments a WHERE (a.space_id, a.hash) = (f.space_id, f.hash))
    AND NOT EXISTS (SELECT FROM pictures p WHERE (p.space_id, p.hash) = (f.space_id, f.hash))
    AND NOT EXISTS (SELECT FROM sources s WHERE (s.space_id, s.hash) = (f.space_id, f.hash))
    AND NOT EXISTS (SELECT FROM datasets d WHERE (d.space_id, d.hash) = (f.space_id, f.hash))";

/// To the space that was entered. Gives their hash. The file stays until the transaction ends, which must refer to it by then.
pub async fn add(tx: &mut Tx, bytes: &[u8]) -> AppResult<Vec<u8>> {
    let hash = tokio::task::block_in_place(|| Sha256::digest(bytes)).to_vec();
    // Twice only if another transaction adds the same file in between.
    loop {
        let hold = sqlx::query("SELECT FROM files WHERE space_id = $1 AND hash = $2 FOR KEY SHARE");
        if hold.bind(tx.space).bind(&hash).execute(tx.db()).await?.rows_affected() > 0 {
            return Ok(hash);
        }
        let insert = sqlx::query("INSERT INTO files VALUES ($1, $2) ON CONFLICT DO NOTHING");
        if insert.bind(tx.space).bind(&hash).execute(tx.db()).await?.rows_affected() > 0 {
            break;
        }
    }
    quota::spend(tx, bytes.len()).await?;
    for (part, bytes) in (0_i32..).zip(bytes.chunks(PART_BYTES)) {
        let query = sqlx::query("INSERT INTO file_parts VALUES ($1, $2, $3, $4)");
        query.bind(tx.space).bind(&hash).bind(part).bind(bytes).execute(tx.db()).await?;
    }
    Ok(hash)
}

pub async fn read(tx: &mut Tx, hash: &[u8]) -> AppResult<Vec<u8>> {
    let query = sqlx::query_scalar(PARTS);
    let parts: Vec<Vec<u8>> = query.bind(hash).fetch_all(tx.db()).await?;
    Ok(parts.concat())
}

/// A part at a time, for a file that may be large.
pub async fn copy_to(tx: &mut Tx, hash: &[u8], file: &mut tokio::fs::File) -> AppResult<()> {
    let query = sqlx::query_scalar(PARTS);
    let mut parts = query.bind(hash).fetch(tx.db());
    while let Some(part) = parts.try_next().await? {
        file.write_all(Vec::as_slice(&part)).await.map_err(internal)?;
    }
    file.flush().await.map_err(internal)
}

/// Deletes those that nothing refers to. It looks again once it holds them, since a reference may have been
/// committed meanwhile.
pub async fn sweep(tx: &mut Tx) -> AppResult<()> {
    tx.hold(Lock::Sweep(tx.space)).await?;
    let hold = AssertSqlSafe(format!("SELECT hash FROM files f WHERE {UNUSED} FOR UPDATE SKIP LOCKED"));
    let held: Vec<Vec<u8>> = sqlx::query_scalar(hold).bind(tx.space).fetch_all(tx.db()).await?;
    let delete = AssertSqlSafe(format!("DELETE FROM files f WHERE hash = ANY($2) AND {UNUSED}"));
    sqlx::query(delete).bind(tx.space).bind(held).execute(tx.db()).await?;
    Ok(())
}
