//! A file with no pages is cut at its headings, and a long stretch between paragraphs.

use std::collections::HashMap;

use comrak::nodes::{ListType, NodeValue};
use comrak::{Arena, Node};

use super::index;
use crate::domain::document::with_line_feeds;
use crate::domain::source::Page;
use crate::domain::text::{markdown, one_line, shorten};

/// About two printed pages.
const LONGEST_BYTES: usize = 6_000;
const HEADING_CHARS: usize = 100;

#[derive(Default)]
struct Sections {
    pages: Vec<Page>,
    heading: String,
    text: String,
    notes: String,
    /// Whether it has more than headings.
    has_body: bool,
}

impl Sections {
    fn heading(&mut self, words: &str) {
        if self.has_body {
            self.end();
        }
        self.heading = shorten(&one_line(words), HEADING_CHARS);
        self.text.extend([words, "\n\n"]);
    }

    fn paragraph(&mut self, words: &str) {
        for part in index::pieces(words.trim_end(), LONGEST_BYTES).filter(|part| !part.trim().is_empty()) {
            if self.has_body && self.text.len() + part.len() > LONGEST_BYTES {
                self.end();
            }
            self.text.extend([part.trim_matches('\n'), "\n\n"]);
            self.has_body = true;
        }
    }

    fn end(&mut self) {
        let (body, notes) = (std::mem::take(&mut self.text), std::mem::take(&mut self.notes));
        let (number, body_to) = (self.pages.len() as i32 + 1, body.trim_end().len() as i32);
        let text = (body + &notes).trim_end().to_owned();
        self.has_body = false;
        if !text.is_empty() {
            self.pages.push(Page { number, heading: self.heading.clone(), text, body_from: 0, body_to });
        }
    }
}

/// A form feed ends a page.
pub fn of_text(text: &str) -> Vec<Page> {
    let mut sections = Sections::default();
    for page in with_line_feeds(text).split('\u{c}') {
        page.split("\n\n").for_each(|paragraph| sections.paragraph(paragraph));
        sections.end();
    }
    sections.pages
}

/// A footnote goes at the end of the section that refers to it.
pub fn of_markdown(text: &str) -> Vec<Page> {
    let (arena, mut sections, mut notes) = (Arena::new(), Sections::default(), HashMap::new());
    let root = markdown::parse(&arena, &with_line_feeds(text));
    for block in root.children() {
        if let NodeValue::FootnoteDefinition(note) = &block.data().value {
            notes.insert(note.name.clone(), block);
        }
    }
    for block in root.children() {
        match block.data().value {
            NodeValue::FootnoteDefinition(_) => {}
            NodeValue::Heading(_) => sections.heading(words(block).trim()),
            _ => sections.paragraph(&words(block)),
        }
        for node in block.descendants() {
            if let NodeValue::FootnoteReference(mark) = &node.data().value
                && let Some(note) = notes.remove(&mark.name)
            {
                sections.notes += &format!("{} {}\n\n", raised(&mark.ix.to_string()), words(note).trim());
            }
        }
    }
    sections.end();
    sections.pages
}

/// Digits as superscripts, so that a power or a note's mark does not join the number before it.
pub fn raised(text: &str) -> String {
    let digit = |c: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(c.to_digit(10)? as usize);
    text.chars().map(|c| digit(c).unwrap_or(c)).collect()
}

/// A block as it reads, with a line for each item or row, and a tab between cells.
fn words(block: Node<'_>) -> String {
    let (mut text, mut is_raised) = (String::new(), false);
    for node in block.descendants() {
        let parent_is = |test: fn(&NodeValue) -> bool| node.parent().is_some_and(|parent| test(&parent.data().value));
        let opens_item = node.previous_sibling().is_none() && parent_is(|parent| matches!(parent, NodeValue::Item(_)));
        let value = &node.data().value;
        if matches!(value, NodeValue::TableCell) {
            text.extend(node.previous_sibling().map(|_| '\t'));
        } else if value.block() && !opens_item && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        match value {
            NodeValue::Text(words) if is_raised => text += &raised(words),
            NodeValue::Text(words) => text += words,
            NodeValue::Code(code) => text += &code.literal,
            NodeValue::CodeBlock(code) => text += &code.literal,
            NodeValue::Math(math) => text += &math.literal,
            NodeValue::HtmlBlock(html) => text += &html.literal,
            NodeValue::HtmlInline(tag) if tag.starts_with("<br") => text.push(' '),
            NodeValue::HtmlInline(tag) if markdown::html::PLAIN_TAGS.contains(&tag.trim_matches(['<', '/', '>'])) => {
                is_raised = tag == "<sup>";
            }
            NodeValue::HtmlInline(tag) => text += tag,
            NodeValue::SoftBreak | NodeValue::LineBreak => text.push('\n'),
            NodeValue::FootnoteReference(mark) => text += &raised(&mark.ix.to_string()),
            NodeValue::Item(item) if item.list_type == ListType::Ordered => text += &format!("{}. ", item.start),
            NodeValue::Item(_) => text += "• ",
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_is_cut_at_its_headings_and_reads_without_marks() {
        let text = "# Plan\n\n## Aim\n\nA **bold** 10<sup>3</sup> step.[^n]\n\n- one\n- two\n\n## Cost\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n[^n]: A note.";
        let pages: Vec<_> = of_markdown(text).into_iter().map(|page| (page.heading, page.text)).collect();
        let first = "Plan\n\nAim\n\nA bold 10³ step.¹\n\n• one\n• two\n\n¹ A note.";
        assert_eq!(pages, [("Aim".into(), first.into()), ("Cost".into(), "Cost\n\na\tb\n1\t2".into())]);
    }

    #[test]
    fn a_long_text_is_cut_between_sentences_and_loses_nothing() {
        let text = "One more sentence. ".repeat(1_000);
        let pages = of_text(&text);
        assert!(
            pages.len() > 2 && pages.iter().all(|page| page.text.len() <= LONGEST_BYTES && page.text.ends_with('.'))
        );
        assert_eq!(one_line(&pages.iter().map(|page| &*page.text).collect::<Vec<_>>().join(" ")), text.trim());
    }
}
