//! How every turn ends, also one whose process died: store the reply, detect, then `complete`.

use std::time::Duration;

use super::detected;
use crate::domain::chat::archive::Seen;
use crate::domain::chat::message::{Report, Status, Step, StepStatus};
use crate::domain::error::{AppError, AppResult};
use crate::domain::text;
use crate::server::store::Db;
use crate::server::store::turns::{self, Turn};
use crate::server::stream::live::Live;

pub const NEVER_RAN: &str = "The turn ended before this step could run.";

#[derive(Clone)]
pub struct Ending {
    pub status: Status,
    pub error: Option<String>,
    /// From the process that ran the turn.
    pub account: Option<(Report, Seen)>,
}

impl Ending {
    pub fn done(note: Option<&str>) -> Self {
        Self { status: Status::Done, error: note.map(str::to_owned), account: None }
    }

    pub fn failed(cause: impl ToString) -> Self {
        Self { status: Status::Failed, error: Some(text::without_nul(&cause.to_string())), account: None }
    }

    pub fn halted(status: Status) -> Self {
        let error =
            (status == Status::Interrupted).then(|| "The server stopped while this reply was being written.".into());
        Self { status, error, account: None }
    }
}

/// The reply waits in memory for as long as the database is away. After any other failure, the turn's
/// lease runs out and the sweep ends it. Says whether a message waits for its turn.
pub async fn live_turn(db: &Db, live: &Live, ending: Ending) -> bool {
    let reply = live.reply().text.clone();
    let is_plain = detected::Part::of(live.turn, reply, &[]).await.is_ok_and(|part| part.findings.is_empty());
    loop {
        let attempt = async {
            live.flush(db).await?;
            end(db, live.turn, ending.clone(), is_plain).await
        };
        match attempt.await {
            Err(AppError::Unavailable(_)) => tokio::time::sleep(Duration::from_secs(1)).await,
            outcome => return outcome == Ok(true),
        }
    }
}

/// Ends a turn with as much of its reply as is stored. One that has ended is left alone. Says whether a message waits.
pub async fn stored_turn(db: &Db, turn: Turn, ending: Ending) -> AppResult<bool> {
    end(db, turn, ending, false).await
}

/// A reply that `is_plain` holds no artifact, so one transaction stores and ends it.
async fn end(db: &Db, turn: Turn, ending: Ending, is_plain: bool) -> AppResult<bool> {
    let mut tx = db.begin_in(turn.keeper(), turn.thread_id).await?;
    let Some(thread) = turns::lock(&mut tx, turn).await? else { return Ok(false) };
    let steps = turns::steps(&mut tx, turn).await?;
    for step in steps.iter().filter(|step| step.status == StepStatus::Running).cloned() {
        let summary = NEVER_RAN.into();
        turns::record_step(&mut tx, thread, turn, Step { status: StepStatus::Failed, summary, ..step }).await?;
    }
    let (reply, steps) = turns::store_reply(&mut tx, turn, steps).await?;
    if is_plain && steps.is_empty() {
        let has_next = turns::complete(&mut tx, thread, turn, ending.status, ending.error, ending.account).await?;
        return tx.commit_with(has_next).await;
    }
    tx.commit().await?;

    // The reply is safe, and its turn must end whatever detection makes of it.
    let detection = async { detected::store(db, turn, detected::Part::of(turn, reply, &steps).await?).await };
    let note = match detection.await {
        Err(away @ AppError::Unavailable(_)) => return Err(away),
        Err(error) => Some(format!("This reply's artifacts were not stored. {error}")),
        Ok(stored) => stored.note(),
    };

    let mut tx = db.begin_in(turn.keeper(), turn.thread_id).await?;
    let Some(thread) = turns::lock(&mut tx, turn).await? else { return Ok(false) };
    let error = [ending.error, note].into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
    let has_next = turns::complete(&mut tx, thread, turn, ending.status, error, ending.account).await?;
    tx.commit_with(has_next).await
}
