//! Who a request is from: a bearer token, or else the session cookie.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, header};
use axum_extra::extract::CookieJar;

use crate::domain::error::{AppError, AppResult};
use crate::server::accounts::{self, SESSION_DAYS};
use crate::server::{App, Caller, internal};

const RECHECK_EVERY: Duration = Duration::from_secs(60);
pub(super) const COOKIE: &str = "tandem_session";

pub(super) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

fn session(headers: &HeaderMap) -> Option<String> {
    CookieJar::from_headers(headers).get(COOKIE).map(|cookie| cookie.value().to_owned())
}

pub async fn caller(app: &Arc<App>, headers: &HeaderMap) -> AppResult<Caller> {
    let user = match (bearer_token(headers), session(headers)) {
        (Some(token), _) => accounts::user_of_token(app, token).await?,
        (None, Some(session)) => accounts::user_of_session(app, &session).await?,
        (None, None) => return Err(AppError::signed_out()),
    };
    Ok(Caller { app: app.clone(), user })
}

/// Ends once these headers sign nobody in: at once for what this process does, and otherwise within a minute.
pub fn lapsed(who: Caller, headers: HeaderMap) -> impl Future<Output = ()> {
    let mut rechecks = who.app.rechecks.subscribe();
    async move {
        loop {
            let named = async { while rechecks.recv().await.is_ok_and(|user| user != who.user) {} };
            let _ = tokio::time::timeout(RECHECK_EVERY, named).await;
            if let Err(AppError::SignedOut(_)) = caller(&who.app, &headers).await {
                return;
            }
        }
    }
}

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> AppResult<Self> {
        caller(app, &parts.headers).await
    }
}

/// The `Set-Cookie` value for a new session.
pub fn session_cookie(app: &App, secret: &str) -> AppResult<HeaderValue> {
    cookie(app, secret, SESSION_DAYS * 24 * 60 * 60)
}

/// Ends the request's session, if any, and gives the `Set-Cookie` value that clears it.
pub async fn sign_out(app: &App, headers: &HeaderMap) -> AppResult<HeaderValue> {
    if let Some(session) = session(headers) {
        accounts::sign_out(app, &session).await?;
    }
    cookie(app, "", 0)
}

/// `Secure` only behind HTTPS: plain HTTP on a LAN could not sign in with it.
fn cookie(app: &App, value: &str, seconds: i32) -> AppResult<HeaderValue> {
    let flags = if app.settings.is_https() { "; Secure" } else { "" };
    format!("{COOKIE}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{flags}").try_into().map_err(internal)
}
