//! The latest text of long documents that are in use, so that a keystroke does not rebuild one. A text is
//! found by the stamp on its document's row, so only a transaction that may read that row finds it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use uuid::Uuid;

use crate::domain::ids::ThreadId;

/// A shorter text is rebuilt in no time.
const SHORTEST: usize = 16 << 10;
const ROOM: usize = 32 << 20;

/// The oldest first.
static KEPT: Mutex<VecDeque<(ThreadId, Uuid, Arc<str>)>> = Mutex::new(VecDeque::new());

fn kept() -> MutexGuard<'static, VecDeque<(ThreadId, Uuid, Arc<str>)>> {
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn find(stamp: Uuid) -> Option<String> {
    let text = kept().iter().rfind(|(_, own, _)| *own == stamp)?.2.clone();
    Some(String::from(&*text))
}

pub fn keep(thread: ThreadId, stamp: Uuid, text: &str) {
    if text.len() < SHORTEST {
        return;
    }
    let entry = (thread, stamp, text.into());
    let mut kept = kept();
    kept.retain(|(own, ..)| *own != thread);
    kept.push_back(entry);
    let mut bytes: usize = kept.iter().map(|(.., text)| text.len()).sum();
    while bytes > ROOM {
        bytes -= kept.pop_front().map_or(bytes, |(.., text)| text.len());
    }
}
