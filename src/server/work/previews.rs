//! What a page keeps in its `localStorage`.

use crate::domain::artifact::preview::{Storage, StorageChange};
use crate::domain::error::AppResult;
use crate::domain::ids::ArtifactId;
use crate::domain::limits;
use crate::server::app::Caller;
use crate::server::store::preview_storage;

pub async fn storage(caller: &Caller, id: ArtifactId) -> AppResult<Storage> {
    preview_storage::get(&mut caller.snapshot().await?, id).await
}

pub async fn replace(caller: &Caller, id: ArtifactId, storage: Storage) -> AppResult<()> {
    limits::PREVIEW_STORAGE.check(storage.bytes())?;
    let mut tx = caller.begin().await?;
    preview_storage::put(&mut tx, id, &storage).await?;
    tx.commit().await
}

/// Gives all that is stored after it.
pub async fn change(
    caller: &Caller,
    id: ArtifactId,
    StorageChange { set, remove }: StorageChange,
) -> AppResult<Storage> {
    let mut tx = caller.begin().await?;
    let mut storage = preview_storage::lock(&mut tx, id).await?;
    if set.is_empty() && remove.is_empty() {
        return Ok(storage);
    }
    for key in &remove {
        storage.items.remove(key);
    }
    storage.items.extend(set);
    limits::PREVIEW_STORAGE.check(storage.bytes())?;
    preview_storage::put(&mut tx, id, &storage).await?;
    tx.commit_with(storage).await
}
