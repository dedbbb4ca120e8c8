//! Branching a thread, finding its relatives, and deleting one that has branches.

use crate::domain::project::Role;
use std::collections::HashMap;

use sqlx::types::Json;

use super::revisions::Snapshot;
use super::threads::{self, Locked};
use super::{Tx, artifacts, datasets, quota};
use crate::domain::artifact::Pick;
use crate::domain::chat::branch::{Family, Relative};
use crate::domain::chat::thread::UNTITLED;
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, ThreadId};

/// A new thread with the messages, artifacts, document and brief as of a turn. Gives it with the copy of
/// each artifact.
pub async fn create(
    tx: &mut Tx,
    parent: Locked,
    snapshot: &Snapshot,
) -> AppResult<(ThreadId, HashMap<ArtifactId, ArtifactId>)> {
    let branch = sqlx::query_scalar(
        "WITH thread AS (
             INSERT INTO threads (space_id, title, title_words, brief, last_turn, root_id, parent_id, branched_at_turn, branched_at_revision)
             SELECT space_id, left(regexp_replace(title, ' \\(branch\\)$', ''), 246) || ' (branch)',
                    title_words, $3, $2, coalesce(root_id, id), id, $2, $4
             FROM threads WHERE id = $1 RETURNING id, space_id
         )
         INSERT INTO documents (thread_id, space_id, revision) SELECT id, space_id, $4 FROM thread RETURNING thread_id",
    )
    .bind(parent.id)
    .bind(snapshot.turn_index)
    .bind(Json(&snapshot.brief))
    .bind(snapshot.revision)
    .fetch_one(tx.db())
    .await?;

    let copies: Vec<(ArtifactId, ArtifactId, bool)> = sqlx::query_as(include_str!("copy_thread.sql"))
        .bind(parent.id)
        .bind(snapshot.turn_index)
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
    Ok((branch, copies.into_iter().map(|(old, new, _)| (old, new)).collect()))
}

/// Of the whole family.
pub async fn count(tx: &mut Tx, thread: ThreadId) -> AppResult<usize> {
    let branches =
        "SELECT count(*) FROM threads WHERE root_id = (SELECT coalesce(root_id, id) FROM threads WHERE id = $1)";
    super::count(tx, branches, thread).await
}

pub async fn family(tx: &mut Tx, thread: ThreadId) -> AppResult<Family> {
    threads::get(tx, thread).await?;
    let relatives: Vec<Relative> = sqlx::query_as(
        "SELECT t.id, t.parent_id, t.branched_at_turn, t.deleted,
                coalesce(t.title, $2) AS title, left(own.text, 80) AS opening, own.text IS DISTINCT FROM parents.text AS reworded
         FROM (SELECT coalesce(root_id, id) AS id FROM threads WHERE id = $1) root, threads t
         LEFT JOIN (turns own_turn JOIN messages own USING (thread_id, turn))
             ON (own.thread_id, own_turn.turn_index, own.role) = (t.id, t.branched_at_turn + 1, 'user') AND own_turn.shown
         LEFT JOIN (turns parents_turn JOIN messages parents USING (thread_id, turn))
             ON (parents.thread_id, parents_turn.turn_index, parents.role) = (t.parent_id, t.branched_at_turn + 1, 'user')
                AND parents_turn.shown
         WHERE t.id = root.id OR t.root_id = root.id ORDER BY t.created_at",
    )
    .bind(thread)
    .bind(UNTITLED)
    .fetch_all(tx.db())
    .await?;
    Ok(Family(relatives))
}

/// Of a thread that has branches, only the history that they read stays.
pub async fn delete(tx: &mut Tx, thread: ThreadId, needed: Role) -> AppResult<()> {
    let family = lock_family(tx, thread, needed).await?;
    tx.changed.push(thread);
    for statement in [
        "DELETE FROM shares WHERE thread_id = $1",
        "DELETE FROM comments WHERE thread_id = $1",
        "DELETE FROM waiting_messages WHERE thread_id = $1",
        "DELETE FROM artifacts WHERE thread_id = $1",
        "DELETE FROM turns WHERE thread_id = $1",
        "DELETE FROM reply_chunks WHERE thread_id = $1",
        "DELETE FROM events WHERE thread_id = $1",
        "DELETE FROM pictures WHERE thread_id = $1",
        "DELETE FROM sources WHERE thread_id = $1",
        "DELETE FROM documents WHERE thread_id = $1",
        "UPDATE threads SET deleted = true, title = NULL, title_words = '', brief = '{}', imported_from = NULL WHERE id = $1",
    ] {
        sqlx::query(statement).bind(thread).execute(tx.db()).await?;
    }
    // After the turns, pictures and sources, so that their files go too.
    datasets::release(tx, thread, None).await?;
    trim(tx, &family).await
}

/// All of it, in one order: what is deleted depends on who is left.
pub async fn lock_family(tx: &mut Tx, thread: ThreadId, needed: Role) -> AppResult<Vec<ThreadId>> {
    threads::enter(tx, thread, needed).await?;
    let family: Vec<_> = family(tx, thread).await?.0.iter().map(|relative| relative.id).collect();
    threads::lock_all(tx, &family).await?;
    // It may have moved meanwhile.
    threads::lock_as(tx, thread, needed).await.map(|_| family)
}

/// Takes from the deleted ones what no branch reads. They are oldest first.
pub(super) async fn trim(tx: &mut Tx, family: &[ThreadId]) -> AppResult<()> {
    // Children are younger than their parents, so they are trimmed first.
    for relative in family.iter().rev() {
        sqlx::query(
            "WITH read AS (
                 SELECT max(branched_at_revision) AS revision, max(branched_at_turn) AS turn_index FROM threads WHERE parent_id = $1
             ), gone AS (
                 SELECT id, read.* FROM threads, read WHERE id = $1 AND deleted
             ), revisions AS (
                 DELETE FROM document_revisions r USING gone WHERE r.thread_id = gone.id AND r.revision > gone.revision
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
