//! Markdown as a Word file. Pandoc writes it in a template's styles, and what pandoc cannot be told is put in afterwards.

mod blocks;
pub mod comments;
mod contents;
mod direction;
mod inlines;
mod language;
mod tables;
pub mod template;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node};
use serde_json::{Value, json};

use super::package::{Package, escaped};
use super::pandoc::{self, tag};
use crate::domain::error::AppResult;
use crate::domain::text::markdown;
use crate::server::render::{Embeds, Tally};
use crate::server::runtime::internal;
use comments::Margin;
use language::Language;
use template::Template;

const BODY: &str = "word/document.xml";

pub struct Choices {
    pub template: Template,
    pub contents: bool,
    pub comments: Vec<Margin>,
}

pub fn write(title: &str, document: &str, embeds: &Embeds, mut choices: Choices) -> AppResult<Vec<u8>> {
    let (temporary, arena) = (tempfile::tempdir().map_err(internal)?, Arena::new());
    let document = comments::marked(document, &mut choices.comments);
    let root = markdown::parse(&arena, &embeds.citations.as_footnotes(&document));
    markdown::align_numbers(root);
    let (words, template) = (markdown::plain_text(root), &choices.template);
    let mut tree = Tree {
        folder: temporary.path(),
        embeds,
        template,
        language: Language::of(&words),
        has_rtl: words.chars().any(|c| direction::of(c) == Some(true)),
        tally: embeds.tally(),
        notes: notes_of(root),
        pictures: 0,
        captions: [0; 2],
        grids: Vec::new(),
        headings: Vec::new(),
        is_wide: false,
        in_note: false,
        inner_notes: HashSet::new(),
    };
    let (mut blocks, last_section) = tree.body(root, choices.contents)?;
    split_words(&mut blocks, &|text| comments::spans(text, &choices.comments));
    if tree.has_rtl {
        split_words(&mut blocks, &direction::spans);
    }
    std::fs::write(tree.folder.join("template.docx"), template.for_pandoc(tree.language).map_err(internal)?)
        .map_err(internal)?;
    let written = pandoc::convert(tree.folder, blocks, &["--to=docx", "--reference-doc=template.docx"])?;

    let mut package = Package::read(&written).map_err(internal)?;
    for part in [BODY, "word/footnotes.xml"] {
        package.change(part, |xml| tables::with_grids(&xml, &tree.grids));
    }
    package.change(BODY, |xml| {
        let before = xml.rfind("<w:sectPr").map_or(&*xml, |at| &xml[..at]);
        format!("{before}{last_section}</w:body></w:document>")
    });
    package.change("docProps/core.xml", |xml| xml.replace("<dc:title></", &format!("<dc:title>{}</", escaped(title))));
    template.add_headers_and_footers(&mut package);
    package.zipped().map_err(internal)
}

/// The document on its way to pandoc's tree.
struct Tree<'a> {
    folder: &'a Path,
    embeds: &'a Embeds,
    template: &'a Template,
    language: &'static Language,
    has_rtl: bool,
    tally: Tally<'a>,
    /// The footnotes' definitions, by name.
    notes: HashMap<String, Node<'a>>,
    pictures: usize,
    /// How many figures and how many tables have one.
    captions: [usize; 2],
    grids: Vec<tables::Grid>,
    /// Each with its level.
    headings: Vec<(u8, String)>,
    /// The block that is being written has a table that needs the page turned.
    is_wide: bool,
    in_note: bool,
    /// Those that have been written out inside the present one.
    inner_notes: HashSet<String>,
}

fn notes_of(root: Node<'_>) -> HashMap<String, Node<'_>> {
    let name = |node: Node| match &node.data().value {
        NodeValue::FootnoteDefinition(note) => Some(note.name.clone()),
        _ => None,
    };
    root.children().filter_map(|node| Some((name(node)?, node))).collect()
}

/// Puts what `split` makes of each run of words in its place.
fn split_words(items: &mut Vec<Value>, split: &impl Fn(&str) -> Option<Vec<Value>>) {
    for mut item in std::mem::take(items) {
        if let Some(pieces) = item["c"].as_str().filter(|_| item["t"] == "Str").and_then(split) {
            items.extend(pieces);
            continue;
        }
        let inner = if item.is_object() { item.get_mut("c") } else { Some(&mut item) };
        if let Some(Value::Array(inner)) = inner {
            split_words(inner, split);
        }
        items.push(item);
    }
}

fn paragraph(inlines: Vec<Value>) -> Value {
    tag("Para", inlines.into())
}

/// Paragraphs in one of the template's styles.
fn styled(style: &str, paragraphs: Vec<Value>) -> Value {
    tag("Div", json!([["", [], [["custom-style", style]]], paragraphs]))
}

/// A little room. Word would join two tables that nothing parts.
fn gap() -> Value {
    styled("Gap", vec![paragraph(pandoc::words("\u{a0}"))])
}

/// Markup of our own, which has none of a user's text. `kind` is `RawBlock` or `RawInline`.
fn raw(kind: &str, xml: &str) -> Value {
    tag(kind, json!(["openxml", xml]))
}
