//! An artifact or an attachment as a file.

use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;

use crate::domain::artifact::{Artifact, Pick};
use crate::domain::chart::Chart;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, AttachmentId};
use crate::domain::kind::Kind;
use crate::domain::table::Table;
use crate::domain::{file_name, language};
use crate::server::http::extract::{Path, Query};
use crate::server::store::{artifacts, attachments};
use crate::server::{Caller, off_thread, render};

#[derive(Deserialize)]
pub struct Wanted {
    format: Option<String>,
    version: Option<i32>,
}

pub async fn artifact(
    caller: Caller,
    Path(id): Path<ArtifactId>,
    Query(wanted): Query<Wanted>,
) -> AppResult<impl IntoResponse> {
    let artifact = artifacts::get(&mut caller.begin().await?, Pick { id, version: wanted.version }).await?;
    let (name, content) = off_thread(move || file(&artifact, wanted.format.as_deref().unwrap_or_default())).await??;
    let media_type = match name.rsplit('.').next() {
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("csv") => "text/csv; charset=utf-8",
        Some("json") => "application/json",
        Some("html") => "text/html; charset=utf-8",
        Some("md") => "text/markdown; charset=utf-8",
        _ => "text/plain; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, media_type.to_owned()), (header::CONTENT_DISPOSITION, attachment(&name))], content))
}

pub async fn attached(caller: Caller, Path(id): Path<AttachmentId>) -> AppResult<impl IntoResponse> {
    let file = attachments::get(&mut caller.begin().await?, id).await?;
    let name = attachment(&file.name.replace(|c: char| c.is_control() || "\"\\/".contains(c), "_"));
    Ok(([(header::CONTENT_TYPE, file.media_type), (header::CONTENT_DISPOSITION, name)], file.bytes))
}

/// Its name and content. With no format, a chart is an SVG, a table a CSV, and anything else its source.
fn file(artifact: &Artifact, format: &str) -> AppResult<(String, Vec<u8>)> {
    let chart = Chart::of(artifact).ok();
    let table = match artifact.kind() {
        Some(Kind::Table) => Table::read(&artifact.payload).ok(),
        _ => chart.as_ref().map(Chart::table),
    };
    let is_source = format.is_empty() || language::extensions(artifact.source_language()).contains(&format);
    let (extension, content) = match (format, chart, table) {
        ("" | "svg", Some(chart), _) => (Some("svg"), render::chart::standalone(&chart).into()),
        ("png", Some(chart), _) => (Some("png"), render::chart::png(&chart)?),
        ("" | "csv", _, Some(table)) => (Some("csv"), render::table::csv(&table)?),
        _ if is_source => (None, artifact.source().into()),
        ("json", ..) => (Some("json"), format!("{:#}\n", artifact.payload).into()),
        _ => {
            return Err(AppError::Invalid(format!(
                "This artifact has no {format:?} format. Leave `format` out, or ask for json."
            )));
        }
    };
    Ok((file_name::of(artifact, extension), content))
}

/// The name in UTF-8, and in ASCII for clients that read no more.
fn attachment(name: &str) -> String {
    let ascii = name.replace(|c: char| !c.is_ascii() || c == '%', "_");
    let encoded: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
    format!("attachment; filename=\"{ascii}\"; filename*=UTF-8''{}", encoded.replace('+', "%20"))
}
