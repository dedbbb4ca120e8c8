//! Serves the built-in assets, as the build compressed them.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use axum::routing::get;

use super::extract::Path;
use crate::domain::error::{AppError, AppResult};
use crate::server::app::App;

pub fn router() -> Router<Arc<App>> {
    Router::new().route("/assets/{hash}/{*file}", get(asset))
}

/// Any hash is answered, for Trunk and for tabs opened before an upgrade, but only ours may be cached.
/// The parts of the wasm fit no other build's.
async fn asset(
    State(app): State<Arc<App>>,
    Path((hash, file)): Path<(String, String)>,
    request: HeaderMap,
) -> AppResult<impl IntoResponse> {
    let is_ours = hash == app.assets.hash();
    let plain = app.assets.get(&file).filter(|_| is_ours || !file.ends_with(".wasm"));
    let plain = plain.ok_or_else(|| AppError::not_found("file"))?;
    let caching = if is_ours { "public, max-age=31536000, immutable" } else { "no-cache" };
    let headers = [
        (header::CONTENT_TYPE, mime_guess::from_path(&file).first_or_octet_stream().to_string()),
        (header::CACHE_CONTROL, caching.to_owned()),
        (header::VARY, header::ACCEPT_ENCODING.to_string()),
        // A frame has no origin, and nothing here is private.
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*".to_owned()),
    ];
    // Browsers ask for brotli over HTTPS and on loopback only.
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|list| list.to_str().ok()).unwrap_or_default();
    let packed = [("br", "br"), ("gzip", "gz")]
        .into_iter()
        .filter(|(encoding, _)| accepted.split(',').any(|listed| listed.trim() == *encoding))
        .find_map(|(encoding, ending)| {
            Some((Some([(header::CONTENT_ENCODING, encoding)]), app.assets.get(&format!("{file}.{ending}"))?))
        });
    let (encoding, asset) = packed.unwrap_or((None, plain));
    Ok((headers, encoding, asset))
}
