//! An upload waits on disk, so that many at once cost no memory.

use axum::body::Bytes;
use futures::{Stream, TryStreamExt};
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;

use crate::domain::error::{AppError, AppResult};

pub async fn to_file(parts: impl Stream<Item = AppResult<Bytes>>) -> AppResult<NamedTempFile> {
    let no_room = |error| AppError::Unavailable(format!("The server cannot hold the file for now: {error}."));
    let file = NamedTempFile::new().map_err(no_room)?;
    let (mut writer, mut parts) = (tokio::fs::File::from_std(file.reopen().map_err(no_room)?), std::pin::pin!(parts));
    while let Some(part) = parts.try_next().await? {
        writer.write_all(&part).await.map_err(no_room)?;
    }
    writer.flush().await.map_err(no_room)?;
    Ok(file)
}
