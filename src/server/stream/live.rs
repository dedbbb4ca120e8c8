//! Running turns' replies in memory. Each is ahead of the database by at most one flush.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::{OwnedMutexGuard, watch};
use tokio_util::sync::CancellationToken;

use super::hub::Hub;
use crate::domain::artifact::preview::Started;
use crate::domain::chat::event::{Cursor, Event, Position, Reply};
use crate::domain::chat::message::Status;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::domain::{limits, text};
use crate::server::store::Db;
use crate::server::store::turns::{self, Chunk, Turn};

const HALT_PATIENCE: Duration = Duration::from_secs(10);

/// The turns that this process is running.
#[derive(Default)]
pub struct Replies {
    by_thread: Mutex<HashMap<ThreadId, Arc<Live>>>,
}

impl Replies {
    pub fn add(&self, live: Arc<Live>) {
        self.by_thread.lock().insert(live.turn.thread_id, live);
    }

    /// Its thread's next turn may have started already, and stays.
    pub fn end(&self, live: &Arc<Live>) {
        let mut by_thread = self.by_thread.lock();
        if by_thread.get(&live.turn.thread_id).is_some_and(|current| Arc::ptr_eq(current, live)) {
            by_thread.remove(&live.turn.thread_id);
        }
        live.ended.cancel();
    }

    pub fn in_thread(&self, thread: ThreadId) -> Option<Arc<Live>> {
        self.by_thread.lock().get(&thread).cloned()
    }

    pub fn of_turn(&self, thread: ThreadId, turn: i32) -> Option<Arc<Live>> {
        self.in_thread(thread).filter(|live| live.turn.turn == turn)
    }

    pub fn all(&self) -> Vec<Arc<Live>> {
        self.by_thread.lock().values().cloned().collect()
    }

    pub fn count(&self) -> usize {
        self.by_thread.lock().len()
    }
}

pub struct Live {
    pub turn: Turn,
    hub: Hub,
    reply: Mutex<Reply>,
    drafts: Mutex<Vec<DraftRun>>,
    /// How much is in the database. Whoever is writing more holds the lock.
    stored: Arc<tokio::sync::Mutex<Position>>,
    halted_as: OnceLock<Status>,
    halting: CancellationToken,
    ended: CancellationToken,
    /// What the sender's tabs have said of the previews that it made.
    pub previews: watch::Sender<Vec<Started>>,
}

/// A stretch of one step's draft. Parallel calls may take turns.
struct DraftRun {
    step_id: String,
    /// Of the event that announced the step.
    seq: i64,
    text: String,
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
            drafts: Mutex::default(),
            stored: Arc::default(),
            halted_as: OnceLock::new(),
            halting: CancellationToken::new(),
            ended: CancellationToken::new(),
            previews: watch::Sender::default(),
        }
    }

    pub fn reply(&self) -> MutexGuard<'_, Reply> {
        self.reply.lock()
    }

    pub fn push(&self, part: &Reply) -> AppResult<()> {
        if !part.is_empty() {
            let mut reply = self.reply();
            limits::REPLY.check(reply.bytes() + part.bytes())?;
            reply.text.push_str(&text::without_nul(&part.text));
            reply.reasoning.push_str(&text::without_nul(&part.reasoning));
            drop(reply);
            self.hub.grew(self.turn.thread_id);
        }
        Ok(())
    }

    fn drafts(&self) -> MutexGuard<'_, Vec<DraftRun>> {
        self.drafts.lock()
    }

    pub fn push_draft(&self, step_id: &str, seq: i64, delta: &str) {
        if delta.is_empty() {
            return;
        }
        let (mut drafts, text) = (self.drafts(), text::without_nul(delta));
        match drafts.last_mut() {
            Some(run) if run.step_id == step_id => run.text += &text,
            _ => drafts.push(DraftRun { step_id: step_id.into(), seq, text }),
        }
        drop(drafts);
        self.hub.grew(self.turn.thread_id);
    }

    pub fn draft_of(&self, step_id: &str) -> Option<String> {
        let draft: String = self.drafts().iter().filter(|run| run.step_id == step_id).map(|run| &*run.text).collect();
        (!draft.is_empty()).then_some(draft)
    }

    /// The drafts past the cursor, of the steps that its reader has heard of.
    pub fn drafts_after(&self, cursor: &mut Cursor) -> Vec<(Cursor, Event)> {
        let (mut items, mut start, seq) = (Vec::new(), 0, cursor.seq);
        for run in self.drafts().iter().take_while(|run| run.seq <= seq) {
            let unread = run.text.get(cursor.drafted.saturating_sub(start)..).unwrap_or_default();
            start += run.text.len();
            if !unread.is_empty() {
                cursor.drafted = start;
                items.push((*cursor, Event::Draft { step_id: run.step_id.clone(), delta: unread.into() }));
            }
        }
        items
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
            self.hub.tell_others([self.turn.thread_id]);
        }
        Ok(())
    }

    pub fn ask_to_halt(&self, status: Status) {
        self.halted_as.get_or_init(|| status);
        self.halting.cancel();
    }

    /// Returns once the turn has ended, which waits for a database that takes writes.
    pub async fn halt(&self, status: Status) -> AppResult<()> {
        self.ask_to_halt(status);
        tokio::time::timeout(HALT_PATIENCE, self.ended.cancelled()).await.map_err(|_| {
            AppError::Unavailable(
                "The reply is stopped, and will be stored when the database takes writes again.".into(),
            )
        })
    }

    pub fn halted_as(&self) -> Option<Status> {
        self.halted_as.get().copied()
    }

    pub fn halting(&self) -> &CancellationToken {
        &self.halting
    }
}
