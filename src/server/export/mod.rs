//! A thread's work as a file for other programs.

pub mod archive;
pub mod artifact;
mod docx;
mod figure;
mod markdown;
mod transcript;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Caller;
use super::assets;
use super::render::{self, Audience, Embeds};
use super::store::{documents, threads};
use super::work::drawings;
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::text::escape_html;
use crate::domain::thread::Thread;
use crate::domain::{file_name, outline};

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

/// The thread, its document and what that embeds.
pub async fn document(caller: &Caller, thread: ThreadId) -> AppResult<(Thread, String, Embeds)> {
    let mut tx = caller.snapshot().await?;
    let (about, text) = (threads::get(&mut tx, thread).await?, documents::get(&mut tx, thread).await?.content);
    let embedded = drawings::embedded(&mut tx, thread, &text, None).await?;
    drop(tx);
    Ok((about, text, drawings::embeds(caller, embedded).await?))
}

/// Its name and content.
pub async fn file(caller: &Caller, thread: ThreadId, format: ExportFormat) -> AppResult<(String, Content)> {
    type Writer = fn(&str, &str, &Embeds) -> AppResult<Vec<u8>>;
    let (ending, write): (_, Writer) = match format {
        ExportFormat::Md => (".md", |_, text, embeds| markdown::write(text, embeds).map(Vec::from)),
        ExportFormat::Html => (".html", |title, text, embeds| Ok(html(title, text, embeds).into())),
        ExportFormat::Docx => (".docx", |_, text, embeds| docx::write(text, embeds)),
        ExportFormat::Transcript => return transcript::file(caller, thread).await,
        ExportFormat::Archive => {
            return archive::of_thread(caller, thread).await.map(|(name, file)| (name, Content::File(file)));
        }
    };
    let permit = caller.app.permits.exports.take(caller.user).await?;
    let (about, text, embeds) = document(caller, thread).await?;
    permit
        .run(move || {
            // A chat's title is often its first message, which is no name for a file that gets sent on.
            let title =
                outline::headings(&text).into_iter().find(|heading| heading.level == 1).map(|heading| heading.text);
            let about = Thread { title: title.unwrap_or(about.title), ..about };
            Ok((file_name::of_thread(&about, ending), Content::Bytes(write(&about.title, &text, &embeds)?)))
        })
        .await?
}

/// It runs nothing and fetches nothing.
fn html(title: &str, text: &str, embeds: &Embeds) -> String {
    format!(
        "<!doctype html>\n<html><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\
         <title>{}</title><style>{}</style></head>\n<body class=\"sheet\"><main>{}</main></body></html>\n",
        escape_html(title),
        assets::stylesheet(),
        render::prose(&embeds.document(text, Audience::File))
    )
}
