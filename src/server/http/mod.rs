//! The HTTP doors: pages, server functions, the REST API, the event stream and preview frames.

pub mod assets;
pub mod auth;
mod extract;
mod frame;
mod guard;
mod pages;
mod routes;
mod server_fns;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::routing::{get, post};
use axum::{Router, middleware};
use tower_http::compression::CompressionLayer;

use super::App;
use crate::domain::error::AppResult;
use crate::domain::limits;

pub fn router(app: Arc<App>) -> Router {
    // Streams stay uncompressed, so that each token leaves at once. So does a debug build's huge wasm.
    let compressed = pages::router(app.clone())
        .route("/api/fn/{name}", post(server_fns::handle))
        .merge(assets::router())
        .layer(CompressionLayer::new().gzip(!cfg!(debug_assertions)));
    compressed
        .route("/healthz", get(health))
        .route("/frame", get(frame::blank))
        .route("/frame/{artifact}", get(frame::show))
        .nest("/api/app", routes::router())
        .layer(DefaultBodyLimit::max(limits::REQUEST.bytes))
        .layer(middleware::from_fn_with_state(app.clone(), guard::check))
        .with_state(app)
}

async fn health(State(app): State<Arc<App>>) -> AppResult<&'static str> {
    app.db.ping().await.map(|()| "ok\n")
}
