//! Markdown: one parser and one dialect for the server, the browser and detection.

pub mod broken;
pub mod html;
pub mod repair;
mod settle;
mod shield;
pub mod streaming;
pub mod writing;

use comrak::nodes::{NodeValue, TableAlignment};
use comrak::{Arena, Node, Options, parse_document};

use crate::domain::document::number;
use crate::domain::source::citation;

/// With its citations and live numbers well formed.
pub fn mended(text: &str) -> std::borrow::Cow<'_, str> {
    match citation::mended(text) {
        std::borrow::Cow::Borrowed(text) => number::mended(text),
        text => number::mended(&text).into_owned().into(),
    }
}

/// A node's lines are those of `text`, but its columns may not be.
pub fn parse<'a>(arena: &'a Arena<'a>, text: &str) -> Node<'a> {
    let root = parse_document(arena, &shield::shielded(&mended(text)), &options());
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

/// For finding the [`Places`] of links in a text that is not shielded, where a bare address would swallow those after it.
pub fn parse_for_places<'a>(arena: &'a Arena<'a>, text: &str) -> Node<'a> {
    parse_in_place(arena, text, false)
}

/// The same, and `with_addresses` a bare address is a link.
pub fn parse_in_place<'a>(arena: &'a Arena<'a>, text: &str, with_addresses: bool) -> Node<'a> {
    let (mut options, has_units) = (options(), text.contains("($"));
    options.extension.autolink = with_addresses;
    let root = parse_document(arena, &shield::without_units(&shield::without_bars_in_cells(text)), &options);
    let restore = |text: &mut String| *text = text.replace(shield::SHORT_DOLLAR, "$");
    for node in root.descendants().take_while(|_| has_units) {
        match &mut node.data_mut().value {
            NodeValue::Text(text) => restore(text.to_mut()),
            NodeValue::Code(code) => restore(&mut code.literal),
            NodeValue::Link(link) | NodeValue::Image(link) => {
                [&mut link.url, &mut link.title].into_iter().for_each(restore)
            }
            _ => {}
        }
    }
    root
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

/// The bytes of each node of a text that was parsed as it is.
pub struct Places<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> Places<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut line_starts = vec![0];
        lines(text).for_each(|line| line_starts.push(line_starts[line_starts.len() - 1] + line.len()));
        Self { text, line_starts }
    }

    /// Counted from 0.
    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts.get(line).copied().unwrap_or(self.text.len())
    }

    pub fn of(&self, node: Node<'_>) -> std::ops::Range<usize> {
        let offset =
            |line: usize, column| self.text.floor_char_boundary(self.line_start(line.saturating_sub(1)) + column);
        let place = node.data().sourcepos;
        offset(place.start.line, place.start.column.saturating_sub(1))..offset(place.end.line, place.end.column)
    }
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

/// Sets a table's columns of figures to the right, unless its writer has chosen a side.
pub fn align_numbers(root: Node<'_>) {
    let is_blank = |text: &str| !text.contains(char::is_alphanumeric) || text.eq_ignore_ascii_case("n/a");
    // With a short unit or currency at most, and no date or range.
    let is_figure = |text: &String| {
        let digits = text.trim_matches(|c: char| !c.is_numeric());
        let is_amount =
            !digits.is_empty() && digits.chars().all(|c| c.is_numeric() || ".,'’ \u{a0}\u{202f}٫٬".contains(c));
        let before = &text[..text.find(digits).unwrap_or(0)];
        is_amount && text.matches(char::is_alphabetic).count() <= 3 && !before.ends_with(char::is_alphabetic)
    };
    for table in root.descendants() {
        let mut data = table.data_mut();
        let NodeValue::Table(kind) = &mut data.value else { continue };
        let rows: Vec<Vec<_>> = table.children().skip(1).map(|row| row.children().map(plain_text).collect()).collect();
        for (nth, side) in kind.alignments.iter_mut().enumerate().filter(|(_, side)| **side == TableAlignment::None) {
            let mut cells = rows.iter().filter_map(|row| row.get(nth)).filter(|cell| !is_blank(cell)).peekable();
            if cells.peek().is_some() && cells.all(is_figure) {
                *side = TableAlignment::Right;
            }
        }
    }
}

/// A fence that was cut off would swallow what is added after it.
pub fn closed(text: &str) -> String {
    let arena = Arena::new();
    match parse_document(&arena, text, &options()).last_child().map(|block| block.data().value.clone()) {
        Some(NodeValue::CodeBlock(code)) if code.fenced && !code.closed => {
            format!("{text}\n{}", char::from(code.fence_char).to_string().repeat(code.fence_length))
        }
        _ => text.into(),
    }
}

/// Text as one line of markdown that shows it as it is.
pub fn literal(text: &str) -> String {
    let escaped = |c: char| r"\[]<`*_&$|~".contains(c).then_some('\\').into_iter().chain([c]);
    let line: String = super::one_line(text).chars().flat_map(escaped).collect();
    // Between `\[` and `\]`, other words would pass for a formula.
    let is_words = |rest: &str| rest.split_once("\\]").is_some_and(|(inner, _)| settle::is_an_aside(inner));
    if line.split("\\[").skip(1).all(is_words) { line } else { line.replace("\\[", "&#91;").replace("\\]", "&#93;") }
}

#[test]
fn a_literal_reads_as_it_is_written() {
    for text in ["Sales [1]", "See [3–5] and [a + b]", "[ x ] [", "a ] b \\[c]", "*$5* & <b> `x` ~y~ | z_"] {
        assert_eq!(plain_text(parse(&Arena::new(), &literal(text))), text);
    }
}
