//! Making, changing and deleting projects.

use super::turns::stop;
use crate::domain::chat::event::Event;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{SpaceId, ThreadId};
use crate::domain::project::{Overview, Project, ProjectChange, Role};
use crate::domain::{document, limits};
use crate::server::app::Caller;
use crate::server::store::threads::{self, Locked};
use crate::server::store::{Tx, datasets, events, projects, sources};

fn missing(error: AppError) -> AppError {
    if matches!(error, AppError::NotFound(_)) { AppError::not_found("project") } else { error }
}

/// Makes it the transaction's space, if the actor has the role there.
pub(super) async fn enter(tx: &mut Tx, project: SpaceId, needed: Role) -> AppResult<()> {
    threads::enter(tx, project.shelf(), needed).await.map_err(missing)?;
    // The id may be a chat's.
    if tx.space() == project { Ok(()) } else { Err(AppError::not_found("project")) }
}

/// With all of its chats. Gives its shelf.
pub(super) async fn lock(tx: &mut Tx, project: SpaceId, needed: Role) -> AppResult<Locked> {
    enter(tx, project, needed).await?;
    threads::lock_holder(tx, project.shelf(), needed).await
}

/// For a change of which every open chat must hear. That also ends the streams of anyone who has lost access.
pub(super) async fn lock_and_tell(tx: &mut Tx, project: SpaceId, needed: Role) -> AppResult<Project> {
    let shelf = lock(tx, project, needed).await?;
    events::tell_all(tx, shelf, &Event::Project).await?;
    let project = projects::get(tx, project).await?;
    // The actor's role may have been taken away while they waited for the lock.
    let own = tx.author_id().and_then(|user| project.member(user)).ok_or_else(|| AppError::not_found("project"))?;
    own.role.require(needed).map(|()| project.clone())
}

/// The caller, for a list that is to cover one project or else all that they can read.
pub(super) async fn narrowed(caller: &Caller, project: Option<SpaceId>) -> AppResult<Caller> {
    let Some(project) = project else { return Ok(caller.clone()) };
    enter(&mut caller.snapshot().await?, project, Role::Commenter).await.map(|()| caller.within(project))
}

pub async fn create(caller: &Caller, name: &str) -> AppResult<Project> {
    let (name, mut tx) = (limits::title(name)?, caller.begin().await?);
    let owned = projects::list(&mut tx).await?.into_iter().filter(|project| project.role == Role::Owner);
    limits::PROJECTS.check(owned.count() + 1)?;
    let id = projects::create(&mut tx, &name).await?;
    tx.commit().await?;
    get(caller, id).await
}

pub async fn list(caller: &Caller) -> AppResult<Vec<Project>> {
    projects::list(&mut caller.snapshot().await?).await
}

pub async fn get(caller: &Caller, project: SpaceId) -> AppResult<Project> {
    projects::get(&mut caller.snapshot().await?, project).await
}

/// `None` for one of the caller's own chats.
pub async fn of_thread(caller: &Caller, thread: ThreadId) -> AppResult<Option<Project>> {
    let mut tx = caller.snapshot().await?;
    threads::enter(&mut tx, thread, Role::Commenter).await?;
    projects::entered(&mut tx).await
}

pub async fn overview(caller: &Caller, id: SpaceId) -> AppResult<Overview> {
    let mut tx = caller.snapshot().await?;
    Ok(Overview {
        user: caller.user,
        project: projects::get(&mut tx, id).await?,
        sources: sources::listed(&mut tx, id.shelf()).await?,
        datasets: datasets::of_thread(&mut tx, id.shelf()).await?,
    })
}

pub async fn change(caller: &Caller, id: SpaceId, change: ProjectChange) -> AppResult<Project> {
    let mut tx = caller.begin().await?;
    let before = lock_and_tell(&mut tx, id, Role::Editor).await?;
    let name = change.name.as_deref().map(limits::title).transpose()?;
    let instructions = change.instructions.as_deref().map(|text| document::with_line_feeds(text.trim()));
    limits::check_chars("Instructions", instructions.as_deref().unwrap_or_default(), limits::INSTRUCTION_CHARS)?;
    if change.base_instructions.is_some_and(|base| base != before.instructions) {
        return Err(AppError::Conflict(
            "Someone has changed the instructions meanwhile, so yours were not saved. Copy them, and press Discard to see theirs."
                .into(),
        ));
    }
    projects::change(&mut tx, name.as_deref(), instructions.as_deref()).await?;
    let project = projects::get(&mut tx, id).await?;
    tx.commit_with(project).await
}

/// With all of its chats.
pub async fn delete(caller: &Caller, project: SpaceId) -> AppResult<()> {
    enter(&mut caller.snapshot().await?, project, Role::Owner).await?;
    stop::all_that(&caller.app, |turn| turn.space_id == project).await?;
    let mut tx = caller.begin().await?;
    lock_and_tell(&mut tx, project, Role::Owner).await?;
    projects::delete(&mut tx).await?;
    tx.commit().await
}
