//! Making, listing and revoking share links. `visits` opens them.

use crate::domain::project::Role;
use chrono::Utc;

use super::{embeds, writing_in};
use crate::domain::artifact::{Head, Pick};
use crate::domain::chat::event::Event;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, ShareId, SpaceId, ThreadId};
use crate::domain::page::Page;
use crate::domain::share::{Share, ShareTerms, Shared};
use crate::server::app::Caller;
use crate::server::auth::secrets;
use crate::server::auth::vault::Vault;
use crate::server::store::shares::{self, NewLink, Sealed, Titles};
use crate::server::store::{Db, Tx, artifacts, documents, events, revisions, threads};

/// What a link's secret is sealed for, so that no model key can be opened as one.
const PURPOSE: &str = "share link";

pub async fn create(caller: &Caller, shared: Shared, terms: ShareTerms, origin: &str) -> AppResult<Share> {
    let (thread, artifact) = match shared {
        Shared::Artifact(id) => (artifacts::thread_of(&mut caller.snapshot().await?, id).await?, Some(id)),
        Shared::Document(thread) => (thread, None),
    };
    let (mut tx, thread) = writing_in(caller, thread).await?;
    if terms.follow && terms.version.is_some() {
        return Err(AppError::invalid("A link either has a `version`, or has `follow`. Give one of them."));
    } else if terms.expires_at.is_some_and(|end| end <= Utc::now()) {
        return Err(AppError::invalid("`expires_at` is in the past."));
    }
    let (version, titles) = match terms.follow {
        true => (None, Titles::new()),
        false => pin(&mut tx, thread.id, artifact, terms.version).await?,
    };
    if let Some(id) = artifact {
        artifacts::reveal(&mut tx, thread, id).await?;
    }
    let secret = secrets::new_secret()?;
    let (secret_hash, sealed) = (secrets::digest(&secret), caller.app.vault.seal(&secret, PURPOSE)?);
    let link = NewLink { artifact, version, titles, expires_at: terms.expires_at, secret_hash, sealed };
    let id = shares::add(&mut tx, thread, link).await?;
    if terms.follow {
        events::append(&mut tx, thread, &Event::Shares).await?;
    }
    let link = shares::get(&mut tx, id).await?;
    tx.commit_with(with_address(&caller.app.vault, link, origin)).await
}

/// The version or revision that a link is to keep, and the names that it shows.
async fn pin(
    tx: &mut Tx,
    thread: ThreadId,
    artifact: Option<ArtifactId>,
    version: Option<i32>,
) -> AppResult<(Option<i32>, Titles)> {
    let (version, text, own) = match artifact {
        Some(id) => {
            let artifact = artifacts::get(tx, Pick { id, version }).await?;
            (artifact.version, artifact.prose().unwrap_or_default().to_owned(), Some((id, artifact.title)))
        }
        None => {
            let revision = version.unwrap_or(documents::revision(tx, thread).await?);
            (revision, revisions::text(tx, thread, revision).await?, None)
        }
    };
    let heads = embeds::named(tx, thread, &text, None).await?.figures.into_iter().filter_map(|(_, head)| head);
    Ok((Some(version), heads.filter(Head::is_data).map(|head| (head.id, head.title)).chain(own).collect()))
}

fn with_address(vault: &Vault, Sealed { share, sealed }: Sealed, origin: &str) -> Share {
    let secret = sealed.and_then(|sealed| vault.open(&sealed, PURPOSE));
    Share { url: secret.map(|secret| format!("{origin}/s/{secret}")), ..share }
}

/// The caller's own and all in the projects that they own: everywhere, in one project, or of one piece of work.
pub async fn list(
    caller: &Caller,
    project: Option<SpaceId>,
    of: Option<Shared>,
    cursor: Option<&str>,
    origin: &str,
) -> AppResult<Page<Share>> {
    let mut tx = super::projects::narrowed(caller, project).await?.snapshot().await?;
    match of {
        Some(Shared::Artifact(id)) => _ = artifacts::thread_of(&mut tx, id).await?,
        Some(Shared::Document(thread)) => _ = threads::get(&mut tx, thread).await?,
        None => {}
    }
    let Page { items, next } = shares::list(&mut tx, of, cursor).await?;
    Ok(Page { items: items.into_iter().map(|link| with_address(&caller.app.vault, link, origin)).collect(), next })
}

pub async fn followed(caller: &Caller, thread: ThreadId) -> AppResult<Vec<Shared>> {
    let mut tx = caller.snapshot().await?;
    threads::get(&mut tx, thread).await?;
    shares::followed(&mut tx, thread).await
}

pub async fn revoke(caller: &Caller, id: ShareId) -> AppResult<()> {
    let (thread, is_own) = shares::thread_of(&mut caller.snapshot().await?, id).await?;
    let mut tx = caller.begin_in(thread).await?;
    let (thread, _) = threads::lock_as(&mut tx, thread, if is_own { Role::Editor } else { Role::Owner }).await?;
    let share = shares::get(&mut tx, id).await?.share;
    shares::revoke(&mut tx, id).await?;
    if share.version.is_none() {
        events::append(&mut tx, thread, &Event::Shares).await?;
    }
    tx.commit().await
}

/// The last step of the upgrade to schema 6.
pub async fn seal_bare(db: &Db, vault: &Vault) -> AppResult<()> {
    shares::seal_bare(db, |secret| vault.seal(secret, PURPOSE)).await
}
