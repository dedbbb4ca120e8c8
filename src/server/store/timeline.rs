//! What happened in a thread, turn by turn.

use sqlx::types::Json;

use super::{Tx, revisions};
use crate::domain::artifact::ArtifactRef;
use crate::domain::chat::brief::Brief;
use crate::domain::chat::history::{self, Changed, TurnHistory, Write};
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, ThreadId};

/// Oldest first.
pub async fn of(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<TurnHistory>> {
    let snapshots = revisions::snapshots(tx, thread, None).await?;
    let mut writes: Vec<Write> = sqlx::query_as(
        "SELECT 0 AS turn_index, author, person(space_id, author_id) AS by, created_at, revision AS nth, removed, inserted,
                jsonb_build_object('of', 'document', 'from', revision - 1, 'revision', revision, 'cause', cause) AS changed
         FROM lineage($1) JOIN document_revisions USING (thread_id) WHERE revision <= last_revision
         UNION ALL
         SELECT v.turn_index, author, person(v.space_id, author_id), v.created_at, v.version, 0, 0,
                jsonb_build_object('of', 'artifact') || artifact_ref(a, v)
         FROM artifacts a JOIN artifact_versions v ON v.artifact_id = a.id WHERE a.thread_id = $1 AND NOT a.hidden
         ORDER BY created_at, nth",
    )
    .bind(thread)
    .fetch_all(tx.db())
    .await?;
    for Write { entry, .. } in &mut writes {
        if let Changed::Document { revision, .. } = entry.changed {
            entry.turn_index = snapshots.partition_point(|snapshot| snapshot.revision < revision) as i32;
        }
    }
    writes.sort_by_key(|write| write.entry.turn_index);
    let entries = history::join_bursts(writes);
    let questions = sqlx::query_scalar(
        "SELECT left(text, 120) FROM messages JOIN turns USING (thread_id, turn)
         WHERE thread_id = $1 AND shown AND role = 'user' ORDER BY turn_index",
    );
    let questions: Vec<String> = questions.bind(thread).fetch_all(tx.db()).await?;

    let (mut entries, mut brief) = (entries.into_iter().peekable(), Brief::default());
    let turn = |(snapshot, question): (revisions::Snapshot, Option<String>)| TurnHistory {
        turn_index: snapshot.turn_index,
        question,
        revision: snapshot.revision,
        entries: std::iter::from_fn(|| entries.next_if(|entry| entry.turn_index <= snapshot.turn_index)).collect(),
        brief_changed: std::mem::replace(&mut brief, snapshot.brief) != brief,
    };
    Ok(snapshots.into_iter().zip([None].into_iter().chain(questions.into_iter().map(Some))).map(turn).collect())
}

/// Each artifact at the version that it had after a turn.
pub async fn artifacts_as_of(tx: &mut Tx, thread: ThreadId, turn_index: i32) -> AppResult<Vec<ArtifactRef>> {
    let query = sqlx::query_scalar(
        "SELECT DISTINCT ON (a.id) artifact_ref(a, v) FROM artifacts a JOIN artifact_versions v ON v.artifact_id = a.id
         WHERE a.thread_id = $1 AND NOT a.hidden AND v.turn_index <= $2 ORDER BY a.id, v.version DESC",
    );
    let rows: Vec<Json<ArtifactRef>> = query.bind(thread).bind(turn_index).fetch_all(tx.db()).await?;
    Ok(rows.into_iter().map(|Json(artifact)| artifact).collect())
}

/// The artifacts that the user changed from a turn on: each with the version before, and their last.
pub async fn changed_by_user(tx: &mut Tx, thread: ThreadId, since_turn: i32) -> AppResult<Vec<(ArtifactId, i32, i32)>> {
    let query = sqlx::query_as(
        "SELECT a.id, min(v.version) - 1, max(v.version) FROM artifacts a JOIN artifact_versions v ON v.artifact_id = a.id
         WHERE a.thread_id = $1 AND v.turn_index >= $2 AND v.author = 'user' AND v.version > 1
         GROUP BY a.id ORDER BY max(v.created_at) DESC LIMIT 5",
    );
    Ok(query.bind(thread).bind(since_turn).fetch_all(tx.db()).await?)
}
