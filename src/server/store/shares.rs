//! Share links.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use sqlx::types::Json;

use super::threads::Locked;
use super::{Db, Tx, found, paging};
use crate::domain::chat::thread::UNTITLED;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, ShareId, SpaceId, ThreadId, UserId};
use crate::domain::page::Page;
use crate::domain::share::{Share, Shared};

const PAGE: usize = 100;

/// What a pinned link's artifacts were called when it was made.
pub type Titles = HashMap<ArtifactId, Option<String>>;

pub struct NewLink {
    pub artifact: Option<ArtifactId>,
    pub version: Option<i32>,
    pub titles: Titles,
    pub expires_at: Option<DateTime<Utc>>,
    pub secret_hash: Vec<u8>,
    pub sealed: Vec<u8>,
}

/// Its time is taken under the thread's lock, so it parts the versions before it from those after.
pub async fn add(tx: &mut Tx, thread: Locked, link: NewLink) -> AppResult<ShareId> {
    let query = sqlx::query_scalar(
        "INSERT INTO shares (space_id, thread_id, artifact_id, version, titles, expires_at, secret_hash, sealed, created_at, user_id)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, statement_timestamp(), actor()) RETURNING id",
    );
    let query = query.bind(tx.space).bind(thread.id).bind(link.artifact).bind(link.version).bind(Json(link.titles));
    Ok(query.bind(link.expires_at).bind(link.secret_hash).bind(link.sealed).fetch_one(tx.db()).await?)
}

/// A link without its address.
#[derive(sqlx::FromRow)]
pub struct Sealed {
    #[sqlx(flatten)]
    pub share: Share,
    pub sealed: Option<Vec<u8>>,
}

/// Newest first, from the link `from` down: those that the actor made, and all in the spaces that they own.
async fn select(tx: &mut Tx, of: Option<Shared>, from: Option<ShareId>, size: i64) -> AppResult<Vec<Sealed>> {
    let query = sqlx::query_as(
        "SELECT s.id, sealed, s.thread_id, s.artifact_id, s.version, expires_at, s.created_at,
                coalesce(a.title, t.title, $2)::text AS title, coalesce(t.title, $2)::text AS thread_title,
                person(s.space_id, nullif(s.user_id, s.space_id)) AS by
         FROM shares s JOIN threads t ON t.id = s.thread_id LEFT JOIN artifacts a ON a.id = s.artifact_id
         WHERE s.space_id = ANY($1) AND (s.user_id = actor() OR role_in(s.space_id) = 'owner')
           AND s.id <= coalesce($3, s.id) AND ($4::bigint IS NULL OR s.artifact_id = $4)
           AND ($5::uuid IS NULL OR (s.thread_id = $5 AND s.artifact_id IS NULL))
         ORDER BY s.id DESC LIMIT $6",
    );
    let (artifact, document) = match of {
        Some(Shared::Artifact(id)) => (Some(id), None),
        Some(Shared::Document(thread)) => (None, Some(thread)),
        None => (None, None),
    };
    Ok(query
        .bind(tx.spaces().await?)
        .bind(UNTITLED)
        .bind(from)
        .bind(artifact)
        .bind(document)
        .bind(size)
        .fetch_all(tx.db())
        .await?)
}

pub async fn get(tx: &mut Tx, id: ShareId) -> AppResult<Sealed> {
    let link = select(tx, None, Some(id), 1).await?.pop().filter(|link| link.share.id == id);
    link.ok_or_else(|| AppError::not_found("link"))
}

/// All of them, or those of one piece of work.
pub async fn list(tx: &mut Tx, of: Option<Shared>, cursor: Option<&str>) -> AppResult<Page<Sealed>> {
    let links = select(tx, of, paging::key_of(cursor)?, paging::limit(PAGE)).await?;
    Ok(paging::page(links, PAGE, |last: &Sealed| last.share.id.0 - 1))
}

