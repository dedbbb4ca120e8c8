//! A thread's past: who changed what, in which turn.

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::artifact::{ArtifactRef, Author};
use super::brief::Brief;
use super::document::Cause;
use super::merge::diff::Piece;

/// Saves by one author with shorter pauses than this are shown as one change.
const BURST: TimeDelta = TimeDelta::minutes(3);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(tag = "of", rename_all = "lowercase")]
pub enum Changed {
    /// From revision `from` to `revision`.
    Document {
        from: i32,
        revision: i32,
        cause: Option<Cause>,
    },
    Artifact(ArtifactRef),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Entry {
    pub turn_index: i32,
    pub author: Author,
    pub created_at: DateTime<Utc>,
    #[cfg_attr(feature = "ssr", sqlx(json))]
    pub changed: Changed,
}

/// Turn 0, which has no question, is what happened before the first message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct TurnHistory {
    pub turn_index: i32,
    pub question: Option<String>,
    /// The document as of this turn.
    pub revision: i32,
    pub brief_changed: bool,
    pub entries: Vec<Entry>,
}

/// Joins each burst of typing into one entry. They are oldest first.
pub fn join_bursts(entries: &mut Vec<Entry>) {
    entries.dedup_by(|later, earlier| match (&later.changed, &mut earlier.changed) {
        (Changed::Document { revision: next, cause: None, .. }, Changed::Document { revision, cause: None, .. })
            if (later.author, earlier.author, later.turn_index) == (Author::User, Author::User, earlier.turn_index)
                && later.created_at - earlier.created_at < BURST =>
        {
            (*revision, earlier.created_at) = (*next, later.created_at);
            true
        }
        _ => false,
    });
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Point {
    /// Just before the next turn started.
    Turn(i32),
    Revision(i32),
}

/// The workspace at a point. The brief and the artifacts are known by turn.
#[derive(Clone, Serialize, Deserialize)]
pub struct Past {
    pub revision: i32,
    pub latest_revision: i32,
    pub html: String,
    /// From another revision to this one, when that was asked for.
    pub difference: Option<Vec<Piece>>,
    pub brief: Option<Brief>,
    pub artifacts: Vec<ArtifactRef>,
}
