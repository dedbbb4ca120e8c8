//! A thread: one conversation with its workspace.

use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Deserializer, Serialize};

use super::attachment::Upload;
use super::message::Message;
use crate::domain::artifact::preview::PreviewReport;
use crate::domain::document::finding::Passage;
use crate::domain::document::selection::Selection;
use crate::domain::ids::{ArtifactId, SpaceId, ThreadId, WaitingId};
use crate::domain::project::Person;
use crate::domain::text;

pub const UNTITLED: &str = "New chat";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Thread {
    pub id: ThreadId,
    pub title: String,
    pub pinned: bool,
    pub updated_at: DateTime<Utc>,
    /// Null for one of the caller's own.
    #[serde(default)]
    pub project_id: Option<SpaceId>,
    /// In the list of chats: whether it was branched from another.
    #[cfg_attr(feature = "ssr", sqlx(default))]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_branch: bool,
    /// In a search: where its document has the words.
    #[cfg_attr(feature = "ssr", sqlx(skip))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passage: Option<Passage>,
}

impl Thread {
    /// The page that opens it, at its passage if it has one.
    pub fn path(&self) -> String {
        let place = self.passage.as_ref().map(|Passage { from, to, .. }| format!("?from={from}&to={to}"));
        format!("/c/{}{}", self.id, place.unwrap_or_default())
    }
}

/// What to change; the rest stays.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ThreadChange {
    pub title: Option<String>,
    pub pinned: Option<bool>,
    /// The project that it is to be in. Null is the caller's own chats.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub project_id: Option<Option<SpaceId>>,
}

impl ThreadChange {
    pub fn of_title(title: Option<String>) -> Self {
        Self { title, ..Self::default() }
    }
}

/// Tells a null from a field that is left out.
fn given<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Option<SpaceId>>, D::Error> {
    Option::deserialize(field).map(Some)
}

/// A message that was sent while a turn ran. It starts the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(sqlx::FromRow))]
pub struct Waiting {
    pub id: WaitingId,
    #[cfg_attr(feature = "ssr", sqlx(json(nullable)))]
    pub by: Option<Person>,
    pub text: String,
    /// Its attachments' names.
    pub files: Vec<String>,
    /// Why it could not be sent.
    pub error: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct TurnRequest {
    pub text: String,
    pub design: Option<bool>,
    pub open_artifact_id: Option<ArtifactId>,
    pub selection: Option<Selection>,
    /// A model's label or name. Without it, the one that the chat used last, or else the first.
    pub model: Option<String>,
    #[serde(default)]
    pub attachments: Vec<Upload>,
    /// What the open preview reported.
    pub preview: Option<PreviewReport>,
    #[serde(skip)]
    pub is_from_page: bool,
}

impl TurnRequest {
    /// A user's message, to be sent once more.
    pub fn again(asked: &Message) -> Self {
        Self {
            text: asked.text.clone(),
            design: Some(asked.design),
            selection: asked.selection.clone(),
            attachments: asked.attachments.iter().map(|file| Upload::Again { id: file.id }).collect(),
            ..Self::default()
        }
    }

    pub fn is_design(&self) -> bool {
        self.design == Some(true)
    }
}

pub fn title_from(first_message: &str) -> String {
    let line = first_message
        .lines()
        .filter(|line| !line.starts_with("```"))
        .map(|line| line.trim_start_matches(['#', '>', ' ']))
        .find(|line| !line.trim().is_empty());
    text::shorten(&text::one_line(line.unwrap_or(UNTITLED)), 60)
}

/// The heading that a chat is listed under, given local dates.
pub fn date_group(day: NaiveDate, today: NaiveDate) -> String {
    match (today - day).num_days() {
        ..=0 => "Today".into(),
        1 => "Yesterday".into(),
        2..=7 => "Previous 7 days".into(),
        8..=30 => "Previous 30 days".into(),
        _ => day.format("%B %Y").to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_the_first_line_with_words() {
        assert_eq!(title_from("\n## Plan  a trip\nto Lisbon"), "Plan a trip");
        assert_eq!(title_from("```py\nprint(1)\n```"), "print(1)");
        assert_eq!(title_from("###"), UNTITLED);
        assert!(title_from(&"word ".repeat(100)).chars().count() <= 60);
    }

    #[test]
    fn days_fall_into_groups() {
        let today = NaiveDate::from_ymd_opt(2026, 3, 10).unwrap();
        let group = |ago| date_group(today - chrono::Days::new(ago), today);
        assert_eq!(
            [0, 1, 7, 8, 31].map(group),
            ["Today", "Yesterday", "Previous 7 days", "Previous 30 days", "February 2026"]
        );
    }
}
