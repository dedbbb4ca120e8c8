//! The live document and its revisions.

use sqlx::types::Json;

use super::threads::Locked;
use super::{Tx, events};
use crate::domain::artifact::Author;
use crate::domain::document::{Document, Splice};
use crate::domain::error::{AppError, AppResult};
use crate::domain::event::Event;
use crate::domain::ids::ThreadId;
use crate::domain::limits;
use crate::server::internal;

/// Every revision with a multiple of this number is stored whole, which bounds a rebuild.
const WHOLE_EVERY: i32 = 100;

pub async fn get(tx: &mut Tx, thread: ThreadId) -> AppResult<Document> {
    let query = sqlx::query_as("SELECT content, revision FROM documents WHERE thread_id = $1").bind(thread);
    query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("chat"))
}

/// Adds a revision. A save whose base is no longer the latest is refused, unless it changes nothing.
pub async fn save(
    tx: &mut Tx,
    thread: Locked,
    content: String,
    base_revision: i32,
    author: Author,
) -> AppResult<Document> {
    limits::DOCUMENT.check(content.len())?;
    let current = get(tx, thread.id).await?;
    if content == current.content {
        return Ok(current);
    }
    if base_revision != current.revision {
        return Err(AppError::Conflict(format!(
            "The document is at revision {}, and this change was made to revision {base_revision}. Nothing was saved.",
            current.revision
        )));
    }

    let revision = current.revision + 1;
    let splices = (revision % WHOLE_EVERY != 0).then(|| Json([Splice::between(&current.content, &content)]));
    sqlx::query(
        "WITH document AS (UPDATE documents SET content = $3, revision = $2 WHERE thread_id = $1)
         INSERT INTO document_revisions (thread_id, revision, whole, splices, user_id, author, turn_index)
         VALUES ($1, $2, CASE WHEN $4::jsonb IS NULL THEN $3 END, $4, $5, $6, $7)",
    )
    .bind(thread.id)
    .bind(revision)
    .bind(&content)
    .bind(splices)
    .bind(tx.user)
    .bind(author)
    .bind(thread.turn_index)
    .execute(tx.db())
    .await?;
    events::append(tx, thread, &Event::Document { revision, author }).await?;
    Ok(Document { content, revision })
}

/// Marks the latest revision as the document as of the thread's latest turn.
pub(super) async fn snapshot(tx: &mut Tx, thread: Locked) -> AppResult<()> {
    sqlx::query(
        "INSERT INTO snapshots (thread_id, turn_index, user_id, revision)
         SELECT thread_id, $2, user_id, revision FROM documents WHERE thread_id = $1",
    )
    .bind(thread.id)
    .bind(thread.turn_index)
    .execute(tx.db())
    .await?;
    Ok(())
}

/// As it was just before the next turn started. For the latest turn, that is as it is now.
pub async fn as_of(tx: &mut Tx, thread: ThreadId, turn_index: i32) -> AppResult<Document> {
    let revision = sqlx::query_scalar(
        "SELECT revision FROM snapshots WHERE thread_id = $1 AND turn_index = $2
         UNION ALL
         SELECT revision FROM documents JOIN threads ON id = thread_id WHERE id = $1 AND last_turn = $2",
    )
    .bind(thread)
    .bind(turn_index)
    .fetch_optional(tx.db())
    .await?
    .ok_or_else(|| AppError::not_found("turn"))?;
    Ok(Document { content: rebuild(tx, thread, revision).await?, revision })
}

async fn rebuild(tx: &mut Tx, thread: ThreadId, revision: i32) -> AppResult<String> {
    type Row = (Option<String>, Option<Json<Vec<Splice>>>);
    let rows: Vec<Row> = sqlx::query_as(
        "SELECT whole, splices FROM document_revisions
         WHERE thread_id = $1 AND revision <= $2 AND revision >= (
             SELECT coalesce(max(revision), 0) FROM document_revisions
             WHERE thread_id = $1 AND revision <= $2 AND whole IS NOT NULL)
         ORDER BY revision",
    )
    .bind(thread)
    .bind(revision)
    .fetch_all(tx.db())
    .await?;
    let step = |text: String, (whole, splices): Row| {
        whole.or_else(|| splices?.iter().try_fold(text, |text, splice| splice.apply(&text)))
    };
    rows.into_iter()
        .try_fold(String::new(), step)
        .ok_or_else(|| internal(format!("revision {revision} of {thread} does not rebuild")))
}
