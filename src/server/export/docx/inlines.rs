//! A paragraph's words, links, pictures and footnotes.

use comrak::Node;
use comrak::nodes::{NodeLink, NodeValue};
use serde_json::{Value, json};

use super::{Tree, direction};
use crate::domain::error::AppResult;
use crate::domain::limits::MARKDOWN_DEPTH;
use crate::domain::text::markdown::html::at_plain_tags;
use crate::domain::text::markdown::plain_text;
use crate::server::export::figure::{self, Bitmap};
use crate::server::export::package::clean;
use crate::server::export::pandoc::{bare, formula, no_attributes, tag, words};
use crate::server::runtime::internal;

const PIXELS_PER_INCH: f64 = 96.0;
const TWIPS_PER_INCH: f64 = 1440.0;

/// A line as it is built. The plain tags that are open hold until they are closed.
#[derive(Default)]
pub struct Line {
    pub inlines: Vec<Value>,
    open: Vec<&'static str>,
}

impl Line {
    fn add(&mut self, inlines: Vec<Value>) {
        let marked = self.open.iter().fold(inlines, |inner, mark| vec![tag(mark, inner.into())]);
        self.inlines.extend(marked);
    }

    /// Raw HTML stays text, but for the plain tags.
    pub fn add_html(&mut self, html: &str) {
        for (text, tag) in at_plain_tags(html) {
            match tag {
                None => self.add(words(text)),
                Some(("br", true)) => self.add(words(&format!("{text}\n"))),
                Some((tag, is_on)) => {
                    self.add(words(text.trim_matches('\n')));
                    self.switch(tag, is_on);
                }
            }
        }
    }

    fn switch(&mut self, tag: &str, on: bool) {
        let mark = match tag {
            "b" | "mark" | "summary" | "kbd" => "Strong",
            "i" => "Emph",
            "u" => "Underline",
            "sub" => "Subscript",
            "sup" => "Superscript",
            _ => return,
        };
        self.open.retain(|open| *open != mark);
        self.open.extend(on.then_some(mark));
    }
}

impl<'a> Tree<'a> {
    pub(super) fn inlines(&mut self, parent: Node<'a>, depth: usize) -> AppResult<Vec<Value>> {
        let mut line = Line::default();
        for node in parent.children() {
            match &node.data().value {
                _ if depth > MARKDOWN_DEPTH => line.add(words(&plain_text(node))),
                NodeValue::HtmlInline(html) => line.add_html(html),
                _ => line.add(self.inline(node, depth + 1)?),
            }
        }
        Ok(line.inlines)
    }

    fn inline(&mut self, node: Node<'a>, depth: usize) -> AppResult<Vec<Value>> {
        let inline = match &node.data().value {
            NodeValue::Text(text) => return Ok(words(text)),
            NodeValue::SoftBreak => bare("Space"),
            NodeValue::LineBreak => bare("LineBreak"),
            NodeValue::Code(code) => {
                let code = tag("Code", json!([no_attributes(), clean(&code.literal)]));
                if self.has_rtl { direction::running("Span", false, vec![code]) } else { code }
            }
            NodeValue::Math(math) => formula(&math.literal, math.display_math),
            NodeValue::Strong(_) => tag("Strong", self.inlines(node, depth)?.into()),
            NodeValue::Emph(_) => tag("Emph", self.inlines(node, depth)?.into()),
            NodeValue::Strikethrough(_) => tag("Strikeout", self.inlines(node, depth)?.into()),
            NodeValue::Link(link) => return self.link(node, link, depth),
            NodeValue::Image(link) => match self.picture(node)? {
                Some(picture) => picture,
                None => return self.link(node, link, depth),
            },
            NodeValue::FootnoteReference(note) if self.in_note => return self.inner_note(&note.name, depth),
            NodeValue::FootnoteReference(note) => self.note(&note.name, depth)?,
            _ => return self.inlines(node, depth),
        };
        Ok(vec![inline])
    }

    fn link(&mut self, node: Node<'a>, link: &NodeLink, depth: usize) -> AppResult<Vec<Value>> {
        let inner = self.inlines(node, depth)?;
        let Some(url) = figure::address(&link.url) else { return Ok(inner) };
        let inner = if inner.is_empty() { words(&url) } else { inner };
        Ok(vec![tag("Link", json!([no_attributes(), inner, [url, ""]]))])
    }

    fn note(&mut self, name: &str, depth: usize) -> AppResult<Value> {
        let definition = self.notes.get(name).copied();
        self.in_note = true;
        self.inner_notes.clear();
        let blocks = definition.map(|definition| self.blocks(definition, depth)).transpose()?;
        self.in_note = false;
        let note = tag("Note", blocks.unwrap_or_default().into());
        let is_rtl = definition.is_some_and(|definition| direction::is_rtl(&plain_text(definition)));
        Ok(if self.has_rtl { direction::running("Span", is_rtl, vec![note]) } else { note })
    }

    /// Word has no note in a note, so it stands in brackets. Only once in each, since notes may refer to each other.
    fn inner_note(&mut self, name: &str, depth: usize) -> AppResult<Vec<Value>> {
        let definition = self.notes.get(name).copied().filter(|_| self.inner_notes.insert(name.into()));
        let mut inlines = Vec::new();
        for block in definition.into_iter().flat_map(|definition| definition.children()) {
            let is_paragraph = matches!(block.data().value, NodeValue::Paragraph);
            let inner = if is_paragraph { self.inlines(block, depth)? } else { words(&plain_text(block)) };
            inlines.extend([words(" ("), inner, words(")")].concat());
        }
        Ok(inlines)
    }

    pub(super) fn picture(&mut self, node: Node<'a>) -> AppResult<Option<Value>> {
        figure::picture(node, self.embeds).map_or(Ok(None), |bytes| self.image(&bytes, &plain_text(node)))
    }

    /// At its own size, or as much as fits the page above a caption. This is the one place that names a file to pandoc.
    pub(super) fn image(&mut self, bytes: &[u8], description: &str) -> AppResult<Option<Value>> {
        let Some(Bitmap { ending, width, height }) = Bitmap::of(bytes) else { return Ok(None) };
        let (across, down) = self.template.page.room(false);
        let [across, down] = [across, down * 85 / 100].map(|room| f64::from(room) / TWIPS_PER_INCH);
        let scale = PIXELS_PER_INCH.recip().min(across / width).min(down / height);
        self.pictures += 1;
        let name = format!("picture-{}.{ending}", self.pictures);
        std::fs::write(self.folder.join(&name), bytes).map_err(internal)?;
        let sides =
            json!([["width", format!("{:.3}in", width * scale)], ["height", format!("{:.3}in", height * scale)]]);
        Ok(Some(tag("Image", json!([["", [], sides], words(description), [name, ""]]))))
    }
}
