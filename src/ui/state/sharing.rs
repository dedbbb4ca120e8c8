//! What the share dialog is open for.

use leptos::prelude::*;

use crate::domain::share::Shared;

/// What is being shared, with the version or revision that is in view.
#[derive(Clone, Copy, Default)]
pub struct Sharing(pub RwSignal<Option<(Shared, i32)>>);

impl Sharing {
    pub fn of_page() -> Self {
        use_context().unwrap_or_default()
    }

    pub fn open(self, shared: Shared, version: i32) {
        self.0.set(Some((shared, version)));
    }
}
