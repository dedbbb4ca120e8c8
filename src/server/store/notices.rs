//! Each member's inbox.

use super::{Tx, paging};
use crate::domain::artifact::Author;
use crate::domain::chat::thread::UNTITLED;
use crate::domain::error::AppResult;
use crate::domain::ids::{CommentId, ThreadId, UserId};
use crate::domain::inbox::{Notice, NoticeKind};
use crate::domain::page::Page;

const PAGE: usize = 50;

/// For those of the users who are members of the space that was entered, but never for the actor.
pub async fn add(tx: &mut Tx, to: &[UserId], kind: NoticeKind, about: Option<CommentId>, by: Author) -> AppResult<()> {
    let query = sqlx::query(
        "INSERT INTO notices (space_id, user_id, kind, comment_id, author_id)
         SELECT space_id, user_id, $3, $4, CASE WHEN $5 THEN actor() END FROM members
         WHERE space_id = $1 AND user_id = ANY($2) AND user_id <> actor()",
    );
    query.bind(tx.space).bind(to).bind(kind).bind(about).bind(by == Author::User).execute(tx.db()).await?;
    Ok(())
}

/// Those who have sent a message in a chat, or written in its document.
pub async fn writers(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<UserId>> {
    let query = sqlx::query_scalar(
        "SELECT author_id FROM turns WHERE thread_id = $1 AND author_id IS NOT NULL
         UNION SELECT author_id FROM lineage($1) JOIN document_revisions USING (thread_id)
         WHERE revision <= last_revision AND author_id IS NOT NULL",
    );
    Ok(query.bind(thread).fetch_all(tx.db()).await?)
}

/// Newest first.
pub async fn list(tx: &mut Tx, cursor: Option<&str>) -> AppResult<Page<Notice>> {
    let query = sqlx::query_as(
        "SELECT n.id, kind, person(n.space_id, n.author_id) AS by, n.space_id AS project_id, c.thread_id,
                coalesce(c.parent_id, c.id) AS comment_id, seen, n.created_at,
                CASE WHEN c.id IS NULL THEN s.name ELSE coalesce(t.title, $2) END AS title,
                left(coalesce(nullif(c.text, ''), '“' || left(c.replaces, 100) || '” → “' || left(c.suggestion, 130) || '”', ''), 240) AS text
         FROM notices n JOIN spaces s ON s.id = n.space_id
         LEFT JOIN comments c ON c.id = comment_id LEFT JOIN threads t ON t.id = c.thread_id
         WHERE user_id = $1 AND n.id < coalesce($3, n.id + 1) ORDER BY n.id DESC LIMIT $4",
    );
    let query = query.bind(tx.user).bind(UNTITLED).bind(paging::key_of::<i64>(cursor)?).bind(paging::limit(PAGE));
    Ok(paging::page(query.fetch_all(tx.db()).await?, PAGE, |last: &Notice| last.id))
}

/// `None` for someone who shares no project.
pub async fn unseen(tx: &mut Tx) -> AppResult<Option<usize>> {
    let query = sqlx::query_scalar(
        "SELECT (SELECT count(*) FROM notices WHERE user_id = $1 AND NOT seen)
         WHERE EXISTS (SELECT FROM members WHERE space_id = ANY(reach('commenter')) AND user_id <> $1)",
    );
    Ok(query.bind(tx.user).fetch_optional(tx.db()).await?.map(|count: i64| count as usize))
}

/// Those up to one, or those about a chat, or else all.
pub async fn mark_seen(tx: &mut Tx, through: Option<i64>, thread: Option<ThreadId>) -> AppResult<()> {
    let query = sqlx::query(
        "UPDATE notices SET seen = true WHERE user_id = $1 AND NOT seen AND id <= coalesce($2, id)
           AND ($3::uuid IS NULL OR comment_id IN (SELECT id FROM comments WHERE thread_id = $3))",
    );
    query.bind(tx.user).bind(through).bind(thread).execute(tx.db()).await?;
    Ok(())
}

/// Everyone's about a chat that has left their project, so on the system path.
pub(super) async fn forget(tx: &mut Tx, thread: ThreadId) -> AppResult<()> {
    tx.see_all(true).await?;
    let query = sqlx::query("DELETE FROM notices WHERE comment_id IN (SELECT id FROM comments WHERE thread_id = $1)");
    query.bind(thread).execute(tx.db()).await?;
    tx.see_all(false).await
}
