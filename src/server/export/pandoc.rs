//! Markdown as pandoc's own tree, and running pandoc on it.
//!
//! Pandoc embeds any local file that an image names, and passes raw blocks through. So it is never given a user's
//! markdown: the tree is ours, has nothing raw, and names only the pictures that we have put in its folder.

mod blocks;
mod inlines;
mod tables;

use std::collections::HashMap;
use std::path::Path;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node};
use serde_json::{Value, json};

use crate::domain::error::AppResult;
use crate::domain::text::markdown;
use crate::server::render::{Embeds, Tally};
use crate::server::runtime::child::Program;
use crate::server::runtime::internal;

pub const PANDOC: Program =
    Program { name: "pandoc", package: "pandoc", job: "Writing a Word file", seconds: 120, megabytes: 2048 };

/// Writes `document` in a format, with `files` beside it for the `options` to name.
pub fn convert(
    document: &str,
    embeds: &Embeds,
    format: &str,
    files: &[(&str, &[u8])],
    options: &[&str],
) -> AppResult<Vec<u8>> {
    let temporary = tempfile::tempdir().map_err(internal)?;
    let (folder, arena) = (temporary.path(), Arena::new());
    let root = markdown::parse(&arena, document);
    let mut tree = Tree { folder, embeds, tally: embeds.tally(), notes: notes_of(root), pictures: 0, in_note: false };
    let blocks = tree.blocks(root, 0)?;
    // It reads only a tree that says its own version.
    let mut whole: Value =
        serde_json::from_slice(&PANDOC.run(folder, &["--from=commonmark", "--to=json"])?).map_err(internal)?;
    whole["blocks"] = blocks.into();
    for (name, bytes) in files.iter().chain([&("tree.json", whole.to_string().as_bytes())]) {
        std::fs::write(folder.join(name), bytes).map_err(internal)?;
    }
    drop(whole);
    PANDOC.run(
        folder,
        &[&["tree.json", "--from=json", "--to", format, "--output=-", "--data-dir=.", "--quiet"], options].concat(),
    )
}

struct Tree<'a> {
    folder: &'a Path,
    embeds: &'a Embeds,
    tally: Tally<'a>,
    /// The footnotes' definitions, by name.
    notes: HashMap<String, Node<'a>>,
    pictures: usize,
    in_note: bool,
}

fn notes_of(root: Node<'_>) -> HashMap<String, Node<'_>> {
    let name = |node: Node| match &node.data().value {
        NodeValue::FootnoteDefinition(note) => Some(note.name.clone()),
        _ => None,
    };
    root.children().filter_map(|node| Some((name(node)?, node))).collect()
}

fn tag(name: &str, content: Value) -> Value {
    json!({"t": name, "c": content})
}

fn bare(name: &str) -> Value {
    json!({"t": name})
}

fn no_attributes() -> Value {
    json!(["", [], []])
}

/// Paragraphs in one of the template's styles.
fn styled(style: &str, paragraphs: Vec<Value>) -> Value {
    tag("Div", json!([["", [], [["custom-style", style]]], paragraphs]))
}
