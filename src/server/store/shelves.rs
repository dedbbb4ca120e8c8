//! Between a chat and its project's shelf: what the chat uses of it, and putting something there.

use super::threads::Locked;
use super::{Tx, documents, found};
use crate::domain::error::AppResult;
use crate::domain::ids::{DatasetId, SourceId, ThreadId};

/// The project's sources that any text of the chat cites. Its space has been entered.
pub async fn cited(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<SourceId>> {
    if tx.author_id().is_none() {
        return Ok(Vec::new());
    }
    let query = sqlx::query_scalar(
        r"SELECT id FROM sources WHERE thread_id = $2 AND id::text IN (
              SELECT (regexp_matches(text, 'source:(\d+)', 'g'))[1] FROM (
                  SELECT $3 AS text
                  UNION ALL SELECT text FROM messages WHERE thread_id = $1
                  UNION ALL SELECT concat(text, ' ', suggestion) FROM comments WHERE thread_id = $1
                  UNION ALL SELECT splices::text FROM lineage($1) JOIN document_revisions USING (thread_id) WHERE revision <= last_revision
                  UNION ALL SELECT concat(payload ->> 'content', ' ', payload ->> 'options')
                  FROM artifacts a JOIN artifact_versions ON artifact_id = a.id WHERE thread_id = $1
              ) texts)",
    );
    let text = documents::get(tx, thread).await?.content;
    Ok(query.bind(thread).bind(tx.space).bind(text).fetch_all(tx.db()).await?)
}

/// The project's datasets from which an artifact of the chat was made. Its space has been entered.
pub async fn charted(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<DatasetId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM datasets JOIN thread_datasets ON dataset_id = id
         WHERE thread_id = $2 AND (earlier_ids || id)::text[] && ARRAY(
             SELECT jsonb_path_query(jsonb_path_query_array(payload, '$.data.*.source') || jsonb_build_array(payload -> 'source'),
                                     'strict $.**.dataset_id', silent => true)::text
             FROM artifacts a JOIN artifact_versions ON artifact_id = a.id WHERE a.thread_id = $1)
         ORDER BY id",
    );
    Ok(query.bind(thread).bind(tx.space).fetch_all(tx.db()).await?)
}

/// Any other chat keeps its own copy of it.
pub async fn add_source(tx: &mut Tx, shelf: Locked, from: ThreadId, id: SourceId) -> AppResult<()> {
    let query = sqlx::query(
        "INSERT INTO sources SELECT $1, id, space_id, name, hash, created_at FROM sources WHERE thread_id = $2 AND id = $3
         ON CONFLICT DO NOTHING",
    );
    query.bind(shelf.id).bind(from).bind(id).execute(tx.db()).await?;
    let query = sqlx::query(
        "DELETE FROM sources own USING sources shelved
         WHERE (shelved.thread_id, shelved.id) = ($1, $2) AND own.thread_id = $3 AND own.thread_id <> $1
           AND (own.space_id, own.id, own.hash) = (shelved.space_id, shelved.id, shelved.hash)",
    );
    found(query.bind(shelf.id).bind(id).bind(from).execute(tx.db()).await?, "source of this chat's own")
}

pub async fn add_dataset(tx: &mut Tx, shelf: Locked, from: ThreadId, id: DatasetId) -> AppResult<()> {
    let query = sqlx::query(
        "UPDATE thread_datasets SET thread_id = $1, turn_index = 0 WHERE thread_id = $2 AND dataset_id = $3",
    );
    found(query.bind(shelf.id).bind(from).bind(id).execute(tx.db()).await?, "dataset of this chat's own")
}
