//! The files that were sent with messages.

use super::{Tx, files};
use crate::domain::chat::attachment::{Attachment, File};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{AttachmentId, MessageId};

pub async fn add(tx: &mut Tx, message: MessageId, file: &File) -> AppResult<Attachment> {
    let hash = files::add(tx, &file.bytes).await?;
    let id = sqlx::query_scalar(
        "INSERT INTO attachments (message_id, space_id, name, media_type, hash) VALUES ($1, $2, $3, $4, $5) RETURNING id",
    )
    .bind(message)
    .bind(tx.space)
    .bind(&file.name)
    .bind(&file.media_type)
    .bind(hash)
    .fetch_one(tx.db())
    .await?;
    Ok(Attachment { id, name: file.name.clone(), media_type: file.media_type.clone() })
}

pub async fn get(tx: &mut Tx, id: AttachmentId) -> AppResult<File> {
    let query = sqlx::query_as("SELECT name, media_type, hash FROM attachments WHERE id = $1").bind(id);
    let (name, media_type, hash): (_, _, Vec<u8>) =
        query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("attachment"))?;
    Ok(File { name, media_type, bytes: files::read(tx, &hash).await? })
}