/// What a link shows of this thread as it changes.
pub async fn followed(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<Shared>> {
    let query = sqlx::query_scalar(
        "SELECT DISTINCT artifact_id FROM shares
         WHERE thread_id = $1 AND version IS NULL AND (expires_at IS NULL OR expires_at > now()) ORDER BY 1 NULLS FIRST",
    );
    let artifacts: Vec<_> = query.bind(thread).fetch_all(tx.db()).await?;
    Ok(artifacts.into_iter().map(|artifact| Shared::within(thread, artifact)).collect())
}

/// What any link that has not expired shows of these threads.
pub async fn shown(tx: &mut Tx, threads: impl Iterator<Item = ThreadId>) -> AppResult<Vec<Shared>> {
    let query = sqlx::query_as(
        "SELECT DISTINCT thread_id, artifact_id FROM shares
         WHERE thread_id = ANY($1) AND (expires_at IS NULL OR expires_at > now())",
    );
    let rows: Vec<_> = query.bind(threads.map(|thread| thread.0).collect::<Vec<_>>()).fetch_all(tx.db()).await?;
    Ok(rows.into_iter().map(|(thread, artifact)| Shared::within(thread, artifact)).collect())
}

/// How many that have not expired lead into these threads.
pub async fn count(tx: &mut Tx, threads: &[ThreadId]) -> AppResult<usize> {
    let query = sqlx::query_scalar(
        "SELECT count(*) FROM shares WHERE thread_id = ANY($1) AND (expires_at IS NULL OR expires_at > now())",
    );
    let count: i64 = query.bind(threads.iter().map(|thread| thread.0).collect::<Vec<_>>()).fetch_one(tx.db()).await?;
    Ok(count as usize)
}

/// With whether the actor made it.
pub async fn thread_of(tx: &mut Tx, share: ShareId) -> AppResult<(ThreadId, bool)> {
    let query = sqlx::query_as("SELECT thread_id, user_id = actor() FROM shares WHERE id = $1").bind(share);
    query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("link"))
}

/// Those into a thread that were made by others than these.
pub async fn made_by_others(tx: &mut Tx, thread: ThreadId, makers: &[UserId]) -> AppResult<Vec<ShareId>> {
    let query = sqlx::query_scalar("SELECT id FROM shares WHERE thread_id = $1 AND user_id <> ALL($2)");
    Ok(query.bind(thread).bind(makers).fetch_all(tx.db()).await?)
}

/// In the space that was entered.
pub async fn revoke_all_of(tx: &mut Tx, maker: UserId) -> AppResult<()> {
    let query = sqlx::query("DELETE FROM shares WHERE space_id = $1 AND user_id = $2");
    query.bind(tx.space).bind(maker).execute(tx.db()).await?;
    Ok(())
}

pub async fn revoke(tx: &mut Tx, share: ShareId) -> AppResult<()> {
    found(sqlx::query("DELETE FROM shares WHERE id = $1").bind(share).execute(tx.db()).await?, "link")
}

#[derive(sqlx::FromRow)]
pub struct Grant {
    pub user_id: UserId,
    pub space_id: SpaceId,
    pub thread_id: ThreadId,
    pub artifact_id: Option<ArtifactId>,
    pub version: Option<i32>,
    #[sqlx(json)]
    pub titles: Titles,
    pub shows_embeds: bool,
    pub created_at: DateTime<Utc>,
}

/// The reader is nobody, so on the system path.
pub async fn grant(db: &Db, secret_hash: &[u8]) -> AppResult<Option<Grant>> {
    let query = sqlx::query_as(
        "SELECT user_id, space_id, thread_id, artifact_id, version, titles, shows_embeds, s.created_at
         FROM shares s JOIN users u ON u.id = user_id
         WHERE secret_hash = $1 AND (expires_at IS NULL OR expires_at > now()) AND NOT disabled",
    );
    Ok(query.bind(secret_hash).fetch_optional(&mut *db.system().await?).await?)
}

/// Replaces each secret that schema 5 or earlier stored as it is. They are all users', so on the system path.
pub async fn seal_bare(db: &Db, seal: impl Fn(&str) -> AppResult<Vec<u8>>) -> AppResult<()> {
    let mut tx = db.round().await?;
    let bare = sqlx::query_as("SELECT id, secret FROM shares WHERE secret IS NOT NULL ORDER BY id FOR UPDATE");
    let bare: Vec<(ShareId, String)> = bare.fetch_all(&mut *tx).await?;
    for (id, secret) in bare {
        let query = sqlx::query("UPDATE shares SET sealed = $2, secret = NULL WHERE id = $1");
        query.bind(id).bind(seal(&secret)?).execute(&mut *tx).await?;
    }
    Ok(tx.commit().await?)
}
