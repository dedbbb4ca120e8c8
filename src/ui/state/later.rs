//! A write to the browser's storage that waits for typing to go on a little, but never for the page to go.

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;

use crate::ui::browser;

const WAIT: Duration = Duration::from_millis(700);

#[derive(Clone, Copy)]
pub struct Later(StoredValue<Option<Write>>);

type Write = Box<dyn FnOnce() + Send + Sync>;

impl Later {
    pub fn new() -> Self {
        Self(StoredValue::new(None))
    }

    /// While the calling component lives, and as it ends. Call it before a guard that asks whether the write worked.
    pub fn hurry_on_leaving(self) {
        browser::on_window(ev::beforeunload, move |_| self.now());
        browser::on_window(ev::pagehide, move |_| self.now());
        // A phone may end a page that is out of sight, with neither of those.
        browser::on_window(ev::visibilitychange, move |_| self.now());
        on_cleanup(move || self.now());
    }

    /// In place of the one that is waiting.
    pub fn ask(self, write: impl FnOnce() + Send + Sync + 'static) {
        if let Some(None) = self.0.try_update_value(|waiting| waiting.replace(Box::new(write))) {
            set_timeout(move || self.now(), WAIT);
        }
    }

    pub fn cancel(self) {
        self.0.try_set_value(None);
    }

    fn now(self) {
        if let Some(write) = self.0.try_update_value(Option::take).flatten() {
            write();
        }
    }
}
