//! The live document: its latest revision, with its marks and offers.

use crate::domain::document::anchor::Anchor;
use sqlx::types::Json;
use uuid::Uuid;

use super::threads::Locked;
use super::{Tx, revisions, texts};
use crate::domain::document::Document;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;

#[derive(sqlx::FromRow)]
struct Row {
    #[sqlx(flatten)]
    document: Document,
    stamp: Uuid,
}

async fn row(tx: &mut Tx, thread: ThreadId) -> AppResult<Row> {
    let query = sqlx::query_as(
        "SELECT '' AS content, revision, pending, offers, anchors, stamp FROM documents WHERE thread_id = $1",
    );
    query.bind(thread).fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("chat"))
}

pub async fn get(tx: &mut Tx, thread: ThreadId) -> AppResult<Document> {
    let Row { document, stamp } = row(tx, thread).await?;
    if document.revision == 0 {
        return Ok(document);
    }
    if let Some(content) = texts::find(thread, stamp) {
        return Ok(Document { content, ..document });
    }
    let content = revisions::text(tx, thread, document.revision).await?;
    texts::keep(thread, stamp, &content);
    Ok(Document { content, ..document })
}

/// All but its text.
pub async fn marks(tx: &mut Tx, thread: ThreadId) -> AppResult<Document> {
    Ok(row(tx, thread).await?.document)
}

/// The latest one's number, which spares rebuilding its text.
pub async fn revision(tx: &mut Tx, thread: ThreadId) -> AppResult<i32> {
    let query = sqlx::query_scalar("SELECT revision FROM documents WHERE thread_id = $1").bind(thread);
    query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("chat"))
}

/// Its revision is stored already.
pub async fn put(tx: &mut Tx, thread: Locked, document: &Document) -> AppResult<()> {
    let stamp = sqlx::query_scalar(
        "UPDATE documents SET revision = $2, pending = $3, offers = $4, anchors = $5, stamp = gen_random_uuid(),
                              indexed = indexed AND revision = $2
         WHERE thread_id = $1 RETURNING stamp",
    )
    .bind(thread.id)
    .bind(document.revision)
    .bind(Json(&document.pending))
    .bind(Json(&document.offers))
    .bind(Json(&document.anchors))
    .fetch_one(tx.db())
    .await?;
    texts::keep(thread.id, stamp, &document.content);
    Ok(())
}

/// Any member can change these, and nothing else.
pub async fn put_anchors(tx: &mut Tx, thread: Locked, anchors: &[Anchor]) -> AppResult<()> {
    let query = sqlx::query("UPDATE documents SET anchors = $2 WHERE thread_id = $1");
    query.bind(thread.id).bind(Json(anchors)).execute(tx.db()).await?;
    Ok(())
}
