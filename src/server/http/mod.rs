//! The HTTP doors: pages, server functions, the REST API, MCP, share links and preview frames.

mod answers;
pub mod assets;
pub mod auth;
pub mod extract;
mod frame;
mod guard;
mod mcp;
mod openapi;
mod pages;
mod routes;
mod server_fns;
mod sheets;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::header;
use axum::routing::{any, get, post};
use axum::{Router, middleware};
use tower_http::compression::CompressionLayer;

use super::App;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits;

pub fn router(app: Arc<App>) -> Router {
    let (api, description) = openapi::finish(routes::router());
    let api = api
        .method_not_allowed_fallback(async || AppError::WrongMethod("This route does not take that method.".into()))
        .fallback(async || AppError::not_found("route"));
    // Streams stay uncompressed, so that each token leaves at once. So does a debug build's huge wasm.
    let compressed = pages::router(app.clone())
        .route("/api/fn/{name}", post(server_fns::handle))
        .route("/s/{secret}", get(sheets::shared))
        .route("/print/{thread}", get(sheets::print))
        .route("/api/openapi.json", get(([(header::CONTENT_TYPE, "application/json")], description)))
        .merge(assets::router())
        .layer(CompressionLayer::new().gzip(!cfg!(debug_assertions)));
    compressed
        .route("/healthz", get(health))
        .route("/frame", get(frame::blank))
        .route("/frame/{artifact}", get(frame::show))
        .route("/mcp", any(mcp::handle))
        .nest(openapi::PREFIX, api)
        .layer(DefaultBodyLimit::max(limits::REQUEST.bytes))
        .layer(middleware::from_fn_with_state(app.clone(), guard::check))
        .with_state(app)
}

async fn health(State(app): State<Arc<App>>) -> AppResult<&'static str> {
    app.db.ping().await.map(|()| "ok\n")
}
