//! Making, listing and revoking share links, and what one shows.

use std::sync::Arc;

use chrono::Utc;

use super::{drawings, writing_in};
use crate::domain::artifact::{Artifact, Head, Pick};
use crate::domain::chat::event::Event;
use crate::domain::document::outline;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, ShareId, ThreadId};
use crate::domain::page::Page;
use crate::domain::share::{Share, ShareTerms, Shared};
use crate::server::app::{App, Caller};
use crate::server::auth::secrets;
use crate::server::auth::vault::Vault;
use crate::server::render::{self, Audience, Showing};
use crate::server::store::shares::{self, Grant, NewLink, Sealed, Titles};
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
    if let Some(id) = artifact {
        let head = artifacts::head(tx, Pick { id, version }).await?;
        return Ok((Some(head.version), Titles::from([(id, head.title)])));
    }
    let revision = version.unwrap_or(documents::revision(tx, thread).await?);
    let text = revisions::text(tx, thread, revision).await?;
    let heads = drawings::embedded(tx, thread, &text, None).await?.into_iter().filter_map(|(_, head)| head);
    Ok((Some(revision), heads.filter(Head::is_data).map(|head| (head.id, head.title)).collect()))
}

fn with_address(vault: &Vault, Sealed { share, sealed }: Sealed, origin: &str) -> Share {
    let secret = sealed.and_then(|sealed| vault.open(&sealed, PURPOSE));
    Share { url: secret.map(|secret| format!("{origin}/s/{secret}")), ..share }
}

/// All of the caller's, or those of one piece of work.
pub async fn list(caller: &Caller, of: Option<Shared>, cursor: Option<&str>, origin: &str) -> AppResult<Page<Share>> {
    let mut tx = caller.snapshot().await?;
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
    let share = shares::get(&mut caller.snapshot().await?, id).await?.share;
    let (mut tx, thread) = writing_in(caller, share.thread_id).await?;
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

pub async fn open(app: &Arc<App>, secret: &str) -> AppResult<Showing> {
    let gone = || AppError::NotFound("This link has expired, was revoked, or never existed.".into());
    let grant = shares::grant(&app.db, &secrets::digest(secret)).await?.ok_or_else(gone)?;
    let owner = Caller { app: app.clone(), user: grant.user_id };
    let showing = match grant.artifact_id {
        Some(id) => of_artifact(&owner, id, &grant).await,
        None => of_document(&owner, &grant).await,
    };
    showing.map_err(|error| if matches!(error, AppError::NotFound(_)) { gone() } else { error })
}

fn as_granted(head: Head, grant: &Grant) -> Head {
    Head { title: grant.titles.get(&head.id).cloned().unwrap_or(head.title), ..head }
}

async fn of_artifact(owner: &Caller, id: ArtifactId, grant: &Grant) -> AppResult<Showing> {
    let permit = owner.app.permits.readers.take(owner.user).await?;
    let head = artifacts::head(&mut owner.snapshot().await?, Pick { id, version: grant.version }).await?;
    let head = as_granted(head, grant);
    let draw = async {
        if let Some(html) = drawings::figure(owner, &head).await?.and_then(|figure| figure.shared()) {
            return Ok(Showing { title: head.name(), html: html.into(), fills: false });
        }
        let artifact = artifacts::get(&mut owner.snapshot().await?, head.pick()).await?;
        let artifact = Artifact { title: head.title.clone(), ..artifact };
        let fills = artifact.kind().is_some_and(|kind| kind.is_framed());
        permit.run(move || Showing { title: artifact.name(), html: render::shared(&artifact).into(), fills }).await
    };
    drawings::page(owner, &head, draw).await
}

async fn of_document(owner: &Caller, grant: &Grant) -> AppResult<Showing> {
    let (permit, thread) = (owner.app.permits.readers.take(owner.user).await?, grant.thread_id);
    let mut tx = owner.snapshot().await?;
    let (revision, text) = match grant.version {
        Some(revision) => (revision, revisions::text(&mut tx, thread, revision).await?),
        None => documents::get(&mut tx, thread).await.map(|document| (document.revision, document.content))?,
    };
    let embedded = drawings::embedded(&mut tx, thread, &text, grant.version.map(|_| grant.created_at)).await?;
    drop(tx);
    let embedded: Vec<_> =
        embedded.into_iter().map(|(pick, head)| (pick, head.map(|head| as_granted(head, grant)))).collect();
    let draw = async {
        let embeds = drawings::embeds(owner, embedded.clone()).await?;
        let render = move || {
            // A chat's title is often its first message, which is not being shared.
            let title = outline::headings(&text).into_iter().next().map_or("Document".into(), |heading| heading.text);
            Showing { title, html: render::prose(&embeds.document(&text, Audience::Reader)).into(), fills: false }
        };
        permit.run(render).await
    };
    drawings::page(owner, &(thread, revision, &embedded), draw).await
}
