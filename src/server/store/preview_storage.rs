//! What a page keeps in its `localStorage`, across reloads and versions.

use super::{Tx, artifacts, quota};
use crate::domain::error::AppResult;
use crate::domain::ids::ArtifactId;
use crate::domain::limits;
use crate::domain::preview::{Storage, StorageChange};
use crate::server::internal;

pub async fn get(tx: &mut Tx, id: ArtifactId) -> AppResult<Storage> {
    artifacts::thread_of(tx, id).await?;
    let query = sqlx::query_scalar("SELECT items FROM preview_storage WHERE artifact_id = $1").bind(id);
    let items: String = query.fetch_optional(tx.db()).await?.unwrap_or_else(|| "{}".into());
    Ok(Storage { items: serde_json::from_str(&items).map_err(internal)? })
}

pub async fn put(tx: &mut Tx, id: ArtifactId, Storage { items }: &Storage) -> AppResult<()> {
    artifacts::thread_of(tx, id).await?;
    let bytes = items.iter().map(|(key, value)| key.len() + value.len()).sum();
    limits::PREVIEW_STORAGE.check(bytes)?;
    quota::spend(tx, bytes).await?;
    sqlx::query("INSERT INTO preview_storage VALUES ($1, $2, $3) ON CONFLICT (artifact_id) DO UPDATE SET items = $3")
        .bind(id)
        .bind(tx.user)
        .bind(serde_json::to_string(&items).map_err(internal)?)
        .execute(tx.db())
        .await?;
    Ok(())
}

/// Gives all that is stored after it.
pub async fn change(tx: &mut Tx, id: ArtifactId, StorageChange { set, remove }: StorageChange) -> AppResult<Storage> {
    sqlx::query("SELECT FROM artifacts WHERE id = $1 FOR NO KEY UPDATE").bind(id).execute(tx.db()).await?;
    let mut storage = get(tx, id).await?;
    if !(set.is_empty() && remove.is_empty()) {
        for key in &remove {
            storage.items.remove(key);
        }
        storage.items.extend(set);
        put(tx, id, &storage).await?;
    }
    Ok(storage)
}
