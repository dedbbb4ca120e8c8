//! A read-only link to one artifact or one document.

use crate::domain::project::Person;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::domain::data::date;
use crate::domain::ids::{ArtifactId, ShareId, ThreadId};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shared {
    Artifact(ArtifactId),
    Document(ThreadId),
}

impl Shared {
    pub fn within(thread: ThreadId, artifact: Option<ArtifactId>) -> Self {
        artifact.map_or(Self::Document(thread), Self::Artifact)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ShareTerms {
    /// Pins the link to this version, or to this revision of a document. Without it, it is pinned to the latest.
    #[serde(alias = "revision")]
    pub version: Option<i32>,
    /// Has the link show later changes too.
    #[serde(default)]
    pub follow: bool,
    pub expires_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Share {
    pub id: ShareId,
    /// Null where the server no longer has the key that it was sealed with. The link still works.
    #[cfg_attr(feature = "ssr", sqlx(skip))]
    pub url: Option<String>,
    pub thread_id: ThreadId,
    /// With none, it is the thread's document.
    pub artifact_id: Option<ArtifactId>,
    /// The artifact's, or the chat's. A reader is not shown it.
    pub title: String,
    /// The chat's, which a reader is not shown either.
    pub thread_title: String,
    /// Null for a link that follows later changes.
    pub version: Option<i32>,
    pub expires_at: Option<DateTime<Utc>>,
    pub created_at: DateTime<Utc>,
    /// Who made it, in a project.
    #[cfg_attr(feature = "ssr", sqlx(json(nullable)))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<Person>,
}

impl Share {
    /// `Version 3 · until 4 Mar 2026`.
    pub fn terms(&self, now: DateTime<Utc>) -> String {
        let shows = match (self.version, self.artifact_id) {
            (None, _) => "Live: shows every later change".into(),
            (Some(version), Some(_)) => format!("Version {version}"),
            (Some(_), None) => format!("As it was on {}", self.created_at.format(date::WRITTEN)),
        };
        match self.expires_at {
            None => shows,
            Some(end) if end <= now => format!("{shows} · expired"),
            Some(end) => format!("{shows} · until {}", end.format(date::WRITTEN)),
        }
    }
}
