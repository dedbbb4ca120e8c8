//! The door for server functions. Leptos answers every error with a 500; here each gets its status.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::request::Parts;
use axum::http::{Request, StatusCode, header};
use axum::response::{IntoResponse, Response};
use leptos::prelude::provide_context;

use super::extract::whole_body;
use crate::domain::error::{AppError, AppResult, ErrorBody};
use crate::server::app::App;
use crate::server::runtime::internal;

pub async fn handle(State(app): State<Arc<App>>, mut parts: Parts, body: Body) -> AppResult<Response> {
    // With this header, Leptos takes the call for a form post and answers with a redirect.
    parts.headers.remove(header::ACCEPT);
    let body = whole_body(&app, &parts, body).await?;
    let mut request = Request::from_parts(parts, Body::from(body));
    // It has met our limit, and axum's own is 2 MB.
    DefaultBodyLimit::disable().apply(&mut request);
    let response = leptos_axum::handle_server_fns_with_context(move || provide_context(app.clone()), request)
        .await
        .into_response();
    match response.status() {
        StatusCode::INTERNAL_SERVER_ERROR => {
            let body = to_bytes(response.into_body(), usize::MAX).await.map_err(internal)?;
            Err(serde_json::from_slice::<ErrorBody>(&body).map_err(internal)?.error)
        }
        StatusCode::BAD_REQUEST => Err(AppError::not_found("server function")),
        _ => Ok(response),
    }
}
