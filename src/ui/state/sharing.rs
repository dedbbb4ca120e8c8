//! What the share dialog is open for, and where the last look before that leads.

use leptos::prelude::*;

use crate::domain::concern::Lead;
use crate::domain::share::Shared;

#[derive(Clone, Copy, Default)]
pub struct Sharing {
    /// What is being shared, with the version or revision that is in view.
    pub open: RwSignal<Option<(Shared, i32)>>,
    /// The dialog lies outside the page that can show these.
    pub lead: RwSignal<Option<Lead>>,
}

impl Sharing {
    pub fn of_page() -> Self {
        use_context().unwrap_or_default()
    }

    pub fn open(self, shared: Shared, version: i32) {
        self.open.set(Some((shared, version)));
    }

    pub fn on_lead(self, follow: impl Fn(Lead) + 'static) {
        Effect::watch(move || self.lead.get(), move |lead, _, _| lead.clone().map(&follow), false);
    }
}
