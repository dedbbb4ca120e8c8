//! Reading requests and writing errors, so that every refusal has the API's one shape.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::{BytesRejection, PathRejection};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures::{Stream, StreamExt};
use serde::de::DeserializeOwned;

use crate::domain::error::{AppError, AppResult, ErrorBody};
use crate::domain::limits::{self, Limit};
use crate::server::{App, attempts, internal};

impl IntoResponse for AppError {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let retry_after = match self {
            Self::Busy(_) => Some([(header::RETRY_AFTER, 5)]),
            Self::TooFast(_) => Some([(header::RETRY_AFTER, attempts::WINDOW.as_secs())]),
            _ => None,
        };
        (status, retry_after, axum::Json(ErrorBody { error: self })).into_response()
    }
}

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

impl From<BytesRejection> for AppError {
    fn from(rejection: BytesRejection) -> Self {
        match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => limits::REQUEST.exceeded(),
            _ => Self::Invalid(rejection.body_text()),
        }
    }
}

/// A body that declares more than the limit is refused unread.
fn check_declared(headers: &HeaderMap, limit: Limit) -> AppResult<()> {
    limit.check(headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok()).unwrap_or(0))
}

/// A JSON body, whatever its `Content-Type` says. No body at all is `{}`.
pub struct Body<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = AppError;

    async fn from_request(request: Request, state: &S) -> Result<Self, AppError> {
        check_declared(request.headers(), limits::REQUEST)?;
        let bytes = Bytes::from_request(request, state).await?;
        let json = axum::Json::from_bytes(if bytes.is_empty() { b"{}" } else { &bytes });
        json.map(|axum::Json(body)| Self(body)).map_err(|rejection| AppError::Invalid(rejection.body_text()))
    }
}

/// A file that is the request's whole body, and has a limit of its own.
pub struct RawBody(Request);

impl<S: Send + Sync> FromRequest<S> for RawBody {
    type Rejection = AppError;

    async fn from_request(request: Request, _: &S) -> AppResult<Self> {
        Ok(Self(request))
    }
}

impl RawBody {
    pub fn parts(self, limit: Limit) -> AppResult<impl Stream<Item = AppResult<Bytes>>> {
        check_declared(self.0.headers(), limit)?;
        let mut received = 0;
        Ok(self.0.into_body().into_data_stream().map(move |part| {
            let part = part.map_err(|_| AppError::invalid("The upload broke off."))?;
            received += part.len();
            limit.check(received).map(|()| part)
        }))
    }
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
