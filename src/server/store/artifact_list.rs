//! Lists of artifacts, without their payloads.

use chrono::{DateTime, Utc};
use sqlx::AssertSqlSafe;

use super::{Tx, paging, threads};
use crate::domain::artifact::{ArtifactFilter, ArtifactSummary, Sort};
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::domain::thread::{Page, UNTITLED};
use crate::domain::{language, search};

/// `size` does not bound the list of one thread, which comes whole.
pub async fn list(tx: &mut Tx, filter: &ArtifactFilter, size: usize) -> AppResult<Page<ArtifactSummary>> {
    let size = match filter.thread {
        Some(thread) => threads::get(tx, thread).await.map(|_| usize::MAX)?,
        None => size,
    };
    let after: Option<(ArtifactId, DateTime<Utc>, String)> = paging::key_of(filter.cursor.as_deref())?;
    let (past_cursor, order) = match filter.sort {
        Sort::Recent => ("(a.updated_at, a.id) < ($8, $7)", "a.updated_at DESC, a.id DESC"),
        Sort::Title => (
            "(lower(coalesce(a.title, 'Untitled')), a.id) > (lower($9), $7)",
            "lower(coalesce(a.title, 'Untitled')), a.id",
        ),
    };
    let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
    let artifacts = sqlx::query_as(AssertSqlSafe(format!(
        "SELECT a.id, a.thread_id, coalesce(t.title, $2) AS thread_title, a.turn_index, a.artifact_type, a.title,
                a.language, a.version, a.created_at, a.updated_at
         FROM artifacts a JOIN threads t ON t.id = a.thread_id
         WHERE a.user_id = $1 AND {in_thread}
           AND ($4::text IS NULL OR a.artifact_type = $4)
           AND ($5::text IS NULL OR a.language = $5)
           AND ($6::text IS NULL OR a.id IN (SELECT artifact_id FROM artifact_words WHERE user_id = $1 AND words @@ $6::tsquery))
           AND ($7::bigint IS NULL OR {past_cursor})
         ORDER BY {order} LIMIT $10",
        in_thread = if filter.thread.is_some() { "a.thread_id = $3" } else { "true" },
    )))
    .bind(tx.user)
    .bind(UNTITLED)
    .bind(filter.thread)
    .bind(given(&filter.artifact_type))
    .bind(given(&filter.language).map(|tag| language::canonical(&tag).unwrap_or(tag)))
    .bind(filter.q.as_deref().and_then(search::query))
    .bind(after.as_ref().map(|key| key.0))
    .bind(after.as_ref().map(|key| key.1))
    .bind(after.as_ref().map(|key| &key.2))
    .bind(paging::limit(size))
    .fetch_all(tx.db())
    .await?;
    let key = |last: &ArtifactSummary| (last.id, last.updated_at, last.title.clone().unwrap_or("Untitled".into()));
    Ok(paging::page(artifacts, size, key))
}

/// Most recently changed first.
pub async fn of_thread(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<ArtifactSummary>> {
    Ok(list(tx, &ArtifactFilter { thread: Some(thread), ..ArtifactFilter::default() }, 0).await?.items)
}

/// The types and the languages that the user's artifacts have, for filters.
pub async fn facets(tx: &mut Tx) -> AppResult<(Vec<String>, Vec<String>)> {
    let query = sqlx::query_as(
        "SELECT coalesce(array_agg(DISTINCT artifact_type::text), '{}'),
                coalesce(array_agg(DISTINCT language) FILTER (WHERE language IS NOT NULL), '{}')
         FROM artifacts WHERE user_id = $1",
    );
    Ok(query.bind(tx.user).fetch_one(tx.db()).await?)
}
