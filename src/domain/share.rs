//! A read-only link to one artifact or one document.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::date;
use super::ids::{ArtifactId, ShareId, ThreadId};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shared {
    Artifact(ArtifactId),
    Document(ThreadId),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ShareTerms {
    /// Pins the link to this version, or to this revision of a document. Without it, it follows the latest.
    #[serde(alias = "revision")]
    pub version: Option<i32>,
    pub expires_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Share {
    pub id: ShareId,
    pub url: String,
    pub thread_id: ThreadId,
    /// With none, it is the thread's document.
    pub artifact_id: Option<ArtifactId>,
    /// The artifact's, or the chat's. Only the owner is shown it.
    pub title: String,
    pub version: Option<i32>,
    pub expires_at: Option<DateTime<Utc>>,
    pub created_at: DateTime<Utc>,
}

impl Share {
    pub fn of(&self) -> Shared {
        self.artifact_id.map_or(Shared::Document(self.thread_id), Shared::Artifact)
    }

    /// `Version 3 · until 4 Mar 2026`.
    pub fn terms(&self, now: DateTime<Utc>) -> String {
        let shows = match (self.version, self.artifact_id) {
            (None, _) => "Follows the latest".into(),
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
