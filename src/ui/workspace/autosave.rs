//! Keeps the editor's text and the stored document in step. The server merges a save with what
//! others saved; what was typed while that took is merged over its answer here.
//!
//! It outlives its page, so that the last keystrokes before leaving a chat are saved too.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::stash::{Stash, Unsaved};
use super::thread_slot::ThreadSlot;
use crate::api::document::{Saved, load_document, save_document};
use crate::domain::document::{Base, Document, with_endings_of, with_line_feeds};
use crate::domain::error::{AppError, AppResult};
use crate::domain::merge::merge;
use crate::ui::browser;

const SAVE_AFTER: Duration = Duration::from_millis(700);
const RETRY_AFTER: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq)]
pub enum SaveState {
    Saved,
    Saving,
    Failed(AppError),
}

#[derive(Clone)]
pub struct Autosave {
    /// What the editor shows.
    pub text: ArcRwSignal<String>,
    /// The newest that the server has told of.
    pub stored: ArcRwSignal<Document>,
    pub state: ArcRwSignal<SaveState>,
    slot: ThreadSlot,
    link: Arc<Mutex<Link>>,
    /// Holding it is the right to talk to the server.
    line: Arc<futures::lock::Mutex<()>>,
}

/// How the editor's text relates to what the server has.
struct Link {
    /// What the text descends from.
    base: Base,
    /// A save that may have arrived. It is sent again before newer typing, which would otherwise be
    /// merged with its own beginning.
    unanswered: Option<String>,
    newest_heard_of: i32,
    marks_are_stale: bool,
    scheduled: bool,
    /// The page has gone. What still fails is left in the stash.
    closed: bool,
    stash: Stash,
}

impl Autosave {
    pub fn new(slot: ThreadSlot, document: Document) -> Self {
        let link = Link {
            base: Base::Revision(document.revision),
            unanswered: None,
            newest_heard_of: 0,
            marks_are_stale: false,
            scheduled: false,
            closed: false,
            stash: Stash::default(),
        };
        let autosave = Self {
            text: ArcRwSignal::new(with_line_feeds(&document.content)),
            stored: ArcRwSignal::new(document),
            state: ArcRwSignal::new(SaveState::Saved),
            slot,
            link: Arc::new(Mutex::new(link)),
            line: Arc::default(),
        };
        let this = autosave.clone();
        Effect::new(move |_| {
            this.link().stash.look(&this.slot.storage_name());
            this.take_over_unsaved();
            let this = this.clone();
            on_cleanup(move || this.link().closed = true);
        });
        let this = autosave.clone();
        browser::on_window(leptos::ev::pagehide, move |_| this.stash());
        let state = autosave.state.clone();
        browser::guard_unload(move || state.get_untracked() != SaveState::Saved);
        autosave
    }

    fn link(&self) -> MutexGuard<'_, Link> {
        self.link.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn edited(&self, text: String) {
        self.text.set(text);
        if self.state.get_untracked() == SaveState::Saved {
            self.state.set(SaveState::Saving);
        }
        self.sync_in(SAVE_AFTER);
    }

    /// Of a new revision, or with none, that the marks have changed.
    pub fn heard_of(&self, revision: Option<i32>) {
        let mut link = self.link();
        link.newest_heard_of = link.newest_heard_of.max(revision.unwrap_or(0));
        link.marks_are_stale |= revision.is_none();
        // Typing is sent when its timer says so; that round also fetches what is new.
        if !link.scheduled {
            let this = self.clone();
            spawn_local(async move { _ = this.sync().await });
        }
    }

    /// For a change that the server makes to the document: typing goes before it, and its result is fetched.
    pub async fn around(&self, change: impl Future<Output = AppResult<()>>) -> AppResult<()> {
        self.sync().await?;
        change.await?;
        self.link().marks_are_stale = true;
        self.sync().await
    }

    fn sync_in(&self, delay: Duration) {
        if !std::mem::replace(&mut self.link().scheduled, true) {
            let this = self.clone();
            let run = async move {
                this.link().scheduled = false;
                let _ = this.sync().await;
            };
            set_timeout(move || spawn_local(run), delay);
        }
    }

