//! Which turns a thread shows, and what each of them did.

use sqlx::types::Json;

use super::Tx;
use super::threads::Locked;
use crate::domain::chat::takes::{Effect, Effects};
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, ThreadId};

pub async fn effects(tx: &mut Tx, thread: ThreadId, turn: i32) -> AppResult<Effects> {
    let query = sqlx::query_scalar("SELECT effects FROM turns WHERE thread_id = $1 AND turn = $2");
    let Json(effects) = query.bind(thread).bind(turn).fetch_one(tx.db()).await?;
    Ok(effects)
}

pub async fn set_effects(tx: &mut Tx, thread: ThreadId, turn: i32, effects: &Effects) -> AppResult<()> {
    let query = sqlx::query("UPDATE turns SET effects = $3 WHERE thread_id = $1 AND turn = $2");
    query.bind(thread).bind(turn).bind(Json(effects)).execute(tx.db()).await?;
    Ok(())
}

/// Adds to the effects of the turn that is writing, if one is.
pub async fn note(tx: &mut Tx, thread: Locked, add: impl FnOnce(&mut Effects)) -> AppResult<()> {
    let Some(turn) = thread.turn else { return Ok(()) };
    let mut effects = effects(tx, thread.id, turn).await?;
    add(&mut effects);
    set_effects(tx, thread.id, turn, &effects).await
}

/// The numbers of a shown turn and its other takes, oldest first, and whether each is the shown one.
pub async fn of(tx: &mut Tx, thread: ThreadId, turn_index: i32) -> AppResult<Vec<(i32, bool)>> {
    let query = sqlx::query_as(
        "SELECT take.turn, take.shown FROM turns own JOIN turns take USING (thread_id, parent)
         WHERE thread_id = $1 AND own.shown AND own.turn_index = $2 ORDER BY take.turn",
    );
    Ok(query.bind(thread).bind(turn_index).fetch_all(tx.db()).await?)
}

/// Hides the turns after the thread's `turn_index`, and gives their numbers, the latest first.
pub async fn cut(tx: &mut Tx, thread: Locked) -> AppResult<Vec<i32>> {
    let query = sqlx::query_scalar(
        "WITH thread AS (
             UPDATE threads SET last_turn = $2 WHERE id = $1
         ), hidden AS (
             UPDATE turns SET shown = false WHERE thread_id = $1 AND shown AND turn_index > $2 RETURNING turn
         )
         SELECT turn FROM hidden ORDER BY turn DESC",
    );
    Ok(query.bind(thread.id).bind(thread.turn_index).fetch_all(tx.db()).await?)
}

/// Hides the artifacts that only these turns wrote to, unless a person has renamed, shared or embedded them, or has
/// worked on a text that embeds them. Says whether there were any.
pub async fn hide_artifacts(tx: &mut Tx, thread: Locked, turns: &[i32], embedded: &[i64]) -> AppResult<bool> {
    let query = sqlx::query(
        "WITH worked_on AS (
             SELECT id, version FROM artifacts a WHERE thread_id = $1
               AND (written_title IS NOT NULL OR EXISTS (SELECT FROM shares WHERE artifact_id = a.id)
                    OR EXISTS (SELECT FROM artifact_versions WHERE artifact_id = a.id AND turn IS NULL))
         )
         UPDATE artifacts a SET hidden = true
         WHERE thread_id = $1 AND turn_index > $4 AND NOT hidden AND NOT (earlier_ids || id) && $3
           AND id NOT IN (SELECT id FROM worked_on)
           AND EXISTS (SELECT FROM artifact_versions WHERE artifact_id = a.id AND version = 1 AND turn = ANY($2))
           AND NOT EXISTS (
               SELECT FROM worked_on host JOIN artifact_versions v ON (v.artifact_id, v.version) = (host.id, host.version)
               WHERE v.payload ->> 'content' ~ ('artifact:(' || array_to_string(a.earlier_ids || a.id, '|') || ')\\M'))",
    );
    let query = query.bind(thread.id).bind(turns).bind(embedded).bind(thread.turn_index);
    Ok(query.execute(tx.db()).await?.rows_affected() > 0)
}

