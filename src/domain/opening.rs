//! All that the workspace shows when it opens.

use serde::{Deserialize, Serialize};

use super::artifact::{ArtifactSummary, ArtifactView};
use super::brief::Brief;
use super::dataset::Dataset;
use super::document::Document;
use super::ids::UserId;
use super::message::MessageView;
use super::share::Shared;
use super::thread::Thread;

/// With no thread, it is a new chat.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Opening {
    pub user: Option<UserId>,
    /// The labels of the models on offer.
    pub models: Vec<String>,
    pub thread: Option<Thread>,
    pub messages: Vec<MessageView>,
    pub document: Document,
    pub brief: Brief,
    pub standing: Brief,
    pub artifacts: Vec<ArtifactSummary>,
    pub datasets: Vec<Dataset>,
    /// What links show as it changes.
    pub followed: Vec<Shared>,
    pub open_artifact: Option<ArtifactView>,
    /// Where the stream goes on from.
    pub cursor: String,
}
