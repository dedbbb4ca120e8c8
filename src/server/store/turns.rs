//! Turns: starting one, storing its reply as it grows, and ending it.

use crate::domain::project::Person;
use sqlx::types::Json;

use super::threads::{self, Locked};
use super::{Actor, Db, Reach, Tx, events, messages, quota, revisions};
use crate::domain::chat::archive::Seen;
use crate::domain::chat::event::{Event, Position, Reply};
use crate::domain::chat::message::{Report, Status, Step};
use crate::domain::chat::takes::Takes;
use crate::domain::chat::think;
use crate::domain::chat::thread::TurnRequest;
use crate::domain::document::selection::Selection;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{MessageId, SpaceId, ThreadId, UserId};

/// A turn whose lease has run out has lost its process.
pub const LEASE_SECONDS: u16 = 20;

#[derive(Clone, Copy, PartialEq, sqlx::FromRow)]
pub struct Turn {
    /// Who sent it.
    pub user_id: UserId,
    pub space_id: SpaceId,
    pub thread_id: ThreadId,
    /// Its number among the turns of all takes.
    pub turn: i32,
    /// Its place in its own take.
    pub turn_index: i32,
    /// The reply.
    pub message_id: MessageId,
    pub design: bool,
}

impl Turn {
    /// For ending it, which must be possible after its sender has been removed.
    pub fn keeper(self) -> Actor {
        Actor { user: self.user_id, reach: Reach::Upkeep(self.space_id) }
    }
}

pub fn still_running() -> AppError {
    AppError::Conflict("A reply is still being written in this chat.".into())
}

/// A turn that has no messages yet.
pub struct Added {
    pub turn: i32,
    /// The thread's, if it has one that is settled.
    pub title: Option<String>,
}

/// Adds a running turn after the last one that is shown.
pub async fn add(tx: &mut Tx, before: Locked, request: &TurnRequest, model: &str) -> AppResult<Added> {
    quota::spend(tx, request.text.len()).await?;
    let (thread, turn_index, design) = (before.id, before.turn_index + 1, request.is_design());
    let (turn, title): (i32, Option<String>) = sqlx::query_as(
        "WITH above AS (
             SELECT coalesce(max(turn), 0) AS parent FROM turns WHERE thread_id = $1 AND shown AND turn_index = $2 - 1
         ), replaced AS (
             UPDATE turns t SET chosen = false FROM above WHERE thread_id = $1 AND t.parent = above.parent AND chosen RETURNING turn
         ), started AS (
             INSERT INTO turns (thread_id, turn, turn_index, parent, reworded, space_id, status, design, report, lease_until,
                                selection, revision_before, brief_before, author_id)
             SELECT $1, (SELECT coalesce(max(turn), 0) + 1 FROM turns WHERE thread_id = $1), $2, parent,
                    EXISTS (SELECT FROM messages JOIN replaced USING (turn) WHERE thread_id = $1 AND role = 'user' AND text <> $8),
                    $3, 'running', $4, $5, now() + make_interval(secs => $6), $7, revision, brief, $9
             FROM above, threads JOIN documents ON thread_id = id WHERE id = $1 RETURNING turn
         )
         UPDATE threads SET last_turn = $2 FROM started WHERE id = $1 RETURNING turn, CASE WHEN NOT titled_by_document THEN title END",
    )
    .bind(thread)
    .bind(turn_index)
    .bind(tx.space)
    .bind(design)
    .bind(Json(Report { model: model.into(), ..Report::default() }))
    .bind(f64::from(LEASE_SECONDS))
    .bind(request.selection.as_ref().map(Json))
    .bind(&request.text)
    .bind(tx.author_id())
    .fetch_one(tx.db())
    .await?;
    Ok(Added { turn, title })
}

