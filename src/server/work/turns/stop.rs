//! Stopping turns, here or on another node.

use crate::domain::project::Role;
use std::time::Duration;

use super::conclude;
use crate::domain::chat::message::Status;
use crate::domain::error::AppResult;
use crate::domain::ids::{ThreadId, UserId};
use crate::server::app::{App, Caller};
use crate::server::store::nodes::{self, Topic};
use crate::server::store::{threads, turns};

/// How long a stop waits for the node that runs the turn, which may have died.
const OTHER_NODE_PATIENCE: Duration = Duration::from_secs(2);

pub async fn all_of(app: &App, user: UserId) -> AppResult<()> {
    all_that(app, |turn| turn.user_id == user).await
}

/// On whichever nodes they run.
pub async fn all_that(app: &App, is_meant: impl Fn(&turns::Turn) -> bool) -> AppResult<()> {
    app.replies.all().iter().filter(|live| is_meant(&live.turn)).for_each(|live| live.ask_to_halt(Status::Stopped));
    let mut running = turns::all_running(&app.db).await?;
    running.retain(is_meant);
    futures::future::try_join_all(running.into_iter().map(|turn| stop(app, turn))).await.map(drop)
}

/// Returns once the partial reply is stored. With no turn running, it does nothing.
pub async fn in_thread(caller: &Caller, thread: ThreadId) -> AppResult<()> {
    let mut tx = caller.begin().await?;
    threads::enter(&mut tx, thread, Role::Editor).await?;
    let Some(turn) = turns::running(&mut tx, thread).await? else { return Ok(()) };
    drop(tx);
    stop(&caller.app, turn).await
}

async fn stop(app: &App, turn: turns::Turn) -> AppResult<()> {
    if let Some(live) = app.replies.of_turn(turn.thread_id, turn.turn) {
        return live.halt(Status::Stopped).await;
    }
    // The node that runs it has more of the reply than is stored, so it is asked first.
    let mut listener = app.hub.listen(turn.thread_id, None);
    nodes::tell(&app.db, Topic::Stop, &[turn.thread_id]).await?;
    let ended = async {
        while turns::running(&mut app.db.begin(turn.keeper()).await?, turn.thread_id).await? == Some(turn) {
            listener.woken().await;
        }
        Ok(())
    };
    match tokio::time::timeout(OTHER_NODE_PATIENCE, ended).await {
        Ok(ended) => ended,
        Err(_) => conclude::stored_turn(&app.db, turn, conclude::Ending::halted(Status::Stopped)).await.map(drop),
    }
}

/// Takes no more turns, ends the running ones, and waits until each is stored.
pub async fn interrupt_all(app: &App) {
    app.admission.close();
    // One that was admitted just now may not be live yet.
    while app.admission.running() > 0 || app.replies.count() > 0 {
        app.replies.all().iter().for_each(|live| live.ask_to_halt(Status::Interrupted));
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}
