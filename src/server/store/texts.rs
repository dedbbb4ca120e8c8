//! The latest text of documents that are in use, so that a keystroke does not rebuild one. A text is
//! found by the stamp on its document's row, so only a transaction that may read that row finds it.

use std::sync::{Arc, LazyLock};

use uuid::Uuid;

use crate::domain::ids::ThreadId;
use crate::server::runtime::cache::Cache;

const ROOM: usize = 32 << 20;

static KEPT: LazyLock<Cache<ThreadId, (Uuid, Arc<str>)>> = LazyLock::new(|| Cache::new(ROOM, |(_, text)| text.len()));

pub fn find(thread: ThreadId, stamp: Uuid) -> Option<String> {
    KEPT.get(&thread).filter(|(own, _)| *own == stamp).map(|(_, text)| String::from(&*text))
}

pub fn keep(thread: ThreadId, stamp: Uuid, text: &str) {
    if !text.is_empty() {
        KEPT.put(thread, (stamp, text.into()));
    }
}
