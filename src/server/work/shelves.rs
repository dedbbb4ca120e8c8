//! A project's sources and datasets, which every chat in it has.

use super::projects;
use crate::domain::chat::event::Event;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{DatasetId, SourceId, SpaceId, ThreadId};
use crate::domain::limits;
use crate::domain::project::Role;
use crate::server::app::Caller;
use crate::server::store::threads::{self, Locked};
use crate::server::store::{Tx, datasets, events, shelves, sources};

/// The holder to which the use cases of sources and datasets can add, as they do to a chat.
pub async fn of(caller: &Caller, project: SpaceId) -> AppResult<ThreadId> {
    projects::enter(&mut caller.snapshot().await?, project, Role::Commenter).await.map(|()| project.shelf())
}

pub(super) fn check_holds(tx: &Tx, holder: Locked, name: &str, of_project: bool) -> AppResult<()> {
    if of_project && holder.id != tx.space().shelf() {
        return Err(AppError::Conflict(format!(
            "{name} belongs to the whole project. Remove it on the project's page."
        )));
    }
    Ok(())
}

pub async fn remove_source(caller: &Caller, project: SpaceId, id: SourceId) -> AppResult<()> {
    super::sources::take_out(caller, of(caller, project).await?, id).await
}

async fn of_chat(caller: &Caller, thread: ThreadId) -> AppResult<(Tx, Locked)> {
    let mut tx = caller.begin_in(thread).await?;
    threads::enter(&mut tx, thread, Role::Editor).await?;
    let project = tx.author_id().map(|_| tx.space()).ok_or_else(|| AppError::invalid("This chat is in no project."))?;
    let shelf = projects::lock(&mut tx, project, Role::Editor).await?;
    Ok((tx, shelf))
}

/// Makes a chat's own source the project's.
pub async fn take_source(caller: &Caller, thread: ThreadId, id: SourceId) -> AppResult<()> {
    let (mut tx, shelf) = of_chat(caller, thread).await?;
    shelves::add_source(&mut tx, shelf, thread, id).await?;
    limits::SOURCES_PER_CHAT.check(sources::listed(&mut tx, shelf.id).await?.len())?;
    events::tell_all(&mut tx, shelf, &Event::Sources).await?;
    tx.commit().await
}

/// Makes a chat's own dataset the project's.
pub async fn take_dataset(caller: &Caller, thread: ThreadId, mut id: DatasetId) -> AppResult<()> {
    let (mut tx, shelf) = of_chat(caller, thread).await?;
    super::datasets::check_room(&mut tx, shelf.id).await?;
    let holders = datasets::holders(&mut tx, id).await?;
    if holders.len() > 1 && holders.contains(&thread) {
        let chat = threads::lock(&mut tx, thread).await?;
        id = datasets::part(&mut tx, chat, id).await?;
    }
    shelves::add_dataset(&mut tx, shelf, thread, id).await?;
    events::tell_all(&mut tx, shelf, &Event::Datasets).await?;
    tx.commit().await
}
