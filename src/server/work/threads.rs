//! Starting, finding, renaming, branching and deleting chats.

use super::documents::{self, Origin};
use super::turns::stop;
use super::writing_in;
use crate::domain::artifact::Author;
use crate::domain::chat::branch::{Family, Remains};
use crate::domain::chat::event::Event;
use crate::domain::chat::thread::{Thread, ThreadChange};
use crate::domain::document::{Base, Cause, embed};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{SpaceId, ThreadId};
use crate::domain::limits;
use crate::domain::project::Role;
use crate::server::app::Caller;
use crate::server::store::{self, branches, events, revisions, shares, threads, turns};

pub async fn create(caller: &Caller, title: Option<&str>, project: Option<SpaceId>) -> AppResult<Thread> {
    let mut tx = caller.begin().await?;
    if let Some(project) = project {
        super::projects::enter(&mut tx, project, Role::Editor).await?;
    }
    let thread = threads::create(&mut tx, limits::optional_title(title)?).await?;
    tx.commit_with(thread).await
}

pub async fn get(caller: &Caller, thread: ThreadId) -> AppResult<Thread> {
    threads::get(&mut caller.snapshot().await?, thread).await
}

pub async fn family(caller: &Caller, thread: ThreadId) -> AppResult<Family> {
    branches::family(&mut caller.snapshot().await?, thread).await
}

pub async fn delete(caller: &Caller, thread: ThreadId) -> AppResult<()> {
    threads::enter(&mut caller.snapshot().await?, thread, Role::Owner).await?;
    stop::in_thread(caller, thread).await?;
    let mut tx = caller.begin_in(thread).await?;
    branches::delete(&mut tx, thread, Role::Owner).await?;
    tx.commit().await
}

pub async fn change(caller: &Caller, thread: ThreadId, change: ThreadChange) -> AppResult<Thread> {
    let title = change.title.as_deref().map(limits::title).transpose();
    if let Some(to) = change.project_id.filter(|_| title.is_ok()) {
        super::moves::carry_out(caller, thread, to).await?;
    }
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let title = title?;
    let renames = title.is_some();
    let changed = threads::change(&mut tx, thread.id, ThreadChange { title, ..change }).await?;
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
    limits::BRANCHES.check(branches::count(&mut tx, parent.id).await? + 1)?;
    let snapshot = revisions::as_of(&mut tx, parent.id, turn_index).await?;
    let (branch, copies) = branches::create(&mut tx, parent, &snapshot).await?;
    let document = store::documents::get(&mut tx, branch).await?;
    let followed = embed::following(&document.content, &copies);
    let locked = threads::lock(&mut tx, branch).await?;
    documents::write(&mut tx, locked, document, followed, Base::Latest, Origin::of(Cause::Branch, Author::Agent))
        .await?;
    let branch = threads::get(&mut tx, branch).await?;
    tx.commit().await?;
    // It has the datasets as they are now, and the charts as they were then.
    super::refresh::follow_missed_corrections(caller, branch.id, copies.into_values().collect()).await.map(|()| branch)
}

/// What deleting it would leave.
pub async fn remains(caller: &Caller, thread: ThreadId) -> AppResult<Remains> {
    let mut tx = caller.snapshot().await?;
    threads::enter(&mut tx, thread, Role::Owner).await?;
    let family = branches::family(&mut tx, thread).await?.0.into_iter();
    let others = family.filter(|relative| relative.id != thread && !relative.deleted);
    let (ids, branches): (Vec<_>, _) = others.map(|relative| (relative.id, relative.title)).unzip();
    let links = shares::count(&mut tx, &ids).await?;
    Ok(Remains { branches, links, lost_links: shares::count(&mut tx, &[thread]).await? })
}
