//! All that a page or a script starts from, read in one transaction, which is given up before anything is drawn.

use super::models::{self, Catalogue};
use crate::domain::account::Account;
use crate::domain::artifact::Pick;
use crate::domain::chat::opening::{Material, Opened, Opening};
use crate::domain::document::Document;
use crate::domain::error::AppResult;
use crate::domain::ids::{MessageId, ThreadId};
use crate::server::app::Caller;
use crate::server::store::{
    artifact_list, briefs, comments, datasets, documents, messages, notices, projects, shares, sources, threads, users,
    waiting,
};

/// Few, so that a long chat opens as quickly as a short one.
const FIRST_MESSAGES: i64 = 40;

pub async fn workspace(
    caller: &Caller,
    thread: Option<ThreadId>,
    pick: Option<Pick>,
    message: Option<MessageId>,
) -> AppResult<Opening> {
    let models = Catalogue::load(&caller.app).await?.labels();
    let (mut tx, user) = (caller.snapshot().await?, Some(caller.user));
    let standing = briefs::standing(&mut tx).await?;
    let inbox = notices::unseen(&mut tx).await?;
    let Some(id) = thread else { return Ok(Opening { user, models, standing, inbox, ..Opening::default() }) };
    let thread = threads::get(&mut tx, id).await?;
    let project = projects::find(&mut tx, thread.project_id.unwrap_or(caller.user.own_space())).await?;
    let (waiting, comments) = (waiting::of_thread(&mut tx, id).await?, comments::of_thread(&mut tx, id).await?);
    let stored =
        messages::list(&mut tx, id, messages::Window { before: None, reaching: message, size: FIRST_MESSAGES }).await?;
    let document = documents::get(&mut tx, id).await?;
    let brief = briefs::get(&mut tx, id).await?;
    let artifacts = artifact_list::of_thread(&mut tx, id).await?;
    let datasets = datasets::of_thread(&mut tx, id).await?;
    let sources = sources::listed(&mut tx, id).await?;
    let cursor = messages::cursor(&mut tx, id).await?.to_string();
    let followed = shares::followed(&mut tx, id).await?;
    drop(tx);
    // If the artifact is gone, the panel asks again and says so.
    let open_artifact = match pick {
        Some(pick) => super::artifacts::view(caller, pick).await.ok(),
        None => None,
    };
    Ok(Opening {
        user,
        models,
        thread: Some(thread),
        project,
        inbox,
        waiting,
        comments,
        messages: super::messages::views(caller, stored).await?,
        document,
        brief,
        standing,
        artifacts,
        datasets,
        sources,
        followed,
        open_artifact,
        cursor,
    })
}

/// With its newest messages, or those before one.
pub async fn thread(caller: &Caller, thread: ThreadId, before: Option<MessageId>) -> AppResult<Opened> {
    let mut tx = caller.snapshot().await?;
    Ok(Opened {
        thread: threads::get(&mut tx, thread).await?,
        brief: briefs::get(&mut tx, thread).await?,
        messages: messages::list(&mut tx, thread, messages::Window { before, ..Default::default() }).await?,
        last_event_id: messages::cursor(&mut tx, thread).await?.to_string(),
    })
}

pub async fn material(caller: &Caller, thread: ThreadId) -> AppResult<Material> {
    let mut tx = caller.snapshot().await?;
    let Document { content, revision, .. } = documents::get(&mut tx, thread).await?;
    let (brief, datasets) = (briefs::get(&mut tx, thread).await?, datasets::of_thread(&mut tx, thread).await?);
    Ok(Material { content, revision, brief, datasets, sources: sources::listed(&mut tx, thread).await? })
}

pub async fn settings(caller: &Caller, origin: String) -> AppResult<Account> {
    let mut tx = caller.snapshot().await?;
    let (email, is_admin) = (users::email(&mut tx).await?, users::is_admin(&mut tx).await?);
    let (tokens, standing) = (users::tokens(&mut tx).await?, briefs::standing(&mut tx).await?);
    let name = users::own(&mut tx).await?.name;
    drop(tx);
    Ok(Account {
        email,
        name,
        tokens,
        standing,
        people: if is_admin { Some(super::admin::people(caller).await?) } else { None },
        models: models::list(caller).await?,
        shares: super::shares::list(caller, None, None, None, &origin).await?,
        import: super::imports::report(caller),
        origin,
    })
}
