//! Serves a model-written page in a sandbox: no origin, no network, no way to navigate out.

use axum::http::HeaderMap;
use axum::response::{Html, IntoResponse};

use super::extract::{Path, Query};
use super::routes::AtVersion;
use crate::domain::artifact::Pick;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ArtifactId;
use crate::domain::kind::Kind;
use crate::domain::text::escape_html;
use crate::server::Caller;
use crate::server::store::artifacts;

const POLICY: &str = "sandbox allow-scripts allow-forms; default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; \
    style-src 'unsafe-inline'; img-src data: blob:; media-src data: blob:; font-src data:; form-action 'none'; frame-ancestors 'self'";

/// No content policy covers WebRTC. This header does, in the browsers that know it.
const NO_CONNECTIONS: (&str, &str) = ("connection-allowlist", "(response-origin); webrtc=block");

/// The base keeps `#links` inside a `srcdoc` frame. Chromium crashes there on blocked WebRTC.
const SRCDOC_PRELUDE: &str = "<base href=\"about:srcdoc\"><script>delete window.RTCPeerConnection;delete window.webkitRTCPeerConnection</script>";

pub async fn show(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Query(at): Query<AtVersion>,
    headers: HeaderMap,
) -> AppResult<impl IntoResponse> {
    let artifact = artifacts::get(&mut caller.begin().await?, Pick { id, version: at.version }).await?;
    let page = match (artifact.kind().filter(|kind| kind.is_framed()), artifact.content()) {
        (Some(Kind::Svg), Some(svg)) => {
            format!(
                "<!doctype html><style>body{{margin:0;display:grid;place-items:center;min-height:100vh}}body>svg{{max-width:100vw;max-height:100vh}}</style>{svg}"
            )
        }
        (Some(_), Some(html)) if html.to_ascii_lowercase().contains("<!doctype") => html.to_owned(),
        (Some(_), Some(fragment)) => format!("<!doctype html>{fragment}"),
        _ => return Err(AppError::not_found("page")),
    };
    let is_framed = headers.get("sec-fetch-dest").is_some_and(|destination| destination == "iframe");
    let headers = [("content-security-policy", POLICY), ("x-dns-prefetch-control", "off"), NO_CONNECTIONS];
    Ok((headers, Html(if is_framed { page } else { in_own_frame(&page, &artifact.name()) })))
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
