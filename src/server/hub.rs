//! Wakes the readers of a thread's stream. It carries no data: readers fetch what they lack, so a
//! slow one holds no memory and delays nobody.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;

use crate::domain::ids::ThreadId;

/// For each thread with a reader, a count of its commits.
#[derive(Clone, Default)]
pub struct Hub(Arc<Mutex<HashMap<ThreadId, watch::Sender<u64>>>>);

pub struct Listener {
    hub: Hub,
    thread: ThreadId,
    receiver: watch::Receiver<u64>,
}

impl Hub {
    fn threads(&self) -> MutexGuard<'_, HashMap<ThreadId, watch::Sender<u64>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn listen(&self, thread: ThreadId) -> Listener {
        let receiver = self.threads().entry(thread).or_default().subscribe();
        Listener { hub: self.clone(), thread, receiver }
    }

    /// The thread has new rows.
    pub fn committed(&self, thread: ThreadId) {
        if let Some(sender) = self.threads().get(&thread) {
            sender.send_modify(|commits| *commits += 1);
        }
    }

    /// The thread's running reply has grown in memory.
    pub fn grew(&self, thread: ThreadId) {
        if let Some(sender) = self.threads().get(&thread) {
            sender.send_modify(|_| {});
        }
    }
}

impl Listener {
    pub fn commits(&self) -> u64 {
        *self.receiver.borrow()
    }

    pub async fn woken(&mut self) {
        // The sender lives as long as any listener.
        let _ = self.receiver.changed().await;
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut threads = self.hub.threads();
        // Let go under the lock, so that of two that leave together one sees that it is the last.
        self.receiver = watch::channel(0).1;
        if threads.get(&self.thread).is_some_and(|sender| sender.receiver_count() == 0) {
            threads.remove(&self.thread);
        }
    }
}
