//! Messages: a thread's transcript, and the starred ones.

use sqlx::AssertSqlSafe;

use super::{Tx, events, found, paging, turns};
use crate::domain::chat::event::{Cursor, Position};
use crate::domain::chat::message::{Message, Role, Status};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{MessageId, ThreadId};
use crate::domain::page::Page;
use crate::domain::text::search;
use crate::server::runtime::over_text;

const STARRED_PAGE: usize = 30;

/// A reply's artifacts are the versions found in it and those that its steps name.
const SELECT: &str = "
    SELECT m.id, m.thread_id, m.role, t.turn_index, m.text, m.reasoning, m.starred, m.steps, t.design,
           CASE m.role WHEN 'user' THEN 'done' ELSE t.status END AS status,
           CASE m.role WHEN 'assistant' THEN t.error END AS error,
           CASE m.role WHEN 'user' THEN t.selection END AS selection,
           CASE m.role WHEN 'assistant' THEN t.report END AS report,
           takes_of(t) AS takes, person(t.space_id, CASE m.role WHEN 'user' THEN asker(t) ELSE t.author_id END) AS by,
           (SELECT coalesce(jsonb_agg(jsonb_build_object('id', id, 'name', name, 'media_type', media_type) ORDER BY id), '[]')
            FROM attachments WHERE message_id = m.id) AS attachments,
           (SELECT coalesce(jsonb_agg(artifact_ref(a, v) ORDER BY v.created_at, v.ordinal), '[]')
            FROM artifact_versions v JOIN artifacts a ON a.id = v.artifact_id
            WHERE (v.artifact_id, v.version) IN (
                SELECT artifact_id, version FROM artifact_versions WHERE message_id = m.id
                UNION ALL
                SELECT (step #>> '{artifact,id}')::bigint, (step #>> '{artifact,version}')::integer
                FROM jsonb_array_elements(m.steps) step)
           ) AS artifacts
    FROM messages m JOIN turns t USING (thread_id, turn)";

fn select(rest: &'static str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!("{SELECT} {rest}"))
}

pub async fn add(tx: &mut Tx, thread: ThreadId, turn: i32, role: Role, text: &str) -> AppResult<MessageId> {
    let id = sqlx::query_scalar(
        "INSERT INTO messages (thread_id, turn, space_id, role, text) VALUES ($1, $2, $3, $4, $5) RETURNING id",
    )
    .bind(thread)
    .bind(turn)
    .bind(tx.space)
    .bind(role)
    .bind(text)
    .fetch_one(tx.db())
    .await?;
    index(tx, id, text).await?;
    Ok(id)
}

pub(super) async fn index(tx: &mut Tx, message: MessageId, text: &str) -> AppResult<()> {
    if text.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "INSERT INTO message_words (message_id, space_id, words) VALUES ($1, $2, array_to_tsvector($3))
         ON CONFLICT (message_id) DO UPDATE SET words = excluded.words",
    )
    .bind(message)
    .bind(tx.space)
    .bind(over_text(text, search::words).await?)
    .execute(tx.db())
    .await?;
    Ok(())
}

pub async fn get(tx: &mut Tx, message: MessageId) -> AppResult<Message> {
    let query = sqlx::query_as(select("WHERE m.id = $1")).bind(message);
    query.fetch_optional(tx.db()).await?.map(finished).ok_or_else(|| AppError::not_found("message"))
}

fn finished(mut message: Message) -> Message {
    message.fold_thoughts();
    message
}

pub async fn question(tx: &mut Tx, thread: ThreadId, turn_index: i32) -> AppResult<Message> {
    let query = sqlx::query_as(select("WHERE m.thread_id = $1 AND t.shown AND t.turn_index = $2 AND m.role = 'user'"));
    query.bind(thread).bind(turn_index).fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("turn"))
}

#[derive(Clone, Copy)]
pub struct Window {
    /// Only messages older than this one.
    pub before: Option<MessageId>,
    /// More than a page, if that is needed to include this one.
    pub reaching: Option<MessageId>,
    pub size: i64,
}

impl Default for Window {
    fn default() -> Self {
        Self { before: None, reaching: None, size: 100 }
    }
}

