//! Leaving a take of a chat, and entering another.

use super::{refresh, reversal, writing_in};
use crate::domain::chat::event::Event;
use crate::domain::chat::takes::Effect;
use crate::domain::document::embed;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::server::app::Caller;
use crate::server::store::threads::{self, Locked};
use crate::server::store::{Tx, documents, events, takes, turns};

/// Makes the `take`th take of a turn the one that is shown, counted from 1.
pub async fn switch(caller: &Caller, thread: ThreadId, turn_index: i32, take: usize) -> AppResult<()> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let all = takes::of(&mut tx, thread.id, turn_index).await?;
    let missing = || AppError::not_found(if all.is_empty() { "turn" } else { "take" });
    let &(turn, is_shown) = take.checked_sub(1).and_then(|nth| all.get(nth)).ok_or_else(missing)?;
    if is_shown {
        return Ok(());
    }
    let earlier = leave(&mut tx, thread, turn_index).await?;
    let line = takes::choose(&mut tx, thread.id, turn).await?;
    for turn in &line {
        takes::show(&mut tx, thread.id, *turn).await?;
        let thread = Locked { turn: Some(*turn), ..threads::lock(&mut tx, thread.id).await? };
        reversal::of_document_and_brief(&mut tx, thread, *turn, Effect::Undone).await?;
        reversal::of_versions(&mut tx, thread, *turn, Effect::Undone).await?;
    }
    // Last, since nothing was undone in those that were hidden.
    let shown = takes::show_artifacts(&mut tx, thread.id, &line).await?;
    if !shown.is_empty() {
        events::append(&mut tx, earlier, &Event::Artifacts { view: None }).await?;
    }
    events::append(&mut tx, earlier, &Event::Take { turn_index, turns: line, view: Vec::new() }).await?;
    tx.commit().await?;
    refresh::follow_missed_corrections(caller, thread.id, shown).await
}

/// Makes room for a new take of a turn. Gives the thread as it is then.
pub async fn make_room(tx: &mut Tx, thread: Locked, turn_index: i32) -> AppResult<Locked> {
    let thread = leave(tx, thread, turn_index).await?;
    events::append(tx, thread, &Event::Take { turn_index, turns: Vec::new(), view: Vec::new() }).await.map(|_| thread)
}

/// Hides the turns from this one on, and undoes what they did. Gives the thread as it is then.
async fn leave(tx: &mut Tx, thread: Locked, turn_index: i32) -> AppResult<Locked> {
    if turns::running(tx, thread.id).await?.is_some() {
        return Err(AppError::Conflict("A reply is still being written. Stop it, or wait for it to end.".into()));
    }
    let thread = Locked { turn_index: turn_index - 1, ..thread };
    let left = takes::cut(tx, thread).await?;
    for turn in &left {
        reversal::of_document_and_brief(tx, thread, *turn, Effect::Done).await?;
    }
    let text = documents::get(tx, thread.id).await?.content;
    let embedded: Vec<_> = embed::links(&text).map(|(_, pick)| pick.id.0).collect();
    if takes::hide_artifacts(tx, thread, &left, &embedded).await? {
        events::append(tx, thread, &Event::Artifacts { view: None }).await?;
    }
    for turn in &left {
        reversal::of_versions(tx, Locked { turn: Some(*turn), ..thread }, *turn, Effect::Done).await?;
    }
    takes::count_as_earlier(tx, thread).await.map(|()| thread)
}
