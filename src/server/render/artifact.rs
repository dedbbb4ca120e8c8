//! An artifact as HTML, at each size at which one is shown.

use serde::Deserialize;

use super::figure::figcaption;
use super::{Audience, Drawing, Embeds, Figure, code, markdown, options, prose, slides, table};
use crate::domain::artifact::files::{File, Files};
use crate::domain::artifact::kind::{Form, Kind, Text};
use crate::domain::artifact::options::Options;
use crate::domain::artifact::{Artifact, Pick, data};
use crate::domain::data::query::Source;
use crate::domain::data::table::Table;
use crate::domain::text::{counted, escape_html, shorten};

pub const PREVIEW_LINES: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Size {
    Full,
    /// On a share link's page.
    Shared,
    Thumbnail,
}

pub fn unfit(artifact: &Artifact, why: &str) -> String {
    format!("This artifact's content does not fit the type “{}”: {why}", artifact.artifact_type)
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
    let prose = |text: &str, part: &str| match size {
        Size::Shared => markdown::document(text, Audience::Reader),
        Size::Full | Size::Thumbnail => markdown::document(text, Audience::Owner(&format!("a{}-{part}", artifact.id))),
    };
    let text = || {
        let text = Text::deserialize(&artifact.payload).map_err(|error| unfit(format!("{error}.")))?.content;
        let opening = || text.split_inclusive('\n').take(PREVIEW_LINES).map(|line| shorten(line, 600)).collect();
        Ok::<_, String>(if size == Size::Thumbnail { opening() } else { text })
    };
    match kind {
        Kind::Chart(_) => Err("A chart is shown from its drawing.".into()),
        Kind::Table => {
            let whole = Table::read(&artifact.payload).map_err(unfit)?;
            // In the panel, the browser draws the rows that are in view.
            Ok(if size == Size::Full { String::new() } else { table::html(&whole, whole.rows.len(), usize::MAX) })
        }
        Kind::Options => {
            let options = Options::deserialize(&artifact.payload).map_err(|error| unfit(format!("{error}.")))?;
            Ok(options::html(&options, size == Size::Shared, prose))
        }
        Kind::Markdown | Kind::Document => Ok(prose(&text()?, "")),
        Kind::Slides => Ok(slides::html(&text()?, &Embeds::default(), Audience::Reader)),
        // For a kind that runs in the frame, this is its source tab.
        Kind::Code | Kind::Html | Kind::Design | Kind::Svg | Kind::Mermaid | Kind::React => {
            match artifact.files().filter(Files::are_several) {
                Some(files) => Ok(files.all.iter().map(listed).collect()),
                None => Ok(code::listing(&text()?, artifact.source_language())),
            }
        }
    }
}

fn listed(file: &File) -> String {
    format!(
        "<details class=\"file\" name=\"file\"><summary>{} <small>{}</small></summary>{}</details>",
        escape_html(&file.path),
        counted(file.text.lines().count(), "line"),
        code::listing(&file.text, &file.language())
    )
}

/// For a share link's page. A preview there has no artifact's id, and so none of its stored data.
pub fn shared(artifact: &Artifact) -> String {
    let caption = figcaption(Source::of(&artifact.payload).map(|source| source.caption_with_notes()).as_deref());
    let source = |listing: &str| format!("<div class=\"source\">{listing}</div>");
    let (Some(kind), Ok(html)) = (artifact.kind(), draw(artifact, Size::Shared)) else {
        return source(&code::listing(&artifact.source(), "json"));
    };
    match kind.facts().form {
        Form::Markup | Form::Program => format!(
            "<tandem-preview kind=\"{}\" mode=\"alone\" name=\"{}\" source=\"{}\" data=\"{}\"></tandem-preview>",
            kind.facts().artifact_type,
            escape_html(&artifact.name()),
            escape_html(&artifact.source()),
            escape_html(&data::for_page(artifact))
        ),
        Form::Rows => prose(&format!("<figure class=\"embed of-table\">{html}{caption}</figure>")),
        Form::Source => source(&html),
        Form::Prose | Form::Other => prose(&html),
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
