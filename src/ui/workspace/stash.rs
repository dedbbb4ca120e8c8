//! Typing that could not be saved waits in the browser's storage. Each tab has a key of its own, and
//! the next one to open the chat takes over what is left there.

use serde::{Deserialize, Serialize};

use crate::domain::document::Base;
use crate::ui::browser;

#[derive(Serialize, Deserialize)]
pub struct Unsaved {
    pub text: String,
    pub base: Base,
    /// A save that may or may not have arrived.
    pub unanswered: Option<String>,
}

#[derive(Default)]
pub struct Stash {
    own_key: Option<String>,
    left_by_others: Vec<String>,
}

fn prefix(chat: &str) -> String {
    format!("unsaved.{chat}.")
}

impl Stash {
    pub fn look(&mut self, chat: &str) {
        self.left_by_others = browser::remembered_keys(&prefix(chat));
    }

    /// Its key becomes this tab's, so it stays stored until it is saved.
    pub fn take_over(&mut self) -> Option<Unsaved> {
        let (key, unsaved) = std::iter::from_fn(|| self.left_by_others.pop())
            .find_map(|key| serde_json::from_str(&browser::recall(&key)?).ok().map(|unsaved| (key, unsaved)))?;
        self.own_key = Some(key);
        Some(unsaved)
    }

    pub fn keep(&mut self, chat: &str, unsaved: &Unsaved) {
        let key = format!("{}{}", prefix(chat), js_sys::Math::random());
        self.clear();
        browser::remember(&key, Some(&serde_json::json!(unsaved).to_string()));
        self.own_key = Some(key);
    }

    pub fn is_in_use(&self) -> bool {
        self.own_key.is_some()
    }

    pub fn clear(&mut self) {
        self.own_key.take().inspect(|key| _ = browser::remember(key, None));
    }
}
