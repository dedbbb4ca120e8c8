//! Who a request is from: a bearer token, or else the session cookie.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, header};
use axum_extra::extract::CookieJar;

use crate::domain::error::{AppError, AppResult};
use crate::server::app::{App, Caller};
use crate::server::auth::secrets;
use crate::server::runtime::internal;
use crate::server::work::accounts::{self, SESSION_DAYS, SignedIn};

pub(super) const COOKIE: &str = "tandem_session";
const BROWSER_COOKIE: &str = "tandem_browser";
/// The longest that browsers keep a cookie.
const BROWSER_DAYS: i32 = 400;

pub(super) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

fn session(headers: &HeaderMap) -> Option<String> {
    CookieJar::from_headers(headers).get(COOKIE).map(|cookie| cookie.value().to_owned())
}

/// The secret by which accounts know this browser.
pub fn browser(headers: &HeaderMap) -> Option<String> {
    let secret = CookieJar::from_headers(headers).get(BROWSER_COOKIE)?.value().to_owned();
    (secret.len() == 64 && secret.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(secret)
}

pub async fn caller(app: &Arc<App>, headers: &HeaderMap) -> AppResult<Caller> {
    let user = match (bearer_token(headers), session(headers)) {
        (Some(token), _) => accounts::user_of_token(app, token).await?,
        (None, Some(session)) => accounts::user_of_session(app, &session).await?,
        (None, None) => return Err(AppError::signed_out()),
    };
    Ok(Caller::new(app, user))
}

/// Ends once these headers sign nobody in.
pub fn lapsed(app: &App, headers: &HeaderMap) -> impl Future<Output = ()> + use<> {
    let secret = bearer_token(headers).map(str::to_owned).or_else(|| session(headers));
    app.sign_ins.ended(secrets::digest(&secret.unwrap_or_default()))
}

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> AppResult<Self> {
        caller(app, &parts.headers).await
    }
}

/// The `Set-Cookie` values for a new session. Its own comes first.
pub fn cookies(app: &App, signed_in: &SignedIn) -> AppResult<Vec<HeaderValue>> {
    Ok(vec![
        cookie(app, COOKIE, &signed_in.session, SESSION_DAYS)?,
        cookie(app, BROWSER_COOKIE, &signed_in.browser, BROWSER_DAYS)?,
    ])
}

/// Ends the request's session, if any, and gives the `Set-Cookie` values that clear it.
pub async fn sign_out(app: &App, headers: &HeaderMap) -> AppResult<Vec<HeaderValue>> {
    let mut cookies = vec![cookie(app, COOKIE, "", 0)?];
    if let Some(session) = session(headers)
        && let Some(secret) = accounts::sign_out(app, &session, browser(headers).as_deref()).await?
    {
        cookies.push(cookie(app, BROWSER_COOKIE, &secret, BROWSER_DAYS)?);
    }
    Ok(cookies)
}

/// `Secure` only behind HTTPS: plain HTTP on a LAN could not sign in with it.
fn cookie(app: &App, name: &str, value: &str, days: i32) -> AppResult<HeaderValue> {
    let (seconds, flags) = (days * 24 * 60 * 60, if app.settings.is_https() { "; Secure" } else { "" });
    format!("{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{flags}").try_into().map_err(internal)
}
