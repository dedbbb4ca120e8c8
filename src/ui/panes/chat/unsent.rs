//! A message that has not been sent waits in the browser's storage, for each chat.

use leptos::html::Textarea;
use leptos::prelude::*;

use crate::ui::browser;
use crate::ui::state::later::Later;
use crate::ui::state::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Unsent {
    field: NodeRef<Textarea>,
    workspace: Workspace,
    later: Later,
}

impl Unsent {
    /// Puts back what was left, before anything that was typed while the page loaded.
    pub fn new(field: NodeRef<Textarea>, workspace: Workspace) -> Self {
        let unsent = Self { field, workspace, later: Later::new() };
        Effect::new(move |earlier_key: Option<Option<String>>| {
            workspace.thread.track();
            let (field, key) = (field.get()?, unsent.key());
            if let Some(as_a_new_chat) = earlier_key.flatten() {
                browser::remember(&turn_key(&key), browser::recall(&turn_key(&as_a_new_chat)).as_deref());
                browser::remember(&turn_key(&as_a_new_chat), None);
                browser::remember(&as_a_new_chat, None);
            } else if let Some(left) = unsent.left().filter(|left| !field.value().starts_with(left)) {
                field.set_value(&(left + &field.value()));
            }
            unsent.keep();
            Some(key)
        });
        unsent.later.hurry_on_leaving();
        // Another tab on this chat may have written over it, and storage may be full.
        browser::guard_unload(move || unsent.text().is_some() && !unsent.keep());
        on_cleanup(move || _ = unsent.text().is_some() && unsent.keep());
        unsent
    }

    fn key(self) -> String {
        format!("unsent.{}", self.workspace.storage_name())
    }

    fn text(self) -> Option<String> {
        self.field.try_get_untracked().flatten().map(|field| field.value()).filter(|text| !text.is_empty())
    }

    /// Notes which turn the text is about to become, since the page may be gone when the answer comes.
    pub fn sending(self) {
        let turn = self.workspace.messages.read_untracked().last().map_or(0, |last| last.message.turn_index) + 1;
        browser::remember(&turn_key(&self.key()), Some(&turn.to_string()));
        self.keep();
    }

    pub fn sent(self) {
        browser::remember(&turn_key(&self.key()), None);
        self.keep();
    }

    /// What was kept, less what has reached the server since.
    fn left(self) -> Option<String> {
        let (kept, turn) = (browser::recall(&self.key())?, browser::recall(&turn_key(&self.key())));
        browser::remember(&turn_key(&self.key()), None);
        let messages = self.workspace.messages.read_untracked();
        let sent =
            messages.iter().map(|view| &view.message).find(|message| Some(message.turn_index.to_string()) == turn);
        Some(
            sent.and_then(|sent| kept.trim_start().strip_prefix(sent.text.trim()))
                .map_or(&*kept, str::trim_start)
                .into(),
        )
    }

    pub fn keep_soon(self) {
        let (key, text) = (self.key(), self.text());
        self.later.ask(move || _ = browser::remember(&key, text.as_deref()));
    }

    /// Says whether it worked.
    fn keep(self) -> bool {
        self.later.cancel();
        browser::remember(&self.key(), self.text().as_deref())
    }
}

fn turn_key(key: &str) -> String {
    format!("{key}.turn")
}
