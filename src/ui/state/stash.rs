//! Typing that could not be saved waits in the browser's storage. Each tab has a key of its own, and
//! the next one to open the chat takes over what is left there.

use serde::{Deserialize, Serialize};

use crate::domain::document::Base;
use crate::domain::document::replica::Save;
use crate::ui::browser;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Unsaved {
    /// The first is made from `revision`.
    Saves { revision: i32, saves: Vec<Save> },
    /// As an earlier release left it. `unanswered` is a save that may or may not have arrived.
    Whole { text: String, base: Base, unanswered: Option<String> },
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

    /// The next that another tab has left, with its key.
    pub fn left(&mut self) -> Option<(String, Unsaved)> {
        let read = |key: &String| serde_json::from_str(&browser::recall(key)?).ok();
        loop {
            let key = self.left_by_others.last()?;
            match read(key) {
                Some(unsaved) => return Some((key.clone(), unsaved)),
                None => self.left_by_others.pop(),
            };
        }
    }

    /// The key becomes this tab's, so what it holds stays stored until it is saved.
    pub fn take_over(&mut self, key: String) {
        self.pass_over(&key);
        self.clear();
        self.own_key = Some(key);
    }

    /// It stays in the storage.
    pub fn pass_over(&mut self, key: &str) {
        self.left_by_others.retain(|left| left != key);
    }

    /// Says whether it worked.
    pub fn keep(&mut self, chat: &str, unsaved: &Unsaved) -> bool {
        let key = format!("{}{}", prefix(chat), browser::random_id());
        self.clear();
        let is_kept = browser::remember(&key, Some(&serde_json::json!(unsaved).to_string()));
        self.own_key = Some(key);
        is_kept
    }

    pub fn is_in_use(&self) -> bool {
        self.own_key.is_some()
    }

    pub fn clear(&mut self) {
        self.own_key.take().inspect(|key| _ = browser::remember(key, None));
    }
}