/// Of the thread's last turn, once it has its message.
pub async fn takes_and_asker(tx: &mut Tx, thread: Locked, turn: i32) -> AppResult<(Option<Takes>, Option<Person>)> {
    // With no turn hidden it has no other take, and in a person's own space it names no author.
    if turn == thread.turn_index && tx.author_id().is_none() {
        return Ok((None, None));
    }
    let about = sqlx::query_as(
        "SELECT takes_of(t), person(space_id, asker(t)) FROM turns t WHERE thread_id = $1 AND turn = $2",
    );
    let (takes, by): (Option<Json<_>>, Option<Json<_>>) = about.bind(thread.id).bind(turn).fetch_one(tx.db()).await?;
    Ok((takes.map(|Json(takes)| takes), by.map(|Json(person)| person)))
}

/// The label of the model that the thread used last.
pub async fn last_model(tx: &mut Tx, thread: ThreadId) -> AppResult<Option<String>> {
    let query = sqlx::query_scalar(
        "SELECT report ->> 'model' FROM turns WHERE thread_id = $1 AND shown ORDER BY turn_index DESC LIMIT 1",
    );
    Ok(query.bind(thread).fetch_optional(tx.db()).await?)
}

/// The workspace block that the model was last sent in a turn.
pub async fn seen(tx: &mut Tx, thread: ThreadId, turn_index: i32) -> AppResult<String> {
    let query = sqlx::query_scalar(
        "SELECT seen FROM turns WHERE thread_id = $1 AND shown AND turn_index = $2 AND seen IS NOT NULL",
    );
    let seen: Option<Json<Seen>> = query.bind(thread).bind(turn_index).fetch_optional(tx.db()).await?;
    let Json(Seen { before, revision, after }) = seen.ok_or_else(|| AppError::not_found("prompt"))?;
    let document = match revision {
        Some(revision) => revisions::text(tx, thread, revision).await?,
        None => String::new(),
    };
    Ok([before, document, after].concat())
}

pub async fn selection(tx: &mut Tx, turn: Turn) -> AppResult<Option<Selection>> {
    let query = sqlx::query_scalar("SELECT selection FROM turns WHERE thread_id = $1 AND turn = $2");
    let selection: Option<Option<Json<_>>> = query.bind(turn.thread_id).bind(turn.turn).fetch_optional(tx.db()).await?;
    Ok(selection.flatten().map(|Json(selection)| selection))
}

/// Of its message, as many as any button's message has.
pub async fn opening_words(tx: &mut Tx, thread: ThreadId, turn: i32) -> AppResult<String> {
    let query =
        sqlx::query_scalar("SELECT left(text, 400) FROM messages WHERE thread_id = $1 AND turn = $2 AND role = 'user'");
    Ok(query.bind(thread).bind(turn).fetch_optional(tx.db()).await?.unwrap_or_default())
}

/// The document's last revision before anyone typed during the turn. With no turn, its latest.
pub async fn revision_seen(tx: &mut Tx, thread: ThreadId, turn: Option<i32>) -> AppResult<i32> {
    let query = sqlx::query_scalar(
        "SELECT coalesce((
             SELECT min(r.revision) - 1 FROM document_revisions r JOIN turns t USING (thread_id)
             WHERE thread_id = $1 AND t.turn = $2 AND r.revision > t.revision_before AND r.author = 'user'
         ), revision) FROM documents WHERE thread_id = $1",
    );
    Ok(query.bind(thread).bind(turn).fetch_one(tx.db()).await?)
}

const RUNNING: &str = "
    SELECT coalesce(t.author_id, t.space_id) AS user_id, t.space_id, t.thread_id, t.turn, t.turn_index, m.id AS message_id, t.design
    FROM turns t JOIN messages m USING (thread_id, turn)
    WHERE t.status = 'running' AND m.role = 'assistant'";

pub async fn running(tx: &mut Tx, thread: ThreadId) -> AppResult<Option<Turn>> {
    let query = sqlx::query_as(sqlx::AssertSqlSafe(format!("{RUNNING} AND t.thread_id = $1")));
    Ok(query.bind(thread).fetch_optional(tx.db()).await?)
}

