//! Stopping turns, here or on another node.

use std::time::Duration;

use super::conclude;
use crate::domain::error::AppResult;
use crate::domain::ids::{ThreadId, UserId};
use crate::domain::message::Status;
use crate::server::store::nodes::{self, Topic};
use crate::server::store::{branches, threads, turns};
use crate::server::{App, Caller};

/// How long a stop waits for the node that runs the turn, which may have died.
const OTHER_NODE_PATIENCE: Duration = Duration::from_secs(2);

/// On whichever nodes they run.
pub async fn stop_all_of(app: &App, user: UserId) -> AppResult<()> {
    app.agent
        .all_live()
        .iter()
        .filter(|live| live.turn.user_id == user)
        .for_each(|live| live.ask_to_halt(Status::Stopped));
    let running = turns::all_running(&mut app.db.begin(user).await?).await?;
    futures::future::try_join_all(running.into_iter().map(|turn| stop(app, turn))).await.map(drop)
}

/// Returns once the partial reply is stored. With no turn running, it does nothing.
pub async fn stop_turn(caller: &Caller, thread: ThreadId) -> AppResult<()> {
    let mut tx = caller.begin().await?;
    threads::get(&mut tx, thread).await?;
    let Some(turn) = turns::running(&mut tx, thread).await? else { return Ok(()) };
    drop(tx);
    stop(&caller.app, turn).await
}

async fn stop(app: &App, turn: turns::Turn) -> AppResult<()> {
    if let Some(live) = app.agent.live_turn(turn.thread_id, turn.turn) {
        return live.halt(Status::Stopped).await;
    }
    // The node that runs it has more of the reply than is stored, so it is asked first.
    let mut listener = app.db.listen(turn.thread_id);
    nodes::tell(&app.db, Topic::Stop, &[turn.thread_id]).await?;
    let ended = async {
        while turns::running(&mut app.db.begin(turn.user_id).await?, turn.thread_id).await? == Some(turn) {
            listener.woken().await;
        }
        Ok(())
    };
    match tokio::time::timeout(OTHER_NODE_PATIENCE, ended).await {
        Ok(ended) => ended,
        Err(_) => conclude::stored_turn(&app.db, turn, conclude::Ending::halted(Status::Stopped)).await,
    }
}

pub async fn delete_thread(caller: &Caller, thread: ThreadId) -> AppResult<()> {
    stop_turn(caller, thread).await?;
    let mut tx = caller.app.db.begin_in(caller.user, thread).await?;
    branches::delete(&mut tx, thread).await?;
    tx.commit().await
}
