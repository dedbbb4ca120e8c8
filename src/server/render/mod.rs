//! The trusted renderers: what they return is the only markup that a payload puts in the app's page.

mod artifact;
pub mod chart;
mod citations;
mod code;
pub mod diff;
mod embeds;
mod figure;
mod link_names;
mod markdown;
pub mod measure;
mod numbers;
mod options;
mod placed;
pub mod slides;
pub mod source_page;
pub mod table;

use axum::body::Bytes;

use crate::domain::artifact::kind::Kind;
use crate::domain::chat::message::{Message, MessageView, Role, Status};

pub use artifact::{full, shared, thumbnail};
pub use citations::{Citations, Outcome};
pub use embeds::{Embedded, Embeds, Picture, Shown, Tally};
pub use figure::{Drawing, Figure};
pub use markdown::with_known_commands;
pub use numbers::{Cited, Numbers};
pub use placed::Placed;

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

/// One piece of work on a page of its own. It names no id, chat or person.
#[derive(Clone)]
pub struct Showing {
    pub title: String,
    /// All who are reading the same thing share these bytes.
    pub html: Bytes,
    /// Whether it is a frame, which takes the whole window.
    pub fills: bool,
}

/// The document, or an artifact of markdown of this `kind`.
pub fn written(kind: Kind, text: &str, embeds: &Embeds, audience: Audience) -> String {
    if kind == Kind::Slides { slides::html(text, embeds, audience) } else { embeds.document(text, audience) }
}

pub fn prose(html: &str) -> String {
    format!("<article class=\"prose\" dir=\"auto\">{html}</article>")
}

/// The start of a document, for a thumbnail. `scope` keeps its footnote ids apart.
pub fn opening(text: &str, scope: &str) -> String {
    markdown::document(text, Audience::Owner(scope))
}

pub fn message(message: Message, citations: &Citations) -> MessageView {
    let finished = message.role == Role::Assistant && message.status != Status::Running;
    MessageView { html: if finished { markdown::reply(&message, citations) } else { Vec::new() }, message }
}
