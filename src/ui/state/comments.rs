//! The document's comments, and the one that is being written.

use super::latest::Latest;
use std::ops::Range;

use leptos::prelude::*;

use super::layout::Pane;
use super::url::UrlQuery;
use super::workspace::Workspace;
use crate::api::comments::{change_comment, list_comments, start_errand};
use crate::domain::chat::comment::{Comment, CommentChange, Decision, Errand};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::CommentId;

/// The passage of a comment that has not been sent.
#[derive(Clone, PartialEq)]
pub struct Begun {
    pub revision: i32,
    pub place: Range<usize>,
    pub quote: String,
    pub is_suggestion: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Comments {
    /// Oldest first.
    pub listed: RwSignal<Vec<Comment>>,
    /// Whether they have the side pane.
    pub is_open: RwSignal<bool>,
    pub active: RwSignal<Option<CommentId>>,
    pub begun: RwSignal<Option<Begun>>,
    /// Those with a reply in the making, which stay in the list whoever resolves them.
    pub answering: RwSignal<Vec<CommentId>>,
    asked: Latest,
}

impl Comments {
    pub fn new(listed: Vec<Comment>) -> Self {
        Self { listed: RwSignal::new(listed), ..Self::default() }
    }

    pub fn count_open(self) -> usize {
        self.listed.read().iter().filter(|comment| !comment.resolved).count()
    }
}

impl Workspace {
    /// Someone who works alone is offered comments only once they have asked for them.
    pub fn offers_comments(self) -> bool {
        self.team.is_in_project() || self.comments.is_open.get() || !self.comments.listed.read().is_empty()
    }

    pub fn open_comments(self, at: Option<CommentId>) {
        self.sources.open.set(None);
        self.comments.active.set(at);
        self.comments.is_open.set(true);
        self.layout.reveal(Pane::Side);
    }

    /// On what is selected in the document.
    pub fn begin_comment(self, is_suggestion: bool) {
        self.tasks.attempt(async move {
            let document = self.document.get_value();
            document.sync().await?;
            let caret = document.caret().ok_or_else(|| AppError::invalid("Select the passage again."))?;
            let place = caret.anchor.min(caret.head)..caret.anchor.max(caret.head);
            let quote = document.stored.read_untracked().content.get(place.clone()).unwrap_or_default().to_owned();
            if quote.trim().is_empty() {
                return Err(AppError::invalid("Select some words first."));
            }
            self.comments.begun.set(Some(Begun { revision: caret.revision, place, quote, is_suggestion }));
            // The words were selected for this, and are not what the next message is about.
            self.selection.set(None);
            self.open_comments(None);
            Ok(())
        });
    }

    pub async fn reload_comments(self) -> AppResult<()> {
        let (Some(thread), Comments { listed, asked, .. }) = (self.thread.get_untracked(), self.comments) else {
            return Ok(());
        };
        // The document has their places.
        self.document.read_value().marks_changed();
        if let Some(comments) = asked.only(list_comments(thread)).await {
            listed.set(comments?);
        }
        Ok(())
    }

    pub fn decide(self, suggestion: CommentId, outcome: Decision) {
        let change = change_comment(suggestion, CommentChange { outcome: Some(outcome), ..CommentChange::default() });
        self.tasks.attempt(async move { self.document.get_value().around(change).await });
    }

    pub fn send_on_errand(self, errand: Errand) {
        self.tasks.attempt(async move {
            self.settle().await?;
            start_errand(self.ensure_thread().await?, errand, self.model.get_untracked()).await?;
            if !matches!(errand, Errand::Answer(_)) {
                self.open_comments(None);
            }
            Ok(())
        });
    }

    /// A notice leads here with `comment` in the address.
    pub(super) fn open_comment_in_url(self) {
        let url = UrlQuery::new();
        Effect::new(move |_| {
            let id = url.parse("comment")?;
            (url.path() == format!("/c/{}", self.thread.get()?)).then_some(())?;
            untrack(|| {
                self.open_comments(Some(id));
                self.canvas.sought.set(self.document.read_value().stored.read().anchor(id));
                url.go(&url.path(), &[("comment", String::new())], true);
            });
            Some(())
        });
    }
}
