//! Keeps this node in step with others on the same database. Notices are the wake-up, and the tables
//! are the truth: what a lost notice would have told is found by looking.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::sleep;

use crate::domain::message::Status;
use crate::server::App;
use crate::server::store::nodes::{self, Topic};

const LOOK_EVERY: Duration = Duration::from_secs(3);
const LISTEN_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// Never returns. While the database is away all of it fails, and upkeep logs that.
pub async fn run(app: &App) {
    tokio::join!(tell(app), listen(app), look(app));
}

async fn tell(app: &App) {
    loop {
        let _ = nodes::tell(&app.db, Topic::Changed, &app.db.hub().to_tell().await).await;
    }
}

async fn listen(app: &App) {
    let hear = |topic, thread| match topic {
        Topic::Changed => app.db.hub().has_rows(thread),
        Topic::Stop => app.agent.live().get(&thread).into_iter().for_each(|live| live.ask_to_halt(Status::Stopped)),
    };
    loop {
        let _ = nodes::listen(&app.db, hear).await;
        sleep(LISTEN_AGAIN_AFTER).await;
    }
}

async fn look(app: &App) {
    let (hub, mut before) = (app.db.hub(), HashMap::new());
    loop {
        sleep(LOOK_EVERY).await;
        let followed = hub.followed();
        if !followed.is_empty()
            && let Ok(progress) = nodes::progress(&app.db, &followed).await
        {
            // A reply that runs here needs no waking, so only its thread's events count.
            let here = app.agent.live();
            let counted = |(thread, at): (_, nodes::Progress)| {
                (thread, (at.0, if here.contains_key(&thread) { 0 } else { at.1 }))
            };
            let now: HashMap<_, _> = progress.into_iter().map(counted).collect();
            for thread in
                followed.into_iter().filter(|thread| now.get(thread).is_none_or(|at| before.get(thread) != Some(at)))
            {
                hub.has_rows(thread);
            }
            before = now;
        }
    }
}
