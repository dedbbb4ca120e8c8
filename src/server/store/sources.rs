//! A chat's sources, and the pages and terms that were read from their files.

use crate::domain::project::Role;
use sqlx::AssertSqlSafe;

use super::Tx;
use super::threads::{self, Locked};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{SourceId, ThreadId};
use crate::domain::source::{Page, Source, SourceKind};

const ROWS_PER_INSERT: usize = 5_000;
const PAGE_COLUMNS: &str = "number, heading, text, body_from, body_to";

/// What was read from one file. It never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, sqlx::Type)]
#[sqlx(transparent)]
pub struct TextId(i64);

#[derive(Clone, Hash, sqlx::FromRow)]
pub struct Stored {
    #[sqlx(flatten)]
    pub source: Source,
    pub text_id: TextId,
    pub hash: Vec<u8>,
    pub language: String,
    pub bytes: i32,
    pub passages: i32,
    pub words: i32,
}

pub struct NewText<'a> {
    pub kind: SourceKind,
    pub language: &'a str,
    pub warnings: &'a [String],
    pub pages: &'a [Page],
    /// Where each page's passages start.
    pub starts: &'a [Vec<i32>],
    pub terms: &'a [(String, Vec<u8>)],
    pub words: usize,
}

/// With its project's, oldest first.
pub async fn of_thread(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<Stored>> {
    let query = sqlx::query_as(
        "SELECT s.id, name, kind, pages, warnings, t.id AS text_id, hash, language, bytes, passages, words,
                thread_id = space_id AS of_project
         FROM (
             SELECT DISTINCT ON (id) * FROM sources
             WHERE thread_id IN ($1, (SELECT space_id FROM threads WHERE id = $1)) ORDER BY id, thread_id <> $1
         ) s JOIN source_texts t USING (space_id, hash) ORDER BY created_at, s.id",
    );
    Ok(query.bind(thread).fetch_all(tx.db()).await?)
}

pub async fn listed(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<Source>> {
    Ok(of_thread(tx, thread).await?.into_iter().map(|stored| stored.source).collect())
}

pub async fn get(tx: &mut Tx, thread: ThreadId, id: SourceId) -> AppResult<Stored> {
    threads::enter(tx, thread, Role::Commenter).await?;
    let all = of_thread(tx, thread).await?;
    all.into_iter().find(|stored| stored.source.id == id).ok_or_else(|| AppError::not_found("source"))
}

/// The file is stored already, under `hash`. One that has been read before keeps that reading.
pub async fn add_text(tx: &mut Tx, hash: &[u8], text: NewText<'_>) -> AppResult<()> {
    let NewText { kind, language, warnings, pages, starts, terms, words } = text;
    let query = sqlx::query_scalar(
        "INSERT INTO source_texts (space_id, hash, kind, language, warnings, pages, bytes, passages, words)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING RETURNING id",
    );
    let counts =
        [pages.len(), pages.iter().map(|page| page.text.len()).sum(), starts.iter().map(Vec::len).sum(), words];
    let query = query.bind(tx.space).bind(hash).bind(kind).bind(language).bind(warnings);
    let query = counts.into_iter().fold(query, |query, count| query.bind(count as i32));
    let Some(id): Option<TextId> = query.fetch_optional(tx.db()).await? else { return Ok(()) };
    for (pages, starts) in pages.chunks(ROWS_PER_INSERT / 20).zip(starts.chunks(ROWS_PER_INSERT / 20)) {
        let written = |starts: &Vec<i32>| starts.iter().map(i32::to_string).collect::<Vec<_>>().join(",");
        sqlx::query(
            "INSERT INTO source_pages SELECT $1, number, $2, heading, text, body_from, body_to, string_to_array(starts, ',')::integer[]
             FROM unnest($3, $4, $5, $6, $7, $8) AS page (number, heading, text, body_from, body_to, starts)",
        )
        .bind(id)
        .bind(tx.space)
        .bind(pages.iter().map(|page| page.number).collect::<Vec<_>>())
        .bind(pages.iter().map(|page| &*page.heading).collect::<Vec<_>>())
        .bind(pages.iter().map(|page| &*page.text).collect::<Vec<_>>())
        .bind(pages.iter().map(|page| page.body_from).collect::<Vec<_>>())
        .bind(pages.iter().map(|page| page.body_to).collect::<Vec<_>>())
        .bind(starts.iter().map(written).collect::<Vec<_>>())
        .execute(tx.db())
        .await?;
    }
    for terms in terms.chunks(ROWS_PER_INSERT) {
        let (terms, postings): (Vec<&str>, Vec<&[u8]>) =
            terms.iter().map(|(term, postings)| (&**term, &**postings)).unzip();
        let query = sqlx::query(
            "INSERT INTO source_terms SELECT $1, term, $2, postings FROM unnest($3, $4) AS t (term, postings)",
        );
        query.bind(id).bind(tx.space).bind(terms).bind(postings).execute(tx.db()).await?;
    }
    Ok(())
}

/// Says whether the id was free.
pub async fn add(tx: &mut Tx, thread: Locked, id: SourceId, name: &str, hash: &[u8]) -> AppResult<bool> {
    let query = sqlx::query("INSERT INTO sources VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING");
    Ok(query.bind(thread.id).bind(id).bind(tx.space).bind(name).bind(hash).execute(tx.db()).await?.rows_affected() > 0)
}

pub async fn remove(tx: &mut Tx, thread: Locked, id: SourceId) -> AppResult<()> {
    let query = sqlx::query("DELETE FROM sources WHERE thread_id = $1 AND id = $2");
    super::found(query.bind(thread.id).bind(id).execute(tx.db()).await?, "source")?;
    super::files::sweep(tx).await
}

/// Those with these numbers, or with none all, in order.
pub async fn pages(tx: &mut Tx, text: TextId, numbers: Option<&[i32]>) -> AppResult<Vec<Page>> {
    let which = if numbers.is_some() { "number = ANY($2)" } else { "$2 IS NULL" };
    let select = format!("SELECT {PAGE_COLUMNS} FROM source_pages WHERE text_id = $1 AND {which} ORDER BY number");
    Ok(sqlx::query_as(AssertSqlSafe(select)).bind(text).bind(numbers).fetch_all(tx.db()).await?)
}

/// For each term of a text that it has: the pair's place in the lists, from 0, and its postings.
pub async fn postings(tx: &mut Tx, texts: &[TextId], terms: &[&str]) -> AppResult<Vec<(i64, Vec<u8>)>> {
    let query = sqlx::query_as(
        "SELECT nth - 1, postings FROM unnest($1, $2) WITH ORDINALITY AS wanted (text_id, term, nth),
         LATERAL (SELECT postings FROM source_terms t WHERE t.text_id = wanted.text_id AND t.term = wanted.term LIMIT 1) found",
    );
    Ok(query.bind(texts).bind(terms).fetch_all(tx.db()).await?)
}

/// The text of each page that is named, with where its passages start, in the order of asking.
pub async fn passages(tx: &mut Tx, texts: &[TextId], pages: &[i32]) -> AppResult<Vec<(String, Vec<i32>)>> {
    let query = sqlx::query_as(
        "SELECT text, passage_starts FROM unnest($1, $2) WITH ORDINALITY AS wanted (text_id, number, nth),
         LATERAL (SELECT * FROM source_pages p WHERE p.text_id = wanted.text_id AND p.number = wanted.number LIMIT 1) page
         ORDER BY nth",
    );
    Ok(query.bind(texts).bind(pages).fetch_all(tx.db()).await?)
}

/// The replies that are shown, and the artifacts' latest texts with their titles, that have these characters.
pub async fn texts_with(tx: &mut Tx, thread: ThreadId, part: &str) -> AppResult<Vec<(Option<String>, String)>> {
    let query = sqlx::query_as(
        "SELECT NULL, text FROM messages JOIN turns USING (thread_id, turn)
         WHERE thread_id = $1 AND shown AND role = 'assistant' AND strpos(text, $2) > 0
         UNION ALL
         SELECT coalesce(a.title, 'Untitled'), payload ->> 'content'
         FROM artifacts a JOIN artifact_versions v ON (v.artifact_id, v.version) = (a.id, a.version)
         WHERE a.thread_id = $1 AND NOT a.hidden AND strpos(payload ->> 'content', $2) > 0",
    );
    Ok(query.bind(thread).bind(part).fetch_all(tx.db()).await?)
}
