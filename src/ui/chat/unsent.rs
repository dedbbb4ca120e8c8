//! A message that has not been sent waits in the browser's storage, for each chat.

use leptos::html::Textarea;
use leptos::prelude::*;

use crate::ui::browser;
use crate::ui::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Unsent {
    field: NodeRef<Textarea>,
    workspace: Workspace,
}

impl Unsent {
    /// Puts back what was left, before anything that was typed while the page loaded.
    pub fn new(field: NodeRef<Textarea>, workspace: Workspace) -> Self {
        let unsent = Self { field, workspace };
        Effect::new(move |earlier_key: Option<Option<String>>| {
            workspace.thread.track();
            let (field, key) = (field.get()?, unsent.key());
            if let Some(as_a_new_chat) = earlier_key.flatten() {
                browser::remember(&as_a_new_chat, None);
            } else if let Some(left) = browser::recall(&key).filter(|left| !field.value().starts_with(left)) {
                field.set_value(&(left + &field.value()));
            }
            unsent.keep();
            Some(key)
        });
        // Another tab on this chat may have written over it, and storage may be full.
        browser::guard_unload(move || unsent.text().is_some() && !unsent.keep());
        unsent
    }

    fn key(self) -> String {
        format!("unsent.{}", self.workspace.storage_name())
    }

    fn text(self) -> Option<String> {
        self.field.get_untracked().map(|field| field.value()).filter(|text| !text.is_empty())
    }

    /// Says whether it worked.
    pub fn keep(self) -> bool {
        browser::remember(&self.key(), self.text().as_deref())
    }
}
