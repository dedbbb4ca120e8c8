//! Comments on the document, with their replies and suggestions.

use std::ops::Range;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::domain::artifact::Author;
use crate::domain::document::splice::Splice;
use crate::domain::document::{Document, diff};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{CommentId, UserId};
use crate::domain::limits::{self, COMMENT_CHARS};
use crate::domain::project::{Member, Person};
use crate::domain::text::search::is_unspaced;

/// A mention of this name asks the model.
pub const MODEL: &str = "model";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "ssr",
    derive(schemars::JsonSchema, sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Accepted,
    Rejected,
}

/// What a comment or one of its replies says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Remark {
    pub id: CommentId,
    pub author: Author,
    /// Who wrote it, or asked the model for it.
    #[cfg_attr(feature = "ssr", sqlx(json(nullable)))]
    pub by: Option<Person>,
    pub text: String,
    /// A text for the passage, in place of the one that it `replaces`.
    pub suggestion: Option<String>,
    pub replaces: Option<String>,
    pub outcome: Option<Decision>,
    pub edited: bool,
    /// The model is still to write it.
    pub awaited: bool,
    /// Why the model did not.
    pub error: Option<String>,
    pub created_at: DateTime<Utc>,
}

impl Remark {
    pub fn is_by(&self, user: UserId) -> bool {
        self.author == Author::User && self.by.as_ref().is_none_or(|person| person.id == user)
    }

    pub fn author_name(&self) -> &str {
        if self.author == Author::Agent { "The model" } else { Person::name_or(self.by.as_ref(), "You") }
    }

    pub fn is_undecided(&self) -> bool {
        self.suggestion.is_some() && self.outcome.is_none()
    }

