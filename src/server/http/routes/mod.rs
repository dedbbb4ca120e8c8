//! The REST API under `/api/app`. `docs/api.md` describes it.

mod accounts;
mod artifacts;
mod datasets;
mod documents;
mod download;
mod models;
mod stream;
mod threads;

use std::sync::Arc;

use axum::Router;
use axum::routing::{delete, get, post, put};
use serde::Deserialize;

use crate::domain::error::AppError;
use crate::server::App;

pub fn router() -> Router<Arc<App>> {
    Router::new()
        .route("/signup", post(accounts::sign_up))
        .route("/login", post(accounts::sign_in))
        .route("/logout", post(accounts::sign_out))
        .route("/tokens", post(accounts::create_token).get(accounts::tokens))
        .route("/tokens/{token}", delete(accounts::revoke_token))
        .route("/models", get(models::list).post(models::save))
        .route("/models/offered", post(models::offered))
        .route("/models/test", post(models::test))
        .route("/models/{model}", delete(models::remove))
        .route("/threads", post(threads::create).get(threads::list))
        .route("/threads/{thread}", get(threads::show).patch(threads::change).delete(threads::delete))
        .route("/threads/{thread}/turns", post(stream::start_turn))
        .route("/threads/{thread}/turns/{turn}/workspace", get(threads::workspace_block))
        .route("/threads/{thread}/events", get(stream::events))
        .route("/threads/{thread}/stop", post(threads::stop))
        .route("/threads/{thread}/document", get(documents::show).put(documents::save))
        .route("/threads/{thread}/document/review", post(documents::review))
        .route("/threads/{thread}/document/restore", post(documents::restore))
        .route("/threads/{thread}/brief", post(threads::change_brief))
        .route("/threads/{thread}/history", get(threads::history))
        .route("/threads/{thread}/branch", post(threads::branch))
        .route("/threads/{thread}/branches", get(threads::branches))
        .route("/threads/{thread}/tools/{tool}", post(threads::run_tool))
        .route("/threads/{thread}/artifacts", post(artifacts::create))
        .route("/threads/{thread}/datasets", post(datasets::upload).get(datasets::list))
        .route("/threads/{thread}/datasets/{dataset}", delete(datasets::remove))
        .route("/datasets/{dataset}", get(datasets::show).put(datasets::read_again))
        .route("/datasets/{dataset}/rows", get(datasets::rows))
        .route("/artifacts", get(artifacts::list))
        .route("/artifacts/{artifact}", get(artifacts::show).patch(artifacts::rename).delete(artifacts::delete))
        .route("/artifacts/{artifact}/versions", get(artifacts::versions).post(artifacts::add_version))
        .route("/artifacts/{artifact}/download", get(download::artifact))
        .route("/artifacts/{artifact}/storage", get(artifacts::storage).put(artifacts::store))
        .route("/artifacts/{artifact}/refresh", post(artifacts::refresh))
        .route("/artifacts/{artifact}/drawing", get(artifacts::drawing))
        .route("/attachments/{attachment}", get(download::attached))
        .route("/messages/{message}/star", put(threads::star).delete(threads::unstar))
        .route("/library", get(threads::library))
        .method_not_allowed_fallback(async || AppError::WrongMethod("This route does not take that method.".into()))
        .fallback(async || AppError::not_found("route"))
}

#[derive(Deserialize)]
pub struct AtVersion {
    pub version: Option<i32>,
}
