//! The Word template of a person or a project. With no project, each function is about the caller's own.

use axum::body::Bytes;
use futures::Stream;

use super::projects;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::SpaceId;
use crate::domain::limits;
use crate::domain::project::Role;
use crate::server::app::Caller;
use crate::server::export::docx::template::Template;
use crate::server::export::docx::{self, Choices};
use crate::server::export::paper::Paper;
use crate::server::render::Embeds;
use crate::server::runtime::{internal, spool};
use crate::server::store::{Tx, templates};

const TRIAL: &str = "# Trial\n\nWords.[^1]\n\n- One\n\n| a |\n|---|\n| 1 |\n\n[^1]: A note.";

async fn entered(mut tx: Tx, project: Option<SpaceId>, needed: Role) -> AppResult<Tx> {
    if let Some(project) = project {
        projects::enter(&mut tx, project, needed).await?;
    }
    Ok(tx)
}

pub async fn name(caller: &Caller, project: Option<SpaceId>) -> AppResult<Option<String>> {
    templates::name(&mut entered(caller.snapshot().await?, project, Role::Commenter).await?).await
}

/// It is stored only once a Word file has been written with it. Gives its name.
pub async fn put(
    caller: &Caller,
    project: Option<SpaceId>,
    name: &str,
    parts: impl Stream<Item = AppResult<Bytes>>,
) -> AppResult<String> {
    drop(entered(caller.snapshot().await?, project, Role::Editor).await?);
    let (name, spooled) = (limits::title(name)?, spool::to_file(parts).await?);
    let tried = move || {
        let file = std::fs::read(&spooled).map_err(internal)?;
        let choices =
            Choices { template: Template::read(&file, Paper::default())?, contents: true, comments: Vec::new() };
        match docx::write("Trial", TRIAL, &Embeds::default(), choices) {
            Err(AppError::Internal(_)) => {
                Err(AppError::invalid("This file cannot be the template: no Word file could be written in its styles."))
            }
            written => written.map(|_| file),
        }
    };
    let file = caller.app.permits.exports.take(caller.user).await?.run(tried).await??;
    let mut tx = entered(caller.begin().await?, project, Role::Editor).await?;
    templates::put(&mut tx, &name, &file).await?;
    tx.commit_with(name).await
}

pub async fn remove(caller: &Caller, project: Option<SpaceId>) -> AppResult<()> {
    let mut tx = entered(caller.begin().await?, project, Role::Editor).await?;
    templates::remove(&mut tx).await?;
    tx.commit().await
}
