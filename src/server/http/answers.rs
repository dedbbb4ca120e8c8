//! The answers that are more than plain JSON: errors, files, streams and cookies.

use axum::body::Body;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use tokio_util::io::ReaderStream;

use crate::domain::chat::attachment;
use crate::domain::error::{AppError, ErrorBody};
use crate::server::auth::attempts;
use crate::server::work::exports::{Content, Exported};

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

pub struct WithCookie<T>(pub Vec<HeaderValue>, pub T);

impl<T: IntoResponse> IntoResponse for WithCookie<T> {
    fn into_response(self) -> Response {
        (AppendHeaders(self.0.into_iter().map(|cookie| (header::SET_COOKIE, cookie))), self.1).into_response()
    }
}

pub struct Streamed(pub Response);

impl IntoResponse for Streamed {
    fn into_response(self) -> Response {
        self.0
    }
}

pub struct Download {
    pub name: String,
    pub media_type: String,
    pub content: Content,
}

impl From<attachment::File> for Download {
    fn from(attachment::File { name, media_type, bytes }: attachment::File) -> Self {
        Self { name, media_type, content: Content::Bytes(bytes) }
    }
}

impl From<Exported> for Download {
    fn from(Exported { name, content }: Exported) -> Self {
        let media_type = match name.rsplit('.').next() {
            Some("svg") => "image/svg+xml",
            Some("png") => "image/png",
            Some("csv") => "text/csv; charset=utf-8",
            Some("json") => "application/json",
            Some("html") => "text/html; charset=utf-8",
            Some("md") => "text/markdown; charset=utf-8",
            Some("docx") => "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
            Some("pptx") => "application/vnd.openxmlformats-officedocument.presentationml.presentation",
            Some("zip") => "application/zip",
            Some("tandem") => "application/octet-stream",
            _ => "text/plain; charset=utf-8",
        };
        Self { name, media_type: media_type.into(), content }
    }
}

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        // The name in UTF-8, and in ASCII for clients that read no more.
        let name = self.name.replace(|c: char| c.is_control() || "\"\\/".contains(c), "_");
        let ascii = name.replace(|c: char| !c.is_ascii() || c == '%', "_");
        let encoded: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
        let disposition = format!("attachment; filename=\"{ascii}\"; filename*=UTF-8''{}", encoded.replace('+', "%20"));
        let headers = [(header::CONTENT_TYPE, self.media_type), (header::CONTENT_DISPOSITION, disposition)];
        match self.content {
            Content::Bytes(bytes) => (headers, bytes).into_response(),
            Content::File(file) => {
                let length = file.metadata().ok().map(|file| [(header::CONTENT_LENGTH, file.len())]);
                let body = Body::from_stream(ReaderStream::with_capacity(tokio::fs::File::from_std(file), 1 << 16));
                (headers, length, body).into_response()
            }
        }
    }
}