/// Everyone's, on the system path: a user may have one in a project that they have just left.
pub async fn all_running(db: &Db) -> AppResult<Vec<Turn>> {
    Ok(sqlx::query_as(RUNNING).fetch_all(&mut *db.system().await?).await?)
}

/// Locks the turn's thread, if the turn is still running.
pub async fn lock(tx: &mut Tx, turn: Turn) -> AppResult<Option<Locked>> {
    let thread = threads::lock(tx, turn.thread_id).await?;
    Ok((running(tx, turn.thread_id).await? == Some(turn)).then_some(thread))
}

/// The part of a reply that ends at `end` and is not stored yet.
pub struct Chunk {
    pub turn: Turn,
    pub part: Reply,
    pub end: Position,
}

/// One write for all running replies. It enters each one's space itself.
pub async fn store_chunks(db: &Db, chunks: &[Chunk]) -> AppResult<()> {
    fn column<'a, T>(chunks: &'a [Chunk], cell: impl Fn(&'a Chunk) -> T) -> Vec<T> {
        chunks.iter().map(cell).collect()
    }
    sqlx::query("SELECT store_reply_chunks($1, $2, $3, $4, $5, $6, $7)")
        .bind(column(chunks, |chunk| chunk.turn.space_id.0))
        .bind(column(chunks, |chunk| chunk.turn.thread_id.0))
        .bind(column(chunks, |chunk| chunk.turn.turn))
        .bind(column(chunks, |chunk| chunk.end.text as i32))
        .bind(column(chunks, |chunk| chunk.end.reasoning as i32))
        .bind(column(chunks, |chunk| &*chunk.part.text))
        .bind(column(chunks, |chunk| &*chunk.part.reasoning))
        .execute(&db.pool)
        .await?;
    Ok(())
}

/// What is stored of a turn's reply from a place on, whether or not it is running.
pub async fn reply(tx: &mut Tx, thread: ThreadId, turn: i32, from: Position) -> AppResult<Reply> {
    // A write that was committed but not acknowledged is sent again, so chunks can overlap.
    let rows: Vec<(String, String, i32, i32)> = sqlx::query_as(
        "SELECT text, reasoning, octet_length(text) AS text_end, octet_length(reasoning) AS reasoning_end
         FROM messages WHERE thread_id = $1 AND turn = $2 AND role = 'assistant'
         UNION ALL
         SELECT text, reasoning, text_end, reasoning_end FROM reply_chunks JOIN turns USING (thread_id)
         WHERE thread_id = $1 AND turn = $2 AND status = 'running' AND (text_end, reasoning_end) > ($3, $4)
         ORDER BY text_end, reasoning_end",
    )
    .bind(thread)
    .bind(turn)
    .bind(from.text as i32)
    .bind(from.reasoning as i32)
    .fetch_all(tx.db())
    .await?;
    let extend = |whole: &mut String, start: usize, part: &str, end: i32| {
        let new_bytes = (end as usize).saturating_sub(start).saturating_sub(whole.len());
        whole.push_str(part.get(part.len().saturating_sub(new_bytes)..).unwrap_or_default());
    };
    let mut reply = Reply::default();
    for (text, reasoning, text_end, reasoning_end) in rows {
        extend(&mut reply.text, from.text, &text, text_end);
        extend(&mut reply.reasoning, from.reasoning, &reasoning, reasoning_end);
    }
    Ok(reply)
}

pub async fn steps(tx: &mut Tx, turn: Turn) -> AppResult<Vec<Step>> {
    let query = sqlx::query_scalar("SELECT steps FROM messages WHERE id = $1").bind(turn.message_id);
    let Json(steps) = query.fetch_one(tx.db()).await?;
    Ok(steps)
}