/// Brings back the artifacts that were hidden with these turns, and gives them.
pub async fn show_artifacts(tx: &mut Tx, thread: ThreadId, turns: &[i32]) -> AppResult<Vec<ArtifactId>> {
    let query = sqlx::query_scalar(
        "UPDATE artifacts a SET hidden = false WHERE thread_id = $1 AND hidden
           AND EXISTS (SELECT FROM artifact_versions WHERE artifact_id = a.id AND version = 1 AND turn = ANY($2))
         RETURNING id",
    );
    Ok(query.bind(thread).bind(turns).fetch_all(tx.db()).await?)
}

/// A turn's versions of shown artifacts that have this effect, and then no longer have it. An artifact's
/// first is not among them, since there is nothing before it to go back to.
pub async fn spend_versions(
    tx: &mut Tx,
    thread: ThreadId,
    turn: i32,
    effect: Effect,
) -> AppResult<Vec<(ArtifactId, Vec<i32>)>> {
    let query = sqlx::query_as(
        "WITH spent AS (
             UPDATE artifact_versions v SET effect = NULL FROM artifacts a
             WHERE a.thread_id = $1 AND NOT a.hidden AND v.artifact_id = a.id AND v.turn = $2 AND v.effect = $3 AND v.version > 1
             RETURNING a.id, v.version
         )
         SELECT id, array_agg(version ORDER BY version) FROM spent GROUP BY id ORDER BY id",
    );
    Ok(query.bind(thread).bind(turn).bind(effect).fetch_all(tx.db()).await?)
}

/// What stays of the turns that were cut counts as work of the turn before them.
pub async fn count_as_earlier(tx: &mut Tx, thread: Locked) -> AppResult<()> {
    sqlx::query(
        "WITH versions AS (
             UPDATE artifact_versions v SET turn_index = $2 FROM artifacts a
             WHERE a.thread_id = $1 AND NOT a.hidden AND v.artifact_id = a.id AND v.turn_index > $2
         ), kept AS (
             UPDATE artifacts SET turn_index = $2 WHERE thread_id = $1 AND NOT hidden AND turn_index > $2
         )
         UPDATE thread_datasets SET turn_index = $2 WHERE thread_id = $1 AND turn_index > $2",
    )
    .bind(thread.id)
    .bind(thread.turn_index)
    .execute(tx.db())
    .await?;
    Ok(())
}

/// Makes a turn the chosen one of its takes. Gives it with the chosen turns that follow it, in order.
pub async fn choose(tx: &mut Tx, thread: ThreadId, turn: i32) -> AppResult<Vec<i32>> {
    let query = sqlx::query_scalar(
        "WITH RECURSIVE choice AS (
             UPDATE turns SET chosen = (turn = $2)
             WHERE thread_id = $1 AND parent = (SELECT parent FROM turns WHERE thread_id = $1 AND turn = $2) AND (chosen OR turn = $2)
         ), line (turn) AS (
             SELECT $2::integer UNION ALL SELECT t.turn FROM line JOIN turns t ON t.parent = line.turn WHERE thread_id = $1 AND chosen
         )
         SELECT turn FROM line ORDER BY turn",
    );
    Ok(query.bind(thread).bind(turn).fetch_all(tx.db()).await?)
}

/// Shows a turn as the thread's last. It starts from the workspace as that is now.
pub async fn show(tx: &mut Tx, thread: ThreadId, turn: i32) -> AppResult<()> {
    sqlx::query(
        "WITH shown AS (
             UPDATE turns t SET shown = true, revision_before = d.revision, brief_before = threads.brief
             FROM threads JOIN documents d ON d.thread_id = id WHERE id = $1 AND t.thread_id = $1 AND turn = $2 RETURNING turn_index
         )
         UPDATE threads SET last_turn = turn_index FROM shown WHERE id = $1",
    )
    .bind(thread)
    .bind(turn)
    .execute(tx.db())
    .await?;
    Ok(())
}
