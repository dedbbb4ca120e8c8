//! The document's revisions and each turn's snapshot. A branch reads those from before its fork
//! through its parents.

use sqlx::types::Json;

use super::threads::{self, Locked};
use super::{Tx, quota};
use crate::domain::artifact::Author;
use crate::domain::brief::Brief;
use crate::domain::document::{Cause, Document, WHOLE_EVERY};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::domain::merge::splice::{self, Splice};
use crate::server::{internal, off_thread};

#[derive(sqlx::FromRow)]
pub struct Revision {
    pub author: Author,
    pub cause: Option<Cause>,
    #[sqlx(json)]
    pub splices: Vec<Splice>,
}

pub(super) async fn add(
    tx: &mut Tx,
    thread: Locked,
    document: &Document,
    splices: &[Splice],
    author: Author,
    cause: Option<Cause>,
) -> AppResult<()> {
    let whole = (document.revision % WHOLE_EVERY == 0).then_some(&document.content);
    quota::spend(tx, splices.iter().map(|splice| &splice.insert).chain(whole).map(String::len).sum()).await?;
    sqlx::query(
        "INSERT INTO document_revisions (thread_id, revision, user_id, author, cause, turn_index, splices, whole)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
    )
    .bind(thread.id)
    .bind(document.revision)
    .bind(tx.user)
    .bind(author)
    .bind(cause)
    .bind(thread.turn_index)
    .bind(Json(splices))
    .bind(whole)
    .execute(tx.db())
    .await?;
    Ok(())
}

/// Those after `from`, up to and including `to`.
pub async fn between(tx: &mut Tx, thread: ThreadId, from: i32, to: i32) -> AppResult<Vec<Revision>> {
    let query = sqlx::query_as(
        "SELECT author, cause, splices FROM lineage($1) JOIN document_revisions USING (thread_id)
         WHERE revision > $2 AND revision <= least($3, last_revision) ORDER BY revision",
    );
    Ok(query.bind(thread).bind(from).bind(to).fetch_all(tx.db()).await?)
}

pub async fn text(tx: &mut Tx, thread: ThreadId, revision: i32) -> AppResult<String> {
    let whole = sqlx::query_as(
        "SELECT revision, whole FROM lineage($1) JOIN document_revisions USING (thread_id)
         WHERE revision <= least($2, last_revision) AND whole IS NOT NULL ORDER BY revision DESC LIMIT 1",
    );
    let (start, whole): (i32, String) =
        whole.bind(thread).bind(revision).fetch_optional(tx.db()).await?.unwrap_or_default();
    let steps = between(tx, thread, start, revision).await?;
    if i32::try_from(steps.len()) != Ok(revision - start) {
        return Err(AppError::not_found("revision"));
    }
    let rebuilt =
        off_thread(move || steps.iter().try_fold(whole, |text, step| splice::apply(&text, &step.splices))).await?;
    rebuilt.ok_or_else(|| internal(format!("revision {revision} of {thread} does not rebuild")))
}

/// Records the document and brief as of the thread's latest turn, as the next one starts.
pub(super) async fn snapshot(tx: &mut Tx, thread: Locked) -> AppResult<()> {
    sqlx::query(
        "INSERT INTO snapshots (thread_id, turn_index, user_id, revision, brief)
         SELECT id, $2, t.user_id, revision, brief FROM threads t JOIN documents ON thread_id = id WHERE id = $1",
    )
    .bind(thread.id)
    .bind(thread.turn_index)
    .execute(tx.db())
    .await?;
    Ok(())
}

#[derive(sqlx::FromRow)]
pub struct Snapshot {
    pub turn_index: i32,
    pub revision: i32,
    #[sqlx(json)]
    pub brief: Brief,
}

/// One turn's, or every turn's, oldest first. The latest turn's is the present.
pub async fn snapshots(tx: &mut Tx, thread: ThreadId, only: Option<i32>) -> AppResult<Vec<Snapshot>> {
    threads::get(tx, thread).await?;
    let query = sqlx::query_as(
        "SELECT * FROM (
             SELECT turn_index, revision, brief FROM lineage($1) JOIN snapshots USING (thread_id) WHERE turn_index < last_turn
             UNION ALL
             SELECT last_turn, revision, brief FROM threads JOIN documents ON thread_id = id WHERE id = $1
         ) every WHERE $2::integer IS NULL OR turn_index = $2 ORDER BY turn_index",
    );
    Ok(query.bind(thread).bind(only).fetch_all(tx.db()).await?)
}

pub async fn as_of(tx: &mut Tx, thread: ThreadId, turn_index: i32) -> AppResult<Snapshot> {
    snapshots(tx, thread, Some(turn_index)).await?.pop().ok_or_else(|| AppError::not_found("turn"))
}