    /// What accepting it does, at the place that [`Comment::place_of`] gives.
    pub fn splices(&self, place: Range<usize>) -> Option<Vec<Splice>> {
        let (old, new) = self.replaces.as_ref().zip(self.suggestion.as_ref())?;
        Some(diff::splices(old, new).iter().map(|splice| splice.shifted(0, place.start)).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Comment {
    #[serde(flatten)]
    #[cfg_attr(feature = "ssr", sqlx(flatten))]
    pub first: Remark,
    /// The passage as it was when the comment was made.
    pub quote: String,
    /// Where the passage is now. The two are equal once it has gone, and null for a comment on the whole document.
    #[cfg_attr(feature = "ssr", sqlx(skip))]
    pub from: Option<usize>,
    #[cfg_attr(feature = "ssr", sqlx(skip))]
    pub to: Option<usize>,
    pub resolved: bool,
    #[cfg_attr(feature = "ssr", sqlx(skip))]
    pub replies: Vec<Remark>,
}

impl Comment {
    pub fn id(&self) -> CommentId {
        self.first.id
    }

    pub fn remarks(&self) -> impl DoubleEndedIterator<Item = &Remark> {
        [&self.first].into_iter().chain(&self.replies)
    }

    /// `None` once it has gone, and for a comment on the whole document.
    pub fn passage(&self, document: &Document) -> Option<Range<usize>> {
        document.anchor(self.id()).filter(|range| !range.is_empty())
    }

    /// The part of its passage that a suggestion is for. That is all of it, unless the model has suggested more since.
    /// `None` once those words have changed.
    pub fn place_of(&self, remark: &Remark, document: &Document) -> Option<Range<usize>> {
        let (passage, own) = (self.passage(document)?, remark.replaces.as_deref()?);
        let now = document.content.get(passage.clone())?;
        let was_widened =
            self.remarks().any(|other| other.author == Author::Agent && other.replaces.as_deref() == Some(now));
        match now.match_indices(own).take(2).collect::<Vec<_>>()[..] {
            [(at, _)] if was_widened => Some(passage.start + at..passage.start + at + own.len()),
            _ => (now == own).then_some(passage),
        }
    }

    /// Whether it is open, and neither has the model's answer as its last word nor a suggestion to decide on.
    pub fn is_to_address(&self) -> bool {
        let is_answered = self.replies.last().is_some_and(|last| last.author == Author::Agent && last.error.is_none());
        let is_only_a_report = self.first.author == Author::Agent && self.from.is_none() && self.replies.is_empty();
        let has_suggestion = self.remarks().next_back().is_some_and(Remark::is_undecided);
        !(self.resolved
            || is_answered
            || is_only_a_report
            || has_suggestion
            || self.remarks().any(|remark| remark.awaited))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct NewComment {
    /// `@name` mentions a member, and `@model` asks the model.
    pub text: String,
    /// The passage, in the bytes of `revision`. Without them, the comment is on the whole document. A reply has none.
    pub from: Option<usize>,
    pub to: Option<usize>,
    /// Without it, the latest.
    pub revision: Option<i32>,
    /// A text for the passage.
    pub suggestion: Option<String>,
    /// The model that `@model` asks. Without it, the one that the chat used last.
    pub model: Option<String>,
}

impl NewComment {
    pub fn check(&self) -> AppResult<()> {
        if self.text.trim().is_empty() && self.suggestion.is_none() {
            return Err(AppError::invalid("Write a comment first."));
        }
        limits::check_chars("A comment", &self.text, COMMENT_CHARS)?;
        limits::check_chars("A suggestion", self.suggestion.as_deref().unwrap_or_default(), COMMENT_CHARS)
    }

    pub fn asks_the_model(&self) -> bool {
        !mentions(&self.text, &[MODEL]).is_empty()
    }
}

/// What to change; the rest stays.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CommentChange {
    /// Of one's own.
    pub text: Option<String>,
    pub resolved: Option<bool>,
    /// Accepts or rejects its suggestion.
    pub outcome: Option<Decision>,
}

/// What the model is asked to do with comments.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Errand {
    Answer(CommentId),
    AddressAll,
    Review,
}

/// Where each `@name` is, with the name. Of two that fit at one place, the longer is meant.
pub fn mentions<'a>(text: &str, names: &[&'a str]) -> Vec<(Range<usize>, &'a str)> {
    let mut found: Vec<(Range<usize>, _)> = Vec::new();
    for (at, _) in text.match_indices('@').filter(|(at, _)| !text[..*at].ends_with(char::is_alphanumeric)) {
        let rest = &text[at + 1..];
        let fits = |name: &&&str| {
            rest.split_at_checked(name.len()).is_some_and(|(written, after)| {
                let goes_on = after.starts_with(|c: char| c.is_alphanumeric() && !is_unspaced(c));
                written.to_lowercase() == name.to_lowercase() && !goes_on
            })
        };
        let name = names.iter().filter(fits).max_by_key(|name| name.len());
        let is_clear = found.last().is_none_or(|(last, _)| last.end <= at);
        found.extend(name.filter(|_| is_clear).map(|name| (at..at + 1 + name.len(), *name)));
    }
    found
}

/// All that can follow an `@`.
pub fn handles(members: &[Member]) -> Vec<&str> {
    members.iter().flat_map(|member| [&*member.name, &member.email]).chain([MODEL]).collect()
}

pub fn mentioned(text: &str, members: &[Member]) -> Vec<UserId> {
    let found = mentions(text, &handles(members));
    let is_named = |member: &&Member| {
        found.iter().any(|(_, name)| [&member.name, &member.email].iter().any(|own| own.eq_ignore_ascii_case(name)))
    };
    members.iter().filter(is_named).map(|member| member.user_id).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mention_is_the_longest_whole_name_after_an_at_sign() {
        let names = ["Ann", "Ann Lee", "ann@example.com", "Éva", MODEL];
        for (text, meant) in [
            ("@Ann Lee, and @ann.", &["Ann Lee", "Ann"][..]),
            ("@ann@example.com and @éva", &["ann@example.com", "Éva"]),
            ("Write to info@model.org or @Anna, @models", &[]),
            ("(@Model) @", &[MODEL]),
            ("@Annïk, @Annさん", &["Ann"]),
        ] {
            assert_eq!(mentions(text, &names).iter().map(|(_, name)| *name).collect::<Vec<_>>(), meant, "{text}");
        }
    }
}
