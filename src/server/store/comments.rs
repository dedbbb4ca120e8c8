//! Comments and their replies. Where their passages are is kept with the document.

use sqlx::AssertSqlSafe;

use super::threads::Locked;
use super::{Db, Tx, documents, found, quota, turns};
use crate::domain::artifact::Author;
use crate::domain::chat::comment::{Comment, Decision};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{CommentId, SpaceId, ThreadId};

const SELECT: &str = "
    SELECT id, parent_id, author, person(space_id, author_id) AS by, text, quote, suggestion, replaces, outcome, resolved, edited,
           lease_until IS NOT NULL AS awaited, error, created_at
    FROM comments WHERE thread_id = $1";

#[derive(sqlx::FromRow)]
struct Row {
    parent_id: Option<CommentId>,
    #[sqlx(flatten)]
    comment: Comment,
}

/// What a remark says.
#[derive(Default)]
pub struct Words<'a> {
    pub text: &'a str,
    pub quote: &'a str,
    /// The passage, and the text that is suggested for it.
    pub suggestion: Option<(&'a str, &'a str)>,
}

impl Words<'_> {
    fn bytes(&self) -> usize {
        self.text.len() + self.quote.len() + self.suggestion.map_or(0, |(old, new)| old.len() + new.len())
    }
}

/// With no words, it is awaited from the model.
pub async fn add(
    tx: &mut Tx,
    thread: Locked,
    parent: Option<CommentId>,
    author: Author,
    words: Option<Words<'_>>,
) -> AppResult<CommentId> {
    let lease = words.is_none().then_some(f64::from(turns::LEASE_SECONDS));
    let words = words.unwrap_or_default();
    quota::spend(tx, words.bytes()).await?;
    let query = sqlx::query_scalar(
        "INSERT INTO comments (thread_id, space_id, parent_id, author, author_id, text, quote, replaces, suggestion, lease_until)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, now() + make_interval(secs => $10)) RETURNING id",
    );
    let (replaces, suggestion) = words.suggestion.unzip();
    let query = query.bind(thread.id).bind(tx.space).bind(parent).bind(author).bind(tx.author_id());
    Ok(query.bind(words.text).bind(words.quote).bind(replaces).bind(suggestion).bind(lease).fetch_one(tx.db()).await?)
}

pub async fn count(tx: &mut Tx, thread: ThreadId) -> AppResult<usize> {
    super::count(tx, "SELECT count(*) FROM comments WHERE thread_id = $1", thread).await
}

/// Oldest first.
pub async fn of_thread(tx: &mut Tx, thread: ThreadId) -> AppResult<Vec<Comment>> {
    let rows = sqlx::query_as(AssertSqlSafe(format!("{SELECT} ORDER BY id"))).bind(thread).fetch_all(tx.db()).await?;
    joined(tx, thread, rows).await
}

/// The one that has this remark as its first or as a reply.
pub async fn with_remark(tx: &mut Tx, thread: ThreadId, remark: CommentId) -> AppResult<Comment> {
    let own = "(SELECT coalesce(parent_id, id) FROM comments WHERE id = $2)";
    let query = sqlx::query_as(AssertSqlSafe(format!("{SELECT} AND {own} IN (id, parent_id) ORDER BY id")));
    let rows = query.bind(thread).bind(remark).fetch_all(tx.db()).await?;
    joined(tx, thread, rows).await?.pop().ok_or_else(|| AppError::not_found("comment"))
}

async fn joined(tx: &mut Tx, thread: ThreadId, rows: Vec<Row>) -> AppResult<Vec<Comment>> {
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let (document, mut comments) = (documents::marks(tx, thread).await?, Vec::<Comment>::new());
    for Row { parent_id, comment } in rows {
        match parent_id.and_then(|parent| comments.binary_search_by_key(&parent, Comment::id).ok()) {
            Some(nth) => comments[nth].replies.push(comment.first),
            None => {
                let (from, to) = document.anchor(comment.id()).map(|range| (range.start, range.end)).unzip();
                comments.push(Comment { from, to, ..comment });
            }
        }
    }
    Ok(comments)
}

pub async fn thread_of(tx: &mut Tx, id: CommentId) -> AppResult<ThreadId> {
    let query = sqlx::query_scalar("SELECT thread_id FROM comments WHERE id = $1").bind(id);
    query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("comment"))
}

/// Of those that are open.
pub async fn quotes(tx: &mut Tx, ids: &[CommentId]) -> AppResult<Vec<(CommentId, String)>> {
    let query = sqlx::query_as("SELECT id, quote FROM comments WHERE id = ANY($1) AND NOT resolved");
    Ok(query.bind(ids).fetch_all(tx.db()).await?)
}

pub async fn reword(tx: &mut Tx, id: CommentId, text: &str) -> AppResult<()> {
    quota::spend(tx, text.len()).await?;
    let query = sqlx::query("UPDATE comments SET text = $2, edited = edited OR text <> $2 WHERE id = $1");
    found(query.bind(id).bind(text).execute(tx.db()).await?, "comment")
}

pub async fn resolve(tx: &mut Tx, id: CommentId, resolved: bool) -> AppResult<()> {
    let query = sqlx::query("UPDATE comments SET resolved = $2 WHERE id = $1");
    found(query.bind(id).bind(resolved).execute(tx.db()).await?, "comment")
}

pub async fn decide(tx: &mut Tx, id: CommentId, outcome: Decision) -> AppResult<()> {
    let query = sqlx::query("UPDATE comments SET outcome = $2 WHERE id = $1");
    found(query.bind(id).bind(outcome).execute(tx.db()).await?, "comment")
}

/// With its replies.
pub async fn delete(tx: &mut Tx, id: CommentId) -> AppResult<()> {
    found(sqlx::query("DELETE FROM comments WHERE id = $1").bind(id).execute(tx.db()).await?, "comment")
}

/// Gives an awaited remark its words, or the reason why it has none. It fails if it is no longer awaited.
pub async fn fill(tx: &mut Tx, id: CommentId, words: Result<Words<'_>, &str>) -> AppResult<()> {
    let (error, words) = (words.as_ref().err().copied(), words.unwrap_or_default());
    let query = sqlx::query(
        "UPDATE comments SET text = $2, replaces = $3, suggestion = $4, error = $5, lease_until = NULL, created_at = now()
         WHERE id = $1 AND lease_until IS NOT NULL",
    );
    let (replaces, suggestion) = words.suggestion.unzip();
    found(
        query.bind(id).bind(words.text).bind(replaces).bind(suggestion).bind(error).execute(tx.db()).await?,
        "comment",
    )
}

/// Gives those that are still awaited.
pub async fn renew_leases(tx: &mut Tx, ids: &[CommentId]) -> AppResult<Vec<CommentId>> {
    let query = sqlx::query_scalar(
        "UPDATE comments SET lease_until = now() + make_interval(secs => $2)
         WHERE id = ANY($1) AND lease_until IS NOT NULL RETURNING id",
    );
    Ok(query.bind(ids).bind(f64::from(turns::LEASE_SECONDS)).fetch_all(tx.db()).await?)
}

/// Everyone's awaited remarks that have lost their process, so on the system path.
pub async fn abandoned(db: &Db, ignore_leases: bool) -> AppResult<Vec<(SpaceId, ThreadId, CommentId)>> {
    let query = sqlx::query_as(
        "SELECT space_id, thread_id, id FROM comments WHERE lease_until < CASE WHEN $1 THEN 'infinity' ELSE now() END",
    );
    Ok(query.bind(ignore_leases).fetch_all(&mut *db.round().await?).await?)
}
