//! Lists of artifacts, without their payloads.

use chrono::{DateTime, Utc};
use sqlx::AssertSqlSafe;

use super::{Tx, paging, threads};
use crate::domain::artifact::{ArtifactFilter, ArtifactSummary, Sort, language};
use crate::domain::chat::thread::UNTITLED;
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::domain::page::Page;
use crate::domain::text::search;

/// A branch's copy is left out while an older artifact has the same version under the same title. A search
/// (`$6`) reads only latest versions, so there it must be the older one's latest.
const NOT_A_MERE_COPY: &str = "(a.origin_id IS NULL OR NOT EXISTS (
    SELECT FROM artifact_versions own JOIN artifact_versions same USING (identity)
    JOIN artifacts older ON older.id = same.artifact_id
    WHERE own.artifact_id = a.id AND own.version = a.version AND older.id < a.id AND NOT older.hidden AND older.space_id = a.space_id
      AND (a.title IS NOT DISTINCT FROM older.title OR a.title IS NOT DISTINCT FROM same.title)
      AND ($6::text IS NULL OR same.version = older.version)))";

const SELECT: &str = "
    SELECT a.id, a.thread_id, coalesce(t.title, $2) AS thread_title, a.turn_index, a.artifact_type, a.title,
           a.language, a.version, a.created_at, a.updated_at
    FROM artifacts a JOIN threads t ON t.id = a.thread_id";
const RECENT_FIRST: &str = "a.updated_at DESC, a.id DESC";

/// `size` does not bound the list of one thread, which comes whole.
pub async fn list(tx: &mut Tx, filter: &ArtifactFilter, size: usize) -> AppResult<Page<ArtifactSummary>> {
    let size = match filter.thread {
        Some(thread) => threads::get(tx, thread).await.map(|_| usize::MAX)?,
        None => size,
    };
    let after: Option<(ArtifactId, DateTime<Utc>, String)> = paging::key_of(filter.cursor.as_deref())?;
    let (past_cursor, order) = match filter.sort {
        Sort::Recent => ("(a.updated_at, a.id) < ($8, $7)", RECENT_FIRST),
        Sort::Title => (
            "(lower(coalesce(a.title, 'Untitled')), a.id) > (lower($9), $7)",
            "lower(coalesce(a.title, 'Untitled')), a.id",
        ),
    };
    let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
    let artifacts = sqlx::query_as(AssertSqlSafe(format!(
        "{SELECT} WHERE a.space_id = ANY($1) AND NOT a.hidden AND {in_thread}
           AND ($4::text IS NULL OR a.artifact_type = $4)
           AND ($5::text IS NULL OR a.language = $5)
           AND ($6::text IS NULL OR a.id IN (SELECT artifact_id FROM artifact_words WHERE space_id = ANY($1) AND words @@ $6::tsquery))
           AND ($7::bigint IS NULL OR {past_cursor})
         ORDER BY {order} LIMIT $10",
        in_thread = if filter.thread.is_some() { "a.thread_id = $3" } else { NOT_A_MERE_COPY },
    )))
    .bind(tx.spaces().await?)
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
    let query = format!("{SELECT} WHERE a.thread_id = $1 AND NOT a.hidden ORDER BY {RECENT_FIRST}");
    Ok(sqlx::query_as(AssertSqlSafe(query)).bind(thread).bind(UNTITLED).fetch_all(tx.db()).await?)
}

/// The types and the languages that the user's artifacts have, for filters.
pub async fn facets(tx: &mut Tx) -> AppResult<(Vec<String>, Vec<String>)> {
    let query = sqlx::query_as(
        "SELECT coalesce(array_agg(DISTINCT artifact_type::text), '{}'),
                coalesce(array_agg(DISTINCT language) FILTER (WHERE language IS NOT NULL), '{}')
         FROM artifacts WHERE space_id = ANY($1) AND NOT hidden",
    );
    Ok(query.bind(tx.spaces().await?).fetch_one(tx.db()).await?)
}

/// The artifacts of two threads, each beside its copy, and whether the two are at the same version.
pub async fn paired(tx: &mut Tx, threads: [ThreadId; 2]) -> AppResult<Vec<([Option<ArtifactId>; 2], bool)>> {
    let query = sqlx::query_as(
        "WITH latest AS (
             SELECT a.id, thread_id, coalesce(origin_id, a.id) AS origin, identity
             FROM artifacts a JOIN artifact_versions v ON v.artifact_id = a.id AND v.version = a.version
             WHERE thread_id IN ($1, $2) AND NOT hidden
         )
         SELECT one.id, other.id, one.identity IS NOT DISTINCT FROM other.identity AS same
         FROM (SELECT * FROM latest WHERE thread_id = $1) one
         FULL JOIN (SELECT * FROM latest WHERE thread_id = $2) other USING (origin) ORDER BY same, origin",
    );
    let rows: Vec<(Option<ArtifactId>, Option<ArtifactId>, bool)> =
        query.bind(threads[0]).bind(threads[1]).fetch_all(tx.db()).await?;
    Ok(rows.into_iter().map(|(one, other, same)| ([one, other], same)).collect())
}