/// The newest in the window, oldest first.
pub async fn list(tx: &mut Tx, thread: ThreadId, window: Window) -> AppResult<Vec<Message>> {
    let mut messages: Vec<Message> = sqlx::query_as(select(
        "WHERE m.thread_id = $1 AND t.shown AND ($2::bigint IS NULL OR m.id < $2)
         ORDER BY t.turn_index DESC, m.role
         LIMIT greatest($4, (
             SELECT 2 * (last_turn - turn_index + 1) FROM messages JOIN turns USING (thread_id, turn)
             JOIN threads ON threads.id = thread_id WHERE messages.id = $3 AND thread_id = $1))",
    ))
    .bind(thread)
    .bind(window.before)
    .bind(window.reaching)
    .bind(window.size)
    .fetch_all(tx.db())
    .await?;
    messages.reverse();
    with_running_reply(tx, thread, messages).await
}

/// Those of the last turns before this one that have attachments. Oldest first.
pub async fn with_files(tx: &mut Tx, thread: ThreadId, before: i32, most_turns: usize) -> AppResult<Vec<Message>> {
    let query = sqlx::query_scalar(
        "SELECT DISTINCT turn FROM attachments JOIN messages m ON m.id = message_id JOIN turns USING (thread_id, turn)
         WHERE thread_id = $1 AND shown AND turn_index < $2 ORDER BY turn DESC LIMIT $3",
    );
    let turns = query.bind(thread).bind(before).bind(most_turns as i64).fetch_all(tx.db()).await?;
    of_turns(tx, thread, &turns).await
}

/// Oldest first.
pub async fn all(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<Message>> {
    let query =
        sqlx::query_as(select("WHERE m.thread_id = $1 AND t.shown ORDER BY t.turn_index, m.role DESC")).bind(thread);
    let messages = query.fetch_all(tx.db()).await?;
    with_running_reply(tx, thread, messages).await
}

/// Of finished turns, by their numbers. Oldest first.
pub async fn of_turns(tx: &mut Tx, thread: ThreadId, turns: &[i32]) -> AppResult<Vec<Message>> {
    let query = sqlx::query_as(select("WHERE m.thread_id = $1 AND m.turn = ANY($2) ORDER BY m.turn, m.role DESC"));
    Ok(query.bind(thread).bind(turns).fetch_all(tx.db()).await?.into_iter().map(finished).collect())
}

async fn with_running_reply(tx: &mut Tx, thread: ThreadId, mut messages: Vec<Message>) -> AppResult<Vec<Message>> {
    messages.iter_mut().for_each(Message::fold_thoughts);
    if let Some(running) = messages.last_mut().filter(|message| message.status == Status::Running)
        && let Some(turn) = turns::running(tx, thread).await?
    {
        let reply = turns::reply(tx, thread, turn.turn, Position::default()).await?;
        (running.text, running.reasoning) = (reply.text, reply.reasoning);
    }
    Ok(messages)
}

/// Where the stream goes on from, for a reader of this transaction's snapshot.
pub async fn cursor(tx: &mut Tx, thread: ThreadId) -> AppResult<Cursor> {
    let mut cursor = Cursor::after(events::last_seq(tx, thread).await?);
    if let Some(turn) = turns::running(tx, thread).await? {
        cursor.turn = turn.turn;
        cursor.position = turns::reply(tx, thread, turn.turn, Position::default()).await?.end();
    }
    Ok(cursor)
}

pub async fn star(tx: &mut Tx, message: MessageId, starred: bool) -> AppResult<()> {
    let query = sqlx::query("UPDATE messages SET starred = $2 WHERE id = $1").bind(message).bind(starred);
    found(query.execute(tx.db()).await?, "message")
}

/// Newest first.
pub async fn starred(tx: &mut Tx, q: Option<&str>, cursor: Option<&str>) -> AppResult<Page<Message>> {
    let messages: Vec<Message> = sqlx::query_as(select(
        "WHERE m.space_id = ANY($1) AND m.starred AND ($2::bigint IS NULL OR m.id < $2)
           AND ($3::text IS NULL OR EXISTS (SELECT FROM message_words WHERE message_id = m.id AND words @@ $3::tsquery))
         ORDER BY m.id DESC LIMIT $4",
    ))
    .bind(tx.spaces().await?)
    .bind(paging::key_of::<MessageId>(cursor)?)
    .bind(q.and_then(search::query))
    .bind(paging::limit(STARRED_PAGE))
    .fetch_all(tx.db())
    .await?;
    Ok(paging::page(messages.into_iter().map(finished).collect(), STARRED_PAGE, |message: &Message| message.id))
}
