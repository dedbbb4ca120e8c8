//! Keeps the editor's text and the stored document in step. It outlives its page, so that the last
//! keystrokes before leaving a chat are saved too.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};
use std::time::Duration;

use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::thread_slot::ThreadSlot;
use crate::api::threads::{load_document, save_document};
use crate::domain::document::Document;
use crate::domain::error::{AppError, AppResult};
use crate::ui::browser;

const SAVE_AFTER: Duration = Duration::from_millis(700);
const RETRY_AFTER: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq)]
pub enum SaveState {
    Saved,
    Saving,
    Failed(String),
    /// Someone else saved first. Nothing more is sent until the user chooses.
    Conflict,
}

#[derive(Clone)]
pub struct Autosave {
    /// What the editor shows.
    pub text: ArcRwSignal<String>,
    pub state: ArcRwSignal<SaveState>,
    slot: ThreadSlot,
    /// The stored revision that `text` started from. Holding it is the right to talk to the server.
    base: Arc<Mutex<Document>>,
    newest_heard_of: Arc<AtomicI32>,
    scheduled: Arc<AtomicBool>,
}

impl Autosave {
    pub fn new(slot: ThreadSlot, document: Document) -> Self {
        let autosave = Self {
            text: ArcRwSignal::new(document.content.clone()),
            state: ArcRwSignal::new(SaveState::Saved),
            slot,
            base: Arc::new(Mutex::new(document)),
            newest_heard_of: Arc::default(),
            scheduled: Arc::default(),
        };
        let restoring = autosave.clone();
        Effect::new(move |_| restoring.restore_unsaved());
        autosave
    }

    pub fn edited(&self, text: String) {
        self.text.set(text);
        if self.state.get_untracked() == SaveState::Saved {
            self.state.set(SaveState::Saving);
        }
        self.sync_in(SAVE_AFTER);
    }

    pub fn heard_of(&self, revision: i32) {
        self.newest_heard_of.fetch_max(revision, Relaxed);
        let this = self.clone();
        // Typing is sent when its timer says so; that round also fetches what is new.
        if !self.scheduled.load(Relaxed) {
            spawn_local(async move { this.sync().await });
        }
    }

    /// Ends a conflict, by saving over the other side's revision or by taking it.
    pub async fn resolve(&self, keep_mine: bool) -> AppResult<()> {
        let theirs = load_document(self.slot.ensure().await?).await?;
        if !keep_mine {
            self.text.set(theirs.content.clone());
        }
        *self.base.lock().await = theirs;
        self.state.set(SaveState::Saving);
        self.sync().await;
        Ok(())
    }

    fn sync_in(&self, delay: Duration) {
        if !self.scheduled.swap(true, Relaxed) {
            let this = self.clone();
            let run = async move {
                this.scheduled.store(false, Relaxed);
                this.sync().await;
            };
            set_timeout(move || spawn_local(run), delay);
        }
    }

    /// Sends unsaved typing, then fetches a newer revision if there is one.
    pub async fn sync(&self) {
        let mut base = self.base.lock().await;
        let before = self.state.get_untracked();
        let outcome = if before == SaveState::Conflict {
            Err(AppError::Conflict(String::new()))
        } else {
            self.exchange(&mut base).await
        };
        let unsaved = *self.text.read_untracked() != base.content;
        if outcome.is_err() || !unsaved {
            self.keep_unsaved(unsaved.then_some(base.revision));
        }
        let state = match outcome {
            Ok(()) if unsaved => SaveState::Saving,
            Ok(()) => SaveState::Saved,
            Err(AppError::Conflict(_)) => SaveState::Conflict,
            Err(error) => {
                error.is_passing().then(|| self.sync_in(RETRY_AFTER));
                SaveState::Failed(error.to_string())
            }
        };
        if state != self.state.get_untracked() {
            self.state.set(state);
        }
    }

    async fn exchange(&self, base: &mut Document) -> AppResult<()> {
        let content = self.text.get_untracked();
        if content != base.content {
            let revision = save_document(self.slot.ensure().await?, content.clone(), base.revision).await?;
            *base = Document { content, revision };
        }
        if self.newest_heard_of.load(Relaxed) > base.revision {
            let newest = load_document(self.slot.ensure().await?).await?;
            // Typing that began meanwhile stays on its base, so its save will meet the conflict.
            if *self.text.read_untracked() == base.content {
                self.text.set(newest.content.clone());
                *base = newest;
            }
        }
        Ok(())
    }

    fn storage_key(&self) -> Option<String> {
        self.slot.id.get_untracked().map(|thread| format!("unsaved.{thread}"))
    }

    /// Typing that could not be saved waits in the browser's storage, with its base revision.
    fn keep_unsaved(&self, base_revision: Option<i32>) {
        let kept = base_revision
            .map(|revision| serde_json::json!(Document { content: self.text.get_untracked(), revision }).to_string());
        self.storage_key().inspect(|key| browser::remember(key, kept.as_deref()));
    }

    fn restore_unsaved(&self) -> Option<()> {
        let kept: Document = serde_json::from_str(&browser::recall(&self.storage_key()?)?).ok()?;
        self.base.try_lock()?.revision = kept.revision;
        self.edited(kept.content);
        Some(())
    }
}
