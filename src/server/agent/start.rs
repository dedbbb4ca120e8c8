//! Starting a turn, and seeing it through to its end.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use tracing::Instrument;

use super::model::Model;
use super::turn;
use crate::domain::chat::event::Cursor;
use crate::domain::chat::thread::TurnRequest;
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::server::app::{App, Caller};
use crate::server::runtime::internal;
use crate::server::stream::live::Live;
use crate::server::work::turns::conclude::{self, Ending};
use crate::server::work::turns::{self, Asked, waiting};

const LOOK_EVERY: Duration = Duration::from_secs(5);

/// Stores the user's message and starts the reply. The turn's events follow the cursor.
pub async fn start_turn(caller: &Caller, thread: ThreadId, request: TurnRequest) -> AppResult<Cursor> {
    let asker = caller.clone();
    start(caller, Box::pin(async move { turns::ask(&asker, thread, request).await })).await
}

/// The same for the page, whose message waits if a turn is running.
pub async fn send(caller: &Caller, thread: ThreadId, request: TurnRequest) -> AppResult<()> {
    match start_turn(caller, thread, TurnRequest { is_from_page: true, ..request.clone() }).await {
        Err(refusal) if waiting::is_for_a_running_turn(&refusal) => waiting::add(caller, thread, request).await?,
        outcome => return outcome.map(drop),
    }
    // That turn may have ended meanwhile.
    send_waiting(caller.app.clone(), Some(thread)).await;
    Ok(())
}

/// Never returns. It sends what a restart, another node or a full server has left waiting.
pub async fn keep_sending(app: &Arc<App>) {
    loop {
        send_waiting(app.clone(), None).await;
        tokio::time::sleep(LOOK_EVERY).await;
    }
}

/// Boxed, because a turn's end calls it.
fn send_waiting(app: Arc<App>, thread: Option<ThreadId>) -> BoxFuture<'static, ()> {
    Box::pin(async move {
        for due in waiting::due(&app, thread).await.unwrap_or_default() {
            let (sender, app) = (Caller::new(&app, due.user_id), app.clone());
            // A refusal is shown with the message.
            let _ = start(&sender, Box::pin(async move { waiting::ask(&app, due).await })).await;
        }
    })
}

/// The same for the next take of a turn.
pub async fn retake(
    caller: &Caller,
    thread: ThreadId,
    turn_index: i32,
    text: Option<String>,
    model: Option<String>,
) -> AppResult<Cursor> {
    let asker = caller.clone();
    start(caller, Box::pin(async move { turns::ask_again(&asker, thread, turn_index, text, model).await })).await
}

/// In a task, so that a caller who hangs up cannot leave a turn stored and not running.
async fn start(caller: &Caller, asking: BoxFuture<'static, AppResult<Asked>>) -> AppResult<Cursor> {
    let caller = caller.clone();
    let starting = async move {
        let asked = caller.in_lane(asking).await?;
        let (cursor, live) = (asked.cursor, Arc::new(Live::new(asked.turn, caller.app.hub.clone())));
        caller.app.replies.add(live.clone());
        tokio::spawn(see_through(caller.within(asked.turn.space_id), live, asked).in_current_span());
        Ok(cursor)
    };
    tokio::spawn(starting.in_current_span()).await.map_err(internal)?
}

async fn see_through(caller: Caller, live: Arc<Live>, asked: Asked) {
    let Asked { turn, request, selected, model, permit, .. } = asked;
    let model = Model::of(model, &caller.app.settings);
    // A task inside a task: after a panic there, the turn still ends.
    let running = tokio::spawn(turn::run(caller.clone(), model, live.clone(), request, selected).in_current_span());
    let ending = running.await.unwrap_or_else(|panic| Ending::failed(internal(panic)));
    // Before `complete`, so that whoever hears that can send again.
    drop(permit);
    let (status, bytes) = (ending.status, live.reply().bytes());
    caller.app.metrics.turn_ended(status, bytes);
    tracing::info!(thread = %turn.thread_id, turn = turn.turn_index, ?status, bytes, "turn ended");
    let has_next = caller.in_lane(Box::pin(conclude::live_turn(&caller.app.db, &live, ending))).await;
    caller.app.replies.end(&live);
    if has_next {
        send_waiting(caller.app, Some(turn.thread_id)).await;
    }
}
