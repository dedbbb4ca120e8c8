//! The Word template of the space that was entered.

use super::{Tx, quota};
use crate::domain::error::AppResult;

pub async fn name(tx: &mut Tx) -> AppResult<Option<String>> {
    let query = sqlx::query_scalar("SELECT name FROM word_templates WHERE space_id = $1");
    Ok(query.bind(tx.space).fetch_optional(tx.db()).await?)
}

/// Or the actor's own, where the space has none.
pub async fn file(tx: &mut Tx) -> AppResult<Option<Vec<u8>>> {
    let query = sqlx::query_scalar(
        "SELECT bytes FROM word_templates WHERE space_id IN ($1, actor()) ORDER BY space_id <> $1 LIMIT 1",
    );
    Ok(query.bind(tx.space).fetch_optional(tx.db()).await?)
}

pub async fn put(tx: &mut Tx, name: &str, bytes: &[u8]) -> AppResult<()> {
    remove(tx).await?;
    quota::spend(tx, bytes.len()).await?;
    let query = sqlx::query(
        "INSERT INTO word_templates VALUES ($1, $2, $3) ON CONFLICT (space_id) DO UPDATE SET name = $2, bytes = $3",
    );
    query.bind(tx.space).bind(name).bind(bytes).execute(tx.db()).await?;
    Ok(())
}

pub async fn remove(tx: &mut Tx) -> AppResult<()> {
    sqlx::query("DELETE FROM word_templates WHERE space_id = $1").bind(tx.space).execute(tx.db()).await?;
    Ok(())
}
