//! Keeps this node in step with others on the same database. Notices are the wake-up, and the tables
//! are the truth: what a lost notice would have told is found by looking.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::sleep;

use super::hub::{Hub, Untold};
use super::live::Replies;
use crate::domain::chat::message::Status;
use crate::domain::ids::ThreadId;
use crate::server::store::Db;
use crate::server::store::nodes::{self, Topic};

const LOOK_EVERY: Duration = Duration::from_secs(3);
const LISTEN_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// Never returns. While the database is away all of it fails, and upkeep logs that.
pub async fn run(db: &Db, hub: &Hub, replies: &Replies) {
    tokio::join!(tell(db, hub), listen(db, hub, replies), look(db, hub, replies));
}

async fn tell(db: &Db, hub: &Hub) {
    loop {
        let Untold { changed, presences } = hub.to_tell().await;
        if !changed.is_empty() {
            let _ = nodes::tell(db, Topic::Changed, &Vec::from_iter(changed)).await;
        }
        let presences: Vec<_> = presences.into_iter().map(|((thread, _), presence)| (thread, presence)).collect();
        if !presences.is_empty() {
            let _ = nodes::tell_presence(db, &presences).await;
        }
    }
}

async fn listen(db: &Db, hub: &Hub, replies: &Replies) {
    let hear = |topic, thread| match topic {
        Topic::Changed => hub.has_rows(thread),
        Topic::Stop => replies.in_thread(thread).into_iter().for_each(|live| live.ask_to_halt(Status::Stopped)),
    };
    loop {
        let _ = nodes::listen(db, hear, |thread, presence| hub.show_presence(thread, presence)).await;
        sleep(LISTEN_AGAIN_AFTER).await;
    }
}

async fn look(db: &Db, hub: &Hub, replies: &Replies) {
    let mut before = HashMap::new();
    loop {
        sleep(LOOK_EVERY).await;
        let followed = hub.followed();
        if followed.is_empty() {
            continue;
        }
        let Ok(progress) = nodes::progress(db, &followed).await else { continue };
        // A reply that runs here needs no waking, so only its thread's events count.
        let from_elsewhere = |(thread, (seq, bytes)): (_, nodes::Progress)| {
            (thread, (seq, if replies.in_thread(thread).is_some() { 0 } else { bytes }))
        };
        let now: HashMap<_, _> = progress.into_iter().map(from_elsewhere).collect();
        let has_moved = |thread: &ThreadId| now.get(thread).is_none_or(|at| before.get(thread) != Some(at));
        followed.into_iter().filter(has_moved).for_each(|thread| hub.has_rows(thread));
        before = now;
    }
}
