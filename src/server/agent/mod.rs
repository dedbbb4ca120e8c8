//! The agent. A turn belongs to the server: it runs in a task of its own, whoever is listening.

mod conclude;
mod context;
mod detected;
pub mod follow;
mod live;
mod model;
pub mod tools;
mod turn;
pub mod upkeep;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use live::Live;
use model::Model;
use tools::Selected;

use super::settings::ModelSettings;
use super::store::{Tx, artifacts, branches, messages, threads, turns};
use super::{Caller, internal};
use crate::domain::error::{AppError, AppResult};
use crate::domain::event::Cursor;
use crate::domain::ids::ThreadId;
use crate::domain::limits;
use crate::domain::message::Status;
use crate::domain::thread::TurnRequest;

pub struct Agent {
    model: Option<Arc<Model>>,
    /// The turns that this process is running.
    live: Mutex<HashMap<ThreadId, Arc<Live>>>,
}

impl Agent {
    pub fn new(settings: &ModelSettings) -> anyhow::Result<Self> {
        Ok(Self { model: Model::from_settings(settings)?.map(Arc::new), live: Mutex::default() })
    }

    pub fn model_name(&self) -> Option<String> {
        self.model.as_ref().map(|model| model.name.clone())
    }

    fn live(&self) -> MutexGuard<'_, HashMap<ThreadId, Arc<Live>>> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn live_turn(&self, thread: ThreadId, turn_index: i32) -> Option<Arc<Live>> {
        self.live().get(&thread).filter(|live| live.turn.turn_index == turn_index).cloned()
    }

    fn all_live(&self) -> Vec<Arc<Live>> {
        self.live().values().cloned().collect()
    }

    /// Ends every running turn and waits until each is stored.
    pub async fn interrupt_all(&self) {
        futures::future::join_all(self.all_live().iter().map(|live| live.halt(Status::Interrupted))).await;
    }
}

/// Stores the user's message and starts the reply. The turn's events follow the cursor.
pub async fn start_turn(caller: &Caller, thread: ThreadId, request: TurnRequest) -> AppResult<Cursor> {
    // In a task, so that a caller who hangs up cannot leave a turn stored and not running.
    tokio::spawn(start(caller.clone(), caller.begin().await?, thread, request)).await.map_err(internal)?
}

/// Asks a turn again, with other words or the same, in a branch from the turn before. Gives the branch.
pub async fn retake(caller: &Caller, thread: ThreadId, turn_index: i32, text: Option<String>) -> AppResult<ThreadId> {
    let mut tx = caller.begin().await?;
    let asked = messages::question(&mut tx, thread, turn_index).await?;
    let branch = branches::create(&mut tx, thread, turn_index - 1, true).await?;
    let mut selection = asked.selection;
    if let Some(id) = selection.as_mut().and_then(|selection| selection.artifact_id.as_mut()) {
        *id = artifacts::copy_in(&mut tx, branch, *id).await?.ok_or_else(|| AppError::not_found("artifact"))?;
    }
    let request =
        TurnRequest { text: text.unwrap_or(asked.text), design: Some(asked.design), open_artifact_id: None, selection };
    tokio::spawn(start(caller.clone(), tx, branch, request)).await.map_err(internal)?.map(|_| branch)
}

async fn start(caller: Caller, mut tx: Tx, thread: ThreadId, request: TurnRequest) -> AppResult<Cursor> {
    threads::lock(&mut tx, thread).await?;
    limits::MESSAGE.check(request.text.len())?;
    if request.text.trim().is_empty() {
        return Err(AppError::invalid("Write a message first."));
    }
    let model = caller.app.agent.model.clone().ok_or_else(|| {
        AppError::Unavailable(
            "No model is connected. Start Tandem with TANDEM_PROVIDER, TANDEM_BASE_URL and TANDEM_MODEL set.".into(),
        )
    })?;
    let selected = match request.selection.clone() {
        Some(selection) => Some(Selected::pin(&mut tx, thread, selection).await?),
        None => None,
    };
    let (turn, cursor) = turns::start(&mut tx, thread, &request, &model.name).await?;
    tx.commit().await?;

    let live = Arc::new(Live::new(turn, caller.app.db.hub()));
    caller.app.agent.live().insert(thread, live.clone());
    tokio::spawn(async move {
        // A task inside a task: after a panic there, the turn still ends.
        let ending = tokio::spawn(turn::run(caller.clone(), model, live.clone(), request, selected)).await;
        let ending = ending.unwrap_or_else(|panic| conclude::Ending::failed(internal(panic)));
        conclude::live_turn(&caller.app.db, &live, ending).await;
        let mut running = caller.app.agent.live();
        // The thread's next turn may have started already.
        if running.get(&thread).is_some_and(|current| Arc::ptr_eq(current, &live)) {
            running.remove(&thread);
        }
        live.mark_ended();
    });
    Ok(cursor)
}

/// Returns once the partial reply is stored. With no turn running, it does nothing.
pub async fn stop_turn(caller: &Caller, thread: ThreadId) -> AppResult<()> {
    let mut tx = caller.begin().await?;
    threads::get(&mut tx, thread).await?;
    let Some(turn) = turns::running(&mut tx, thread).await? else { return Ok(()) };
    drop(tx);
    match caller.app.agent.live_turn(thread, turn.turn_index) {
        Some(live) => live.halt(Status::Stopped).await,
        None => conclude::stored_turn(&caller.app.db, turn, conclude::Ending::halted(Status::Stopped)).await?,
    }
    Ok(())
}

pub async fn delete_thread(caller: &Caller, thread: ThreadId) -> AppResult<()> {
    let doomed = branches::in_chat(&mut caller.begin().await?, thread).await?;
    for thread in doomed {
        stop_turn(caller, thread).await?;
    }
    let mut tx = caller.begin().await?;
    branches::delete(&mut tx, thread).await?;
    tx.commit().await
}
