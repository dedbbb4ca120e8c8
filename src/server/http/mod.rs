//! The HTTP doors: pages, server functions, the REST API, MCP, share links and preview frames.

mod answers;
pub mod auth;
pub mod connections;
pub mod extract;
mod files;
mod frame;
mod guard;
mod mcp;
mod observe;
mod openapi;
mod pages;
mod routes;
mod server_fns;
mod sheets;

use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::{any, get, post};
use axum::{Router, middleware};
use tower_http::compression::{CompressionLayer, CompressionLevel};

use crate::domain::error::{AppError, AppResult};
use crate::server::app::{App, Caller};
use crate::server::ops::metrics;
use crate::server::work::admin;

fn router(app: Arc<App>) -> Router {
    let api = routes::router()
        .method_not_allowed_fallback(async || AppError::WrongMethod("This route does not take that method.".into()))
        .fallback(async || AppError::not_found("route"));
    // Streams stay uncompressed, so that each token leaves at once.
    let compressed = pages::router(app.clone())
        .route("/api/fn/{name}", post(server_fns::handle))
        .route("/s/{secret}", get(sheets::shared))
        .route("/print/{thread}", get(sheets::print))
        .route("/print/artifact/{artifact}", get(sheets::print_artifact))
        .route(
            "/api/openapi.json",
            get(async || ([(header::CONTENT_TYPE, "application/json")], openapi::DOCUMENT.as_str())),
        )
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(2)));
    let all = compressed
        .merge(files::router())
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .route("/frame", get(frame::blank))
        .route("/frame/{artifact}", get(frame::show))
        .route("/mcp", any(mcp::handle))
        .nest(openapi::PREFIX, api);
    guarded(all, &app)
}

fn guarded(router: Router<Arc<App>>, app: &Arc<App>) -> Router {
    router
        .layer(middleware::from_fn_with_state(app.clone(), guard::check))
        .layer(middleware::from_fn_with_state(app.clone(), observe::record))
        .with_state(app.clone())
}

/// The header tells an open tab whether the server has been upgraded under it.
async fn health(State(app): State<Arc<App>>) -> AppResult<impl IntoResponse> {
    app.check_health().await.map(|()| ([("tandem-build", app.assets.hash())], "ok\n"))
}

async fn metrics(caller: Caller) -> AppResult<impl IntoResponse> {
    Ok(([(header::CONTENT_TYPE, metrics::MEDIA_TYPE)], admin::metrics(&caller).await?))
}
