//! Making a share link, and what one shows.

use chrono::Utc;

use super::render::{self, Audience, Embeds};
use super::store::{artifacts, documents, revisions, shares, threads};
use super::{App, Caller, accounts, off_thread};
use crate::domain::artifact::Pick;
use crate::domain::error::{AppError, AppResult};
use crate::domain::outline;
use crate::domain::share::{Share, ShareTerms, Shared};

pub async fn create(caller: &Caller, shared: Shared, terms: ShareTerms, origin: &str) -> AppResult<Share> {
    let mut tx = caller.begin().await?;
    let (thread, artifact) = match shared {
        Shared::Artifact(id) => {
            (artifacts::get(&mut tx, Pick { id, version: terms.version }).await?.thread_id, Some(id))
        }
        Shared::Document(thread) => {
            let latest = documents::revision(&mut tx, thread).await?;
            if terms.version.is_some_and(|revision| !(0..=latest).contains(&revision)) {
                return Err(AppError::not_found("revision"));
            }
            (thread, None)
        }
    };
    if terms.expires_at.is_some_and(|end| end <= Utc::now()) {
        return Err(AppError::invalid("`expires_at` is in the past."));
    }
    let locked = threads::lock(&mut tx, thread).await?;
    if let Some(id) = artifact {
        artifacts::reveal(&mut tx, locked, id).await?;
    }
    let id = shares::add(&mut tx, thread, artifact, terms, &accounts::new_secret()?).await?;
    let share = shares::list(&mut tx, origin, Some(id)).await?.pop().ok_or_else(|| AppError::not_found("link"))?;
    tx.commit_with(share).await
}

/// What a reader is shown. It names no id, chat or person.
pub struct Showing {
    pub title: String,
    pub html: String,
    /// Whether it is a frame, which takes the whole window.
    pub fills: bool,
}

pub async fn open(app: &App, secret: &str) -> AppResult<Showing> {
    let gone = || AppError::NotFound("This link has expired, was revoked, or never existed.".into());
    let secret = Some(secret).filter(|secret| secret.bytes().all(|byte| byte.is_ascii_hexdigit())).ok_or_else(gone)?;
    let grant = shares::grant(&app.db, secret).await?.ok_or_else(gone)?;
    let mut tx = app.db.snapshot(grant.user_id).await?;
    if let Some(id) = grant.artifact_id {
        let artifact = artifacts::get(&mut tx, Pick { id, version: grant.version }).await?;
        drop(tx);
        let fills = artifact.kind().is_some_and(|kind| kind.is_framed());
        return off_thread(move || Showing { title: artifact.name(), html: render::shared(&artifact), fills }).await;
    }
    let text = match grant.version {
        Some(revision) => revisions::text(&mut tx, grant.thread_id, revision).await?,
        None => documents::get(&mut tx, grant.thread_id).await?.content,
    };
    let embeds = Embeds::load(&mut tx, grant.thread_id, &text, grant.version.map(|_| grant.created_at)).await?;
    drop(tx);
    off_thread(move || {
        // A chat's title is often its first message, which is not being shared.
        let title = outline::headings(&text).into_iter().next().map_or("Document".into(), |heading| heading.text);
        Showing { title, html: render::prose(&embeds.document(&text, Audience::Reader)), fills: false }
    })
    .await
}
