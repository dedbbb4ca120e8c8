//! The document as one Markdown file: its own text, with each embed and picture written out.

use std::collections::HashSet;

use base64::prelude::*;
use comrak::Arena;
use comrak::nodes::NodeValue;

use crate::domain::artifact::slides;
use crate::domain::document::picture;
use crate::domain::document::splice::{self, Splice};
use crate::domain::error::AppResult;
use crate::domain::text::markdown::{self, literal, plain_text};
use crate::server::render::{self, Drawing, Embeds, Placed};
use crate::server::runtime::internal;

/// A noncharacter, which stands for a tag's `<` so that the parser reads on behind it.
const TAG_START: &str = "\u{fde0}";

/// As [`write`], for a deck, whose notes and columns stay as they are written.
pub fn deck(text: &str, embeds: &Embeds) -> AppResult<String> {
    let disarm = |text: String, tag: &&str| text.replace(tag, &tag.replace('<', TAG_START));
    Ok(write(&slides::TAGS.iter().fold(slides::unfenced(text).into(), disarm), embeds)?.replace(TAG_START, "<"))
}

pub fn write(document: &str, embeds: &Embeds) -> AppResult<String> {
    let document = &*embeds.citations.as_footnotes(document);
    let arena = Arena::new();
    let root = markdown::parse_for_places(&arena, document);
    let places = markdown::Places::new(document);

    let (mut splices, mut pictures, mut tally, mut number) = (Vec::new(), String::new(), embeds.tally(), 0);
    let mut written = HashSet::new();
    for block in root.children() {
        // A table cannot stand inside a line, so it follows the block that embeds it.
        let mut after = String::new();
        for node in block
            .descendants()
            .filter(|node| !node.ancestors().skip(1).any(|outer| matches!(outer.data().value, NodeValue::Image(_))))
        {
            let whole = places.of(node);
            if let Some(id) = picture::at(node) {
                let (caption, held) = (literal(&plain_text(node)), embeds.pictures.get(&id));
                if let Some(picture) = held.filter(|_| written.insert(id)) {
                    pictures += &format!("\n[tandem-picture-{id}]: {}\n", picture.url());
                }
                splices.push(Splice::new(
                    whole,
                    held.map_or(caption.clone(), |_| format!("![{caption}][tandem-picture-{id}]")),
                ));
                continue;
            }
            let Some(Placed { title, note, drawing }) = Placed::at(node, &mut tally) else { continue };
            number += 1;
            let (title, mut rows) = (literal(&title), None);
            let inline = match drawing {
                Some(Drawing::Chart { drawn, numbers }) => {
                    pictures += &format!(
                        "\n[tandem-chart-{number}]: data:image/png;base64,{}\n",
                        BASE64_STANDARD.encode(render::chart::png(&drawn.standalone(true))?)
                    );
                    rows = numbers.as_ref();
                    format!("![{title}][tandem-chart-{number}]")
                }
                Some(Drawing::Table { first, .. }) => {
                    rows = Some(first);
                    format!("**{title}**")
                }
                Some(Drawing::Unfit(_)) | None => format!("**{title}**"),
            };
            splices.push(Splice::new(whole, inline));
            after.extend(rows.map(|rows| format!("\n{}", render::table::markdown(rows, usize::MAX))));
            after.extend((!note.is_empty()).then(|| format!("\n*{}*\n", literal(&note))));
        }
        if !after.is_empty() {
            let end = places.line_start(block.data().sourcepos.end.line);
            let before = if document[..end].ends_with('\n') { "" } else { "\n" };
            let gap = if document[end..].starts_with(['\n', '\r']) || end == document.len() { "" } else { "\n" };
            splices.push(Splice::new(end..end, [before, &after, gap].concat()));
        }
    }
    // The parser moves footnotes to the end.
    splices.sort_by_key(|splice| splice.at);
    let text = splice::apply(document, &splices).ok_or_else(|| internal("a document's embeds overlap"))?;
    Ok(if pictures.is_empty() { text } else { format!("{}\n{pictures}", text.trim_end()) })
}
