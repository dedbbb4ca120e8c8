//! Artifacts, attachments and threads as files.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::domain::artifact::{Artifact, Pick};
use crate::domain::attachment::File;
use crate::domain::chart::Chart;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, AttachmentId, ThreadId};
use crate::domain::kind::Kind;
use crate::domain::table::Table;
use crate::domain::{file_name, language};
use crate::server::export::{self, Content, ExportFormat};
use crate::server::http::answers::Download;
use crate::server::http::extract::{Path, Query};
use crate::server::store::{artifacts, attachments};
use crate::server::{Caller, off_thread, render};

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    format: Option<String>,
    version: Option<i32>,
}

pub async fn artifact(caller: Caller, Path(id): Path<ArtifactId>, Query(wanted): Query<Wanted>) -> AppResult<Download> {
    let artifact = artifacts::get(&mut caller.begin().await?, Pick { id, version: wanted.version }).await?;
    let (name, content) = off_thread(move || file(&artifact, wanted.format.as_deref().unwrap_or_default())).await??;
    Ok(Download::named(name, Content::Bytes(content)))
}

pub async fn attached(caller: Caller, Path(id): Path<AttachmentId>) -> AppResult<Download> {
    let File { name, media_type, bytes } = attachments::get(&mut caller.begin().await?, id).await?;
    Ok(Download { name, media_type, content: Content::Bytes(bytes) })
}

#[derive(Deserialize, JsonSchema)]
pub struct Export {
    #[serde(default)]
    format: ExportFormat,
}

pub async fn thread(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(Export { format }): Query<Export>,
) -> AppResult<Download> {
    export::file(&caller, thread, format).await.map(|(name, content)| Download::named(name, content))
}

pub async fn everything(caller: Caller) -> AppResult<Download> {
    export::archive::of_user(&caller).await.map(|(name, file)| Download::named(name, Content::File(file)))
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
