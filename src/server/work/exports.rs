//! Taking work out as a file.

use std::collections::HashSet;
use std::fs::File;
use std::io;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::drawings;
use crate::domain::artifact::{Pick, file_name};
use crate::domain::chat::archive::{ENDING, MAIN_FILE};
use crate::domain::chat::thread::Thread;
use crate::domain::document::outline;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{AttachmentId, ThreadId};
use crate::server::app::Caller;
use crate::server::export::zip::Zip;
use crate::server::export::{self, docx, markdown, transcript};
use crate::server::render::{self, Audience, Embeds, Showing};
use crate::server::store::{archive, artifacts, attachments, briefs, datasets, documents, messages, threads, users};

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    #[default]
    Md,
    Html,
    Docx,
    Transcript,
    Archive,
}

pub enum Content {
    Bytes(Vec<u8>),
    /// A temporary one, read from its start.
    File(std::fs::File),
}

pub struct Exported {
    pub name: String,
    pub content: Content,
}

/// `hidden` are the places in a chart's legend that are switched off.
pub async fn artifact(caller: &Caller, pick: Pick, format: String, hidden: Vec<usize>) -> AppResult<Exported> {
    let permit = caller.app.permits.drawings.take(caller.user).await?;
    let artifact = artifacts::get(&mut caller.snapshot().await?, pick).await?;
    let (name, bytes) = permit.run(move || export::artifact::file(&artifact, &format, &hidden)).await??;
    Ok(Exported { name, content: Content::Bytes(bytes) })
}

pub async fn thread(caller: &Caller, thread: ThreadId, format: ExportFormat) -> AppResult<Exported> {
    match format {
        ExportFormat::Md => {
            written(caller, thread, ".md", |_, text, embeds| markdown::write(text, embeds).map(Vec::from)).await
        }
        ExportFormat::Docx => written(caller, thread, ".docx", |_, text, embeds| docx::write(text, embeds)).await,
        ExportFormat::Html => {
            let styles = caller.app.assets.stylesheet();
            written(caller, thread, ".html", move |title, text, embeds| {
                Ok(export::html(title, text, embeds, &styles).into())
            })
            .await
        }
        ExportFormat::Transcript => conversation(caller, thread).await,
        ExportFormat::Archive => {
            archive(caller, thread).await.map(|(name, file)| Exported { name, content: Content::File(file) })
        }
    }
}

/// The document on a page of its own, to print.
pub async fn printable(caller: &Caller, thread: ThreadId) -> AppResult<Showing> {
    let (about, text, embeds) = document(caller, thread).await?;
    let html = caller.compute(move || render::prose(&embeds.document(&text, Audience::Reader))).await?;
    Ok(Showing { title: about.title, html: html.into(), fills: false })
}

/// The thread, its document and what that embeds.
async fn document(caller: &Caller, thread: ThreadId) -> AppResult<(Thread, String, Embeds)> {
    let mut tx = caller.snapshot().await?;
    let (about, text) = (threads::get(&mut tx, thread).await?, documents::get(&mut tx, thread).await?.content);
    let embedded = drawings::embedded(&mut tx, thread, &text, None).await?;
    drop(tx);
    Ok((about, text, drawings::embeds(caller, embedded).await?))
}

/// The document as `write` makes it from its title, its text and its embeds.
async fn written(
    caller: &Caller,
    thread: ThreadId,
    ending: &'static str,
    write: impl FnOnce(&str, &str, &Embeds) -> AppResult<Vec<u8>> + Send + 'static,
) -> AppResult<Exported> {
    let permit = caller.app.permits.exports.take(caller.user).await?;
    let (about, text, embeds) = document(caller, thread).await?;
    let export = move || {
        // A chat's title is often its first message, which is no name for a file that gets sent on.
        let title = outline::headings(&text).into_iter().find(|heading| heading.level == 1).map(|heading| heading.text);
        let about = Thread { title: title.unwrap_or(about.title), ..about };
        let content = Content::Bytes(write(&about.title, &text, &embeds)?);
        Ok(Exported { name: file_name::of_thread(&about, ending), content })
    };
    permit.run(export).await?
}

async fn conversation(caller: &Caller, thread: ThreadId) -> AppResult<Exported> {
    let permit = caller.app.permits.exports.take(caller.user).await?;
    let mut tx = caller.snapshot().await?;
    let (about, messages) = (threads::get(&mut tx, thread).await?, messages::all(&mut tx, thread).await?);
    drop(tx);
    let name = file_name::of_thread(&about, "-transcript.md");
    let text = permit.run(move || transcript::write(&about.title, &messages)).await?;
    Ok(Exported { name, content: Content::Bytes(text.into()) })
}

async fn archive(caller: &Caller, thread: ThreadId) -> AppResult<(String, File)> {
    let _permit = caller.app.permits.exports.take(caller.user).await?;
    let mut tx = caller.snapshot().await?;
    let name = file_name::of_thread(&threads::get(&mut tx, thread).await?, ENDING);
    let whole = archive::read(&mut tx, thread).await?;
    let attached: Vec<_> = whole
        .all_turns()
        .into_iter()
        .flat_map(|turn| &turn.question.attachments)
        .map(|file| (file.path(), AttachmentId(file.id)))
        .collect();
    let mut uploads = HashSet::new();
    let data: Vec<_> = whole
        .datasets
        .iter()
        .filter(|data| uploads.insert(data.upload_id))
        .map(|data| (data.path(), data.id))
        .collect();

    let mut zip = Zip::new()?.add(MAIN_FILE.into(), move |out| Ok(serde_json::to_writer(out, &whole)?)).await?;
    for (path, id) in attached {
        let bytes = attachments::get(&mut tx, id).await?.bytes;
        zip = zip.add(path, move |out| out.write_all(&bytes)).await?;
    }
    for (path, id) in data {
        let bytes = datasets::file(&mut tx, id).await?;
        zip = zip.add(path, move |out| out.write_all(&bytes)).await?;
    }
    Ok((name, zip.finish().await?))
}

/// Every thread's archive, in one zip.
pub async fn everything(caller: &Caller) -> AppResult<Exported> {
    let mut tx = caller.begin().await?;
    let account =
        json!({"email": users::email(&mut tx).await?, "preferences": briefs::standing(&mut tx).await?.preferences});
    let all = archive::threads(&mut tx).await?;
    drop(tx);
    let mut zip = Zip::new()?.add("account.json".into(), move |out| writeln!(out, "{account:#}")).await?;
    for thread in all {
        match archive(caller, thread).await {
            // It has been deleted meanwhile.
            Err(AppError::NotFound(_)) => {}
            Err(error) => return Err(error),
            Ok((name, mut file)) => zip = zip.add(name, move |out| io::copy(&mut file, out).map(drop)).await?,
        }
    }
    let name = format!("tandem-{}.zip", chrono::Utc::now().date_naive());
    Ok(Exported { name, content: Content::File(zip.finish().await?) })
}
