//! Renaming and branching a chat, and what deleting one would leave.

use super::documents::{self, Origin};
use super::writing_in;
use crate::domain::artifact::Author;
use crate::domain::branch::Remains;
use crate::domain::document::{Base, Cause};
use crate::domain::embed;
use crate::domain::error::{AppError, AppResult};
use crate::domain::event::Event;
use crate::domain::ids::ThreadId;
use crate::domain::thread::{Thread, ThreadChange};
use crate::server::Caller;
use crate::server::store::{self, branches, events, revisions, shares, threads, turns};

pub async fn change(caller: &Caller, thread: ThreadId, change: ThreadChange) -> AppResult<Thread> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let renames = change.title.is_some();
    let changed = threads::change(&mut tx, thread.id, change).await?;
    if renames {
        events::append(&mut tx, thread, &Event::Title { title: changed.title.clone() }).await?;
    }
    tx.commit_with(changed).await
}

/// A new thread with what this one showed as of a turn.
pub async fn branch(caller: &Caller, parent: ThreadId, turn_index: i32) -> AppResult<Thread> {
    let (mut tx, parent) = writing_in(caller, parent).await?;
    if turns::running(&mut tx, parent.id).await?.is_some_and(|running| running.turn_index == turn_index) {
        return Err(AppError::Conflict("That turn is still being written. Branch from it when it is complete.".into()));
    }
    let snapshot = revisions::as_of(&mut tx, parent.id, turn_index).await?;
    let (branch, copies) = branches::create(&mut tx, parent, &snapshot).await?;
    let document = store::documents::get(&mut tx, branch).await?;
    let followed = embed::following(&document.content, &copies);
    let locked = threads::lock(&mut tx, branch).await?;
    documents::write(&mut tx, locked, document, followed, Base::Latest, Origin::of(Cause::Branch, Author::Agent))
        .await?;
    let branch = threads::get(&mut tx, branch).await?;
    tx.commit_with(branch).await
}

pub async fn remains(caller: &Caller, thread: ThreadId) -> AppResult<Remains> {
    let mut tx = caller.snapshot().await?;
    let family = branches::family(&mut tx, thread).await?.0.into_iter();
    let others = family.filter(|relative| relative.id != thread && !relative.deleted);
    let (ids, branches): (Vec<_>, _) = others.map(|relative| (relative.id, relative.title)).unzip();
    let links = shares::count(&mut tx, &ids).await?;
    Ok(Remains { branches, links, lost_links: shares::count(&mut tx, &[thread]).await? })
}
