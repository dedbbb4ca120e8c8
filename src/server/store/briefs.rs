//! A thread's brief, and the user's standing preferences.

use sqlx::types::Json;

use super::threads::Locked;
use super::{Tx, events, quota};
use crate::domain::chat::brief::Brief;
use crate::domain::chat::event::Event;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;

pub async fn get(tx: &mut Tx, thread: ThreadId) -> AppResult<Brief> {
    let query = sqlx::query_scalar("SELECT brief FROM threads WHERE id = $1 AND NOT deleted").bind(thread);
    let Json(brief) = query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("chat"))?;
    Ok(brief)
}

/// With its event.
pub async fn put(tx: &mut Tx, thread: Locked, brief: &Brief) -> AppResult<()> {
    // Its event holds all of it.
    quota::spend(tx, serde_json::json!(brief).to_string().len()).await?;
    sqlx::query("UPDATE threads SET brief = $2 WHERE id = $1")
        .bind(thread.id)
        .bind(Json(brief))
        .execute(tx.db())
        .await?;
    events::append(tx, thread, &Event::Brief(brief.clone())).await.map(drop)
}

pub async fn standing(tx: &mut Tx) -> AppResult<Brief> {
    let Json(standing) =
        sqlx::query_scalar("SELECT standing FROM users WHERE id = $1").bind(tx.user).fetch_one(tx.db()).await?;
    Ok(standing)
}

/// Until the transaction ends, no other changes them.
pub async fn lock_standing(tx: &mut Tx) -> AppResult<Brief> {
    sqlx::query("SELECT FROM users WHERE id = $1 FOR NO KEY UPDATE").bind(tx.user).execute(tx.db()).await?;
    standing(tx).await
}

pub async fn put_standing(tx: &mut Tx, standing: &Brief) -> AppResult<()> {
    let query = sqlx::query("UPDATE users SET standing = $2 WHERE id = $1");
    query.bind(tx.user).bind(Json(standing)).execute(tx.db()).await?;
    Ok(())
}
