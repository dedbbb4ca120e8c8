//! The live document.

use serde::{Deserialize, Serialize};

use super::merge::Conflict;
use super::merge::review::Pending;
use super::merge::splice::{Mapping, Splice};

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
}

/// The text that a write was made from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Base {
    Latest,
    Revision(i32),
    /// What the writer believes the document to be, which need never have been stored.
    Text(String),
}

/// The losing side of a conflict, kept until the user takes or dismisses it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Offer {
    pub id: i64,
    #[serde(flatten)]
    pub conflict: Conflict,
}

impl Offer {
    pub fn follow(&mut self, mapping: &Mapping) {
        let Conflict { from, to, .. } = &mut self.conflict;
        let length = *to - *from;
        *to = mapping.place(*to);
        *from = to.saturating_sub(length);
    }

    /// In place of the user's words, or after them if they have been changed since.
    pub fn taking(&self, content: &str) -> Splice {
        let Conflict { from, to, kept, other } = &self.conflict;
        if content.get(*from..*to) == Some(kept) {
            return Splice::new(*from..*to, other);
        }
        let end = content.floor_char_boundary(*to);
        Splice::new(end..end, format!(" {other}"))
    }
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
}

/// `addition` as a new block after `content`.
pub fn append(content: &str, addition: &str) -> String {
    let newlines = content.bytes().rev().take_while(|byte| *byte == b'\n').count()
        + addition.bytes().take_while(|byte| *byte == b'\n').count();
    let gap = if content.is_empty() { 0 } else { 2_usize.saturating_sub(newlines) };
    [content, &"\n".repeat(gap), addition].concat()
}

/// The editor's form of a text.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The editor's text with the line endings of `original`: what came with CRLF goes back with it.
pub fn with_endings_of(original: &str, text: &str) -> String {
    if original.contains("\r\n") { text.replace('\n', "\r\n") } else { text.to_owned() }
}

/// Marks alone are no words. In scripts without spaces, each character counts.
/// A link's address is not counted.
pub fn word_count(content: &str) -> usize {
    let mut parts = content.split("](");
    let prose = parts.next().into_iter().chain(parts.map(|part| part.split_once(')').map_or(part, |(_, rest)| rest)));
    prose.map(|part| unicode_segmentation::UnicodeSegmentation::unicode_words(part).count()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_addition_starts_its_own_block() {
        assert_eq!(append("", "b"), "b");
        for (content, addition) in [("a", "b"), ("a\n", "b"), ("a\n\n", "b"), ("a\n", "\nb")] {
            assert_eq!(append(content, addition), "a\n\nb");
        }
    }

    #[test]
    fn markdown_marks_are_not_words() {
        assert_eq!(word_count("# It's **bold** - yes\n\n売上"), 5);
    }
}
