//! Charts and tables are drawn once for each version, one payload at a time, and kept in bounded memory. What is
//! kept is looked up by a [`Head`], which only a transaction that may read the artifact gets.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use super::embeds::{self, For};
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::slides::Deck;
use crate::domain::artifact::{Head, Pick};
use crate::domain::data::chart::Chart;
use crate::domain::document::number;
use crate::domain::error::{AppError, AppResult};
use crate::server::app::Caller;
use crate::server::render::{self, Audience, Figure, Showing};
use crate::server::store::artifacts;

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

pub async fn drawn_once(caller: &Caller, version: Pick) -> AppResult<Arc<Figure>> {
    let draw = async {
        let permit = caller.app.permits.drawings.take(caller.user).await?;
        let artifact = artifacts::get(&mut caller.snapshot().await?, version).await?;
        caller.app.metrics.drawings.inc();
        permit.run(move || Arc::new(Figure::of(&artifact))).await
    };
    caller.app.caches.figures.get_or_make(&version, draw).await
}

pub async fn thumbnail(caller: &Caller, head: &Head) -> AppResult<String> {
    if let Some(thumbnail) = figure(caller, head).await?.and_then(|figure| figure.thumbnail()) {
        return Ok(thumbnail);
    }
    let permit = caller.app.permits.drawings.take(caller.user).await?;
    let mut artifact = artifacts::get(&mut caller.snapshot().await?, head.pick()).await?;
    let is_deck = artifact.kind() == Some(Kind::Slides);
    let Some(text) = artifact.prose().filter(|text| is_deck || number::has_any(text)).map(str::to_owned) else {
        return permit.run(move || render::thumbnail(&artifact)).await;
    };
    if !is_deck {
        drop(permit);
        let figures = super::numbers::in_text(caller, artifact.thread_id, &text).await?;
        artifact.payload["content"] = caller.compute(move || figures.as_plain(&text).into()).await?;
        return caller.compute(move || render::thumbnail(&artifact)).await;
    }
    let first = permit.run(move || Deck::read(&text).slides.into_iter().next().unwrap_or_default().body).await?;
    let embeds = embeds::of(caller, artifact.thread_id, &first, For::App).await?;
    caller.compute(move || render::slides::html(&first, &embeds, Audience::File)).await
}

/// A chart's layouts without some series, for a legend that was clicked.
pub async fn toggled(caller: &Caller, pick: Pick, hidden: Vec<usize>) -> AppResult<String> {
    let permit = caller.app.permits.drawings.take(caller.user).await?;
    let artifact = artifacts::get(&mut caller.snapshot().await?, pick).await?;
    let draw = move || Chart::of(&artifact).map(|chart| render::chart::Drawn::of(&chart, &hidden).layouts);
    permit.run(draw).await?.map_err(AppError::Invalid)
}
