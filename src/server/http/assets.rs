//! The scripts, styles and wasm that `build.rs` put in the binary.

use std::sync::Arc;

use axum::Router;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use rust_embed::Embed;

use super::extract::Path;
use crate::domain::error::{AppError, AppResult};
use crate::server::App;

const HASH: &str = env!("TANDEM_ASSET_HASH");

/// With no leading slash, as Leptos wants it.
pub const FOLDER: &str = concat!("assets/", env!("TANDEM_ASSET_HASH"));

pub const NO_BROWSER_HALF: &str = "This build has no browser half, because the wasm target or npm was missing. The API works; for the app, use scripts/run.";

#[derive(Embed)]
#[folder = "$OUT_DIR/assets"]
struct Assets;

pub fn has_browser_half() -> bool {
    // Without `bundle`, cargo-leptos or Trunk supplies the wasm.
    Assets::get("boot.js").is_some() && (!cfg!(feature = "bundle") || Assets::get("tandem_bg.wasm").is_some())
}

pub fn stylesheet() -> String {
    Assets::get("app.css").map(|file| String::from_utf8_lossy(&file.data).into_owned()).unwrap_or_default()
}

pub fn router() -> Router<Arc<App>> {
    Router::new().route("/assets/{hash}/{*file}", get(asset))
}

/// Any hash is answered, for Trunk and for tabs opened before an upgrade. Only ours may be cached.
async fn asset(Path((hash, file)): Path<(String, String)>) -> AppResult<impl IntoResponse> {
    let asset = Assets::get(&file).ok_or_else(|| AppError::not_found("file"))?;
    let caching = if hash == HASH { "public, max-age=31536000, immutable" } else { "no-cache" };
    let headers = [
        (header::CONTENT_TYPE, asset.metadata.mimetype().to_owned()),
        (header::CACHE_CONTROL, caching.to_owned()),
        // A frame has no origin, and nothing here is private.
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*".to_owned()),
    ];
    Ok((headers, asset.data))
}