    /// Sends all that has been typed, and takes in what is new.
    pub async fn sync(&self) -> AppResult<()> {
        let _line = self.line.lock().await;
        let outcome = self.exchange().await;
        let state = match &outcome {
            Ok(()) if self.is_unsaved() => SaveState::Saving,
            Ok(()) => SaveState::Saved,
            Err(error) => SaveState::Failed(error.clone()),
        };
        let closed = self.link().closed;
        match &state {
            SaveState::Saving => self.sync_in(SAVE_AFTER),
            SaveState::Failed(error) if error.is_passing() && !closed => self.sync_in(RETRY_AFTER),
            _ => {}
        }
        // An older stash would bring back typing that has been saved since.
        let stashed = self.link().stash.is_in_use();
        if stashed || outcome.is_err() {
            self.stash();
        }
        if state != self.state.get_untracked() {
            self.state.set(state.clone());
        }
        if state == SaveState::Saved && !closed {
            self.take_over_unsaved();
        }
        outcome
    }

    async fn exchange(&self) -> AppResult<()> {
        let unanswered = self.link().unanswered.clone();
        if let Some(text) = unanswered {
            self.save(text).await?;
        }
        if self.is_unsaved() {
            self.save(self.text.get_untracked()).await?;
        }
        let stale = std::mem::take(&mut self.link().marks_are_stale);
        if stale || self.link().newest_heard_of > self.stored.read_untracked().revision {
            let newest =
                load_document(self.slot.ensure().await?).await.inspect_err(|_| self.link().marks_are_stale = true)?;
            let ancestor = match &self.link().base {
                Base::Text(text) => with_line_feeds(text),
                _ => with_line_feeds(&self.stored.read_untracked().content),
            };
            self.take_in(&ancestor, newest);
        }
        Ok(())
    }

    async fn save(&self, text: String) -> AppResult<()> {
        let thread = self.slot.ensure().await?;
        let content = with_endings_of(&self.stored.read_untracked().content, &text);
        self.link().unanswered = Some(text.clone());
        let base = self.link().base.clone();
        let answer = save_document(thread, content.clone(), base).await;
        if !answer.as_ref().is_err_and(AppError::is_passing) {
            self.link().unanswered = None;
        }
        let stored = match answer? {
            Saved::AsSent(stored) => Document { content, ..stored },
            Saved::Merged(stored) => stored,
        };
        self.take_in(&text, stored);
        Ok(())
    }

    /// Both the editor's text and `stored` descend from `ancestor`.
    fn take_in(&self, ancestor: &str, stored: Document) {
        let merged = merge(ancestor, &self.text.read_untracked(), &with_line_feeds(&stored.content));
        if merged.conflicts.is_empty() {
            self.link().base = Base::Revision(stored.revision);
            if merged.text != *self.text.read_untracked() {
                self.text.set(merged.text);
            }
        } else {
            // The next save has the server merge the two, since it keeps the side that loses.
            self.link().base = Base::Text(with_endings_of(&stored.content, ancestor));
        }
        self.stored.set(stored);
    }

    fn is_unsaved(&self) -> bool {
        let (link, stored) = (self.link(), self.stored.read_untracked());
        link.unanswered.is_some()
            || !matches!(link.base, Base::Revision(revision) if revision == stored.revision)
            || *self.text.read_untracked() != with_line_feeds(&stored.content)
    }

    fn stash(&self) {
        let unsaved = self.is_unsaved();
        let mut link = self.link();
        if unsaved {
            let unsaved = Unsaved {
                text: self.text.get_untracked(),
                base: link.base.clone(),
                unanswered: link.unanswered.clone(),
            };
            link.stash.keep(&self.slot.storage_name(), &unsaved);
        } else {
            link.stash.clear();
        }
    }

    fn take_over_unsaved(&self) {
        let mut link = self.link();
        if let Some(Unsaved { text, base, unanswered }) = link.stash.take_over() {
            (link.base, link.unanswered) = (base, unanswered);
            drop(link);
            self.edited(text);
        }
    }
}
