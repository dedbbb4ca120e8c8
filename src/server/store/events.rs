//! A thread's stored events.

use sqlx::types::Json;

use super::Tx;
use super::threads::Locked;
use crate::domain::chat::event::{Event, EventName, Position};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;

/// Few, because a `start` event holds its whole message.
pub const BATCH: usize = 16;

pub struct Stored {
    pub seq: i64,
    pub event: Event,
    /// How much of the running reply comes before it.
    pub after: Position,
}

/// Places the event after what is stored of the running reply. Gives its `seq`.
pub async fn append(tx: &mut Tx, thread: Locked, event: &Event) -> AppResult<i64> {
    tx.changed.push(thread.id);
    let query = sqlx::query_scalar(
        "WITH thread AS (
             UPDATE threads SET last_seq = last_seq + 1, updated_at = CASE WHEN $4 THEN now() ELSE updated_at END
             WHERE id = $1 RETURNING last_seq
         ), reply AS (
             SELECT text_end, reasoning_end FROM reply_chunks WHERE thread_id = $1
             ORDER BY text_end DESC, reasoning_end DESC LIMIT 1
         )
         INSERT INTO events (thread_id, seq, user_id, event, text_at, reasoning_at)
         SELECT $1, last_seq, $2, $3, coalesce(text_end, 0), coalesce(reasoning_end, 0)
         FROM thread LEFT JOIN reply ON true RETURNING seq",
    );
    Ok(query.bind(thread.id).bind(tx.user).bind(Json(event)).bind(event.name().is_work()).fetch_one(tx.db()).await?)
}

/// At most [`BATCH`], oldest first.
pub async fn after(tx: &mut Tx, thread: ThreadId, seq: i64) -> AppResult<Vec<Stored>> {
    let rows: Vec<(i64, Json<Event>, i32, i32)> = sqlx::query_as(
        "SELECT seq, event, text_at, reasoning_at FROM events WHERE thread_id = $1 AND seq > $2 ORDER BY seq LIMIT $3",
    )
    .bind(thread)
    .bind(seq)
    .bind(BATCH as i64)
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
