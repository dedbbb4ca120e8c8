//! The trusted renderers: what they return is the only markup that a payload puts in the app's page.

mod artifact;
pub mod chart;
mod code;
pub mod diff;
mod embeds;
mod markdown;
mod options;
pub mod table;

use super::off_thread;
use crate::domain::error::AppResult;
use crate::domain::message::{Message, MessageView, Role, Status};

pub use artifact::{artifact_view, outside_rows, shared, thumbnail};
pub use embeds::{Embeds, MOST_EMBEDS, document};

/// Whom a document is rendered for.
#[derive(Clone, Copy)]
pub enum Audience<'a> {
    /// In the app. The text keeps its footnote ids apart from others on the page.
    Owner(&'a str),
    /// On a page that has frames, and none of the app's buttons.
    Reader,
    /// In a file that runs nothing.
    File,
}

pub fn prose(html: &str) -> String {
    format!("<article class=\"prose\" dir=\"auto\">{html}</article>")
}

pub async fn message_views(messages: Vec<Message>) -> AppResult<Vec<MessageView>> {
    let view = |message: Message| {
        let finished = message.role == Role::Assistant && message.status != Status::Running;
        MessageView { html: if finished { markdown::reply(&message) } else { Vec::new() }, message }
    };
    off_thread(move || messages.into_iter().map(view).collect()).await
}
