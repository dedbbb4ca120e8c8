//! Wakes the readers of a thread's stream. Readers fetch what they lack, so a slow one holds no memory and delays
//! nobody. Only the latest typing and who is there are kept here, once for all of them.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::{Notify, watch};

use crate::domain::chat::presence::{self, Presence};
use crate::domain::ids::{ThreadId, UserId};
use crate::server::store::events::Stored;

const TYPING_KEPT: usize = 128;
/// In a crowd, every key would be a write to everyone. So a reader rests this long for each of them, and sends several at once.
const REST_PER_READER: Duration = Duration::from_micros(200);
const LONGEST_REST: Duration = Duration::from_millis(40);
const CROWD: u32 = 20;

/// A thread that has a reader.
#[derive(Default)]
struct Room {
    readers: u32,
    commits: u64,
    /// The events of the last commits, as far back as each was only typing. Whatever ends someone's access is another
    /// kind of commit, so it sends every reader back to the database.
    typing: VecDeque<Stored>,
    /// How many pages each person has open here.
    pages: HashMap<UserId, usize>,
    /// Each with its number among all that were told.
    present: HashMap<UserId, (u64, Instant, Presence)>,
    told: u64,
}

#[derive(Clone, Default)]
pub struct Hub(Arc<Shared>);

#[derive(Default)]
struct Shared {
    threads: Mutex<HashMap<ThreadId, watch::Sender<Room>>>,
    /// `None` where there can be no other nodes.
    untold: Mutex<Option<Untold>>,
    has_untold: Notify,
}

/// What other nodes have yet to be told.
#[derive(Default)]
pub struct Untold {
    pub changed: HashSet<ThreadId>,
    pub presences: HashMap<(ThreadId, UserId), Presence>,
}

pub struct Listener {
    hub: Hub,
    thread: ThreadId,
    receiver: watch::Receiver<Room>,
    /// Whose page it is for, if it is for a page.
    page_of: Option<UserId>,
    presences_read: u64,
}

impl Hub {
    fn threads(&self) -> MutexGuard<'_, HashMap<ThreadId, watch::Sender<Room>>> {
        self.0.threads.lock()
    }

    fn untold(&self) -> MutexGuard<'_, Option<Untold>> {
        self.0.untold.lock()
    }

    pub fn listen(&self, thread: ThreadId, page_of: Option<UserId>) -> Listener {
        let mut threads = self.threads();
        let room = threads.entry(thread).or_default();
        room.send_if_modified(|room| {
            room.readers += 1;
            page_of.inspect(|user| *room.pages.entry(*user).or_default() += 1);
            false
        });
        Listener { hub: self.clone(), thread, receiver: room.subscribe(), page_of, presences_read: 0 }
    }

    /// How many pages this person has open on the thread, at this node.
    pub fn pages(&self, thread: ThreadId, user: UserId) -> usize {
        self.threads().get(&thread).and_then(|room| room.borrow().pages.get(&user).copied()).unwrap_or(0)
    }

    pub fn followed(&self) -> Vec<ThreadId> {
        self.threads().keys().copied().collect()
    }

    fn change(&self, thread: ThreadId, change: impl FnOnce(&mut Room)) {
        if let Some(room) = self.threads().get(&thread) {
            room.send_modify(change);
        }
    }

    /// This node has stored new rows in the thread. `typed` is their event, if they were only some typing.
    pub fn committed(&self, thread: ThreadId, typed: Option<Stored>) {
        self.change(thread, |room| room.count_commit(typed));
        self.tell_others([thread]);
    }

    /// The thread has rows that its readers here may lack.
    pub fn has_rows(&self, thread: ThreadId) {
        self.change(thread, |room| room.count_commit(None));
    }

    /// The thread's running reply has grown in memory.
    pub fn grew(&self, thread: ThreadId) {
        self.change(thread, |_| {});
    }

    /// To the readers on every node.
    pub fn tell_presence(&self, thread: ThreadId, presence: Presence) {
        self.show_presence(thread, presence);
        self.add_untold(|untold| _ = untold.presences.insert((thread, presence.user_id), presence));
    }

    /// To the readers here.
    pub fn show_presence(&self, thread: ThreadId, presence: Presence) {
        self.change(thread, |room| {
            room.told += 1;
            room.present.retain(|_, (_, at, _)| at.elapsed() < presence::LASTS);
            room.present.insert(presence.user_id, (room.told, Instant::now(), presence));
        });
    }

    pub fn tell_others(&self, threads: impl IntoIterator<Item = ThreadId>) {
        self.add_untold(|untold| untold.changed.extend(threads));
    }

    fn add_untold(&self, add: impl FnOnce(&mut Untold)) {
        if let Some(untold) = &mut *self.untold() {
            add(untold);
            self.0.has_untold.notify_one();
        }
    }

    /// Waits for something to tell other nodes. It is gathered from the first call on.
    pub async fn to_tell(&self) -> Untold {
        self.untold().get_or_insert_default();
        self.0.has_untold.notified().await;
        self.untold().replace(Untold::default()).unwrap_or_default()
    }
}

