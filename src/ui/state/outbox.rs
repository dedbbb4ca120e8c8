//! Changes to a chat's brief on their way to the server, in order. One that cannot be sent just now waits in
//! the browser's storage, and is sent again.

use std::sync::Arc;
use std::time::Duration;

use futures::lock::Mutex;
use leptos::prelude::*;

use super::tasks::Tasks;
use super::thread_slot::ThreadSlot;
use crate::api::brief::change_brief;
use crate::domain::chat::brief::{Brief, BriefChange};
use crate::domain::error::{AppError, AppResult};
use crate::ui::browser;

const RETRY_AFTER: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Outbox {
    brief: RwSignal<Brief>,
    pub waiting: RwSignal<Vec<BriefChange>>,
    /// Why they are still waiting.
    pub trouble: RwSignal<Option<AppError>>,
    slot: StoredValue<ThreadSlot>,
    /// This tab's key in the storage, while that has what is waiting.
    key: StoredValue<Option<String>>,
    line: StoredValue<Arc<Mutex<()>>>,
    will_retry: StoredValue<bool>,
    tasks: Tasks,
}

impl Outbox {
    pub fn new(slot: StoredValue<ThreadSlot>, brief: RwSignal<Brief>) -> Self {
        let (waiting, trouble, key, line, will_retry) = Default::default();
        let outbox = Self { brief, waiting, trouble, slot, key, line, will_retry, tasks: Tasks::new() };
        Effect::new(move |_| untrack(|| outbox.take_over()));
        browser::guard_unload(move || !waiting.read_untracked().is_empty() && key.read_value().is_none());
        outbox
    }

    fn prefix(self) -> String {
        format!("unsaved-brief.{}.", self.slot.read_value().storage_name())
    }

    /// What other tabs have left.
    fn take_over(self) {
        for key in browser::remembered_keys(&self.prefix()) {
            let left = browser::recall(&key).and_then(|json| serde_json::from_str::<Vec<_>>(&json).ok());
            self.waiting.write().extend(left.unwrap_or_default());
            browser::remember(&key, None);
        }
        self.keep();
        self.send_later(Duration::ZERO);
    }

    fn keep(self) {
        if let Some(key) = self.key.get_value() {
            browser::remember(&key, None);
        }
        let (key, waiting) = (self.prefix() + &browser::random_id(), self.waiting.read_untracked());
        let is_kept = !waiting.is_empty() && browser::remember(&key, Some(&serde_json::json!(*waiting).to_string()));
        self.key.set_value(is_kept.then_some(key));
    }

    /// It fails only if the server refuses a change.
    pub async fn change(self, change: BriefChange) -> AppResult<()> {
        self.waiting.write().push(change);
        self.keep();
        self.send_or_wait().await
    }

    async fn send_or_wait(self) -> AppResult<()> {
        self.send().await.or_else(|error| if error.can_wait() { Ok(()) } else { Err(error) })
    }

    /// All that is waiting.
    pub async fn send(self) -> AppResult<()> {
        let _line = self.line.get_value().lock_owned().await;
        let mut outcome = Ok(());
        while let Some(change) = self.waiting.with_untracked(|waiting| waiting.first().cloned()) {
            match async { change_brief(self.slot.get_value().ensure().await?, change).await }.await {
                Ok(brief) => self.take(brief),
                Err(error) if error.can_wait() => {
                    self.trouble.set(Some(error.clone()));
                    self.send_later(RETRY_AFTER);
                    return outcome.and(Err(error));
                }
                Err(refusal) => outcome = Err(refusal),
            }
            self.waiting.write().remove(0);
            self.keep();
        }
        self.trouble.set(None);
        outcome
    }

    fn send_later(self, delay: Duration) {
        if self.will_retry.try_update_value(|will| std::mem::replace(will, true)) == Some(false) {
            let send = async move {
                self.will_retry.set_value(false);
                self.send_or_wait().await
            };
            set_timeout(move || self.tasks.attempt(send), delay);
        }
    }

    /// An answer and an event may bring two in either order.
    pub fn take(self, brief: Brief) {
        if brief.revision > self.brief.read_untracked().revision {
            self.brief.set(brief);
        }
    }
}
