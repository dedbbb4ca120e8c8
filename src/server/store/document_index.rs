//! Each document's words and text, as they were when it was last indexed.

use chrono::{DateTime, Utc};

use super::{Db, Tx, paging};
use crate::domain::artifact::Sort;
use crate::domain::chat::thread::UNTITLED;
use crate::domain::document::finding::Listed;
use crate::domain::error::AppResult;
use crate::domain::ids::{SpaceId, ThreadId};
use crate::domain::page::Page;
use crate::domain::text::search;

/// The actor's documents that have changed since.
pub async fn outdated(tx: &mut Tx) -> AppResult<Vec<(SpaceId, ThreadId)>> {
    let query = sqlx::query_as(
        "SELECT space_id, thread_id FROM documents WHERE space_id = ANY($1) AND NOT indexed AND revision > 0",
    );
    Ok(query.bind(tx.spaces().await?).fetch_all(tx.db()).await?)
}

/// Some of everybody's, on the system path, in whose chats nothing has happened for a while.
pub async fn outdated_and_resting(db: &Db) -> AppResult<Vec<(SpaceId, ThreadId)>> {
    let query = sqlx::query_as(
        "SELECT d.space_id, thread_id FROM documents d JOIN threads t ON t.id = thread_id
         WHERE NOT indexed AND revision > 0 AND updated_at < now() - interval '30 seconds' LIMIT 200",
    );
    Ok(query.fetch_all(&mut *db.round().await?).await?)
}

pub struct Entry {
    pub revision: i32,
    /// None for a document with no words.
    pub name: Option<String>,
    pub words: Vec<String>,
    pub content: String,
}

/// Under the thread's lock. The document stays outdated if it has moved on from the entry's revision.
pub async fn put(tx: &mut Tx, thread: ThreadId, Entry { revision, name, words, content }: Entry) -> AppResult<()> {
    let query = sqlx::query(
        "WITH marked AS (
             UPDATE documents SET indexed = (revision = $3) WHERE thread_id = $1
         ), words AS (
             INSERT INTO document_words VALUES ($1, $2, array_to_tsvector($5))
             ON CONFLICT (thread_id) DO UPDATE SET words = excluded.words
         ), blank AS (
             DELETE FROM document_texts WHERE thread_id = $1 AND $4::text IS NULL
         )
         INSERT INTO document_texts SELECT $1, $2, $4, $6 WHERE $4 IS NOT NULL
         ON CONFLICT (thread_id) DO UPDATE SET title = excluded.title, content = excluded.content",
    );
    query.bind(thread).bind(tx.space).bind(revision).bind(name).bind(words).bind(content).execute(tx.db()).await?;
    Ok(())
}

/// Those of the threads' documents that have all the words typed.
pub async fn matching(tx: &mut Tx, threads: &[ThreadId], q: &str) -> AppResult<Vec<(ThreadId, String)>> {
    let query = sqlx::query_as(
        "SELECT thread_id, content FROM document_texts JOIN document_words USING (thread_id)
         WHERE thread_id = ANY($1) AND words @@ $2::tsquery",
    );
    let ids: Vec<_> = threads.iter().map(|thread| thread.0).collect();
    Ok(query.bind(ids).bind(search::query(q)).fetch_all(tx.db()).await?)
}

pub async fn opening(tx: &mut Tx, thread: ThreadId) -> AppResult<String> {
    let query = sqlx::query_scalar("SELECT left(content, 1500) FROM document_texts WHERE thread_id = $1");
    Ok(query.bind(thread).fetch_optional(tx.db()).await?.unwrap_or_default())
}

pub async fn list(
    tx: &mut Tx,
    q: Option<&str>,
    sort: Sort,
    cursor: Option<&str>,
    size: usize,
) -> AppResult<Page<Listed>> {
    let after: Option<(String, DateTime<Utc>, ThreadId)> = paging::key_of(cursor)?;
    let query = sqlx::query_as(
        "SELECT id, coalesce(t.title, $2) AS title, pinned, updated_at, d.title AS name, nullif(t.space_id, actor()) AS project_id
         FROM document_texts d JOIN threads t ON t.id = thread_id
         WHERE d.space_id = ANY($1)
           AND ($3::text IS NULL OR id IN (SELECT thread_id FROM document_words WHERE space_id = ANY($1) AND words @@ $3::tsquery))
           AND ($7::uuid IS NULL OR CASE WHEN $4 THEN (lower(d.title), id) > (lower($5), $7) ELSE (updated_at, id) < ($6, $7) END)
         ORDER BY CASE WHEN $4 THEN lower(d.title) END, CASE WHEN $4 THEN id END, updated_at DESC, id DESC LIMIT $8",
    );
    let query =
        query.bind(tx.spaces().await?).bind(UNTITLED).bind(q.and_then(search::query)).bind(matches!(sort, Sort::Title));
    let query = query
        .bind(after.as_ref().map(|key| &key.0))
        .bind(after.as_ref().map(|key| key.1))
        .bind(after.as_ref().map(|key| key.2));
    // A plan that is kept cannot tell a rare word from a common one.
    let listed = query.bind(paging::limit(size)).persistent(false).fetch_all(tx.db()).await?;
    Ok(paging::page(listed, size, |listed: &Listed| (listed.name.clone(), listed.chat.updated_at, listed.chat.id)))
}
