//! Charts and tables are drawn once for each version, one payload at a time, and kept in bounded memory. What is
//! kept is looked up by a [`Head`], which only a transaction that may read the artifact gets.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use chrono::{DateTime, Utc};

use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::{Artifact, ArtifactView, Head, Pick, Version};
use crate::domain::data::chart::Chart;
use crate::domain::document::embed;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::domain::limits::{self, DOCUMENT_DRAWINGS, DOCUMENT_FIGURES};
use crate::server::app::Caller;
use crate::server::render::{self, Audience, Embedded, Embeds, Figure, Showing};
use crate::server::store::{Tx, artifacts, threads};

/// A share link's page, which is made once for all its readers.
pub async fn page(
    caller: &Caller,
    made_from: impl Hash,
    draw: impl Future<Output = AppResult<Showing>>,
) -> AppResult<Showing> {
    let caches = &caller.app.caches;
    caches.pages.get_or_make(&caches.hasher.hash_one(made_from), draw).await
}

/// `None` unless it is a chart or a table.
pub async fn figure(caller: &Caller, head: &Head) -> AppResult<Option<Arc<Figure>>> {
    if !head.is_data() {
        return Ok(None);
    }
    drawn_once(caller, head.pick()).await.map(Some)
}

async fn drawn_once(caller: &Caller, version: Pick) -> AppResult<Arc<Figure>> {
    let draw = async {
        let permit = caller.app.permits.drawings.take(caller.user).await?;
        let artifact = artifacts::get(&mut caller.snapshot().await?, version).await?;
        caller.app.metrics.drawings.inc();
        permit.run(move || Arc::new(Figure::of(&artifact))).await
    };
    caller.app.caches.figures.get_or_make(&version, draw).await
}

/// For the panel.
pub async fn view(caller: &Caller, artifact: Artifact, versions: Vec<Version>) -> AppResult<ArtifactView> {
    let figure = match artifact.kind() {
        Some(Kind::Chart(_)) => Some(drawn_once(caller, Pick::at(artifact.id, artifact.version)).await?),
        _ => None,
    };
    caller.compute(move || ArtifactView { html: render::full(&artifact, figure.as_deref()), artifact, versions }).await
}

pub async fn thumbnail(caller: &Caller, head: &Head) -> AppResult<String> {
    if let Some(thumbnail) = figure(caller, head).await?.and_then(|figure| figure.thumbnail()) {
        return Ok(thumbnail);
    }
    let permit = caller.app.permits.drawings.take(caller.user).await?;
    let artifact = artifacts::get(&mut caller.snapshot().await?, head.pick()).await?;
    permit.run(move || render::thumbnail(&artifact)).await
}

/// A chart's layouts without some series, for a legend that was clicked.
pub async fn toggled(caller: &Caller, pick: Pick, hidden: Vec<usize>) -> AppResult<String> {
    let permit = caller.app.permits.drawings.take(caller.user).await?;
    let artifact = artifacts::get(&mut caller.snapshot().await?, pick).await?;
    let draw = move || Chart::of(&artifact).map(|chart| render::chart::Drawn::of(&chart, &hidden).layouts);
    permit.run(draw).await?.map_err(AppError::Invalid)
}

/// What a text's embeds point at in this thread, in order. One that names no version gets the latest, or the one
/// that was the latest at `as_of`.
pub async fn embedded(
    tx: &mut Tx,
    thread: ThreadId,
    text: &str,
    as_of: Option<DateTime<Utc>>,
) -> AppResult<Vec<(Pick, Option<Head>)>> {
    let mut picks = Vec::new();
    for (_, pick) in embed::links(text) {
        if picks.len() < DOCUMENT_FIGURES && !picks.contains(&pick) {
            picks.push(pick);
        }
    }
    let heads = artifacts::heads_within(tx, thread, &picks, as_of).await?;
    Ok(picks.into_iter().zip(heads).collect())
}

/// Draws as many of them as a document has room for.
pub async fn embeds(caller: &Caller, embedded: Vec<(Pick, Option<Head>)>) -> AppResult<Embeds> {
    let (mut embeds, mut bytes) = (Embeds::default(), 0);
    for (pick, head) in embedded {
        let found = match head {
            None => Embedded::Missing,
            Some(head) if !head.is_data() => Embedded::Other(head),
            Some(_) if bytes > DOCUMENT_DRAWINGS.bytes => Embedded::Crowded,
            Some(head) => match drawn_once(caller, head.pick()).await {
                Ok(figure) => {
                    bytes += figure.page_bytes();
                    Embedded::Figure(head, figure)
                }
                Err(AppError::NotFound(_)) => Embedded::Missing,
                Err(error) => return Err(error),
            },
        };
        embeds.0.insert(pick, found);
    }
    Ok(embeds)
}

/// For the app. `scope` keeps footnote ids apart from others on the page. A new chat has no thread yet.
pub async fn document(
    caller: &Caller,
    thread: Option<ThreadId>,
    text: String,
    scope: &'static str,
) -> AppResult<String> {
    limits::DOCUMENT.check(text.len())?;
    let mut found = Vec::new();
    if let Some(thread) = thread {
        let mut tx = caller.snapshot().await?;
        threads::get(&mut tx, thread).await?;
        found = embedded(&mut tx, thread, &text, None).await?;
    }
    let embeds = embeds(caller, found).await?;
    caller.compute(move || embeds.document(&text, Audience::Owner(scope))).await
}
