//! Artifacts: typed JSON payloads with numbered versions that never change.

pub mod data;
pub mod derived;
pub mod detect;
pub mod file_name;
pub mod files;
pub mod kind;
pub mod language;
pub mod options;
pub mod preview;
pub mod slides;

use crate::domain::ids::SpaceId;
use crate::domain::project::Person;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::domain::data::chart::Chart;
use crate::domain::data::table::Table;
use crate::domain::document::blocks::Syntax;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, MessageId, ThreadId};
use crate::domain::limits;
use kind::{Kind, Text};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "ssr",
    derive(schemars::JsonSchema, sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    User,
    Agent,
}

/// One version of an artifact, with its payload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Artifact {
    pub id: ArtifactId,
    pub thread_id: ThreadId,
    /// The turn that made version 1.
    pub turn_index: i32,
    pub artifact_type: String,
    pub title: Option<String>,
    pub language: Option<String>,
    pub payload: Value,
    pub created_at: DateTime<Utc>,
    pub version: i32,
    pub latest_version: i32,
}

impl Artifact {
    pub fn kind(&self) -> Option<Kind> {
        Kind::of(&self.artifact_type)
    }

    /// Its text, if that is markdown.
    pub fn prose(&self) -> Option<&str> {
        self.content().filter(|_| self.syntax() == Syntax::Markdown)
    }

    pub fn name(&self) -> String {
        name(self.title.as_deref(), &self.artifact_type)
    }

    /// `None` unless it is of a text kind and its payload fits.
    pub fn content(&self) -> Option<&str> {
        self.kind().filter(|kind| kind.is_text()).and(self.payload["content"].as_str())
    }

    /// `None` unless it is a page or a component.
    pub fn files(&self) -> Option<files::Files> {
        files::Files::of(self.kind()?, self.content()?)
    }

    /// A table's, or a chart's with the series that are not drawn too.
    pub fn cells(&self) -> Option<Table> {
        let of_chart = |mut chart: Chart| {
            chart.look.omitted.clear();
            chart.table()
        };
        Chart::of(self).map(of_chart).or_else(|_| Table::read(&self.payload)).ok()
    }

    /// What Copy, Download and a diff work on: its text, or else its payload as JSON.
    pub fn source(&self) -> String {
        self.content().map_or_else(|| format!("{:#}\n", self.payload), str::to_owned)
    }

    pub fn source_language(&self) -> &str {
        match self.kind().filter(|_| self.content().is_some()) {
            Some(kind @ (Kind::Code | Kind::React)) => self.language.as_deref().unwrap_or(kind.facts().language),
            Some(kind) => kind.facts().language,
            None => "json",
        }
    }

    /// How its text is cut into blocks, for a merge.
    pub fn syntax(&self) -> Syntax {
        if self.kind().is_some_and(|kind| kind.facts().form == kind::Form::Prose) {
            Syntax::Markdown
        } else {
            Syntax::Code
        }
    }

    /// The next version. A payload that names no language, or no data, means the same.
    pub fn with_payload(self, mut payload: Value, title: Option<String>) -> Draft {
        if payload.get(data::KEY).is_none() {
            data::carry(&self, &mut payload, false);
        }
        if let (Some(fields), Some(language)) = (payload.as_object_mut(), self.payload.get("language")) {
            fields.entry("language").or_insert_with(|| language.clone());
        }
        Draft { artifact_type: self.artifact_type, title: title.or(self.title), payload }
    }

    /// The next version, if it is to be the same.
    pub fn into_draft(self) -> Draft {
        Draft { artifact_type: self.artifact_type, title: self.title, payload: self.payload }
    }

    /// The next version, with other text.
    pub fn with_content(self, content: String) -> AppResult<Draft> {
        if self.content().is_none() {
            return Err(AppError::Invalid(format!(
                "A {} is not text, so it cannot be edited as text.",
                self.artifact_type
            )));
        }
        let mut draft = self.into_draft();
        if let Some(fields) = draft.payload.as_object_mut() {
            fields.insert("content".into(), content.into());
            fields.remove("cut_off");
        }
        Ok(draft)
    }
}

/// What names one version.
#[derive(Clone, Debug, Hash)]
#[cfg_attr(feature = "ssr", derive(sqlx::FromRow))]
pub struct Head {
    pub id: ArtifactId,
    pub version: i32,
    pub artifact_type: String,
    pub title: Option<String>,
}

impl Head {
    pub fn pick(&self) -> Pick {
        Pick::at(self.id, self.version)
    }

    pub fn name(&self) -> String {
        name(self.title.as_deref(), &self.artifact_type)
    }

    /// Whether it is a chart or a table.
    pub fn is_data(&self) -> bool {
        Kind::of(&self.artifact_type).is_some_and(Kind::is_data)
    }
}

