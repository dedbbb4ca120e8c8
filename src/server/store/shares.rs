//! Share links.

use chrono::{DateTime, Utc};

use super::{Db, Tx, found};
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, ShareId, ThreadId, UserId};
use crate::domain::share::{Share, ShareTerms};
use crate::domain::thread::UNTITLED;

pub async fn add(
    tx: &mut Tx,
    thread: ThreadId,
    artifact: Option<ArtifactId>,
    terms: ShareTerms,
    secret: &str,
) -> AppResult<ShareId> {
    let query = sqlx::query_scalar(
        "INSERT INTO shares (user_id, thread_id, artifact_id, version, expires_at, secret) VALUES ($1, $2, $3, $4, $5, $6) RETURNING id",
    );
    let query = query.bind(tx.user).bind(thread).bind(artifact).bind(terms.version).bind(terms.expires_at).bind(secret);
    Ok(query.fetch_one(tx.db()).await?)
}

/// All of the user's, newest first, or just one.
pub async fn list(tx: &mut Tx, origin: &str, only: Option<ShareId>) -> AppResult<Vec<Share>> {
    let query = sqlx::query_as(
        "SELECT s.id, $2 || '/s/' || secret AS url, s.thread_id, s.artifact_id, s.version, expires_at, s.created_at,
                coalesce(a.title, t.title, $3)::text AS title
         FROM shares s JOIN threads t ON t.id = s.thread_id LEFT JOIN artifacts a ON a.id = s.artifact_id
         WHERE s.user_id = $1 AND s.id = coalesce($4, s.id) ORDER BY s.id DESC",
    );
    Ok(query.bind(tx.user).bind(origin).bind(UNTITLED).bind(only).fetch_all(tx.db()).await?)
}

/// How many that have not expired lead into these threads.
pub async fn count(tx: &mut Tx, threads: &[ThreadId]) -> AppResult<usize> {
    let query = sqlx::query_scalar(
        "SELECT count(*) FROM shares WHERE thread_id = ANY($1) AND (expires_at IS NULL OR expires_at > now())",
    );
    let count: i64 = query.bind(threads.iter().map(|thread| thread.0).collect::<Vec<_>>()).fetch_one(tx.db()).await?;
    Ok(count as usize)
}

pub async fn revoke(tx: &mut Tx, share: ShareId) -> AppResult<()> {
    found(sqlx::query("DELETE FROM shares WHERE id = $1").bind(share).execute(tx.db()).await?, "link")
}

#[derive(sqlx::FromRow)]
pub struct Grant {
    pub user_id: UserId,
    pub thread_id: ThreadId,
    pub artifact_id: Option<ArtifactId>,
    pub version: Option<i32>,
    pub created_at: DateTime<Utc>,
}

/// The reader is nobody, so on the system path.
pub async fn grant(db: &Db, secret: &str) -> AppResult<Option<Grant>> {
    let query = sqlx::query_as(
        "SELECT user_id, thread_id, artifact_id, version, s.created_at FROM shares s JOIN users u ON u.id = user_id
         WHERE secret = $1 AND (expires_at IS NULL OR expires_at > now()) AND NOT disabled",
    );
    Ok(query.bind(secret).fetch_optional(&mut *db.system().await?).await?)
}
