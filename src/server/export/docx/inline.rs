//! A paragraph's words, links, pictures and footnotes, as Word's runs.

use base64::prelude::*;
use comrak::Node;
use comrak::nodes::{NodeLink, NodeValue};
use docx_rs::*;

use super::styles::TEXT_WIDTH;
use crate::domain::document::embed;
use crate::domain::limits::MARKDOWN_DEPTH;
use crate::domain::text::markdown::html::{PLAIN_TAGS, scheme};
use crate::domain::text::markdown::plain_text;

const EMU_PER_TWIP: f64 = 635.0;
const EMU_PER_PIXEL: f64 = 9_525.0;

#[derive(Clone, Default)]
pub struct Marks {
    bold: bool,
    italic: bool,
    struck: bool,
    underlined: bool,
    code: bool,
    shift: Option<VertAlignType>,
    link: Option<String>,
    /// A footnote can hold no link, picture or further note.
    in_note: bool,
    depth: usize,
}

impl Marks {
    pub fn heavy(bold: bool) -> Self {
        Self { bold, ..Self::default() }
    }

    /// XML cannot hold control characters.
    pub fn run(&self, text: &str) -> Run {
        let mut run = Run::new();
        for piece in text.split_inclusive(['\n', '\t']) {
            run = run.add_text(piece.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), ""));
            run = match piece.bytes().last() {
                Some(b'\n') => run.add_break(BreakType::TextWrapping),
                Some(b'\t') => run.add_tab(),
                _ => run,
            };
        }
        type Mark = fn(Run) -> Run;
        let marks: [(bool, Mark); 6] = [
            (self.bold, Run::bold),
            (self.italic, Run::italic),
            (self.struck, Run::strike),
            (self.underlined, |run| run.underline("single")),
            (self.code, |run| run.style("CodeText")),
            (self.link.is_some(), |run| run.style("Hyperlink")),
        ];
        run = marks.into_iter().filter(|mark| mark.0).fold(run, |run, mark| mark.1(run));
        if let Some(shift) = self.shift {
            run.run_property = run.run_property.vert_align(shift);
        }
        run
    }

    fn put(&self, paragraph: Paragraph, run: Run) -> Paragraph {
        match &self.link {
            Some(url) => paragraph.add_hyperlink(Hyperlink::new(url, HyperlinkType::External).add_run(run)),
            None => paragraph.add_run(run),
        }
    }

    fn text(&self, paragraph: Paragraph, text: &str) -> Paragraph {
        self.put(paragraph, self.run(text))
    }

    fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut marks = Self { depth: self.depth + 1, ..self.clone() };
        change(&mut marks);
        marks
    }

    /// One of the plain tags, which holds until it is closed.
    fn take_tag(&mut self, name: &str, on: bool) {
        match name {
            "b" | "mark" | "summary" => self.bold = on,
            "i" => self.italic = on,
            "u" => self.underlined = on,
            "kbd" => self.code = on,
            "sub" => self.shift = on.then_some(VertAlignType::SubScript),
            "sup" => self.shift = on.then_some(VertAlignType::SuperScript),
            _ => {}
        }
    }

    /// Raw HTML stays text, but for the plain tags.
    pub fn html(&mut self, mut paragraph: Paragraph, html: &str) -> Paragraph {
        for piece in html.split_inclusive('>') {
            let tag = piece
                .rsplit_once('<')
                .and_then(|(before, tag)| Some((before, tag.strip_suffix('>')?.trim_end_matches([' ', '/']))));
            paragraph = match tag.filter(|(_, tag)| PLAIN_TAGS.contains(&tag.trim_start_matches('/'))) {
                None => self.text(paragraph, piece),
                Some((before, "br")) => self.text(paragraph, &format!("{before}\n")),
                Some((before, tag)) => {
                    let paragraph = self.text(paragraph, before.trim_matches('\n'));
                    self.take_tag(tag.trim_start_matches('/'), !tag.starts_with('/'));
                    paragraph
                }
            };
        }
        paragraph
    }

    pub fn fill(mut self, mut paragraph: Paragraph, parent: Node<'_>) -> Paragraph {
        for node in parent.children() {
            paragraph = match &node.data().value {
                _ if self.depth > MARKDOWN_DEPTH => self.text(paragraph, &plain_text(node)),
                NodeValue::Text(text) => self.text(paragraph, text),
                NodeValue::LineBreak => self.text(paragraph, "\n"),
                NodeValue::HtmlInline(html) => self.html(paragraph, html),
                NodeValue::Code(code) => self.with(|marks| marks.code = true).text(paragraph, &code.literal),
                NodeValue::Math(math) => self.with(|marks| marks.code = true).text(paragraph, math.literal.trim()),
                NodeValue::Strong(_) => self.with(|marks| marks.bold = true).fill(paragraph, node),
                NodeValue::Emph(_) => self.with(|marks| marks.italic = true).fill(paragraph, node),
                NodeValue::Strikethrough(_) => self.with(|marks| marks.struck = true).fill(paragraph, node),
                NodeValue::Link(link) => self.linked(paragraph, node, link),
                // The block that holds it draws it.
                NodeValue::Image(link) if link.url.starts_with(embed::SCHEME) => {
                    self.text(paragraph, &plain_text(node))
                }
                NodeValue::Image(link) => match inline_picture(&link.url).filter(|_| !self.in_note) {
                    Some(picture) => self.put(paragraph, picture),
                    None => self.linked(paragraph, node, link),
                },
                NodeValue::FootnoteReference(note) if !self.in_note => paragraph.add_run(footnote(node, &note.name)),
                _ => self.with(|_| ()).fill(paragraph, node),
            };
        }
        paragraph
    }

    fn linked(&self, paragraph: Paragraph, node: Node<'_>, link: &NodeLink) -> Paragraph {
        let url =
            url::Url::parse(&link.url).ok().filter(|_| matches!(&*scheme(&link.url), "http" | "https" | "mailto"));
        let url = url.map(String::from);
        let inner = self.with(|marks| marks.link = url.clone().filter(|_| !self.in_note));
        match url {
            Some(url) if node.first_child().is_none() => inner.text(paragraph, &url),
            Some(url) if self.in_note && plain_text(node) != link.url => {
                self.text(inner.fill(paragraph, node), &format!(" ({url})"))
            }
            _ => inner.fill(paragraph, node),
        }
    }
}