/// What to call an artifact that may have no title.
pub fn name(title: Option<&str>, artifact_type: &str) -> String {
    title.map_or_else(|| format!("Untitled {}", kind::label(artifact_type).to_lowercase()), str::to_owned)
}

/// An artifact or a version that is not stored yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Draft {
    pub artifact_type: String,
    pub title: Option<String>,
    pub payload: Value,
}

impl Draft {
    pub fn text(kind: Kind, title: String, text: &Text) -> Self {
        Self { artifact_type: kind.facts().artifact_type.into(), title: Some(title), payload: serde_json::json!(text) }
    }

    /// With the size of its payload.
    pub fn checked(self) -> AppResult<(Self, usize)> {
        if self.artifact_type.trim().is_empty() || self.artifact_type.chars().count() > limits::TYPE_CHARS {
            return Err(AppError::Invalid(format!("artifact_type needs 1 to {} characters.", limits::TYPE_CHARS)));
        }
        if depth(&self.payload) > limits::PAYLOAD_DEPTH {
            return Err(AppError::Invalid(format!("A payload can nest at most {} levels.", limits::PAYLOAD_DEPTH)));
        }
        let bytes = self.payload.to_string().len();
        limits::PAYLOAD.check(bytes)?;
        if let (Some(Kind::Slides), Some(text)) = (Kind::of(&self.artifact_type), self.payload["content"].as_str()) {
            limits::SLIDES.check(slides::Deck::read(text).slides.len())?;
        }
        if let (Some(kind), Some(text)) = (Kind::of(&self.artifact_type), self.payload["content"].as_str()) {
            files::Files::of(kind, text).filter(|_| files::is_listed(text)).map_or(Ok(()), |files| files.check())?;
        }
        Ok((Self { title: limits::optional_title(self.title.as_deref())?, ..self }, bytes))
    }
}

/// The language that a payload names.
pub fn language_of(payload: &Value) -> Option<String> {
    payload["language"].as_str().and_then(language::canonical)
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// A version without its payload. The last three fields are set on one that was found in a reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ArtifactRef {
    pub artifact_id: ArtifactId,
    pub version: i32,
    pub artifact_type: String,
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message_id: Option<MessageId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ordinal: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body_key: Option<String>,
}

/// Which artifact to show. With no version, the latest, whichever that becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Pick {
    pub id: ArtifactId,
    pub version: Option<i32>,
}

impl Pick {
    pub fn latest(id: ArtifactId) -> Self {
        Self { id, version: None }
    }

    pub fn at(id: ArtifactId, version: i32) -> Self {
        Self { id, version: Some(version) }
    }

    pub fn is(self, artifact: &Artifact) -> bool {
        self.id == artifact.id && self.version.unwrap_or(artifact.latest_version) == artifact.version
    }
}

/// A row in a list of artifacts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct ArtifactSummary {
    pub id: ArtifactId,
    pub thread_id: ThreadId,
    pub thread_title: String,
    pub turn_index: i32,
    pub artifact_type: String,
    pub title: Option<String>,
    pub language: Option<String>,
    pub version: i32,
    pub created_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
}

impl ArtifactSummary {
    pub fn name(&self) -> String {
        name(self.title.as_deref(), &self.artifact_type)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    #[default]
    Recent,
    Title,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct GalleryItem {
    pub summary: ArtifactSummary,
    /// Set in the grid. Empty for a kind that the frame shows.
    pub thumbnail: Option<String>,
    /// Whether a share link shows it.
    pub is_shared: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ArtifactFilter {
    #[serde(rename = "chatId", alias = "thread_id")]
    pub thread: Option<ThreadId>,
    pub project_id: Option<SpaceId>,
    #[serde(rename = "type")]
    pub artifact_type: Option<String>,
    pub language: Option<String>,
    pub q: Option<String>,
    #[serde(default)]
    pub sort: Sort,
    pub cursor: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Version {
    pub version: i32,
    pub author: Author,
    /// Who made it, or had the model make it.
    #[cfg_attr(feature = "ssr", sqlx(json(nullable)))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<Person>,
    pub turn_index: i32,
    pub created_at: DateTime<Utc>,
}

/// An artifact ready to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArtifactView {
    pub artifact: Artifact,
    pub versions: Vec<Version>,
    /// What the server's renderer for its kind drew, or why none could.
    pub html: Result<String, String>,
}

/// How a hand edit was saved.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SavedEdit {
    /// The version that had come since the edit began.
    pub merged_with: Option<i32>,
    /// In how many places the edit stands against that version.
    pub conflicts: usize,
}

/// A line of a diff, with its number in each version that has it. With neither, it names the file that follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub text: String,
}
