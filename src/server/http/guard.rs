//! What every request passes: the Host and Origin checks, and the headers that every answer gets.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tower_http::timeout::TimeoutBody;
use url::{Host, Url};

use super::auth;
use super::extract::UploadPlace;
use crate::domain::error::AppError;
use crate::server::app::App;
use crate::server::ops::settings::Settings;

pub async fn check(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let is_cookie_write = !request.method().is_safe() && auth::bearer_token(headers).is_none();
    let mut response = if !host_is_ours(&app.settings, headers) {
        AppError::Forbidden(
            "Tandem is not served under this host name. Set TANDEM_PUBLIC_URL to the address that you open.".into(),
        )
        .into_response()
    } else if is_cookie_write && !origin_is_ours(&app.settings, headers) {
        AppError::Forbidden("This request came from another site, so it was refused.".into()).into_response()
    } else {
        let mut request = request.map(|body| impatient(body, app.settings.capacity.client_patience()));
        let until_answered = UploadPlace::default();
        request.extensions_mut().insert(until_answered.clone());
        next.run(request).await
    };
    for (name, value) in [
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (HeaderName::from_static("permissions-policy"), "camera=(), microphone=(), geolocation=()"),
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'; frame-ancestors 'none'"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    if app.settings.is_https() {
        response.headers_mut().insert(header::STRICT_TRANSPORT_SECURITY, HeaderValue::from_static("max-age=31536000"));
    }
    response
}

/// A body that stops coming fails, and so gives up its connection.
fn impatient(body: Body, patience: Duration) -> Body {
    if body.is_end_stream() { body } else { Body::new(TimeoutBody::new(patience, body)) }
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Stops a site that points its own name at this machine (DNS rebinding).
fn host_is_ours(settings: &Settings, headers: &HeaderMap) -> bool {
    if !settings.addr.ip().is_loopback() && settings.public_url.is_none() {
        return true;
    }
    let Some(url) = text(headers, "host").and_then(|host| Url::parse(&format!("http://{host}")).ok()) else {
        return false;
    };
    let loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        None => false,
    };
    loopback || settings.public_url.as_ref().is_some_and(|public| public.host() == url.host())
}

/// A request with neither header is from a script, which no other site can make a browser send.
fn origin_is_ours(settings: &Settings, headers: &HeaderMap) -> bool {
    let site = text(headers, "sec-fetch-site");
    if site.is_some_and(|site| !matches!(site, "same-origin" | "none")) {
        return false;
    }
    let Some(origin) = text(headers, "origin") else { return true };
    match settings.public_origin() {
        Some(public) => origin == public,
        // The browser's own word also holds behind a development proxy that rewrites Host.
        None => site == Some("same-origin") || origin.split_once("://").map(|(_, host)| host) == text(headers, "host"),
    }
}
