//! A thread's stored events.

use crate::domain::document::splice::{self, Splice};
use sqlx::types::Json;

use super::Tx;
use super::threads::Locked;
use crate::domain::chat::event::{Event, EventName, Position};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;

/// Few, because a `start` event holds its whole message.
pub const BATCH: usize = 16;

/// Typing up to this size is read with its event, and handed to readers from memory.
const SMALL_TYPING: usize = 2_048;

#[derive(Clone)]
pub struct Stored {
    pub seq: i64,
    pub event: Event,
    /// How much of the running reply comes before it.
    pub after: Position,
}

impl Stored {
    /// Whether a part of it is still to be read.
    pub fn is_unfilled(&self) -> bool {
        match &self.event {
            Event::Document { step, .. } => step.splices.is_empty(),
            event => event.name().is_filled(),
        }
    }
}

/// Places the event after what is stored of the running reply. Gives its `seq`.
pub async fn append(tx: &mut Tx, thread: Locked, event: &Event) -> AppResult<i64> {
    Ok(insert(tx, thread, event).await?.0)
}

/// For a `document` event, which is stored without its splices.
pub async fn append_revision(tx: &mut Tx, thread: Locked, mut event: Event, splices: Vec<Splice>) -> AppResult<()> {
    let (seq, text, reasoning) = insert(tx, thread, &event).await?;
    if let Event::Document { step, .. } = &mut event
        && step.typed
        && splice::sizes(&splices).1 + splices.len() * 32 <= SMALL_TYPING
    {
        step.splices = splices;
        tx.typed = Some(Stored { seq, event, after: Position { text: text as usize, reasoning: reasoning as usize } });
    }
    Ok(())
}

/// To a chat, or to every chat of the project whose shelf this is.
pub async fn tell_all(tx: &mut Tx, holder: Locked, event: &Event) -> AppResult<()> {
    if holder.id != tx.space.shelf() {
        return append(tx, holder, event).await.map(drop);
    }
    let query = sqlx::query_scalar(
        "WITH chats AS (
             UPDATE threads SET last_seq = last_seq + 1 WHERE space_id = $1 AND id <> $1 AND NOT deleted RETURNING id, last_seq
         )
         INSERT INTO events (thread_id, seq, space_id, event, text_at, reasoning_at)
         SELECT id, last_seq, $1, $2, coalesce(text_end, 0), coalesce(reasoning_end, 0) FROM chats LEFT JOIN LATERAL (
             SELECT text_end, reasoning_end FROM reply_chunks WHERE thread_id = id ORDER BY text_end DESC, reasoning_end DESC LIMIT 1
         ) reply ON true RETURNING thread_id",
    );
    let chats: Vec<ThreadId> = query.bind(tx.space).bind(Json(event)).fetch_all(tx.db()).await?;
    tx.changed.extend(chats);
    Ok(())
}

async fn insert(tx: &mut Tx, thread: Locked, event: &Event) -> AppResult<(i64, i32, i32)> {
    tx.changed.push(thread.id);
    let query = sqlx::query_as(
        "WITH thread AS (
             UPDATE threads SET last_seq = last_seq + 1, updated_at = CASE WHEN $4 THEN now() ELSE updated_at END
             WHERE id = $1 RETURNING last_seq
         ), reply AS (
             SELECT text_end, reasoning_end FROM reply_chunks WHERE thread_id = $1
             ORDER BY text_end DESC, reasoning_end DESC LIMIT 1
         )
         INSERT INTO events (thread_id, seq, space_id, event, text_at, reasoning_at)
         SELECT $1, last_seq, $2, $3, coalesce(text_end, 0), coalesce(reasoning_end, 0)
         FROM thread LEFT JOIN reply ON true RETURNING seq, text_at, reasoning_at",
    );
    Ok(query.bind(thread.id).bind(tx.space).bind(Json(event)).bind(event.name().is_work()).fetch_one(tx.db()).await?)
}

/// At most [`BATCH`], oldest first.
pub async fn after(tx: &mut Tx, thread: ThreadId, seq: i64) -> AppResult<Vec<Stored>> {
    let rows: Vec<(i64, Json<Event>, i32, i32)> = sqlx::query_as(
        "SELECT seq, CASE WHEN event ->> 'event' = $5 THEN event || jsonb_build_object('splices', coalesce((
                    SELECT splices FROM document_revisions
                    WHERE thread_id = $1 AND revision = (event ->> 'revision')::integer AND typed AND inserted <= $4
                      AND pg_column_size(splices) <= $4), '[]')) ELSE event END,
                text_at, reasoning_at
         FROM events WHERE thread_id = $1 AND seq > $2 ORDER BY seq LIMIT $3",
    )
    .bind(thread)
    .bind(seq)
    .bind(BATCH as i64)
    .bind(SMALL_TYPING as i32)
    .bind(EventName::Document.text())
    .fetch_all(tx.db())
    .await?;
    let stored = |(seq, Json(event), text, reasoning)| Stored {
        seq,
        event,
        after: Position { text: text as usize, reasoning: reasoning as usize },
    };
    Ok(rows.into_iter().map(stored).collect())
}

pub async fn last_seq(tx: &mut Tx, thread: ThreadId) -> AppResult<i64> {
    let query = sqlx::query_scalar("SELECT last_seq FROM threads WHERE id = $1 AND NOT deleted").bind(thread);
    query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("chat"))
}

/// Just before the running turn's `start`, or else the end of the stream.
pub async fn present(tx: &mut Tx, thread: ThreadId) -> AppResult<i64> {
    let query = sqlx::query_scalar(
        "SELECT seq - 1 FROM events
         WHERE thread_id = $1 AND event ->> 'event' = $2
           AND EXISTS (SELECT FROM turns WHERE thread_id = $1 AND status = 'running')
         ORDER BY seq DESC LIMIT 1",
    );
    match query.bind(thread).bind(EventName::Start.text()).fetch_optional(tx.db()).await? {
        Some(seq) => Ok(seq),
        None => last_seq(tx, thread).await,
    }
}
