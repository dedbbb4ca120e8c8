//! Messages that wait for a running turn to end.

use super::threads::Locked;
use super::{Db, Tx, found, quota};
use crate::domain::chat::thread::Waiting;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{SpaceId, ThreadId, UserId, WaitingId};

/// `request` is JSON.
pub async fn add(tx: &mut Tx, thread: Locked, text: &str, files: &[String], request: &str) -> AppResult<()> {
    quota::spend(tx, request.len()).await?;
    let query = sqlx::query(
        "INSERT INTO waiting_messages (thread_id, space_id, user_id, text, files, request) VALUES ($1, $2, $3, $4, $5, $6)",
    );
    query.bind(thread.id).bind(tx.space).bind(tx.user).bind(text).bind(files).bind(request).execute(tx.db()).await?;
    Ok(())
}

/// In their order.
pub async fn of_thread(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<Waiting>> {
    let query = sqlx::query_as(
        "SELECT id, person(space_id, nullif(user_id, space_id)) AS by, text, files, error FROM waiting_messages
         WHERE thread_id = $1 ORDER BY id",
    );
    Ok(query.bind(thread).fetch_all(tx.db()).await?)
}

pub async fn request(tx: &mut Tx, id: WaitingId) -> AppResult<String> {
    let query = sqlx::query_scalar("SELECT request FROM waiting_messages WHERE id = $1").bind(id);
    query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("waiting message"))
}

pub async fn remove(tx: &mut Tx, thread: Locked, id: WaitingId) -> AppResult<()> {
    let query = sqlx::query("DELETE FROM waiting_messages WHERE thread_id = $1 AND id = $2");
    found(query.bind(thread.id).bind(id).execute(tx.db()).await?, "waiting message")
}

pub async fn fail(tx: &mut Tx, id: WaitingId, why: &str) -> AppResult<()> {
    let query = sqlx::query("UPDATE waiting_messages SET error = $2 WHERE id = $1");
    found(query.bind(id).bind(why).execute(tx.db()).await?, "waiting message")
}

#[derive(Clone, Copy, sqlx::FromRow)]
pub struct Due {
    pub id: WaitingId,
    pub thread_id: ThreadId,
    pub space_id: SpaceId,
    pub user_id: UserId,
}

/// The first in one thread, or in each, where no turn is running. They are anyone's, so on the system path.
pub async fn due(db: &Db, thread: Option<ThreadId>) -> AppResult<Vec<Due>> {
    let query = sqlx::query_as(
        "SELECT DISTINCT ON (thread_id) id, thread_id, space_id, user_id FROM waiting_messages w
         WHERE error IS NULL AND thread_id = coalesce($1, thread_id)
           AND NOT EXISTS (SELECT FROM users WHERE users.id = w.user_id AND disabled)
           AND NOT EXISTS (SELECT FROM turns WHERE thread_id = w.thread_id AND status = 'running')
         ORDER BY thread_id, id",
    );
    let mut tx = if thread.is_some() { db.system().await? } else { db.round().await? };
    Ok(query.bind(thread).fetch_all(&mut *tx).await?)
}
