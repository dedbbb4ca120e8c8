//! How much each user may store, where the admin has set a quota. A project counts against its first owner.

use std::collections::HashMap;
use std::time::{Duration, Instant};
use uuid::Uuid;

use parking_lot::{Mutex, MutexGuard};

use super::{Lock, Tx};
use crate::domain::chat::event::EventName;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::UserId;
use crate::domain::limits::MB;

/// What replies and other nodes have added since a count is not in it.
const COUNT_AGAIN_AFTER: Duration = Duration::from_secs(60);

/// A write below this size, such as typing, goes by the last count while that leaves this much room.
const SMALL: usize = 16 << 10;
const AMPLE_ROOM: usize = MB;

/// What the user brought or had made, and not what is derived from that.
const USED: &str = "
    SELECT sum(bytes)::bigint FROM (
        SELECT octet_length(text) + octet_length(reasoning) + pg_column_size(steps) FROM messages m
            JOIN threads t ON t.id = m.thread_id WHERE t.space_id = ANY($1)
        UNION ALL SELECT pg_column_size(splices) + coalesce(octet_length(whole), 0) FROM document_revisions r
            JOIN threads t ON t.id = r.thread_id WHERE t.space_id = ANY($1)
        UNION ALL SELECT pg_column_size(payload) FROM artifact_versions v
            JOIN artifacts a ON a.id = v.artifact_id WHERE a.space_id = ANY($1)
        UNION ALL SELECT pg_column_size(event) FROM events e
            JOIN threads t ON t.id = e.thread_id WHERE t.space_id = ANY($1) AND event ->> 'event' = $2
        UNION ALL SELECT octet_length(concat(text, quote, suggestion, replaces)) FROM comments c
            JOIN threads t ON t.id = c.thread_id WHERE t.space_id = ANY($1)
        UNION ALL SELECT octet_length(request) FROM waiting_messages WHERE space_id = ANY($1)
        UNION ALL SELECT octet_length(bytes) FROM word_templates WHERE space_id = ANY($1)
        UNION ALL SELECT octet_length(items) FROM preview_storage WHERE space_id = ANY($1)
        UNION ALL SELECT octet_length(bytes) FROM file_parts WHERE space_id = ANY($1)
    ) sizes (bytes)";

const FIRST_OWNER: &str =
    "SELECT user_id FROM members WHERE space_id = $1 AND role = 'owner' ORDER BY joined_at LIMIT 1";
const PAID_FOR: &str = "
    SELECT space_id FROM members own WHERE user_id = $1 AND role = 'owner' AND NOT EXISTS (
        SELECT FROM members WHERE space_id = own.space_id AND role = 'owner' AND joined_at < own.joined_at)";

pub struct Quota {
    megabytes: usize,
    /// When each user's bytes were counted, and that count with what they have written since.
    estimates: Mutex<HashMap<UserId, (Instant, usize)>>,
}

/// What one transaction adds.
#[derive(Default)]
pub struct Spending {
    bytes: usize,
    must_settle: bool,
}

impl Quota {
    pub fn new(megabytes: u32) -> Self {
        Self { megabytes: megabytes as usize, estimates: Mutex::default() }
    }

    fn estimates(&self) -> MutexGuard<'_, HashMap<UserId, (Instant, usize)>> {
        self.estimates.lock()
    }
}

async fn payer(tx: &mut Tx) -> AppResult<UserId> {
    match tx.author_id() {
        None => Ok(tx.user),
        Some(_) => Ok(sqlx::query_scalar(FIRST_OWNER).bind(tx.space).fetch_one(tx.db()).await?),
    }
}

/// Before a write that adds about this much.
pub(super) async fn spend(tx: &mut Tx, bytes: usize) -> AppResult<()> {
    let Some(quota) = tx.quota.clone() else { return Ok(()) };
    let payer = payer(tx).await?;
    if let Some((counted, used)) = quota.estimates().get_mut(&payer)
        && counted.elapsed() < COUNT_AGAIN_AFTER
        && *used + bytes <= quota.megabytes * MB
    {
        *used += bytes;
        tx.spending.bytes += bytes;
        tx.spending.must_settle |= tx.spending.bytes > SMALL || *used + AMPLE_ROOM > quota.megabytes * MB;
        return Ok(());
    }
    count(tx, bytes).await
}

/// Just before the commit. A user's writes are counted one at a time, so each sees those that got in before it.
pub(super) async fn settle(tx: &mut Tx) -> AppResult<()> {
    if !tx.spending.must_settle {
        return Ok(());
    }
    let payer = payer(tx).await?;
    tx.hold(Lock::Quota(payer)).await?;
    count(tx, 0).await
}

/// Only a fresh count refuses, so a delete makes room at once. It includes this transaction's writes.
pub(super) async fn count(tx: &mut Tx, to_come: usize) -> AppResult<()> {
    let Some(quota) = tx.quota.clone() else { return Ok(()) };
    tx.spending.must_settle = true;
    let payer = payer(tx).await?;
    // The actor cannot read all that another owner pays for.
    tx.see_all(true).await?;
    let spaces: Vec<Uuid> = sqlx::query_scalar(PAID_FOR).bind(payer).fetch_all(tx.db()).await?;
    let used: Option<i64> =
        sqlx::query_scalar(USED).bind(spaces).bind(EventName::Brief.text()).fetch_one(tx.db()).await?;
    tx.see_all(false).await?;
    let used = used.unwrap_or(0) as usize + to_come;
    quota.estimates().insert(payer, (Instant::now(), used));
    if used > quota.megabytes * MB {
        let whose = if payer == tx.user { "your" } else { "the project owner's" };
        return Err(AppError::TooLarge(format!(
            "This would pass {whose} storage quota of {} MB, so it was not saved. Delete chats, or ask the admin for more.",
            quota.megabytes
        )));
    }
    Ok(())
}
