//! A paragraph's words, links, pictures and footnotes.

use base64::prelude::*;
use comrak::Node;
use comrak::nodes::{NodeLink, NodeValue};
use serde_json::{Value, json};

use super::{Tree, bare, no_attributes, tag};
use crate::domain::document::picture;
use crate::domain::error::AppResult;
use crate::domain::limits::MARKDOWN_DEPTH;
use crate::domain::text::markdown::html::{PLAIN_TAGS, scheme};
use crate::domain::text::markdown::plain_text;
use crate::server::render::Picture;
use crate::server::runtime::internal;

/// The room for a picture on a page, in inches.
const ROOM: (f64, f64) = (6.3, 8.4);
const PIXELS_PER_INCH: f64 = 96.0;

/// XML cannot hold control characters.
pub fn clean(text: &str) -> String {
    text.replace(|c: char| (c.is_control() && !"\n\t".contains(c)) || matches!(c, '\u{fffe}' | '\u{ffff}'), "")
}

pub fn words(text: &str) -> Vec<Value> {
    let lines = text.split('\n').flat_map(|line| [bare("LineBreak"), tag("Str", clean(line).into())]);
    lines.skip(1).filter(|inline| inline["c"] != "").collect()
}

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
        for piece in html.split_inclusive('>') {
            let tagged = piece
                .rsplit_once('<')
                .and_then(|(before, tag)| Some((before, tag.strip_suffix('>')?.trim_end_matches([' ', '/']))));
            match tagged.filter(|(_, tag)| PLAIN_TAGS.contains(&tag.trim_start_matches('/'))) {
                None => self.add(words(piece)),
                Some((before, "br")) => self.add(words(&format!("{before}\n"))),
                Some((before, tag)) => {
                    self.add(words(before.trim_matches('\n')));
                    self.switch(tag.trim_start_matches('/'), !tag.starts_with('/'));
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
            NodeValue::Code(code) => tag("Code", json!([no_attributes(), clean(&code.literal)])),
            NodeValue::Math(math) => tag(
                "Math",
                json!([bare(if math.display_math { "DisplayMath" } else { "InlineMath" }), clean(math.literal.trim())]),
            ),
            NodeValue::Strong(_) => tag("Strong", self.inlines(node, depth)?.into()),
            NodeValue::Emph(_) => tag("Emph", self.inlines(node, depth)?.into()),
            NodeValue::Strikethrough(_) => tag("Strikeout", self.inlines(node, depth)?.into()),
            NodeValue::Link(link) => return self.link(node, link, depth),
            NodeValue::Image(link) => match self.picture(node)? {
                Some(picture) => picture,
                None => return self.link(node, link, depth),
            },
            NodeValue::FootnoteReference(note) if !self.in_note => self.note(&note.name, depth)?,
            _ => return self.inlines(node, depth),
        };
        Ok(vec![inline])
    }

    fn link(&mut self, node: Node<'a>, link: &NodeLink, depth: usize) -> AppResult<Vec<Value>> {
        let inner = self.inlines(node, depth)?;
        let url =
            url::Url::parse(&link.url).ok().filter(|_| matches!(&*scheme(&link.url), "http" | "https" | "mailto"));
        let Some(url) = url.map(String::from) else { return Ok(inner) };
        let inner = if inner.is_empty() { words(&url) } else { inner };
        Ok(vec![tag("Link", json!([no_attributes(), inner, [url, ""]]))])
    }

    fn note(&mut self, name: &str, depth: usize) -> AppResult<Value> {
        self.in_note = true;
        let blocks = self.notes.get(name).copied().map(|definition| self.blocks(definition, depth)).transpose()?;
        self.in_note = false;
        Ok(tag("Note", blocks.unwrap_or_default().into()))
    }

    /// One that the chat holds, or that is written out in the text.
    pub(super) fn picture(&mut self, node: Node<'a>) -> AppResult<Option<Value>> {
        if let Some(Picture::Whole(file)) = picture::at(node).and_then(|id| self.embeds.pictures.get(&id)) {
            return self.image(&file.bytes, &plain_text(node));
        }
        let NodeValue::Image(link) = &node.data().value else { return Ok(None) };
        let written = link
            .url
            .strip_prefix("data:image/")
            .and_then(|url| BASE64_STANDARD.decode(url.split_once(";base64,")?.1).ok());
        written.map_or(Ok(None), |bytes| self.image(&bytes, &plain_text(node)))
    }

    /// At its own size, or as much as fits the page. This is the one place that names a file to pandoc.
    pub(super) fn image(&mut self, bytes: &[u8], description: &str) -> AppResult<Option<Value>> {
        use imagesize::ImageType::{Gif, Jpeg, Png, Webp};
        let ending = match imagesize::image_type(bytes) {
            Ok(Png) => "png",
            Ok(Jpeg) => "jpg",
            Ok(Gif) => "gif",
            Ok(Webp) => "webp",
            _ => return Ok(None),
        };
        let Ok(size) = imagesize::blob_size(bytes) else { return Ok(None) };
        let (width, height) = (size.width as f64, size.height as f64);
        let scale = PIXELS_PER_INCH.recip().min(ROOM.0 / width).min(ROOM.1 / height);
        self.pictures += 1;
        let name = format!("picture-{}.{ending}", self.pictures);
        std::fs::write(self.folder.join(&name), bytes).map_err(internal)?;
        let sides =
            json!([["width", format!("{:.3}in", width * scale)], ["height", format!("{:.3}in", height * scale)]]);
        Ok(Some(tag("Image", json!([["", [], sides], words(description), [name, ""]]))))
    }
}