impl Room {
    fn count_commit(&mut self, typed: Option<Stored>) {
        self.commits += 1;
        let surplus =
            if typed.is_some() { (self.typing.len() + 1).saturating_sub(TYPING_KEPT) } else { self.typing.len() };
        self.typing.drain(..surplus);
        self.typing.extend(typed);
    }
}

impl Listener {
    pub fn commits(&self) -> u64 {
        self.receiver.borrow().commits
    }

    /// The events after `seq`, with the count of commits that they reach, if all since `commits` were typing.
    pub fn typing_since(&self, commits: u64, seq: i64) -> Option<(u64, Vec<Stored>)> {
        let room = self.receiver.borrow();
        let first = room.typing.len().checked_sub((room.commits - commits) as usize)?;
        let events: Vec<_> = room.typing.range(first..).filter(|stored| stored.seq > seq).cloned().collect();
        (seq + 1..).zip(&events).all(|(next, stored)| stored.seq == next).then_some((room.commits, events))
    }

    /// Those that a page has not been given yet.
    pub fn presences(&mut self) -> Vec<Presence> {
        let room = self.receiver.borrow();
        let read = std::mem::replace(&mut self.presences_read, room.told);
        if self.page_of.is_none() || read == room.told {
            return Vec::new();
        }
        let new = room.present.values().filter(|(nth, at, _)| *nth > read && at.elapsed() < presence::LASTS);
        new.map(|(.., presence)| *presence).collect()
    }

    pub async fn woken(&mut self) {
        let readers = self.receiver.borrow().readers;
        if readers >= CROWD {
            tokio::time::sleep((REST_PER_READER * readers).min(LONGEST_REST)).await;
        }
        // The sender lives as long as any listener.
        let _ = self.receiver.changed().await;
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let (mut threads, mut has_left) = (self.hub.threads(), None);
        // Let go under the lock, so that of two that leave together one sees that it is the last.
        self.receiver = watch::channel(Room::default()).1;
        if let Some(room) = threads.get(&self.thread) {
            room.send_if_modified(|room| {
                room.readers -= 1;
                if let Some(user) = self.page_of {
                    room.pages.entry(user).and_modify(|pages| *pages -= 1);
                    has_left = (room.pages[&user] == 0 && room.present.contains_key(&user)).then_some(user);
                }
                false
            });
        }
        if threads.get(&self.thread).is_some_and(|sender| sender.receiver_count() == 0) {
            threads.remove(&self.thread);
        }
        drop(threads);
        if let Some(user_id) = has_left {
            self.hub.tell_presence(self.thread, Presence { user_id, is_here: false, caret: None });
        }
    }
}
