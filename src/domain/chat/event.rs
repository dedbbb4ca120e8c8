//! What a thread's stream says, and how a reader names its place in it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::attachment::Attachment;
use super::brief::Brief;
use super::message::{MessageView, Status, Step};
use super::presence::Presence;
use super::takes::Takes;
use crate::domain::artifact::{ArtifactRef, ArtifactSummary, ArtifactView, Author};
use crate::domain::document::selection::Selection;
use crate::domain::document::typing;
use crate::domain::error::AppError;
use crate::domain::ids::{MessageId, UserId};
use crate::domain::project::Person;

/// The `view` fields are filled only for a reader that asks for them, as the browser does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::EnumDiscriminants)]
#[serde(tag = "event", rename_all = "lowercase")]
#[strum_discriminants(
    name(EventName),
    derive(strum::IntoStaticStr, strum::VariantNames),
    strum(serialize_all = "lowercase")
)]
pub enum Event {
    Start {
        turn_index: i32,
        /// Its number among the turns of all takes, where that is not its index.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        turn: Option<i32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        takes: Option<Takes>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        by: Option<Person>,
        text: String,
        design: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        selection: Option<Selection>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        attachments: Vec<Attachment>,
        /// The thread's title, which its first message sets.
        title: String,
        user_message_id: MessageId,
        message_id: MessageId,
    },
    Text {
        delta: String,
    },
    Reasoning {
        delta: String,
    },
    /// More of what a running step is writing. It is not stored.
    Draft {
        step_id: String,
        delta: String,
    },
    /// Why the turn is taking longer, such as a retry.
    Notice {
        message: String,
    },
    Step(Step),
    Artifact {
        #[serde(flatten)]
        reference: ArtifactRef,
        /// Null in the events table: it is read from the version as the event is sent.
        payload: Value,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        view: Option<Box<ArtifactView>>,
    },
    /// An artifact was renamed, deleted, hidden or brought back.
    Artifacts {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        view: Option<Vec<ArtifactSummary>>,
    },
    Document {
        /// It has no splices in the events table: they are read from the revision as the event is sent.
        #[serde(flatten)]
        step: typing::Step,
        author: Author,
        /// Who saved it, in a project.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        user_id: Option<UserId>,
        /// The chat's new title, where it follows the document.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        title: Option<String>,
    },
    /// The document's marks or offers changed, other than by moving with the text.
    Review,
    Brief(Brief),
    /// A dataset was added, read again or removed.
    Datasets,
    /// A source was added or removed.
    Sources,
    /// A link that follows later changes was made or revoked.
    Shares,
    /// A comment was added, changed or removed.
    Comments,
    /// A message began or ceased to wait for its turn.
    Waiting,
    /// The chat has moved, or its project's name, instructions or members have changed.
    Project,
    /// Only a reader that asks for views gets it. It is not stored.
    Presence(Presence),
    /// The turns from this index on have given way to those of another take.
    Take {
        turn_index: i32,
        /// The numbers of those that are shown now. A new take has none yet.
        turns: Vec<i32>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        view: Vec<MessageView>,
    },
    /// The thread was renamed.
    Title {
        title: String,
    },
    Complete {
        turn_index: i32,
        message_id: MessageId,
        status: Status,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        error: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        view: Option<Box<MessageView>>,
    },
}

impl EventName {
    pub const ALL: &[&str] = <Self as strum::VariantNames>::VARIANTS;

    pub fn text(self) -> &'static str {
        self.into()
    }

    /// Whether it moves its chat up the list.
    pub fn is_work(self) -> bool {
        use EventName::*;
        match self {
            Title | Artifacts | Shares | Waiting | Project | Presence => false,
            Start | Text | Reasoning | Draft | Notice | Step | Artifact | Document | Review | Brief | Datasets
            | Sources | Comments | Take | Complete => true,
        }
    }

    /// Whether the events table leaves out a part that may be large, which is read as the event is sent.
    pub fn is_filled(self) -> bool {
        use EventName::*;
        match self {
            Artifact | Artifacts | Document | Take | Complete => true,
            Start | Text | Reasoning | Draft | Notice | Step | Review | Brief | Datasets | Sources | Shares | Title
            | Comments | Waiting | Project | Presence => false,
        }
    }
}

impl Event {
    pub fn name(&self) -> EventName {
        self.into()
    }
}

/// A place in a reply, in bytes of its two channels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub text: usize,
    pub reasoning: usize,
}

/// A reply, or a part of one.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "ssr", derive(sqlx::FromRow))]
pub struct Reply {
    pub text: String,
    pub reasoning: String,
}

impl Reply {
    pub fn end(&self) -> Position {
        Position { text: self.text.len(), reasoning: self.reasoning.len() }
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + self.reasoning.len()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes() == 0
    }

    /// What lies between two places; nothing for a channel where `from` is already past `to`.
    pub fn between(&self, from: Position, to: Position) -> Self {
        let part = |whole: &str, from, to| whole.get(from..to).unwrap_or_default().to_owned();
        Self {
            text: part(&self.text, from.text, to.text),
            reasoning: part(&self.reasoning, from.reasoning, to.reasoning),
        }
    }
}

/// An event id: the last stored event that was read, and a place in the turn then running.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cursor {
    pub seq: i64,
    /// The turn's number, and 0 between turns.
    pub turn: i32,
    pub position: Position,
    /// How many bytes of the turn's drafts were read.
    pub drafted: usize,
}

impl Cursor {
    pub fn after(seq: i64) -> Self {
        Self { seq, ..Self::default() }
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { text, reasoning } = self.position;
        write!(f, "{}.{}.{text}.{reasoning}.{}", self.seq, self.turn, self.drafted)
    }
}

impl FromStr for Cursor {
    type Err = AppError;

    fn from_str(id: &str) -> Result<Self, AppError> {
        let parse = || {
            let mut parts = id.split('.');
            let seq = parts.next()?.parse().ok()?;
            let mut next = || parts.next().unwrap_or("0");
            Some(Self {
                seq,
                turn: next().parse().ok()?,
                position: Position { text: next().parse().ok()?, reasoning: next().parse().ok()? },
                drafted: next().parse().ok()?,
            })
        };
        parse().ok_or_else(|| AppError::invalid("That is not an event id from this stream."))
    }
}
