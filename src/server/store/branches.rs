//! Branching a thread, finding its relatives, and deleting one that has branches.

use sqlx::types::Json;

use super::documents::{self, Write};
use super::{Tx, artifacts, datasets, quota, revisions, threads, turns};
use crate::domain::artifact::{Author, Pick};
use crate::domain::branch::{Family, Relative};
use crate::domain::document::{Base, Cause};
use crate::domain::embed;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::domain::thread::UNTITLED;

/// A new thread with the messages, artifacts, document and brief as of a turn. A retake stays in its
/// parent's chat.
pub async fn create(tx: &mut Tx, parent: ThreadId, turn_index: i32, is_retake: bool) -> AppResult<ThreadId> {
    threads::lock(tx, parent).await?;
    if turns::running(tx, parent).await?.is_some_and(|running| running.turn_index == turn_index) {
        return Err(AppError::Conflict("That turn is still being written. Branch from it when it is complete.".into()));
    }
    let snapshot = revisions::as_of(tx, parent, turn_index).await?;
    let content = revisions::text(tx, parent, snapshot.revision).await?;
    let branch = sqlx::query_scalar(
        "WITH thread AS (
             INSERT INTO threads (user_id, title, title_words, pinned, brief, last_turn, retake_in, root_id,
                                  parent_id, branched_at_turn, branched_at_revision)
             SELECT user_id, CASE WHEN $3 THEN title ELSE left(regexp_replace(title, ' \\(branch\\)$', ''), 246) || ' (branch)' END,
                    title_words, pinned AND $3, $4, $2, CASE WHEN $3 THEN coalesce(retake_in, id) END,
                    coalesce(root_id, id), id, $2, $5
             FROM threads WHERE id = $1 RETURNING id, user_id
         )
         INSERT INTO documents (thread_id, user_id, revision) SELECT id, user_id, $5 FROM thread RETURNING thread_id",
    )
    .bind(parent)
    .bind(turn_index)
    .bind(is_retake)
    .bind(Json(&snapshot.brief))
    .bind(snapshot.revision)
    .fetch_one(tx.db())
    .await?;

    let copies: Vec<(ArtifactId, ArtifactId, bool)> = sqlx::query_as(include_str!("copy_thread.sql"))
        .bind(parent)
        .bind(turn_index)
        .bind(branch)
        .fetch_all(tx.db())
        .await?;
    quota::count(tx, 0).await?;
    for &(_, id, is_latest) in &copies {
        if !is_latest {
            let copy = artifacts::get(tx, Pick::latest(id)).await?;
            artifacts::index(tx, &copy).await?;
        }
    }
    let followed = embed::following(&content, &copies.into_iter().map(|(old, new, _)| (old, new)).collect());
    if followed != content {
        let write = Write { content: followed, base: Base::Latest, author: Author::Agent, cause: Some(Cause::Branch) };
        let locked = threads::lock(tx, branch).await?;
        documents::save(tx, locked, write).await?;
    }
    Ok(branch)
}

pub async fn family(tx: &mut Tx, thread: ThreadId) -> AppResult<Family> {
    threads::get(tx, thread).await?;
    let relatives: Vec<Relative> = sqlx::query_as(
        "SELECT t.id, t.parent_id, t.branched_at_turn, t.retake_in IS NOT NULL AS is_retake, t.deleted,
                coalesce(t.title, $2) AS title, left(own.text, 80) AS opening, own.text IS DISTINCT FROM parents.text AS reworded
         FROM (SELECT coalesce(root_id, id) AS id FROM threads WHERE id = $1) root, threads t
         LEFT JOIN messages own ON (own.thread_id, own.turn_index, own.role) = (t.id, t.branched_at_turn + 1, 'user')
         LEFT JOIN messages parents
             ON (parents.thread_id, parents.turn_index, parents.role) = (t.parent_id, t.branched_at_turn + 1, 'user')
         WHERE t.id = root.id OR t.root_id = root.id ORDER BY t.created_at",
    )
    .bind(thread)
    .bind(UNTITLED)
    .fetch_all(tx.db())
    .await?;
    Ok(Family(relatives))
}

/// The thread and its retakes.
pub async fn in_chat(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<ThreadId>> {
    threads::get(tx, thread).await?;
    let query =
        sqlx::query_scalar("SELECT id FROM threads WHERE $1 IN (id, retake_in) AND NOT deleted ORDER BY created_at");
    Ok(query.bind(thread).fetch_all(tx.db()).await?)
}

/// Deletes a thread with its retakes. Of one that has branches, only the history that they read stays.
pub async fn delete(tx: &mut Tx, thread: ThreadId) -> AppResult<()> {
    let family = family(tx, thread).await?;
    // The whole family, in one order: what is deleted depends on who is left.
    let ids: Vec<_> = family.0.iter().map(|relative| relative.id.0).collect();
    sqlx::query("SELECT FROM threads WHERE id = ANY($1) ORDER BY id FOR UPDATE").bind(&ids).execute(tx.db()).await?;
    for doomed in in_chat(tx, thread).await? {
        tx.changed.push(doomed);
        datasets::release(tx, doomed, None).await?;
        for statement in [
            "DELETE FROM shares WHERE thread_id = $1",
            "DELETE FROM artifacts WHERE thread_id = $1",
            "DELETE FROM turns WHERE thread_id = $1",
            "DELETE FROM reply_chunks WHERE thread_id = $1",
            "DELETE FROM events WHERE thread_id = $1",
            "DELETE FROM documents WHERE thread_id = $1",
            "UPDATE threads SET deleted = true, title = NULL, title_words = '', brief = '{}', imported_from = NULL WHERE id = $1",
        ] {
            sqlx::query(statement).bind(doomed).execute(tx.db()).await?;
        }
    }
    // Children are younger than their parents, so they are trimmed first.
    for relative in ids.iter().rev() {
        sqlx::query(
            "WITH read AS (
                 SELECT max(branched_at_revision) AS revision, max(branched_at_turn) AS turn_index FROM threads WHERE parent_id = $1
             ), gone AS (
                 SELECT id, read.* FROM threads, read WHERE id = $1 AND deleted
             ), revisions AS (
                 DELETE FROM document_revisions r USING gone WHERE r.thread_id = gone.id AND r.revision > gone.revision
             ), snapshots AS (
                 DELETE FROM snapshots s USING gone WHERE s.thread_id = gone.id AND s.turn_index >= gone.turn_index
             ), narrowed AS (
                 UPDATE threads t SET branched_at_revision = least(t.branched_at_revision, gone.revision),
                                      branched_at_turn = least(t.branched_at_turn, gone.turn_index)
                 FROM gone WHERE t.id = gone.id AND gone.revision IS NOT NULL AND t.parent_id IS NOT NULL
             )
             DELETE FROM threads t USING gone WHERE t.id = gone.id AND gone.revision IS NULL",
        )
        .bind(relative)
        .execute(tx.db())
        .await?;
    }
    Ok(())
}
