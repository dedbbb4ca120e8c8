//! What is new for the caller in their projects.

use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::inbox::Notice;
use crate::domain::page::Page;
use crate::server::app::Caller;
use crate::server::store::{notices, threads};

pub async fn list(caller: &Caller, cursor: Option<&str>) -> AppResult<Page<Notice>> {
    notices::list(&mut caller.snapshot().await?, cursor).await
}

/// `None` for someone who shares no project.
pub async fn unseen(caller: &Caller) -> AppResult<Option<usize>> {
    notices::unseen(&mut caller.snapshot().await?).await
}

/// Those up to one, or those about a chat, or else all.
pub async fn mark_seen(caller: &Caller, through: Option<i64>, thread: Option<ThreadId>) -> AppResult<()> {
    let mut tx = caller.begin().await?;
    if let Some(thread) = thread {
        threads::get(&mut tx, thread).await?;
    }
    notices::mark_seen(&mut tx, through, thread).await?;
    tx.commit().await
}
