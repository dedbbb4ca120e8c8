//! A thread as an archive, with the history that it shares with its parents.

use crate::domain::project::Role;
use serde::de::DeserializeOwned;
use sqlx::types::Json;
use sqlx::{Encode, Postgres, Type};

use crate::domain::chat::archive::{Archive, FORMAT, SourceFile, Turn, VERSION};
use crate::domain::chat::message::{Status, StepStatus};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::server::store::{Tx, preview_storage, projects, shelves, sources, threads, turns, users};

async fn rows<T: DeserializeOwned + Send + Unpin + 'static>(
    tx: &mut Tx,
    of: impl for<'q> Encode<'q, Postgres> + Type<Postgres>,
    select: &'static str,
) -> AppResult<Vec<T>> {
    let rows: Vec<Json<T>> = sqlx::query_scalar(select).bind(of).fetch_all(tx.db()).await?;
    Ok(rows.into_iter().map(|Json(row)| row).collect())
}

/// The transaction must be a snapshot.
pub async fn read(tx: &mut Tx, thread: ThreadId) -> AppResult<Archive> {
    threads::enter(tx, thread, Role::Commenter).await?;
    let head = "SELECT to_jsonb(head) FROM (
        SELECT '' AS format, 0 AS version, id, imported_from, title, pinned, created_at, updated_at, brief, pending, offers, anchors,
               '[]'::jsonb AS revisions, '[]'::jsonb AS turns, '[]'::jsonb AS artifacts, '[]'::jsonb AS datasets
        FROM threads JOIN documents ON thread_id = id WHERE id = $1) head";
    let mut archive: Archive = rows(tx, thread, head).await?.pop().ok_or_else(|| AppError::not_found("chat"))?;
    (archive.format, archive.version) = (FORMAT.into(), VERSION);

    let revisions = "SELECT to_jsonb(r) - 'whole' || '{\"turn_index\": 0}' FROM lineage($1) JOIN document_revisions r USING (thread_id)
        WHERE revision <= last_revision ORDER BY revision";
    archive.revisions = rows(tx, thread, revisions).await?;

    let all_turns = "WITH said AS (
            SELECT turn, role, to_jsonb(m) || jsonb_build_object('attachments', (
                SELECT coalesce(jsonb_agg(jsonb_build_object('id', id, 'name', name) ORDER BY id), '[]')
                FROM attachments WHERE message_id = m.id)) AS message
            FROM messages m WHERE thread_id = $1
        )
        SELECT to_jsonb(t) || jsonb_build_object('question', q.message, 'reply', r.message)
        FROM turns t JOIN said q USING (turn) JOIN said r USING (turn)
        WHERE t.thread_id = $1 AND q.role = 'user' AND r.role = 'assistant' ORDER BY turn";
    let mut last_shown = 0;
    for turn in rows::<Turn>(tx, thread, all_turns).await? {
        if turn.place.chosen && turn.place.parent == last_shown {
            last_shown = turn.place.turn;
            archive.turns.push(turn);
        } else {
            archive.hidden_turns.push(turn);
        }
    }
    for (number, revision) in (1..).zip(&mut archive.revisions) {
        revision.turn_index = archive.turns.partition_point(|turn| turn.revision_before < number) as i32;
    }
    if let Some(running) = archive.turns.last_mut().filter(|turn| turn.status == Status::Running) {
        let so_far = turns::reply(tx, thread, last_shown, Default::default()).await?;
        (running.reply.text, running.reply.reasoning, running.status) =
            (so_far.text, so_far.reasoning, Status::Interrupted);
        running.reply.steps.retain(|step| step.status != StepStatus::Running);
    }

    let artifacts = "SELECT jsonb_build_object(
            'id', id, 'title', title, 'written_title', written_title, 'hidden', hidden,
            'earlier_ids', earlier_ids, 'versions', '[]'::jsonb)
        FROM artifacts WHERE thread_id = $1 ORDER BY id";
    archive.artifacts = rows(tx, thread, artifacts).await?;
    for artifact in &mut archive.artifacts {
        artifact.versions = rows(
            tx,
            artifact.id,
            "SELECT to_jsonb(v) FROM artifact_versions v WHERE artifact_id = $1 ORDER BY version",
        )
        .await?;
        artifact.storage =
            Some(preview_storage::get(tx, artifact.id).await?).filter(|storage| !storage.items.is_empty());
    }

    let pictures = "SELECT jsonb_build_object('id', id, 'name', name) FROM pictures WHERE thread_id = $1 ORDER BY id";
    archive.pictures = rows(tx, thread, pictures).await?;
    add_files(tx, thread, &mut archive).await?;

    // The model's remarks count once it has written them.
    let comments = "SELECT to_jsonb(c) FROM comments c WHERE thread_id = $1 AND NOT EXISTS (
            SELECT FROM comments WHERE id IN (c.id, c.parent_id) AND (lease_until IS NOT NULL OR error IS NOT NULL))
        ORDER BY id";
    archive.comments = rows(tx, thread, comments).await?;
    archive.name_authors(users::own(tx).await?, projects::people(tx).await?);
    Ok(archive)
}

/// Its own datasets and sources, and those of its project that it uses.
async fn add_files(tx: &mut Tx, thread: ThreadId, archive: &mut Archive) -> AppResult<()> {
    let (charted, cited) = (shelves::charted(tx, thread).await?, shelves::cited(tx, thread).await?);
    let datasets = sqlx::query_scalar(
        "SELECT jsonb_build_object(
             'id', id, 'upload_id', coalesce(upload_id, id), 'name', name, 'turn_index', turn_index,
             'earlier_ids', earlier_ids, 'reading', shape -> 'chosen')
         FROM datasets JOIN thread_datasets ON dataset_id = id
         WHERE thread_id = $1 OR thread_id = $2 AND id = ANY($3) ORDER BY coalesce(earlier_ids[1], id), thread_id = $1",
    );
    let datasets = datasets.bind(thread).bind(tx.space).bind(charted).fetch_all(tx.db()).await?;
    archive.datasets = datasets.into_iter().map(|Json(dataset)| dataset).collect();
    let sources = sources::listed(tx, thread).await?.into_iter();
    let kept = sources.filter(|source| !source.of_project || cited.contains(&source.id));
    archive.sources = kept.map(|source| SourceFile { id: source.id, name: source.name }).collect();
    Ok(())
}

/// Those in the spaces that the actor owns, oldest first.
pub async fn threads(tx: &mut Tx) -> AppResult<Vec<ThreadId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM threads WHERE space_id = ANY(reach('owner')) AND NOT deleted AND id <> space_id ORDER BY created_at",
    );
    Ok(query.fetch_all(tx.db()).await?)
}
