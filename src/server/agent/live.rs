//! A running turn's reply in memory, which is ahead of the database by at most one flush.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use tokio::sync::OwnedMutexGuard;
use tokio_util::sync::CancellationToken;

use crate::domain::error::AppResult;
use crate::domain::event::{Position, Reply};
use crate::domain::message::Status;
use crate::domain::{limits, text};
use crate::server::hub::Hub;
use crate::server::store::Db;
use crate::server::store::turns::{self, Chunk, Turn};

pub struct Live {
    pub turn: Turn,
    hub: Hub,
    reply: Mutex<Reply>,
    /// How much is in the database. Whoever is writing more holds the lock.
    stored: Arc<tokio::sync::Mutex<Position>>,
    halted_as: OnceLock<Status>,
    halting: CancellationToken,
    ended: CancellationToken,
}

/// The right to store the next chunk.
pub struct Claim(OwnedMutexGuard<Position>);

impl Claim {
    pub fn stored(mut self, chunk: &Chunk) {
        *self.0 = chunk.end;
    }
}

impl Live {
    pub fn new(turn: Turn, hub: Hub) -> Self {
        Self {
            turn,
            hub,
            reply: Mutex::default(),
            stored: Arc::default(),
            halted_as: OnceLock::new(),
            halting: CancellationToken::new(),
            ended: CancellationToken::new(),
        }
    }

    pub fn reply(&self) -> MutexGuard<'_, Reply> {
        self.reply.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn push(&self, part: &Reply) -> AppResult<()> {
        if !part.is_empty() {
            let mut reply = self.reply();
            limits::REPLY.check(reply.text.len() + reply.reasoning.len() + part.text.len() + part.reasoning.len())?;
            reply.text.push_str(&text::without_nul(&part.text));
            reply.reasoning.push_str(&text::without_nul(&part.reasoning));
            drop(reply);
            self.hub.grew(self.turn.thread_id);
        }
        Ok(())
    }

    /// What is not stored yet, unless the turn is storing it itself just now.
    pub fn unstored(&self) -> Option<(Claim, Chunk)> {
        self.chunk(self.stored.clone().try_lock_owned().ok()?)
    }

    fn chunk(&self, stored: OwnedMutexGuard<Position>) -> Option<(Claim, Chunk)> {
        let reply = self.reply();
        let chunk = Chunk { turn: self.turn, part: reply.between(*stored, reply.end()), end: reply.end() };
        (!chunk.part.is_empty()).then_some((Claim(stored), chunk))
    }

    /// Stores all of the reply so far, so that an event written next comes after it.
    pub async fn flush(&self, db: &Db) -> AppResult<()> {
        if let Some((claim, chunk)) = self.chunk(self.stored.clone().lock_owned().await) {
            turns::store_chunks(db, std::slice::from_ref(&chunk)).await?;
            claim.stored(&chunk);
        }
        Ok(())
    }

    /// Asks the turn to end, and waits until it has.
    pub async fn halt(&self, status: Status) {
        self.halted_as.get_or_init(|| status);
        self.halting.cancel();
        self.ended.cancelled().await;
    }

    pub fn halted_as(&self) -> Option<Status> {
        self.halted_as.get().copied()
    }

    pub async fn halting(&self) {
        self.halting.cancelled().await;
    }

    pub fn mark_ended(&self) {
        self.ended.cancel();
    }
}
