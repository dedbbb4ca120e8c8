//! What a page keeps in its `localStorage`, across reloads and versions.

use super::{Tx, artifacts, quota};
use crate::domain::artifact::preview::Storage;
use crate::domain::error::AppResult;
use crate::domain::ids::ArtifactId;
use crate::server::runtime::internal;

pub async fn get(tx: &mut Tx, id: ArtifactId) -> AppResult<Storage> {
    artifacts::thread_of(tx, id).await?;
    let query = sqlx::query_scalar("SELECT items FROM preview_storage WHERE artifact_id = $1").bind(id);
    let items: String = query.fetch_optional(tx.db()).await?.unwrap_or_else(|| "{}".into());
    Ok(Storage { items: serde_json::from_str(&items).map_err(internal)? })
}

pub async fn put(tx: &mut Tx, id: ArtifactId, storage: &Storage) -> AppResult<()> {
    quota::spend(tx, storage.bytes()).await?;
    sqlx::query("INSERT INTO preview_storage VALUES ($1, $2, $3) ON CONFLICT (artifact_id) DO UPDATE SET items = $3")
        .bind(id)
        .bind(tx.space)
        .bind(serde_json::to_string(&storage.items).map_err(internal)?)
        .execute(tx.db())
        .await?;
    Ok(())
}

/// Until the transaction ends, no other changes it.
pub async fn lock(tx: &mut Tx, id: ArtifactId) -> AppResult<Storage> {
    sqlx::query("SELECT FROM artifacts WHERE id = $1 FOR NO KEY UPDATE").bind(id).execute(tx.db()).await?;
    get(tx, id).await
}
