//! Messages, and the tool steps inside a reply.

use serde::{Deserialize, Serialize};

use super::artifact::{ArtifactRef, Pick};
use super::attachment::Attachment;
use super::brief::BriefChange;
use super::chat::takes::Takes;
use super::ids::{MessageId, ThreadId};
use super::selection::Selection;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "ssr",
    derive(schemars::JsonSchema, sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "ssr",
    derive(schemars::JsonSchema, sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Running,
    Done,
    Stopped,
    Failed,
    /// The server went down under the turn.
    Interrupted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Message {
    pub id: MessageId,
    pub thread_id: ThreadId,
    pub role: Role,
    pub turn_index: i32,
    pub text: String,
    pub reasoning: String,
    pub status: Status,
    pub error: Option<String>,
    /// Whether its turn was sent in Design mode.
    pub design: bool,
    /// The text that a user's message is about.
    #[cfg_attr(feature = "ssr", sqlx(json(nullable)))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selection: Option<Selection>,
    pub starred: bool,
    #[cfg_attr(feature = "ssr", sqlx(json))]
    pub steps: Vec<Step>,
    /// What its tools made and what was found in its text.
    #[cfg_attr(feature = "ssr", sqlx(json))]
    pub artifacts: Vec<ArtifactRef>,
    #[cfg_attr(feature = "ssr", sqlx(json))]
    #[serde(default)]
    pub attachments: Vec<Attachment>,
    /// For a reply.
    #[cfg_attr(feature = "ssr", sqlx(json(nullable)))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<Report>,
    /// Set where its turn has other takes.
    #[cfg_attr(feature = "ssr", sqlx(json(nullable)))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub takes: Option<Takes>,
}

/// How a reply came about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Report {
    pub model: String,
    /// Over all of the turn's calls, where the server says.
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub reasoning_ms: u64,
    /// The turns up to this one did not fit the model's window.
    pub dropped_through: i32,
    /// It stops where the model reached its length limit.
    pub cut_off: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum StepStatus {
    Running,
    Done,
    Failed,
}

/// One tool call, as the transcript tells it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Step {
    pub step_id: String,
    pub tool: String,
    pub status: StepStatus,
    pub summary: String,
    /// How many bytes of the reply's text come before it.
    pub at: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub artifact: Option<Pick>,
    /// What a failed call had written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draft: Option<String>,
    /// The changes that bring back what it took from the brief.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undo: Vec<BriefChange>,
}

impl Step {
    pub fn wrote_document(&self) -> bool {
        let writes =
            matches!(&*self.tool, "update_document" | "append_to_document" | "edit_document" | "replace_selection");
        writes && self.status == StepStatus::Done && self.artifact.is_none()
    }
}

/// Puts a step in a reply's list, in place of its earlier state.
pub fn upsert_step(steps: &mut Vec<Step>, step: Step) {
    match steps.iter_mut().find(|known| known.step_id == step.step_id) {
        Some(known) => *known = step,
        None => steps.push(step),
    }
}

/// A reply's text cut at its steps: one piece before each, and one after the last.
pub fn segments<'a>(text: &'a str, steps: &[Step]) -> Vec<&'a str> {
    let mut start = 0;
    let ends = steps.iter().map(|step| step.at).chain([text.len()]);
    ends.map(|end| {
        let end = text.floor_char_boundary(end).max(start);
        let segment = &text[start..end];
        start = end;
        segment
    })
    .collect()
}

/// A message ready to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MessageView {
    pub message: Message,
    /// The HTML of each of a finished reply's [`segments`].
    pub html: Vec<String>,
}
