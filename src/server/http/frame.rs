//! Serves the frame in which model-written pages run: no origin, no network, no way to navigate out.

use std::sync::Arc;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{Html, IntoResponse, Response};
use serde_json::json;

use super::extract::{Origin, Path, Query};
use super::routes::AtVersion;
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::{Pick, data};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ArtifactId;
use crate::domain::text::escape_html;
use crate::server::app::{App, Caller};
use crate::server::work::artifacts;

/// No content policy covers WebRTC. This header does, in the browsers that know it.
const NO_CONNECTIONS: &str = "(response-origin); webrtc=block";

/// The base keeps `#links` inside a `srcdoc` frame. Chromium crashes there on blocked WebRTC.
const SRCDOC_PRELUDE: &str = "<base href=\"about:srcdoc\"><script>delete window.RTCPeerConnection;delete window.webkitRTCPeerConnection</script>";

/// Holds nobody's data: its parent posts it what to run.
pub async fn blank(State(app): State<Arc<App>>, headers: HeaderMap) -> AppResult<Response> {
    let libraries = Libraries::of(&app, &headers)?;
    Ok(libraries.seal(format!("<!doctype html>{}", libraries.runtime())))
}

pub async fn show(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Query(at): Query<AtVersion>,
    headers: HeaderMap,
) -> AppResult<Response> {
    let artifact = artifacts::get(&caller, Pick { id, version: at.version }).await?;
    let source = artifact.content().filter(|_| artifact.kind().is_some_and(Kind::is_framed));
    let source = source.ok_or_else(|| AppError::not_found("page"))?;
    let job = json!({"kind": artifact.artifact_type, "source": source, "tables": data::for_page(&artifact)});
    let libraries = Libraries::of(&caller.app, &headers)?;
    let page = format!(
        "<script type=\"application/json\" id=\"tandem-job\">{}</script>{}",
        job.to_string().replace('<', "\\u003c"),
        libraries.runtime()
    );
    let is_framed = headers.get("sec-fetch-dest").is_some_and(|destination| destination == "iframe");
    Ok(libraries.seal(if is_framed { format!("<!doctype html>{page}") } else { in_own_frame(&page, &artifact.name()) }))
}

/// The one place that a frame may load from. A policy can only name a path together with its host.
struct Libraries(String);

impl Libraries {
    fn of(app: &App, headers: &HeaderMap) -> AppResult<Self> {
        let Origin(origin) = Origin::of(app, headers)?;
        Ok(Self(format!("{origin}/{}/frame/", app.assets.folder())))
    }

    fn runtime(&self) -> String {
        format!("<script crossorigin src=\"{}runtime.js\"></script>", self.0)
    }

    fn seal(&self, page: String) -> Response {
        let policy = format!(
            "sandbox allow-scripts allow-forms; default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data: {0}; \
             style-src 'unsafe-inline' {0}; img-src data: blob:; media-src data: blob:; font-src data:; form-action 'none'; \
             frame-ancestors 'self'",
            self.0
        );
        let headers = [
            ("content-security-policy", &*policy),
            ("x-dns-prefetch-control", "off"),
            ("connection-allowlist", NO_CONNECTIONS),
        ];
        (headers, Html(page)).into_response()
    }
}

/// Only a parent's policy can stop a page from navigating itself away with data in the URL. So a
/// page that may have no parent gets one.
fn in_own_frame(page: &str, title: &str) -> String {
    let (page, title) = (escape_html(&format!("{SRCDOC_PRELUDE}{page}")), escape_html(title));
    format!(
        "<!doctype html><meta name=\"viewport\" content=\"width=device-width\"><title>{title}</title>\
         <iframe title=\"{title}\" sandbox=\"allow-scripts allow-forms\" \
         style=\"position:fixed;inset:0;width:100%;height:100%;border:0\" srcdoc=\"{page}\"></iframe>"
    )
}
