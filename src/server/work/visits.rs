//! What someone who has a share link is shown. It is read as the link's maker, and only what the link grants.

use std::sync::Arc;

use super::drawings;
use super::embeds::{self, For};
use crate::domain::artifact::kind::{Form, Kind};
use crate::domain::artifact::slides::Deck;
use crate::domain::artifact::{Artifact, Head, Pick};
use crate::domain::chat::attachment::File;
use crate::domain::document::{outline, picture};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, PictureId};
use crate::server::app::{App, Caller};
use crate::server::auth::secrets;
use crate::server::render::{self, Audience, Showing};
use crate::server::store::shares::{self, Grant};
use crate::server::store::{Tx, artifacts, documents, revisions};

fn gone() -> AppError {
    AppError::NotFound("This link has expired, was revoked, or never existed.".into())
}

fn gone_if_missing(error: AppError) -> AppError {
    if matches!(error, AppError::NotFound(_)) { gone() } else { error }
}

async fn granted(app: &Arc<App>, secret: &str) -> AppResult<(Caller, Grant)> {
    let grant = shares::grant(&app.db, &secrets::digest(secret)).await?.ok_or_else(gone)?;
    Ok((Caller::new(app, grant.user_id).within(grant.space_id), grant))
}

pub async fn page(app: &Arc<App>, secret: &str) -> AppResult<Showing> {
    let (owner, grant) = granted(app, secret).await?;
    let showing = match grant.artifact_id {
        Some(id) => of_artifact(&owner, id, &grant).await,
        None => of_prose(&owner, &grant, Kind::Document, None).await,
    };
    showing.map_err(gone_if_missing)
}

/// Only one that the shared text shows.
pub async fn picture(app: &Arc<App>, secret: &str, id: PictureId) -> AppResult<File> {
    let (owner, grant) = granted(app, secret).await?;
    let permit = app.permits.readers.take(owner.user).await?;
    let (kind, text) = text(&mut owner.snapshot().await?, &grant).await.map_err(gone_if_missing)?;
    let is_shown = move || match kind {
        Some(Kind::Slides) => Deck::read(&text).slides.iter().any(|slide| picture::is_shown(&slide.body, id)),
        _ => picture::is_shown(&text, id),
    };
    if !permit.run(is_shown).await? {
        return Err(AppError::not_found("picture"));
    }
    super::pictures::get(&owner, grant.thread_id, id).await
}

/// An artifact's kind, and the markdown that a link shows. That is empty for an artifact that is not prose.
async fn text(tx: &mut Tx, grant: &Grant) -> AppResult<(Option<Kind>, String)> {
    Ok(match (grant.artifact_id, grant.version) {
        (Some(id), version) => {
            let artifact = artifacts::get(tx, Pick { id, version }).await?;
            (artifact.kind(), artifact.prose().unwrap_or_default().into())
        }
        (None, Some(revision)) => (None, revisions::text(tx, grant.thread_id, revision).await?),
        (None, None) => (None, documents::get(tx, grant.thread_id).await?.content),
    })
}

fn as_granted(head: Head, grant: &Grant) -> Head {
    Head { title: grant.titles.get(&head.id).cloned().unwrap_or(head.title), ..head }
}

async fn of_artifact(owner: &Caller, id: ArtifactId, grant: &Grant) -> AppResult<Showing> {
    let permit = owner.app.permits.readers.take(owner.user).await?;
    let head = artifacts::head(&mut owner.snapshot().await?, Pick { id, version: grant.version }).await?;
    let head = as_granted(head, grant);
    if let Some(kind) = Kind::of(&head.artifact_type).filter(|kind| kind.facts().form == Form::Prose)
        && artifacts::get(&mut owner.snapshot().await?, head.pick()).await?.prose().is_some()
    {
        drop(permit);
        return of_prose(owner, grant, kind, Some(head.name())).await;
    }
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

/// A document has no `title` of its own. Its chat's is often the first message, which is not being shared.
async fn of_prose(owner: &Caller, grant: &Grant, kind: Kind, title: Option<String>) -> AppResult<Showing> {
    let permit = owner.app.permits.readers.take(owner.user).await?;
    let mut tx = owner.snapshot().await?;
    let text: Arc<str> = text(&mut tx, grant).await?.1.into();
    let mut named = embeds::named(&mut tx, grant.thread_id, &text, grant.version.map(|_| grant.created_at)).await?;
    drop(tx);
    for (_, head) in &mut named.figures {
        *head = head.take().filter(|_| grant.shows_embeds).map(|head| as_granted(head, grant));
    }
    let made_from = (kind.facts().artifact_type, title.clone(), text.clone(), named.clone());
    let draw = async {
        let embeds = embeds::load(owner, &text, named, For::Link).await?;
        let render = move || {
            let heading = || outline::headings(&embeds.citations.numbers.as_plain(&text)).into_iter().next();
            let title = title.or_else(|| heading().map(|heading| heading.text));
            let html = render::prose(&render::written(kind, &text, &embeds, Audience::Reader));
            Showing { title: title.unwrap_or("Document".into()), html: html.into(), fills: false }
        };
        permit.run(render).await
    };
    drawings::page(owner, made_from, draw).await
}
