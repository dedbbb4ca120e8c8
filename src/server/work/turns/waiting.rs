//! Messages that the page sends while a turn runs. They are stored, and each starts a turn once those before it have ended.

use std::sync::Arc;

use super::question::{Asked, ask_in_place_of};
use crate::domain::chat::attachment::Upload;
use crate::domain::chat::event::Event;
use crate::domain::chat::thread::{TurnRequest, Waiting};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ThreadId, WaitingId};
use crate::domain::limits;
use crate::domain::project::Role;
use crate::server::app::{App, Caller};
use crate::server::runtime::{internal, off_thread};
pub use crate::server::store::waiting::Due;
use crate::server::store::{Actor, events, threads, turns, waiting};
use crate::server::work::writing_in;

pub fn is_for_a_running_turn(refusal: &AppError) -> bool {
    *refusal == turns::still_running()
}

pub async fn add(caller: &Caller, thread: ThreadId, request: TurnRequest) -> AppResult<()> {
    let name = |file: &Upload| if let Upload::New { name, .. } = file { name.clone() } else { "A file".into() };
    let (text, files) = (request.text.clone(), request.attachments.iter().map(name).collect::<Vec<_>>());
    let json = off_thread(move || serde_json::to_string(&request)).await?.map_err(internal)?;
    let (mut tx, thread) = writing_in(caller, thread).await?;
    limits::WAITING_MESSAGES.check(waiting::of_thread(&mut tx, thread.id).await?.len() + 1)?;
    waiting::add(&mut tx, thread, &text, &files, &json).await?;
    events::append(&mut tx, thread, &Event::Waiting).await?;
    tx.commit().await
}

pub async fn list(caller: &Caller, thread: ThreadId) -> AppResult<Vec<Waiting>> {
    let mut tx = caller.snapshot().await?;
    threads::get(&mut tx, thread).await?;
    waiting::of_thread(&mut tx, thread).await
}

/// One's own, or for an owner anyone's. One that has gone meanwhile is refused, since it is being answered.
/// Gives the files of one's own.
pub async fn withdraw(caller: &Caller, thread: ThreadId, id: WaitingId) -> AppResult<Vec<Upload>> {
    let mut tx = caller.begin_in(thread).await?;
    let (thread, role) = threads::lock_as(&mut tx, thread, Role::Commenter).await?;
    let message = waiting::of_thread(&mut tx, thread.id).await?.into_iter().find(|message| message.id == id);
    let message = message.ok_or_else(|| AppError::NotFound("That message has been sent already.".into()))?;
    let files = match message.by.is_some_and(|person| person.id != caller.user) {
        true => role.require(Role::Owner).map(|()| Vec::new())?,
        false => parsed(waiting::request(&mut tx, id).await?).await?.attachments,
    };
    waiting::remove(&mut tx, thread, id).await?;
    events::append(&mut tx, thread, &Event::Waiting).await?;
    tx.commit_with(files).await
}

async fn parsed(json: String) -> AppResult<TurnRequest> {
    off_thread(move || serde_json::from_str(&json)).await?.map_err(internal)
}

/// In one thread, or in all.
pub async fn due(app: &App, thread: Option<ThreadId>) -> AppResult<Vec<Due>> {
    waiting::due(&app.db, thread).await
}

/// As its sender. If it is refused for good, it stays in view with the reason.
pub async fn ask(app: &Arc<App>, Due { id, thread_id, space_id, user_id }: Due) -> AppResult<Asked> {
    let sender = Caller::new(app, user_id);
    let json = waiting::request(&mut sender.snapshot().await?, id).await?;
    let request = parsed(json).await?;
    let refusal = match ask_in_place_of(&sender, thread_id, request, Some(id)).await {
        Err(refusal) if !refusal.is_passing() && !is_for_a_running_turn(&refusal) => refusal,
        outcome => return outcome,
    };
    let (mut tx, thread) = writing_in(&Caller::new(app, Actor::keeper_of(space_id)), thread_id).await?;
    waiting::fail(&mut tx, id, &refusal.to_string()).await?;
    events::append(&mut tx, thread, &Event::Waiting).await?;
    tx.commit().await.and(Err(refusal))
}
