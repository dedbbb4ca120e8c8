//! The scripts, styles and wasm that `build.rs` put in the binary.

use rust_embed::Embed;

pub const HASH: &str = env!("TANDEM_ASSET_HASH");

/// With no leading slash, as Leptos wants it.
pub const FOLDER: &str = concat!("assets/", env!("TANDEM_ASSET_HASH"));

pub const NO_BROWSER_HALF: &str = "This build has no browser half, because the wasm target or npm was missing. The API works; for the app, use scripts/run.";

#[derive(Embed)]
#[folder = "$OUT_DIR/assets"]
pub struct Assets;

pub fn has_browser_half() -> bool {
    // Without `bundle`, cargo-leptos or Trunk supplies the wasm.
    Assets::get("boot.js").is_some() && (!cfg!(feature = "bundle") || Assets::get("tandem_bg.wasm").is_some())
}

pub fn stylesheet() -> String {
    Assets::get("app.css").map(|file| String::from_utf8_lossy(&file.data).into_owned()).unwrap_or_default()
}
