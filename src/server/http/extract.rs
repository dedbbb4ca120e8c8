//! Reading requests, so that every refusal has the API's one shape.

use std::sync::{Arc, OnceLock};

use axum::body::Bytes;
use axum::extract::rejection::PathRejection;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use futures::{Stream, StreamExt, TryStreamExt};
use serde::de::DeserializeOwned;

use super::auth;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::{self, Limit};
use crate::server::app::App;
use crate::server::export::paper::Paper;
use crate::server::runtime::internal;
use crate::server::runtime::permits::Place;

/// No more of a body is held for someone who is not signed in.
const ANONYMOUS_BYTES: usize = 64 * 1024;

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Path), rejection(AppError))]
pub struct Path<T>(pub T);

impl From<PathRejection> for AppError {
    fn from(_: PathRejection) -> Self {
        Self::not_found("id")
    }
}

/// A blank parameter, as in `?q=&cursor=`, counts as left out.
pub struct Query<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, AppError> {
        let pairs = parts.uri.query().unwrap_or_default().split('&');
        let given: Vec<_> =
            pairs.filter(|pair| pair.split_once('=').is_some_and(|(_, value)| !value.is_empty())).collect();
        let uri = format!("/?{}", given.join("&")).parse().map_err(internal)?;
        let query = axum::extract::Query::try_from_uri(&uri);
        query.map(|query| Self(query.0)).map_err(|rejection| AppError::Invalid(rejection.body_text()))
    }
}

/// A request with a large body keeps one of its user's few places here, until it is answered.
#[derive(Clone, Default)]
pub struct UploadPlace(Arc<OnceLock<Place>>);

async fn admit_large_body(app: &Arc<App>, head: &Parts) -> AppResult<()> {
    let place = app.permits.uploads.enter(auth::caller(app, &head.headers).await?.user).await?;
    head.extensions.get::<UploadPlace>().map(|kept| kept.0.set(place));
    Ok(())
}

pub async fn whole_body(app: &Arc<App>, head: &Parts, body: axum::body::Body) -> AppResult<Vec<u8>> {
    let sends_message = ["/turns", "/send_message"].iter().any(|ending| head.uri.path().ends_with(ending));
    let limit = if sends_message { limits::TURN_REQUEST } else { limits::REQUEST };
    let (mut parts, mut bytes) = (limited(&head.headers, body, limit)?, Vec::new());
    while let Some(part) = parts.try_next().await? {
        if (bytes.len()..bytes.len() + part.len()).contains(&ANONYMOUS_BYTES) {
            admit_large_body(app, head).await?;
        }
        bytes.extend_from_slice(&part);
    }
    Ok(bytes)
}

/// A body that declares more than the limit is refused unread.
fn limited(
    headers: &HeaderMap,
    body: axum::body::Body,
    limit: Limit,
) -> AppResult<impl Stream<Item = AppResult<Bytes>> + use<>> {
    let declared = headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    limit.check(declared.unwrap_or(0))?;
    let mut received = 0;
    Ok(body.into_data_stream().map(move |part| {
        let part = part.map_err(|_| AppError::invalid("The upload broke off."))?;
        received += part.len();
        limit.check(received).map(|()| part)
    }))
}

/// A JSON body, whatever its `Content-Type` says. No body at all is `{}`.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Arc<App>> for Body<T> {
    type Rejection = AppError;

    async fn from_request(request: Request, app: &Arc<App>) -> AppResult<Self> {
        let (head, body) = request.into_parts();
        let bytes = whole_body(app, &head, body).await?;
        let json = axum::Json::from_bytes(if bytes.is_empty() { b"{}" } else { &bytes });
        json.map(|axum::Json(body)| Self(body)).map_err(|rejection| AppError::Invalid(rejection.body_text()))
    }
}

/// A file that is the request's whole body, and has a limit of its own.
pub struct RawBody(Request);

impl FromRequest<Arc<App>> for RawBody {
    type Rejection = AppError;

    async fn from_request(request: Request, app: &Arc<App>) -> AppResult<Self> {
        let (head, body) = request.into_parts();
        admit_large_body(app, &head).await?;
        Ok(Self(Request::from_parts(head, body)))
    }
}

impl RawBody {
    pub fn parts(self, limit: Limit) -> AppResult<impl Stream<Item = AppResult<Bytes>>> {
        let (head, body) = self.0.into_parts();
        limited(&head.headers, body, limit)
    }
}

pub fn paper_of(headers: &HeaderMap) -> Paper {
    Paper::of_languages(
        headers.get(header::ACCEPT_LANGUAGE).and_then(|languages| languages.to_str().ok()).unwrap_or_default(),
    )
}

/// Where the user reaches the app, for links and policies.
pub struct Origin(pub String);

impl Origin {
    pub fn of(app: &App, headers: &HeaderMap) -> AppResult<Self> {
        let is_plain = |host: &&str| host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".:-_[]".contains(&byte));
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).filter(is_plain);
        let origin = app.settings.public_origin().or(host.map(|host| format!("http://{host}")));
        origin.map(Self).ok_or_else(|| AppError::invalid("The request has no usable Host header."))
    }
}

impl FromRequestParts<Arc<App>> for Origin {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> AppResult<Self> {
        Self::of(app, &parts.headers)
    }
}
