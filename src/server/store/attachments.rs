//! The files that were sent with messages.

use super::{Tx, quota};
use crate::domain::attachment::{Attachment, File};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{AttachmentId, MessageId};

pub async fn add(tx: &mut Tx, message: MessageId, file: &File) -> AppResult<Attachment> {
    quota::spend(tx, file.bytes.len()).await?;
    let id = sqlx::query_scalar(
        "INSERT INTO attachments (message_id, user_id, name, media_type, bytes) VALUES ($1, $2, $3, $4, $5) RETURNING id",
    )
    .bind(message)
    .bind(tx.user)
    .bind(&file.name)
    .bind(&file.media_type)
    .bind(&file.bytes)
    .fetch_one(tx.db())
    .await?;
    Ok(Attachment { id, name: file.name.clone(), media_type: file.media_type.clone() })
}

pub async fn get(tx: &mut Tx, id: AttachmentId) -> AppResult<File> {
    let query = sqlx::query_as("SELECT name, media_type, bytes FROM attachments WHERE id = $1").bind(id);
    query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("attachment"))
}
