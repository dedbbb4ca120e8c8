//! The agent. A turn belongs to the server: it runs in a task of its own, whoever is listening.

pub mod catalogue;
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

use catalogue::{Catalogue, Entry};
use live::Live;
use tools::Selected;

use super::store::{Tx, artifacts, attachments, branches, messages, threads, turns};
use super::{Caller, Settings, internal, off_thread};
use crate::domain::attachment::{File, Upload};
use crate::domain::error::{AppError, AppResult};
use crate::domain::event::Cursor;
use crate::domain::ids::{ThreadId, UserId};
use crate::domain::limits;
use crate::domain::message::Status;
use crate::domain::thread::TurnRequest;

pub struct Agent {
    catalogue: Catalogue,
    /// The turns that this process is running.
    live: Mutex<HashMap<ThreadId, Arc<Live>>>,
}

impl Agent {
    pub fn new(settings: &Settings) -> anyhow::Result<Self> {
        Ok(Self { catalogue: Catalogue::new(settings)?, live: Mutex::default() })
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

    pub async fn stop_all_of(&self, user: UserId) {
        for live in self.all_live().iter().filter(|live| live.turn.user_id == user) {
            live.halt(Status::Stopped).await;
        }
    }
}

/// Stores the user's message and starts the reply. The turn's events follow the cursor.
pub async fn start_turn(caller: &Caller, thread: ThreadId, request: TurnRequest) -> AppResult<Cursor> {
    let models = catalogue::entries(&caller.app).await?;
    // In a task, so that a caller who hangs up cannot leave a turn stored and not running.
    tokio::spawn(start(caller.clone(), models, caller.begin().await?, thread, request)).await.map_err(internal)?
}

/// Asks a turn again, with other words or the same, in a branch from the turn before. Gives the branch.
pub async fn retake(
    caller: &Caller,
    thread: ThreadId,
    turn_index: i32,
    text: Option<String>,
    model: Option<String>,
) -> AppResult<ThreadId> {
    let models = catalogue::entries(&caller.app).await?;
    let mut tx = caller.begin().await?;
    let asked = TurnRequest::again(&messages::question(&mut tx, thread, turn_index).await?);
    let mut request = TurnRequest { text: text.unwrap_or(asked.text), model, ..asked };
    let branch = branches::create(&mut tx, thread, turn_index - 1, true).await?;
    if let Some(id) = request.selection.as_mut().and_then(|selection| selection.artifact_id.as_mut()) {
        *id = artifacts::copy_in(&mut tx, branch, *id).await?.ok_or_else(|| AppError::not_found("artifact"))?;
    }
    tokio::spawn(start(caller.clone(), models, tx, branch, request)).await.map_err(internal)?.map(|_| branch)
}

async fn read_uploads(tx: &mut Tx, uploads: Vec<Upload>) -> AppResult<Vec<File>> {
    if uploads.len() > limits::ATTACHMENTS_PER_MESSAGE {
        return Err(AppError::TooLarge(format!(
            "A message can have at most {} attachments.",
            limits::ATTACHMENTS_PER_MESSAGE
        )));
    }
    let mut files = Vec::new();
    for upload in uploads {
        files.push(match upload {
            Upload::New { name, data } => off_thread(move || File::read(&name, &data)).await??,
            Upload::Again { id } => attachments::get(tx, id).await?,
        });
    }
    Ok(files)
}

async fn start(
    caller: Caller,
    models: Vec<Entry>,
    mut tx: Tx,
    thread: ThreadId,
    mut request: TurnRequest,
) -> AppResult<Cursor> {
    threads::lock(&mut tx, thread).await?;
    limits::MESSAGE.check(request.text.len())?;
    let files = read_uploads(&mut tx, std::mem::take(&mut request.attachments)).await?;
    if request.text.trim().is_empty() && files.is_empty() {
        return Err(AppError::invalid("Write a message first."));
    }
    let last = turns::last_model(&mut tx, thread).await?;
    let model = caller.app.agent.catalogue.choose(&models, request.model.as_deref(), last.as_deref())?;
    if let Some(image) = files.iter().find(|file| !model.spec.images && file.text().is_none()) {
        return Err(AppError::Invalid(format!(
            "{} does not take images. Pick another model, or remove “{}”.",
            model.spec.label, image.name
        )));
    }
    let selected = match request.selection.clone() {
        Some(selection) => Some(Selected::pin(&mut tx, thread, selection).await?),
        None => None,
    };
    let (turn, cursor) = turns::start(&mut tx, thread, &request, &files, &model.spec.label).await?;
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
