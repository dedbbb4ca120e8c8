//! A hand edit of an artifact waits in the browser's storage until it is saved or discarded.

use crate::domain::ids::ArtifactId;
use crate::ui::browser;

pub struct LeftEdit {
    /// The one that it was made from.
    pub version: i32,
    pub text: String,
}

fn prefix(id: ArtifactId) -> String {
    format!("edit.{id}.")
}

impl LeftEdit {
    pub fn key(id: ArtifactId, version: i32) -> String {
        format!("{}{version}", prefix(id))
    }

    pub fn of(id: ArtifactId) -> Option<Self> {
        let keys = browser::remembered_keys(&prefix(id));
        let version = keys.iter().filter_map(|key| key.rsplit_once('.')?.1.parse().ok()).max()?;
        Some(Self { version, text: browser::recall(&Self::key(id, version))? })
    }

    pub fn forget(id: ArtifactId) {
        browser::forget(&prefix(id));
    }
}
