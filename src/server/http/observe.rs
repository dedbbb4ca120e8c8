//! Gives each request an id, a line in the log and a place in the metrics.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;
use tracing::Instrument;

use crate::server::app::App;

pub async fn record(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let (id, began) = (format!("{:016x}", getrandom::u64().unwrap_or_default()), Instant::now());
    // The route's pattern, and never the URL, which can hold a share's secret or the words of a search.
    let (method, route) = (request.method().clone(), request.extensions().get::<MatchedPath>().cloned());
    let route = route.as_ref().map_or("page", MatchedPath::as_str);
    let span = tracing::info_span!("request", request_id = id);
    let mut response = next.run(request).instrument(span.clone()).await;

    let (status, time) = (response.status().as_u16(), began.elapsed());
    app.metrics.answered(route, status, time);
    if status >= 400 || !(route == "/healthz" || route.starts_with("/assets/")) {
        span.in_scope(|| tracing::info!(%method, route, status, ms = time.as_millis() as u64, "answered"));
    }
    response
        .headers_mut()
        .extend(id.try_into().ok().map(|id| (axum::http::HeaderName::from_static("x-request-id"), id)));
    response
}
