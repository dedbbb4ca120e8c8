//! Starting a turn, and seeing it through to its end.

use std::sync::Arc;

use tracing::Instrument;

use super::admission::Place;
use super::catalogue::{self, Entry};
use super::live::Live;
use super::{conclude, turn};
use crate::domain::attachment::{File, Upload};
use crate::domain::error::{AppError, AppResult};
use crate::domain::event::Cursor;
use crate::domain::ids::ThreadId;
use crate::domain::limits;
use crate::domain::thread::TurnRequest;
use crate::server::store::{Tx, attachments, files, messages, threads, turns};
use crate::server::work::{anchors, takes, writing_in};
use crate::server::{Caller, internal};

/// Stores the user's message and starts the reply. The turn's events follow the cursor.
pub async fn start_turn(caller: &Caller, thread: ThreadId, mut request: TurnRequest) -> AppResult<Cursor> {
    let admitted = Admitted::ask(caller).await?;
    let files = read_uploads(caller, std::mem::take(&mut request.attachments)).await?;
    let mut tx = caller.app.db.begin_in(caller.user, thread).await?;
    // Files come before threads in the order of locks.
    let mut contents: Vec<_> = files.iter().map(|file| &file.bytes).collect();
    contents.sort_unstable();
    for bytes in contents {
        files::add(&mut tx, bytes).await?;
    }
    admitted.start(tx, thread, Asking { request, files, last_model: None }).await
}

/// Asks a turn again, with other words or the same, as its next take.
pub async fn retake(
    caller: &Caller,
    thread: ThreadId,
    turn_index: i32,
    text: Option<String>,
    model: Option<String>,
) -> AppResult<Cursor> {
    let admitted = Admitted::ask(caller).await?;
    let (mut tx, locked) = writing_in(caller, thread).await?;
    let question = messages::question(&mut tx, thread, turn_index).await?;
    let mut files = Vec::new();
    for attached in &question.attachments {
        files.push(attachments::get(&mut tx, attached.id).await?);
    }
    let last_model = turns::last_model(&mut tx, thread).await?;
    takes::make_room(&mut tx, locked, turn_index).await?;
    let asked = TurnRequest::again(&question);
    let request = TurnRequest { text: text.unwrap_or(asked.text), model, ..asked };
    admitted.start(tx, thread, Asking { request, files, last_model }).await
}

struct Asking {
    request: TurnRequest,
    files: Vec<File>,
    /// That of a take that has just been left.
    last_model: Option<String>,
}

/// What a turn needs before it takes a connection.
struct Admitted {
    caller: Caller,
    place: Place,
    models: Vec<Entry>,
}

impl Admitted {
    async fn ask(caller: &Caller) -> AppResult<Self> {
        let place = caller.app.agent.admission.admit(caller.user, &caller.app.settings.capacity)?;
        Ok(Self { caller: caller.clone(), place, models: catalogue::entries(&caller.app).await? })
    }

    /// In a task, so that a caller who hangs up cannot leave a turn stored and not running.
    async fn start(self, tx: Tx, thread: ThreadId, asking: Asking) -> AppResult<Cursor> {
        tokio::spawn(start(self, tx, thread, asking).in_current_span()).await.map_err(internal)?
    }
}

async fn read_uploads(caller: &Caller, uploads: Vec<Upload>) -> AppResult<Vec<File>> {
    if uploads.len() > limits::ATTACHMENTS_PER_MESSAGE {
        return Err(AppError::TooLarge(format!(
            "A message can have at most {} attachments.",
            limits::ATTACHMENTS_PER_MESSAGE
        )));
    }
    let mut files = Vec::new();
    for upload in uploads {
        files.push(match upload {
            Upload::New { name, data } => caller.compute(move || File::read(&name, &data)).await??,
            Upload::Again { id } => attachments::get(&mut caller.snapshot().await?, id).await?,
        });
    }
    Ok(files)
}

async fn start(
    Admitted { caller, place, models }: Admitted,
    mut tx: Tx,
    thread: ThreadId,
    Asking { mut request, files, last_model }: Asking,
) -> AppResult<Cursor> {
    threads::lock(&mut tx, thread).await?;
    limits::MESSAGE.check(request.text.len())?;
    if request.text.trim().is_empty() && files.is_empty() {
        return Err(AppError::invalid("Write a message first."));
    }
    let last = last_model.or(turns::last_model(&mut tx, thread).await?);
    let model = caller.app.agent.catalogue.choose(&models, request.model.as_deref(), last.as_deref())?;
    if let Some(image) = files.iter().find(|file| file.text().is_none() && !model.spec.takes_image(&file.media_type)) {
        let kind = if model.spec.images { "GIF images" } else { "images" };
        return Err(AppError::Invalid(format!(
            "{} does not take {kind}. Pick another model, or remove “{}”.",
            model.spec.label, image.name
        )));
    }
    let selected = match request.selection.take() {
        Some(selection) => Some(anchors::pin(&mut tx, thread, selection).await?),
        None => None,
    };
    request.selection = selected.as_ref().map(anchors::Selected::selection);
    let (turn, cursor) = turns::start(&mut tx, thread, &request, &files, &model.spec.label).await?;
    tx.commit().await?;

    let live = Arc::new(Live::new(turn, caller.app.db.hub()));
    caller.app.agent.live().insert(thread, live.clone());
    let see_through = async move {
        // A task inside a task: after a panic there, the turn still ends.
        let ending =
            tokio::spawn(turn::run(caller.clone(), model, live.clone(), request, selected).in_current_span()).await;
        let ending = ending.unwrap_or_else(|panic| conclude::Ending::failed(internal(panic)));
        // Before `complete`, so that whoever hears that can send again.
        drop(place);
        let (status, bytes) = (ending.status, live.reply().bytes());
        caller.app.metrics.turn_ended(status, bytes);
        tracing::info!(%thread, turn = turn.turn_index, ?status, bytes, "turn ended");
        conclude::live_turn(&caller.app.db, &live, ending).await;
        let mut running = caller.app.agent.live();
        // The thread's next turn may have started already.
        if running.get(&thread).is_some_and(|current| Arc::ptr_eq(current, &live)) {
            running.remove(&thread);
        }
        live.mark_ended();
    };
    tokio::spawn(see_through.in_current_span());
    Ok(cursor)
}
