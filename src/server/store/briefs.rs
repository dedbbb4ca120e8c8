//! A thread's brief, and the user's standing preferences.

use sqlx::types::Json;

use super::threads::Locked;
use super::{Tx, events, quota};
use crate::domain::brief::{Brief, BriefChange};
use crate::domain::error::{AppError, AppResult};
use crate::domain::event::Event;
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

pub async fn change_standing(tx: &mut Tx, change: BriefChange) -> AppResult<Brief> {
    if matches!(change, BriefChange::SetObjective { .. } | BriefChange::AddTodo { .. }) {
        return Err(AppError::invalid("Only preferences can stand for all chats."));
    }
    sqlx::query("SELECT FROM users WHERE id = $1 FOR NO KEY UPDATE").bind(tx.user).execute(tx.db()).await?;
    let mut standing = standing(tx).await?;
    standing.apply(change)?;
    sqlx::query("UPDATE users SET standing = $2 WHERE id = $1")
        .bind(tx.user)
        .bind(Json(&standing))
        .execute(tx.db())
        .await?;
    Ok(standing)
}
