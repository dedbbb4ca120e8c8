//! The payload of the `options` kind: candidates for the user to pick from.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Artifact;
use super::kind::Kind;
use crate::domain::document;
use crate::domain::document::selection::Selection;
use crate::domain::error::{AppError, AppResult};

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Candidate {
    /// A few words.
    pub label: String,
    /// The text itself.
    pub content: String,
}

#[derive(Serialize, Deserialize)]
pub struct Options {
    pub options: Vec<Candidate>,
    /// The passage that a pick replaces. With none, a pick is added to the end of the document.
    pub replaces: Option<Selection>,
    pub picked: Option<usize>,
}

impl Options {
    /// `None` for another kind, or a payload that does not fit.
    pub fn of(artifact: &Artifact) -> Option<Self> {
        Self::deserialize(&artifact.payload).ok().filter(|_| artifact.kind() == Some(Kind::Options))
    }

    /// Gives the target's text with the candidate in place of `passage`, or at its end. A later pick replaces this one.
    pub fn pick(&mut self, index: usize, target: &str, passage: Option<Range<usize>>) -> AppResult<String> {
        let candidate = self.options.get(index).ok_or_else(|| AppError::not_found("option"))?.content.trim();
        let (before, after) = match passage {
            Some(range) => (target[..range.start].to_owned(), &target[range.end..]),
            None => (document::append(target, ""), ""),
        };
        let text = [&*before, candidate, after].concat();
        let artifact_id = self.replaces.as_ref().and_then(|passage| passage.artifact_id);
        self.replaces =
            Some(Selection { artifact_id, ..Selection::of(&text, before.len()..before.len() + candidate.len()) });
        self.picked = Some(index);
        Ok(text)
    }
}
