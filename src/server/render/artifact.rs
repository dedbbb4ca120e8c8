//! An artifact as HTML, at each size at which one is shown.

use serde::Deserialize;

use super::{Audience, chart, code, markdown, options, prose, table};
use crate::domain::artifact::{Artifact, ArtifactView, Pick};
use crate::domain::chart::Chart;
use crate::domain::error::AppResult;
use crate::domain::kind::{Kind, Text};
use crate::domain::options::Options;
use crate::domain::query::Source;
use crate::domain::table::Table;
use crate::domain::text::{escape_html, shorten};
use crate::server::off_thread;
use crate::server::store::{Tx, artifacts};

const PREVIEW_LINES: usize = 24;
const EMBEDDED_ROWS: usize = 100;

/// How much of a table a shared or exported document has.
pub fn outside_rows(table: &Table) -> usize {
    (20_000 / table.columns.len().max(1)).min(2_000)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Full,
    /// In the document.
    Embedded,
    /// In a document outside the app.
    Outside,
    /// On a share link's page.
    Shared,
    Thumbnail,
}

/// The error says why the payload cannot be drawn.
pub fn draw(artifact: &Artifact, size: Size) -> Result<String, String> {
    let kind =
        artifact.kind().ok_or_else(|| format!("Tandem has no renderer for the type “{}”.", artifact.artifact_type))?;
    let unfit = |why: String| format!("This payload does not fit the type “{}”: {why}", artifact.artifact_type);
    if let Kind::Chart(kind) = kind {
        let chart = Chart::read(kind, &artifact.payload).map_err(unfit)?;
        let stored = matches!(size, Size::Full | Size::Embedded).then_some(Pick::at(artifact.id, artifact.version));
        return Ok(if size == Size::Thumbnail { chart::thumbnail(&chart) } else { chart::responsive(&chart, stored) });
    }
    if kind == Kind::Table {
        let rows = Table::read(&artifact.payload).map_err(unfit)?;
        return Ok(match size {
            // The browser draws the rows that are in view.
            Size::Full => String::new(),
            Size::Embedded => table::html(&rows, EMBEDDED_ROWS),
            Size::Outside => table::html(&rows, outside_rows(&rows)),
            Size::Shared => table::html(&rows, usize::MAX),
            Size::Thumbnail => table::html(&rows, PREVIEW_LINES),
        });
    }
    let prose = |text: &str, part: &str| match size {
        Size::Shared => markdown::document(text, Audience::Reader),
        _ => markdown::document(text, Audience::Owner(&format!("a{}-{part}", artifact.id))),
    };
    if kind == Kind::Options {
        let options = Options::deserialize(&artifact.payload).map_err(|error| unfit(format!("{error}.")))?;
        return Ok(options::html(&options, size == Size::Shared, prose));
    }
    // Any other kind is drawn by its renderer in the browser, and is JSON elsewhere.
    if !kind.is_text() {
        return if size == Size::Full { Ok(String::new()) } else { Err("This is drawn only in the app.".into()) };
    }
    let mut text = Text::deserialize(&artifact.payload).map_err(|error| unfit(format!("{error}.")))?.content;
    if size == Size::Thumbnail {
        text = text.split_inclusive('\n').take(PREVIEW_LINES).map(|line| shorten(line, 600)).collect();
    }
    Ok(match kind {
        Kind::Markdown | Kind::Document => prose(&text, ""),
        // For a kind that runs in the frame, this is its source tab.
        _ => code::listing(&text, artifact.source_language()),
    })
}

/// For a share link's page. A preview there has no artifact's id, and so none of its stored data.
pub fn shared(artifact: &Artifact) -> String {
    let caption = Source::of(&artifact.payload).map(|source| escape_html(&source.caption_with_notes()));
    let caption = caption.map(|caption| format!("<figcaption>{caption}</figcaption>")).unwrap_or_default();
    let source = |listing: &str| format!("<div class=\"source\">{listing}</div>");
    match (artifact.kind(), draw(artifact, Size::Shared)) {
        (Some(kind), Ok(_)) if kind.is_framed() => format!(
            "<tandem-preview kind=\"{}\" mode=\"alone\" name=\"{}\" source=\"{}\"></tandem-preview>",
            kind.facts().artifact_type,
            escape_html(&artifact.name()),
            escape_html(&artifact.source())
        ),
        (Some(Kind::Table), Ok(html)) => prose(&format!("<figure class=\"embed of-table\">{html}{caption}</figure>")),
        (Some(Kind::Chart(_)), Ok(html)) => format!("<figure class=\"embed\">{html}{caption}</figure>"),
        (Some(Kind::Code), Ok(html)) => source(&html),
        (_, Ok(html)) => prose(&html),
        (_, Err(_)) => source(&code::listing(&artifact.source(), "json")),
    }
}

/// Gives up the transaction before it draws.
pub async fn artifact_view(mut tx: Tx, artifact: Artifact) -> AppResult<ArtifactView> {
    let versions = artifacts::versions(&mut tx, artifact.id).await?;
    drop(tx);
    off_thread(move || ArtifactView { html: draw(&artifact, Size::Full), artifact, versions }).await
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
