//! A turn's writes, from its question to its end. The agent decides what is said in between.

pub mod conclude;
pub mod detected;
mod question;
pub mod stop;
pub mod upkeep;
pub mod waiting;

pub use question::{Asked, ask, ask_again};

use crate::domain::chat::event::Event;
use crate::domain::chat::message::Step;
use crate::domain::error::{AppError, AppResult};
use crate::domain::text;
use crate::server::app::Caller;
use crate::server::store::threads::Locked;
use crate::server::store::{Tx, events, turns};
use crate::server::stream::live::Live;

/// Gives the `seq` of its event.
pub async fn record_step(caller: &Caller, live: &Live, step: Step) -> AppResult<i64> {
    let (mut tx, thread) = after_reply(caller, live).await?;
    let seq = turns::record_step(&mut tx, thread, live.turn, step).await?;
    tx.commit_with(seq).await
}

pub async fn notice(caller: &Caller, live: &Live, message: &str) -> AppResult<()> {
    let (mut tx, thread) = after_reply(caller, live).await?;
    events::append(&mut tx, thread, &Event::Notice { message: text::without_nul(message) }).await?;
    tx.commit().await
}

/// For what comes after all of the reply so far. It fails if another node has ended the turn.
async fn after_reply(caller: &Caller, live: &Live) -> AppResult<(Tx, Locked)> {
    live.flush(&caller.app.db).await?;
    let mut tx = caller.begin_in(live.turn.thread_id).await?;
    let thread = turns::lock(&mut tx, live.turn).await?;
    Ok((tx, thread.ok_or_else(has_ended)?))
}

pub(super) fn has_ended() -> AppError {
    AppError::Conflict("The turn has already ended.".into())
}
