//! Slides or a summary that were made from the document. Their payload has the revision that they came from.

use serde_json::Value;

pub const REVISION: &str = "document_revision";
/// In its place in a draft: a hand edit stood against the update, so the draft is as far behind as it was.
pub const UNSETTLED: &str = "unsettled";

pub const MAKE_SLIDES: &str = "Make slides from this document.";
pub const MAKE_SUMMARY: &str = "Make a summary of this document, as a separate text.";
const UPDATE: [&str; 2] = ["Update “", "” to match the document."];

/// What a message from one of the buttons asks for. It is told from the words, which last through every take and branch.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Slides,
    Summary,
    /// Of the artifact with this name.
    Update(String),
}

impl Request {
    pub fn of(message: &str) -> Option<Self> {
        match message.trim() {
            MAKE_SLIDES => Some(Self::Slides),
            MAKE_SUMMARY => Some(Self::Summary),
            other => Some(Self::Update(other.strip_prefix(UPDATE[0])?.strip_suffix(UPDATE[1])?.into())),
        }
    }
}

pub fn update_message(name: &str) -> String {
    UPDATE.join(name)
}

pub fn revision(payload: &Value) -> Option<i32> {
    payload[REVISION].as_i64()?.try_into().ok()
}
