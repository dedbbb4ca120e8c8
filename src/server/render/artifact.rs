//! An artifact as HTML, at each size at which one is shown.

use serde::Deserialize;

use super::figure::figcaption;
use super::{Audience, Drawing, Figure, code, markdown, options, prose, table};
use crate::domain::artifact::{Artifact, Pick};
use crate::domain::kind::{Kind, Text};
use crate::domain::options::Options;
use crate::domain::query::Source;
use crate::domain::table::Table;
use crate::domain::text::{escape_html, shorten};

pub const PREVIEW_LINES: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Size {
    Full,
    /// On a share link's page.
    Shared,
    Thumbnail,
}

pub fn unfit(artifact: &Artifact, why: &str) -> String {
    format!("This payload does not fit the type “{}”: {why}", artifact.artifact_type)
}

/// For the panel. `figure` is its own, if it is a chart. The error says why the payload cannot be drawn.
pub fn full(artifact: &Artifact, figure: Option<&Figure>) -> Result<String, String> {
    match figure.map(|figure| &figure.drawing) {
        Some(Drawing::Chart { drawn, .. }) => Ok(drawn.responsive(Some(Pick::at(artifact.id, artifact.version)))),
        Some(Drawing::Unfit(why)) => Err(why.clone()),
        Some(Drawing::Table { .. }) | None => draw(artifact, Size::Full),
    }
}

/// Any kind but a chart, which is shown from its [`Figure`].
fn draw(artifact: &Artifact, size: Size) -> Result<String, String> {
    let kind =
        artifact.kind().ok_or_else(|| format!("Tandem has no renderer for the type “{}”.", artifact.artifact_type))?;
    let unfit = |why: String| unfit(artifact, &why);
    if kind == Kind::Table {
        let whole = Table::read(&artifact.payload).map_err(unfit)?;
        // In the panel, the browser draws the rows that are in view.
        return Ok(if size == Size::Full { String::new() } else { table::html(&whole, whole.rows.len(), usize::MAX) });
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
    let caption = figcaption(Source::of(&artifact.payload).map(|source| source.caption_with_notes()).as_deref());
    let source = |listing: &str| format!("<div class=\"source\">{listing}</div>");
    match (artifact.kind(), draw(artifact, Size::Shared)) {
        (Some(kind), Ok(_)) if kind.is_framed() => format!(
            "<tandem-preview kind=\"{}\" mode=\"alone\" name=\"{}\" source=\"{}\"></tandem-preview>",
            kind.facts().artifact_type,
            escape_html(&artifact.name()),
            escape_html(&artifact.source())
        ),
        (Some(Kind::Table), Ok(html)) => prose(&format!("<figure class=\"embed of-table\">{html}{caption}</figure>")),
        (Some(Kind::Code), Ok(html)) => source(&html),
        (_, Ok(html)) => prose(&html),
        (_, Err(_)) => source(&code::listing(&artifact.source(), "json")),
    }
}

/// For one that has no [`Figure`] to show. It is empty for a kind that the frame shows.
pub fn thumbnail(artifact: &Artifact) -> String {
    match artifact.kind() {
        Some(kind) if kind.is_framed() && artifact.content().is_some() => String::new(),
        _ => {
            draw(artifact, Size::Thumbnail).unwrap_or_else(|_| code::listing(&shorten(&artifact.source(), 600), "json"))
        }
    }
}
