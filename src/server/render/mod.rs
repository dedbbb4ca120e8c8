//! The trusted renderers: what they return is the only markup that a payload puts in the app's page.

pub mod chart;
mod code;
pub mod diff;
mod embeds;
mod markdown;
pub mod table;

use serde::Deserialize;

use super::off_thread;
use super::store::{Tx, artifacts};
use crate::domain::artifact::{Artifact, ArtifactView, Pick, Version};
use crate::domain::chart::Chart;
use crate::domain::error::AppResult;
use crate::domain::kind::{Kind, Text};
use crate::domain::message::{Message, MessageView, Role, Status};
use crate::domain::options::{Candidate, Options};
use crate::domain::table::Table;
use crate::domain::text::{escape_html, shorten};

pub use embeds::document;

const PREVIEW_LINES: usize = 24;
const EMBEDDED_ROWS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Size {
    Full,
    /// In the document.
    Embedded,
    Thumbnail,
}

/// The error says why the payload cannot be drawn.
fn draw(artifact: &Artifact, size: Size) -> Result<String, String> {
    let kind =
        artifact.kind().ok_or_else(|| format!("Tandem has no renderer for the type “{}”.", artifact.artifact_type))?;
    let unfit = |why: String| format!("This payload does not fit the type “{}”: {why}", artifact.artifact_type);
    if let Kind::Chart(kind) = kind {
        let chart = Chart::read(kind, &artifact.payload).map_err(unfit)?;
        let stored = Some(Pick::at(artifact.id, artifact.version));
        return Ok(if size == Size::Thumbnail { chart::thumbnail(&chart) } else { chart::responsive(&chart, stored) });
    }
    if kind == Kind::Table {
        let rows = Table::read(&artifact.payload).map_err(unfit)?;
        return Ok(match size {
            // The browser draws the rows that are in view.
            Size::Full => String::new(),
            Size::Embedded => table::html(&rows, EMBEDDED_ROWS),
            Size::Thumbnail => table::html(&rows, PREVIEW_LINES),
        });
    }
    if kind == Kind::Options {
        let Options { options, picked, .. } =
            Options::deserialize(&artifact.payload).map_err(|error| unfit(format!("{error}.")))?;
        let card = |(index, option): (usize, &Candidate)| {
            let (label, body) = (
                escape_html(&option.label),
                markdown::document(&option.content, &format!("a{}-{index}-", artifact.id)),
            );
            let (pressed, action) = if picked == Some(index) { (true, "In use") } else { (false, "Use this") };
            format!(
                "<section class=\"option\" aria-label=\"{label}\"><h3 dir=\"auto\">{label}</h3><div class=\"prose\" dir=\"auto\">{body}</div>\
                 <button type=\"button\" class=\"button\" data-option=\"{index}\" aria-pressed=\"{pressed}\">{action}</button></section>"
            )
        };
        return Ok(options.iter().enumerate().map(card).collect());
    }
    let mut text = Text::deserialize(&artifact.payload).map_err(|error| unfit(format!("{error}.")))?.content;
    if size == Size::Thumbnail {
        text = text.split_inclusive('\n').take(PREVIEW_LINES).map(|line| shorten(line, 600)).collect();
    }
    Ok(match kind {
        Kind::Markdown | Kind::Document => markdown::document(&text, &format!("a{}-", artifact.id)),
        // For a kind that runs in the frame, this is its source tab.
        _ => code::listing(&text, artifact.source_language()),
    })
}

pub async fn artifact_view(artifact: Artifact, versions: Vec<Version>) -> AppResult<ArtifactView> {
    off_thread(move || ArtifactView { html: draw(&artifact, Size::Full), artifact, versions }).await
}

/// Gives up the connection before it draws.
pub async fn load_artifact_view(mut tx: Tx, pick: Pick) -> AppResult<ArtifactView> {
    let artifact = artifacts::get(&mut tx, pick).await?;
    let versions = artifacts::versions(&mut tx, pick.id).await?;
    drop(tx);
    artifact_view(artifact, versions).await
}

/// Empty for a kind that the frame shows.
pub async fn thumbnail(artifact: Artifact) -> AppResult<String> {
    off_thread(move || match artifact.kind() {
        Some(kind) if kind.is_framed() && artifact.content().is_some() => String::new(),
        _ => draw(&artifact, Size::Thumbnail)
            .unwrap_or_else(|_| code::listing(&shorten(&artifact.source(), 600), "json")),
    })
    .await
}

pub async fn message_views(messages: Vec<Message>) -> AppResult<Vec<MessageView>> {
    let view = |message: Message| {
        let finished = message.role == Role::Assistant && message.status != Status::Running;
        MessageView { html: if finished { markdown::reply(&message) } else { Vec::new() }, message }
    };
    off_thread(move || messages.into_iter().map(view).collect()).await
}
