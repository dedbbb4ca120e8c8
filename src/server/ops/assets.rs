//! The scripts, styles and wasm. The binary holds them, so that they can change without this library.

use std::borrow::Cow;

pub const NO_BROWSER_HALF: &str = "This build has no browser half, because the wasm target or npm was missing. The API works; for the app, use scripts/run.";

/// Gives a built file by its path.
#[derive(Clone, Copy)]
pub struct Assets(pub fn(&str) -> Option<Cow<'static, [u8]>>);

impl Assets {
    /// The file that has a hash of all the others.
    pub const HASH: &str = "hash";

    pub(crate) fn get(self, path: &str) -> Option<Cow<'static, [u8]>> {
        (self.0)(path)
    }

    fn text(self, path: &str) -> String {
        self.get(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).unwrap_or_default()
    }

    pub(crate) fn hash(self) -> String {
        self.text(Self::HASH)
    }

    /// With no leading slash, as Leptos wants it.
    pub(crate) fn folder(self) -> String {
        format!("assets/{}", self.hash())
    }

    pub(crate) fn has_browser_half(self) -> bool {
        // Without `bundle`, cargo-leptos or Trunk supplies the wasm.
        self.get("boot.js").is_some() && (!cfg!(feature = "bundle") || self.get("tandem.js").is_some())
    }

    pub(crate) fn stylesheet(self) -> String {
        self.text("app.css")
    }
}
