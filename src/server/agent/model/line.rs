//! The HTTP client that the library is given. It keeps keys out of URLs, notes any sign of life, and reads
//! plain text itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::body::Bytes;
use axum::http::HeaderValue;
use futures::StreamExt;
use rig_core::http_client::{HttpClientExt, LazyBody, MultipartForm, Request, Response, Result, StreamingResponse};
use rig_reqwest::ReqwestClient;

use super::call::Heard;
use super::{Model, Piece, plain_text, reader};
use crate::domain::model::Provider;

/// For one call.
#[derive(Clone)]
pub struct Line {
    http: ReqwestClient,
    /// Where plain text goes, in Chat Completions.
    plain_text: Option<Heard>,
    gemini_key: Option<HeaderValue>,
    was_active: Arc<AtomicBool>,
}

impl Line {
    pub fn to(model: &Model, heard: &Heard) -> Self {
        let gemini_key = (model.spec.provider == Provider::Gemini).then(|| {
            let mut key = HeaderValue::from_str(model.api_key.trim()).unwrap_or(HeaderValue::from_static(""));
            key.set_sensitive(true);
            key
        });
        let http = model.http.clone().into();
        Self {
            http,
            plain_text: model.takes_chat_completions().then(|| heard.clone()),
            gemini_key,
            was_active: Arc::default(),
        }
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
        reader::run(self.http.send(self.signed(request)))
    }

    fn send_multipart<U: From<Bytes> + Send + 'static>(
        &self,
        request: Request<MultipartForm>,
    ) -> impl Future<Output = Result<Response<LazyBody<U>>>> + Send + 'static {
        reader::run(self.http.send_multipart(self.signed(request)))
    }

    async fn send_streaming<T: Into<Bytes> + Send>(&self, request: Request<T>) -> Result<StreamingResponse> {
        let (http, request) = (self.http.clone(), self.signed(request).map(Into::<Bytes>::into));
        let (head, body) = reader::fetch(async move { http.send_streaming(request).await }).await?.into_parts();
        let was_active = self.was_active.clone();
        let body = body.inspect(move |_| was_active.store(true, Ordering::Relaxed));
        Ok(match self.plain_text.clone() {
            Some(heard) => {
                let rest = plain_text::take_out(body, move |text| heard.add(Ok(Some(Piece::Text(text)))));
                Response::from_parts(head, Box::pin(rest))
            }
            None => Response::from_parts(head, Box::pin(body)),
        })
    }
}
