//! The agent. A turn belongs to the server: it runs in a task of its own, whoever is listening.

mod admission;
pub mod catalogue;
mod conclude;
mod context;
mod detected;
pub mod follow;
mod live;
mod model;
pub mod relay;
mod start;
mod stop;
pub mod tools;
mod turn;
pub mod upkeep;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use admission::Admission;
use catalogue::Catalogue;
use live::Live;
pub use start::{retake, start_turn};
pub use stop::{delete_thread, stop_all_of, stop_turn};

use super::Settings;
use crate::domain::ids::ThreadId;
use crate::domain::message::Status;

pub struct Agent {
    admission: Admission,
    catalogue: Catalogue,
    profiles: context::Profiles,
    /// The turns that this process is running.
    live: Mutex<HashMap<ThreadId, Arc<Live>>>,
}

impl Agent {
    pub fn new(settings: &Settings) -> anyhow::Result<Self> {
        let (admission, profiles, live) = Default::default();
        Ok(Self { admission, catalogue: Catalogue::new(settings)?, profiles, live })
    }

    fn live(&self) -> MutexGuard<'_, HashMap<ThreadId, Arc<Live>>> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn live_turn(&self, thread: ThreadId, turn: i32) -> Option<Arc<Live>> {
        self.live().get(&thread).filter(|live| live.turn.turn == turn).cloned()
    }

    fn all_live(&self) -> Vec<Arc<Live>> {
        self.live().values().cloned().collect()
    }

    pub fn running(&self) -> usize {
        self.admission.running()
    }

    /// Takes no more turns, ends the running ones, and waits until each is stored.
    pub async fn interrupt_all(&self) {
        self.admission.close();
        // One that was admitted just now may not be live yet.
        while self.running() > 0 || !self.live().is_empty() {
            self.all_live().iter().for_each(|live| live.ask_to_halt(Status::Interrupted));
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }
}
