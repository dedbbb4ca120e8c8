//! What is new for one person in their projects.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::ids::{CommentId, SpaceId, ThreadId};
use super::project::Person;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "ssr",
    derive(schemars::JsonSchema, sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[serde(rename_all = "lowercase")]
pub enum NoticeKind {
    Added,
    Mention,
    Comment,
    Suggestion,
    Reply,
    Accepted,
    Rejected,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Notice {
    pub id: i64,
    pub kind: NoticeKind,
    /// Null for the model.
    #[cfg_attr(feature = "ssr", sqlx(json(nullable)))]
    pub by: Option<Person>,
    pub project_id: SpaceId,
    pub thread_id: Option<ThreadId>,
    /// The comment that it is about, or replies to.
    pub comment_id: Option<CommentId>,
    /// The chat's, or else the project's.
    pub title: String,
    /// The start of what was said.
    pub text: String,
    pub seen: bool,
    pub created_at: DateTime<Utc>,
}

impl Notice {
    /// It goes on with the title.
    pub fn lead(&self) -> String {
        let deed = match self.kind {
            NoticeKind::Added => "added you to",
            NoticeKind::Mention => "mentioned you in",
            NoticeKind::Comment => "commented on",
            NoticeKind::Suggestion => "suggested a change to",
            NoticeKind::Reply => "replied in",
            NoticeKind::Accepted => "accepted your suggestion in",
            NoticeKind::Rejected => "rejected your suggestion in",
        };
        format!("{} {deed}", Person::name_or(self.by.as_ref(), "The model"))
    }

    pub fn path(&self) -> String {
        match self.thread_id.zip(self.comment_id) {
            Some((thread, comment)) => format!("/c/{thread}?comment={comment}"),
            None => format!("/projects/{}", self.project_id),
        }
    }
}
