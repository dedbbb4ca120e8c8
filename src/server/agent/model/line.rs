//! The HTTP client that the library is given. It keeps keys out of URLs, notes any sign of life, and takes
//! the shortcut.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::body::Bytes;
use axum::http::HeaderValue;
use futures::StreamExt;
use rig_core::http_client::{HttpClientExt, LazyBody, MultipartForm, Request, Response, Result, StreamingResponse};
use rig_reqwest::ReqwestClient;

use super::Model;
use super::shortcut::Shortcut;
use crate::domain::model::Provider;

/// For one call.
#[derive(Clone)]
pub struct Line {
    http: ReqwestClient,
    /// For Chat Completions.
    pub shortcut: Option<Shortcut>,
    gemini_key: Option<HeaderValue>,
    was_active: Arc<AtomicBool>,
}

impl Line {
    pub fn to(model: &Model) -> Self {
        let is_chat = model.spec.provider == Provider::Openai && !model.takes_responses();
        let gemini_key = (model.spec.provider == Provider::Gemini).then(|| {
            let mut key = HeaderValue::from_str(model.api_key.trim()).unwrap_or(HeaderValue::from_static(""));
            key.set_sensitive(true);
            key
        });
        let http = model.transport.http.clone().into();
        Self { http, shortcut: is_chat.then(Shortcut::default), gemini_key, was_active: Arc::default() }
    }

    /// Whether any bytes have come since it was last asked. The library tells nothing of a ping.
    pub fn was_active(&self) -> bool {
        self.was_active.swap(false, Ordering::Relaxed)
    }

    /// The library ends Gemini's URLs in `key=`, which proxies would log. It is given no key.
    fn signed<T>(&self, mut request: Request<T>) -> Request<T> {
        if let Some(key) = &self.gemini_key {
            let uri = request.uri().to_string();
            if let Some(bare) = uri.strip_suffix("key=").and_then(|uri| uri.trim_end_matches(['?', '&']).parse().ok()) {
                *request.uri_mut() = bare;
            }
            request.headers_mut().insert("x-goog-api-key", key.clone());
        }
        request
    }
}

impl HttpClientExt for Line {
    fn send<T: Into<Bytes> + Send, U: From<Bytes> + Send + 'static>(
        &self,
        request: Request<T>,
    ) -> impl Future<Output = Result<Response<LazyBody<U>>>> + Send + 'static {
        self.http.send(self.signed(request))
    }

    fn send_multipart<U: From<Bytes> + Send + 'static>(
        &self,
        request: Request<MultipartForm>,
    ) -> impl Future<Output = Result<Response<LazyBody<U>>>> + Send + 'static {
        self.http.send_multipart(self.signed(request))
    }

    async fn send_streaming<T: Into<Bytes> + Send>(&self, request: Request<T>) -> Result<StreamingResponse> {
        let (head, mut body) = self.http.send_streaming(self.signed(request)).await?.into_parts();
        let Self { shortcut, was_active, .. } = self.clone();
        let watched = async_stream::try_stream! {
            let ending = loop {
                let bytes = match body.next().await {
                    Some(Ok(bytes)) => bytes,
                    ending => break ending,
                };
                was_active.store(true, Ordering::Relaxed);
                let left = match &shortcut {
                    Some(shortcut) => shortcut.sift(&bytes),
                    None => Some(bytes),
                };
                if let Some(left) = left {
                    yield left;
                }
            };
            if let Some(shortcut) = &shortcut {
                yield shortcut.release();
            }
            ending.transpose()?;
        };
        Ok(Response::from_parts(head, Box::pin(watched)))
    }
}
