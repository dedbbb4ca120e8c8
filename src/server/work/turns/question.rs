//! Storing a user's message as the start of a turn.

use crate::domain::chat::attachment::{File, Upload};
use crate::domain::chat::event::{Cursor, Event};
use crate::domain::chat::message::Role;
use crate::domain::chat::thread::{self, ThreadChange, TurnRequest};
use crate::domain::document::finding;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ThreadId, WaitingId};
use crate::domain::model::ModelSpec;
use crate::domain::{limits, project};
use crate::server::app::Caller;
use crate::server::runtime::permits::Permit;
use crate::server::store::threads::{self, Locked};
use crate::server::store::turns::{self, Added, Turn};
use crate::server::store::{self, Tx, attachments, documents, events, files, messages};
use crate::server::work::anchors::{self, Selected};
use crate::server::work::models::{Catalogue, Chosen};
use crate::server::work::{takes, writing_in};

/// A turn that is stored as running, with all that its reply needs.
pub struct Asked {
    pub turn: Turn,
    /// Just before its `start` event.
    pub cursor: Cursor,
    pub request: TurnRequest,
    pub selected: Option<Selected>,
    pub model: Chosen,
    /// Its place among the running turns.
    pub permit: Permit,
}

struct Question {
    request: TurnRequest,
    files: Vec<File>,
    model: Chosen,
    permit: Permit,
}

pub async fn ask(caller: &Caller, thread: ThreadId, request: TurnRequest) -> AppResult<Asked> {
    ask_in_place_of(caller, thread, request, None).await
}

/// A message that was `waiting` ceases to as its turn is stored.
pub(super) async fn ask_in_place_of(
    caller: &Caller,
    thread: ThreadId,
    mut request: TurnRequest,
    waiting: Option<WaitingId>,
) -> AppResult<Asked> {
    let (permit, catalogue) = (caller.app.admission.admit(caller.user)?, Catalogue::load(&caller.app).await?);
    let files = read_uploads(caller, std::mem::take(&mut request.attachments)).await?;
    let mut tx = caller.begin_in(thread).await?;
    if !files.is_empty() {
        threads::enter(&mut tx, thread, project::Role::Editor).await?;
    }
    // Files come before threads in the order of locks.
    let mut contents: Vec<_> = files.iter().map(|file| &file.bytes).collect();
    contents.sort_unstable();
    for bytes in contents {
        files::add(&mut tx, bytes).await?;
    }
    let thread = threads::lock(&mut tx, thread).await?;
    if let Some(id) = waiting {
        store::waiting::remove(&mut tx, thread, id).await?;
        events::append(&mut tx, thread, &Event::Waiting).await?;
    }
    check_text(&request, &files)?;
    let model = catalogue.choose(request.model.as_deref(), turns::last_model(&mut tx, thread.id).await?.as_deref())?;
    store(caller, tx, thread, Question { request, files, model, permit }).await
}

/// Asks a turn again, with other words or the same, as its next take.
pub async fn ask_again(
    caller: &Caller,
    thread: ThreadId,
    turn_index: i32,
    text: Option<String>,
    model: Option<String>,
) -> AppResult<Asked> {
    let (permit, catalogue) = (caller.app.admission.admit(caller.user)?, Catalogue::load(&caller.app).await?);
    let (mut tx, locked) = writing_in(caller, thread).await?;
    let question = messages::question(&mut tx, thread, turn_index).await?;
    let mut files = Vec::new();
    for attached in &question.attachments {
        files.push(attachments::get(&mut tx, attached.id).await?);
    }
    let last_model = turns::last_model(&mut tx, thread).await?;
    let thread = takes::make_room(&mut tx, locked, turn_index).await?;
    let asked = TurnRequest::again(&question);
    let request = TurnRequest { text: text.unwrap_or(asked.text), model, ..asked };
    check_text(&request, &files)?;
    let model = catalogue.choose(request.model.as_deref(), last_model.as_deref())?;
    store(caller, tx, thread, Question { request, files, model, permit }).await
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

fn check_text(request: &TurnRequest, files: &[File]) -> AppResult<()> {
    limits::MESSAGE.check(request.text.len())?;
    if request.text.trim().is_empty() && files.is_empty() {
        return Err(AppError::invalid("Write a message first."));
    }
    Ok(())
}

fn check_images(files: &[File], model: &ModelSpec) -> AppResult<()> {
    let Some(image) = files.iter().find(|file| file.text().is_none() && !model.takes_image(&file.media_type)) else {
        return Ok(());
    };
    let kind = if model.images { "GIF images" } else { "images" };
    Err(AppError::Invalid(format!(
        "{} does not take {kind}. Pick another model, or remove “{}”.",
        model.label, image.name
    )))
}

/// The user's message and an empty reply, after the last turn that is shown.
async fn store(caller: &Caller, mut tx: Tx, before: Locked, question: Question) -> AppResult<Asked> {
    let Question { mut request, files, model, permit } = question;
    check_images(&files, &model.spec)?;
    let selected = match request.selection.take_if(|selection| selection.source.is_none()) {
        Some(selection) => Some(anchors::pin(&mut tx, before.id, selection).await?),
        None => None,
    };
    limits::MESSAGE.check(request.selection.as_ref().map_or(0, |in_source| in_source.text.len()))?;
    request.selection = selected.as_ref().map(Selected::selection).or(request.selection);
    let Added { turn, title } = turns::add(&mut tx, before, &request, &model.spec.label).await?;
    limits::TURNS_PER_CHAT.check(turn as usize)?;
    let (thread, design) = (Locked { turn_index: before.turn_index + 1, ..before }, request.is_design());
    let title = match title {
        Some(title) => title,
        None => name_after(&mut tx, thread, &request, &files).await?,
    };
    let user_message_id = messages::add(&mut tx, thread.id, turn, Role::User, &request.text).await?;
    let message_id = messages::add(&mut tx, thread.id, turn, Role::Assistant, "").await?;
    let mut attachments = Vec::new();
    for file in &files {
        attachments.push(attachments::add(&mut tx, user_message_id, file).await?);
    }
    let ((takes, by), turn_index) = (turns::takes_and_asker(&mut tx, thread, turn).await?, thread.turn_index);
    let start = Event::Start {
        turn_index,
        turn: (turn != turn_index).then_some(turn),
        takes,
        by,
        text: request.text.clone(),
        design,
        selection: request.selection.clone(),
        attachments,
        title,
        user_message_id,
        message_id,
    };
    let cursor = Cursor::after(events::append(&mut tx, thread, &start).await? - 1);
    let turn =
        Turn { user_id: caller.user, space_id: tx.space(), thread_id: thread.id, turn, turn_index, message_id, design };
    tx.commit_with(Asked { turn, cursor, request, selected, model, permit }).await
}

/// A chat with no settled title keeps its document's heading, or else takes one from its first message.
async fn name_after(tx: &mut Tx, thread: Locked, request: &TurnRequest, files: &[File]) -> AppResult<String> {
    let title = match finding::name(&documents::get(tx, thread.id).await?.content) {
        Some((heading, true)) => heading,
        _ => thread::title_from(&[&*request.text, files.first().map_or("", |file| &file.name)].join("\n")),
    };
    let change = ThreadChange::of_title(Some(limits::title(&title)?));
    Ok(threads::change(tx, thread.id, change).await?.title)
}