fn footnote(reference: Node<'_>, name: &str) -> Run {
    let is_it = |node: &Node| matches!(&node.data().value, NodeValue::FootnoteDefinition(note) if note.name == name);
    let definition = reference.ancestors().last().and_then(|root| root.reverse_children().find(is_it));
    let written = |block: Node<'_>| {
        let (marks, paragraph) = (Marks { in_note: true, ..Marks::default() }, Paragraph::new().style("FootnoteText"));
        match block.data().value {
            NodeValue::Paragraph => marks.fill(paragraph, block),
            _ => marks.text(paragraph, &plain_text(block)),
        }
    };
    let mut note = Footnote::new();
    note.content = definition.into_iter().flat_map(|definition| definition.children()).map(written).collect();
    Run::new().add_footnote_reference(note)
}

fn inline_picture(url: &str) -> Option<Run> {
    let (kind, data) = url.strip_prefix("data:image/")?.split_once(";base64,")?;
    picture(BASE64_STANDARD.decode(data).ok().filter(|_| matches!(kind, "png" | "jpeg" | "gif"))?)
}

/// At its own size, or as much as fits the page.
pub fn picture(bytes: Vec<u8>) -> Option<Run> {
    let size = imagesize::blob_size(&bytes).ok()?;
    let (width, height, room) = (size.width as f64, size.height as f64, TEXT_WIDTH as f64 * EMU_PER_TWIP);
    let scale = EMU_PER_PIXEL.min(room / width).min(1.3 * room / height);
    Some(
        Run::new()
            .add_image(Pic::new_with_dimensions(bytes, 1, 1).size((width * scale) as u32, (height * scale) as u32)),
    )
}
