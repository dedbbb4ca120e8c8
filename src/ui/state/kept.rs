//! The text of a small field, kept in the browser's storage until it is sent or dismissed.

use leptos::prelude::*;

use super::later::Later;
use crate::ui::browser;

#[derive(Clone, Copy)]
pub struct Kept {
    key: Signal<String>,
    /// What has been typed, which outlasts the field, and the key that it is stored under if it is.
    typed: StoredValue<Option<(String, Option<String>)>>,
    later: Later,
}

impl Kept {
    /// Signing out forgets it, as it does an unsent message.
    pub fn new(name: impl Fn() -> String + Send + Sync + 'static) -> Self {
        Self {
            key: Signal::derive(move || format!("unsent.{}", name())),
            typed: StoredValue::new(None),
            later: Later::new(),
        }
    }

    /// While the calling component lives, the page is not left unasked with a text that storage had no room for.
    pub fn guard(self) {
        self.later.hurry_on_leaving();
        browser::guard_unload(move || matches!(self.typed.get_value(), Some((_, None))));
    }

    pub fn get(self) -> Option<String> {
        self.typed.get_value().map(|(text, _)| text).or_else(|| browser::recall(&self.key.get_untracked()))
    }

    pub fn set(self, text: String) {
        let key = self.key.get_untracked();
        let earlier = self.typed.get_value().and_then(|(_, key)| key);
        self.typed.set_value(Some((text.clone(), earlier.clone())));
        self.later.ask(move || {
            earlier.map(|earlier| browser::remember(&earlier, None));
            let stored_under = browser::remember(&key, Some(&text)).then_some(key);
            self.typed.try_set_value(Some((text, stored_under)));
        });
    }

    /// An edit is the stored text that it was typed over, and what was typed.
    pub fn edit(self) -> Option<[String; 2]> {
        serde_json::from_str(&self.get()?).ok()
    }

    pub fn set_edit(self, edit: Option<&[String; 2]>) {
        edit.map_or_else(|| self.clear(), |edit| self.set(serde_json::json!(edit).to_string()));
    }

    pub fn clear(self) {
        self.later.cancel();
        let stored_under = self.typed.try_update_value(Option::take).flatten().and_then(|(_, key)| key);
        for key in stored_under.into_iter().chain(self.key.try_get_untracked()) {
            browser::remember(&key, None);
        }
    }

    /// What clears it once its component has gone.
    pub fn clearing(self) -> impl FnOnce() {
        let key = self.key.get_untracked();
        move || {
            self.clear();
            browser::remember(&key, None);
        }
    }
}
