//! The pages that show one piece of work with none of the app: a share link's, and the one to print.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use serde::Deserialize;

use super::extract::{Path, Query, paper_of};
use super::routes::AtVersion;
use crate::domain::artifact::Pick;
use crate::domain::artifact::kind::icon_html;
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, PictureId, ThreadId};
use crate::domain::text::escape_html;
use crate::server::app::{App, Caller};
use crate::server::export::paper::Paper;
use crate::server::render::Showing;
use crate::server::work::{exports, visits};

/// `frame-src 'self'` is what stops a preview from navigating itself to another site.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; \
    img-src 'self' data:; connect-src 'self'; frame-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'";
const PRINT: &str = "<button type=\"button\" class=\"button\" data-print>Print or save as PDF</button>";

#[derive(Deserialize)]
pub struct Part {
    file: Option<PictureId>,
}

pub async fn shared(
    State(app): State<Arc<App>>,
    Path(secret): Path<String>,
    Query(part): Query<Part>,
    headers: HeaderMap,
) -> Response {
    if let Some(id) = part.file {
        let picture = visits::picture(&app, &secret, id).await;
        return picture.map(|file| ([("content-type", file.media_type)], file.bytes)).into_response();
    }
    match visits::page(&app, &secret).await {
        Ok(showing) => page(&app, &showing, &headers, "<span class=\"hint\">Shared, read-only</span>").into_response(),
        Err(error) => {
            let (icon, why) = (icon_html(icondata_lu::LuCircleAlert), escape_html(&error.to_string()));
            let html = format!("<div class=\"empty failure\" role=\"alert\">{icon}<p>{why}</p></div>");
            let status = StatusCode::from_u16(error.status()).unwrap_or(StatusCode::NOT_FOUND);
            (
                status,
                page(&app, &Showing { title: "Nothing to show".into(), html: html.into(), fills: true }, &headers, ""),
            )
                .into_response()
        }
    }
}

pub async fn print(caller: Caller, Path(thread): Path<ThreadId>, headers: HeaderMap) -> AppResult<impl IntoResponse> {
    Ok(page(&caller.app, &exports::printable(&caller, thread).await?, &headers, PRINT))
}

pub async fn print_artifact(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Query(at): Query<AtVersion>,
    headers: HeaderMap,
) -> AppResult<impl IntoResponse> {
    Ok(page(
        &caller.app,
        &exports::printable_artifact(&caller, Pick { id, version: at.version }).await?,
        &headers,
        PRINT,
    ))
}

fn page(
    app: &App,
    Showing { title, html, fills }: &Showing,
    asked: &HeaderMap,
    extra: &str,
) -> impl IntoResponse + use<> {
    let (title, class) = (escape_html(title), if *fills { "sheet fills" } else { "sheet" });
    let paper = if paper_of(asked) == Paper::Letter { "letter" } else { "a4" };
    let folder = app.assets.folder();
    let opening = format!(
        "<!doctype html><html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta name=\"robots\" content=\"noindex, nofollow\"><title>{title}</title><link rel=\"icon\" href=\"/{folder}/favicon.svg\">\
         <link rel=\"stylesheet\" href=\"/{folder}/app.css\"><script src=\"/{folder}/boot.js\"></script></head>\
         <body class=\"{class}\" data-paper=\"{paper}\" data-ready><header class=\"top-bar\"><span class=\"brand\">Tandem</span>\
         <h1 class=\"page-title\" dir=\"auto\">{title}</h1>{extra}</header><main>"
    );
    // In parts, so that a reader holds no copy of the page.
    let parts = [opening.into(), html.clone(), Bytes::from_static(b"</main></body></html>")];
    let page = Body::from_stream(futures::stream::iter(parts.map(Ok::<_, Infallible>)));
    // A frame or a link would otherwise be told the secret in the address.
    let headers = [
        ("content-security-policy", POLICY),
        ("x-robots-tag", "noindex, nofollow"),
        ("referrer-policy", "no-referrer"),
    ];
    (headers, Html(page))
}