/// Stores a step's new state, and its event, whose `seq` it gives.
pub async fn record_step(tx: &mut Tx, thread: Locked, turn: Turn, step: Step) -> AppResult<i64> {
    let mut steps = steps(tx, turn).await?;
    crate::domain::chat::message::upsert_step(&mut steps, step.clone());
    sqlx::query("UPDATE messages SET steps = $2 WHERE id = $1")
        .bind(turn.message_id)
        .bind(Json(steps))
        .execute(tx.db())
        .await?;
    events::append(tx, thread, &Event::Step(step)).await
}

/// Joins the chunks into the reply's message, and gives its text without any reasoning in it, with its `steps` at
/// their places in that.
pub async fn store_reply(tx: &mut Tx, turn: Turn, steps: Vec<Step>) -> AppResult<(String, Vec<Step>)> {
    let reply = reply(tx, turn.thread_id, turn.turn, Position::default()).await?;
    let query = sqlx::query("UPDATE messages SET text = $2, reasoning = $3 WHERE id = $1");
    query.bind(turn.message_id).bind(&reply.text).bind(&reply.reasoning).execute(tx.db()).await?;
    let (text, steps) = match think::unopened(&reply.text) {
        Some(_) => messages::get(tx, turn.message_id).await.map(|message| (message.text, message.steps))?,
        None => (reply.text, steps),
    };
    messages::index(tx, turn.message_id, &text).await?;
    Ok((text, steps))
}

/// The turn's last write, after [`store_reply`]. Says whether a message waits for its turn.
pub async fn complete(
    tx: &mut Tx,
    thread: Locked,
    turn: Turn,
    status: Status,
    error: Option<String>,
    account: Option<(Report, Seen)>,
) -> AppResult<bool> {
    let Turn { turn_index, message_id, .. } = turn;
    events::append(tx, thread, &Event::Complete { turn_index, message_id, status, error: error.clone(), view: None })
        .await?;
    let has_next = sqlx::query_scalar(
        "WITH chunks AS (DELETE FROM reply_chunks WHERE thread_id = $1)
         UPDATE turns SET status = $3, error = $4, report = coalesce($5, report), seen = $6, finished_at = now()
         WHERE thread_id = $1 AND turn = $2 RETURNING EXISTS (SELECT FROM waiting_messages WHERE thread_id = $1)",
    )
    .bind(thread.id)
    .bind(turn.turn)
    .bind(status)
    .bind(error)
    .bind(account.as_ref().map(|(report, _)| Json(report)))
    .bind(account.as_ref().map(|(_, seen)| Json(seen)))
    .fetch_one(tx.db())
    .await?;
    Ok(has_next)
}

/// For every user's turns in this process, so on the system path. Gives the threads of those that
/// another node has not ended meanwhile.
pub async fn renew_leases(db: &Db, turns: &[Turn]) -> AppResult<Vec<ThreadId>> {
    let mut tx = db.round().await?;
    let renewed = sqlx::query_scalar(
        "UPDATE turns SET lease_until = now() + make_interval(secs => $3)
         WHERE (thread_id, turn) IN (SELECT * FROM unnest($1::uuid[], $2::integer[])) AND status = 'running'
         RETURNING thread_id",
    )
    .bind(turns.iter().map(|turn| turn.thread_id.0).collect::<Vec<_>>())
    .bind(turns.iter().map(|turn| turn.turn).collect::<Vec<_>>())
    .bind(f64::from(LEASE_SECONDS))
    .fetch_all(&mut *tx)
    .await?;
    tx.commit().await?;
    Ok(renewed)
}

/// Every user's turns that have lost their process, so on the system path.
pub async fn abandoned(db: &Db, ignore_leases: bool) -> AppResult<Vec<Turn>> {
    let query = sqlx::query_as(sqlx::AssertSqlSafe(format!("{RUNNING} AND ($1 OR t.lease_until < now())")));
    Ok(query.bind(ignore_leases).fetch_all(&mut *db.round().await?).await?)
}
