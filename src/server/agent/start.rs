//! Starting a turn, and seeing it through to its end.

use std::sync::Arc;

use tracing::Instrument;

use super::model::Model;
use super::turn;
use crate::domain::chat::event::Cursor;
use crate::domain::chat::thread::TurnRequest;
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::server::app::Caller;
use crate::server::runtime::internal;
use crate::server::stream::live::Live;
use crate::server::work::turns::conclude::{self, Ending};
use crate::server::work::turns::{self, Asked};

/// Stores the user's message and starts the reply. The turn's events follow the cursor.
pub async fn start_turn(caller: &Caller, thread: ThreadId, request: TurnRequest) -> AppResult<Cursor> {
    let asker = caller.clone();
    start(caller, async move { turns::ask(&asker, thread, request).await }).await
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
    start(caller, async move { turns::ask_again(&asker, thread, turn_index, text, model).await }).await
}

/// In a task, so that a caller who hangs up cannot leave a turn stored and not running.
async fn start(caller: &Caller, asking: impl Future<Output = AppResult<Asked>> + Send + 'static) -> AppResult<Cursor> {
    let caller = caller.clone();
    let starting = async move {
        let asked = asking.await?;
        let (cursor, live) = (asked.cursor, Arc::new(Live::new(asked.turn, caller.app.hub.clone())));
        caller.app.replies.add(live.clone());
        tokio::spawn(see_through(caller, live, asked).in_current_span());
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
    conclude::live_turn(&caller.app.db, &live, ending).await;
    caller.app.replies.end(&live);
}
