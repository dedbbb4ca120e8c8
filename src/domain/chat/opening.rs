//! All that the workspace shows when it opens.

use super::comment::Comment;
use crate::domain::project::Project;
use serde::{Deserialize, Serialize};

use super::brief::Brief;
use super::message::{Message, MessageView};
use super::thread::{Thread, Waiting};
use crate::domain::artifact::{ArtifactSummary, ArtifactView};
use crate::domain::data::dataset::Dataset;
use crate::domain::document::Document;
use crate::domain::ids::UserId;
use crate::domain::share::Shared;
use crate::domain::source::Source;

/// With no thread, it is a new chat.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Opening {
    pub user: Option<UserId>,
    /// The labels of the models on offer.
    pub models: Vec<String>,
    pub thread: Option<Thread>,
    pub project: Option<Project>,
    /// How many notices are new, for someone who shares a project.
    pub inbox: Option<usize>,
    pub messages: Vec<MessageView>,
    pub waiting: Vec<Waiting>,
    pub comments: Vec<Comment>,
    pub document: Document,
    pub brief: Brief,
    pub standing: Brief,
    pub artifacts: Vec<ArtifactSummary>,
    pub datasets: Vec<Dataset>,
    pub sources: Vec<Source>,
    /// What links show as it changes.
    pub followed: Vec<Shared>,
    pub open_artifact: Option<ArtifactView>,
    /// Where the stream goes on from.
    pub cursor: String,
}

// A thread as a script opens it.
#[derive(Serialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Opened {
    #[serde(flatten)]
    pub thread: Thread,
    pub brief: Brief,
    pub messages: Vec<Message>,
    pub last_event_id: String,
}

/// What an outside agent reads before it writes.
#[derive(Serialize)]
pub struct Material {
    pub content: String,
    pub revision: i32,
    pub brief: Brief,
    pub datasets: Vec<Dataset>,
    pub sources: Vec<Source>,
}
