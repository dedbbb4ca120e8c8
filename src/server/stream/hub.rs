//! Wakes the readers of a thread's stream. It carries no data: readers fetch what they lack, so a
//! slow one holds no memory and delays nobody.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::{Notify, watch};

use crate::domain::ids::ThreadId;

#[derive(Clone, Default)]
pub struct Hub(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// For each thread with a reader, a count of its commits.
    threads: Mutex<HashMap<ThreadId, watch::Sender<u64>>>,
    /// The threads of which other nodes have yet to be told. `None` where there can be no others.
    untold: Mutex<Option<HashSet<ThreadId>>>,
    has_untold: Notify,
}

pub struct Listener {
    hub: Hub,
    thread: ThreadId,
    receiver: watch::Receiver<u64>,
}

impl Hub {
    fn threads(&self) -> MutexGuard<'_, HashMap<ThreadId, watch::Sender<u64>>> {
        self.0.threads.lock()
    }

    fn untold(&self) -> MutexGuard<'_, Option<HashSet<ThreadId>>> {
        self.0.untold.lock()
    }

    pub fn listen(&self, thread: ThreadId) -> Listener {
        let receiver = self.threads().entry(thread).or_default().subscribe();
        Listener { hub: self.clone(), thread, receiver }
    }

    pub fn followed(&self) -> Vec<ThreadId> {
        self.threads().keys().copied().collect()
    }

    /// This node has stored new rows in the thread.
    pub fn committed(&self, thread: ThreadId) {
        self.has_rows(thread);
        self.tell_others([thread]);
    }

    /// The thread has rows that its readers here may lack.
    pub fn has_rows(&self, thread: ThreadId) {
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

    pub fn tell_others(&self, threads: impl IntoIterator<Item = ThreadId>) {
        if let Some(untold) = &mut *self.untold() {
            untold.extend(threads);
            self.0.has_untold.notify_one();
        }
    }

    /// Waits for threads to tell other nodes of. They are gathered from the first call on.
    pub async fn to_tell(&self) -> Vec<ThreadId> {
        self.untold().get_or_insert_default();
        self.0.has_untold.notified().await;
        self.untold().iter_mut().flat_map(HashSet::drain).collect()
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
