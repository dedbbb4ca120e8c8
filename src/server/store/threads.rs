//! Threads.

use chrono::{DateTime, Utc};

use super::{Tx, paging};
use crate::domain::chat::thread::{Thread, ThreadChange, UNTITLED};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{SpaceId, ThreadId};
use crate::domain::page::Page;
use crate::domain::project::Role;
use crate::domain::text::search;

const PAGE: usize = 100;

fn missing() -> AppError {
    AppError::not_found("chat")
}

/// In the space that was entered.
pub async fn create(tx: &mut Tx, title: Option<String>) -> AppResult<Thread> {
    let id = sqlx::query_scalar(
        "WITH thread AS (INSERT INTO threads (space_id) VALUES ($1) RETURNING id)
         INSERT INTO documents (thread_id, space_id) SELECT id, $1 FROM thread RETURNING thread_id",
    )
    .bind(tx.space)
    .fetch_one(tx.db())
    .await?;
    change(tx, id, ThreadChange::of_title(title)).await
}

pub async fn get(tx: &mut Tx, thread: ThreadId) -> AppResult<Thread> {
    let query = sqlx::query_as(
        "SELECT id, coalesce(title, $2) AS title, pinned, updated_at, nullif(space_id, actor()) AS project_id
         FROM threads WHERE id = $1 AND NOT deleted AND id <> space_id",
    );
    query.bind(thread).bind(UNTITLED).fetch_optional(tx.db()).await?.ok_or_else(missing)
}

/// A thread that this transaction may write in.
#[derive(Clone, Copy)]
pub struct Locked {
    pub id: ThreadId,
    /// The running or else the latest turn, to which a write belongs.
    pub turn_index: i32,
    /// The number of the turn that is itself writing. A change of take undoes only such writes.
    pub turn: Option<i32>,
}

/// Makes the space of a chat or a shelf the transaction's, if the actor has the role there. Gives the one that they have.
pub async fn enter(tx: &mut Tx, holder: ThreadId, needed: Role) -> AppResult<Role> {
    let query = sqlx::query_as("SELECT space_id, role_in(space_id) FROM threads WHERE id = $1 AND NOT deleted");
    let (space, role): (SpaceId, Role) = query.bind(holder).fetch_optional(tx.db()).await?.ok_or_else(missing)?;
    tx.space = space;
    role.require(needed).map(|()| role)
}

/// The first step of every write in a thread: it orders the writes, and their events. It enters the thread's space.
pub async fn lock(tx: &mut Tx, thread: ThreadId) -> AppResult<Locked> {
    Ok(lock_as(tx, thread, Role::Editor).await?.0)
}

/// With the role that the actor has.
pub async fn lock_as(tx: &mut Tx, thread: ThreadId, needed: Role) -> AppResult<(Locked, Role)> {
    let query = sqlx::query_as(
        "SELECT last_turn, space_id, role_in(space_id) FROM threads WHERE id = $1 AND NOT deleted AND id <> space_id
         FOR NO KEY UPDATE",
    );
    let (turn_index, space, role): (_, _, Role) =
        query.bind(thread).fetch_optional(tx.db()).await?.ok_or_else(missing)?;
    tx.space = space;
    role.require(needed).map(|()| (Locked { id: thread, turn_index, turn: None }, role))
}

/// A chat, or a shelf with every chat of its project.
pub async fn lock_holder(tx: &mut Tx, holder: ThreadId, needed: Role) -> AppResult<Locked> {
    enter(tx, holder, needed).await?;
    if holder != tx.space.shelf() {
        return Ok(lock_as(tx, holder, needed).await?.0);
    }
    let query = sqlx::query("SELECT FROM threads WHERE space_id = $1 ORDER BY id FOR NO KEY UPDATE");
    super::found(query.bind(tx.space).execute(tx.db()).await?, "project")?;
    Ok(Locked { id: holder, turn_index: 0, turn: None })
}

pub async fn lock_all(tx: &mut Tx, threads: &[ThreadId]) -> AppResult<()> {
    let query = sqlx::query("SELECT FROM threads WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE");
    query.bind(threads.iter().map(|thread| thread.0).collect::<Vec<_>>()).execute(tx.db()).await?;
    Ok(())
}

/// As [`Locked`] has it.
pub async fn turn_index(tx: &mut Tx, thread: ThreadId) -> AppResult<i32> {
    let query = sqlx::query_scalar("SELECT last_turn FROM threads WHERE id = $1 AND NOT deleted");
    query.bind(thread).fetch_optional(tx.db()).await?.ok_or_else(missing)
}

pub async fn change(
    tx: &mut Tx,
    thread: ThreadId,
    ThreadChange { title, pinned, .. }: ThreadChange,
) -> AppResult<Thread> {
    sqlx::query(
        "UPDATE threads SET title = coalesce($2, title), title_words = coalesce(array_to_tsvector($3), title_words),
                            titled_by_document = titled_by_document AND $2 IS NULL, pinned = coalesce($4, pinned)
         WHERE id = $1 AND NOT deleted",
    )
    .bind(thread)
    .bind(&title)
    .bind(title.as_deref().map(search::words))
    .bind(pinned)
    .execute(tx.db())
    .await?;
    get(tx, thread).await
}

/// Only while it has no message, and no title of the user's. Says whether the title has changed.
pub async fn title_by_document(tx: &mut Tx, thread: Locked, title: Option<&str>) -> AppResult<bool> {
    let query = sqlx::query(
        "UPDATE threads SET title = $2, title_words = array_to_tsvector($3), titled_by_document = true
         WHERE id = $1 AND last_turn = 0 AND (title IS NULL OR titled_by_document) AND title IS DISTINCT FROM $2",
    );
    let query = query.bind(thread.id).bind(title).bind(search::words(title.unwrap_or_default()));
    Ok(query.execute(tx.db()).await?.rows_affected() > 0)
}

/// Pinned ones first, then by last activity. `q` matches a title, the document or one message.
pub async fn list(tx: &mut Tx, q: Option<&str>, cursor: Option<&str>) -> AppResult<Page<Thread>> {
    let after: Option<(bool, DateTime<Utc>, ThreadId)> = paging::key_of(cursor)?;
    let words = q.and_then(search::query);
    let threads = sqlx::query_as(
        "SELECT id, coalesce(title, $2) AS title, pinned, updated_at, parent_id IS NOT NULL AS is_branch,
                nullif(space_id, actor()) AS project_id
         FROM threads WHERE space_id = ANY($1) AND NOT deleted AND id <> space_id
           AND ($3::text IS NULL OR title_words @@ $3::tsquery OR id IN (
                SELECT m.thread_id FROM message_words w JOIN messages m ON m.id = w.message_id
                WHERE w.space_id = ANY($1) AND w.words @@ $3::tsquery
                UNION ALL SELECT thread_id FROM document_words WHERE space_id = ANY($1) AND words @@ $3::tsquery))
           AND ($4::boolean IS NULL OR (pinned, updated_at, id) < ($4, $5, $6))
         ORDER BY pinned DESC, updated_at DESC, id DESC LIMIT $7",
    )
    .bind(tx.spaces().await?)
    .bind(UNTITLED)
    .bind(&words)
    .bind(after.map(|key| key.0))
    .bind(after.map(|key| key.1))
    .bind(after.map(|key| key.2))
    .bind(paging::limit(PAGE))
    // A plan that is kept cannot tell a rare word from a common one.
    .persistent(words.is_none())
    .fetch_all(tx.db())
    .await?;
    Ok(paging::page(threads, PAGE, |thread: &Thread| (thread.pinned, thread.updated_at, thread.id)))
}
