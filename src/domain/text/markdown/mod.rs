//! Markdown: one parser and one dialect for the server, the browser and detection.

pub mod html;
pub mod repair;
mod settle;
mod shield;
pub mod streaming;
pub mod writing;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options, parse_document};

/// A node's lines are those of `text`, but its columns may not be.
pub fn parse<'a>(arena: &'a Arena<'a>, text: &str) -> Node<'a> {
    let root = parse_document(arena, &shield::shielded(text), &options());
    settle::tree(arena, root);
    root
}

pub fn options() -> Options<'static> {
    let mut options = Options::default();
    let extension = &mut options.extension;
    extension.table = true;
    extension.tasklist = true;
    extension.strikethrough = true;
    // Only to tell one tilde from two: see `settle`.
    extension.subscript = true;
    extension.autolink = true;
    extension.footnotes = true;
    extension.math_dollars = true;
    extension.math_latex = true;
    extension.cjk_friendly_emphasis = true;
    options
}

/// Lines with their endings, counted as the parser counts them: a lone CR ends one too.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let end = rest.find(['\n', '\r']).map_or(rest.len(), |at| at + 1 + usize::from(rest[at..].starts_with("\r\n")));
        let line;
        (line, rest) = rest.split_at(end);
        (!line.is_empty()).then_some(line)
    })
}

/// A node's words without their formatting.
pub fn plain_text(node: Node<'_>) -> String {
    let mut text = String::new();
    for inner in node.descendants() {
        match &inner.data().value {
            NodeValue::Text(words) => text.push_str(words),
            NodeValue::Code(code) => text.push_str(&code.literal),
            NodeValue::CodeBlock(code) => text.push_str(&code.literal),
            NodeValue::Math(math) => text.push_str(&math.literal),
            NodeValue::HtmlInline(html) => text.push_str(html),
            NodeValue::HtmlBlock(html) => text.push_str(&html.literal),
            NodeValue::SoftBreak | NodeValue::LineBreak => text.push(' '),
            NodeValue::Paragraph if !text.is_empty() => text.push(' '),
            _ => {}
        }
    }
    text
}

/// Text as one line of markdown that shows it as it is.
pub fn literal(text: &str) -> String {
    let escaped = |c: char| r"\[]<`*_&$|~".contains(c).then_some('\\').into_iter().chain([c]);
    super::one_line(text).chars().flat_map(escaped).collect()
}
