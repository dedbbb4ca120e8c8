//! The live document, and the rules by which several writers share a text. Typing is splices, which map by
//! position. A whole text is aligned with the one before it by block, and merged and reviewed by block.

pub mod alignment;
pub mod anchor;
pub mod authorship;
pub mod blocks;
mod carry;
mod cells;
pub mod conflict;
pub mod diff;
pub mod edits;
pub mod embed;
pub mod finding;
pub mod mapping;
mod marking;
pub mod merge;
mod notes;
pub mod number;
pub mod offsets;
pub mod outline;
mod pairing;
pub mod picture;
mod placing;
pub mod replica;
pub mod reshaping;
pub mod revert;
pub mod review;
mod revise;
pub mod selection;
mod sequence;
pub mod splice;
mod strays;
mod superseding;
pub mod tables;
pub mod typing;
mod undo;
mod weave;
pub mod words;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::ids::CommentId;
use anchor::Anchor;
use conflict::Offer;
use review::Pending;
pub use revise::Marking;

/// Every revision with a multiple of this number has its whole text too, which bounds a rebuild.
pub const WHOLE_EVERY: i32 = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Document {
    pub content: String,
    pub revision: i32,
    /// The agent's changes that await review.
    #[cfg_attr(feature = "ssr", sqlx(json))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pending: Vec<Pending>,
    #[cfg_attr(feature = "ssr", sqlx(json))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<Offer>,
    /// Where the comments' passages are, by their ids.
    #[cfg_attr(feature = "ssr", sqlx(json))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub anchors: Vec<Anchor>,
}

impl Document {
    pub fn anchor(&self, comment: CommentId) -> Option<Range<usize>> {
        let nth = self.anchors.binary_search_by_key(&comment, |anchor| anchor.id).ok()?;
        Some(self.anchors[nth].from..self.anchors[nth].to)
    }
}

/// The text that a write was made from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Base {
    Latest,
    Revision(i32),
    /// What the writer believes the document to be, which need never have been stored.
    Text(String),
}

/// Why a revision was made, where that is more than writing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "ssr",
    derive(schemars::JsonSchema, sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Undo,
    Restore,
    /// The user picked words that the model proposed.
    Pick,
    /// A new branch's embeds were pointed at its own artifacts.
    Branch,
    /// A turn's change was undone as its take was left, or made again as it was entered.
    Take,
    /// The user made a file the document.
    Import,
    /// An editor accepted a suggestion. Its author is the revision's.
    Suggestion,
}

/// `addition` as a new block after `content`, or as more rows of the table that it ends in.
pub fn append(content: &str, addition: &str) -> String {
    let newlines = content.bytes().rev().take_while(|byte| *byte == b'\n').count()
        + addition.bytes().take_while(|byte| *byte == b'\n').count();
    let ends = |text| blocks::Blocks::of(text, blocks::Syntax::Markdown).ends();
    let is_row = |kind| matches!(kind, blocks::Kind::Row | blocks::Kind::TableHead);
    let adds_rows = addition.trim_start().starts_with('|')
        && ends(addition).is_some_and(|(first, _)| first != blocks::Kind::TableHead)
        && ends(content).is_some_and(|(_, last)| is_row(last));
    let gap = if content.is_empty() { 0 } else { (2 - usize::from(adds_rows)).saturating_sub(newlines) };
    [content, &"\n".repeat(gap), addition].concat()
}

/// The editor's form of a text.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// With the line endings of `original`: what came with CRLF goes back with it.
pub fn with_endings_of(original: &str, text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    if original.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
}

/// Marks alone are no words. In scripts without spaces, each character counts.
/// A link's address is not counted.
pub fn word_count(content: &str) -> usize {
    let mut parts = content.split("](");
    let prose = parts.next().into_iter().chain(parts.map(|part| part.split_once(')').map_or(part, |(_, rest)| rest)));
    prose.map(|part| unicode_segmentation::UnicodeSegmentation::unicode_words(part).count()).sum()
}

#[cfg(test)]
mod tests;
