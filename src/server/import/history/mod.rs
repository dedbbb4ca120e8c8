//! Another product's chats. They are read one at a time, so the file's size costs no memory.

mod canvas_update;
mod chat;
mod chatgpt;
mod claude;
mod convert;
mod list;
mod open_webui;
mod tree;

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

pub use chat::Chat;
pub use convert::Converted;

use super::packed::{Packed, broken};
use crate::domain::chat::import::ImportReport;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits;
use crate::server::runtime::internal;

const UNKNOWN: &str = "This is not an archive of Tandem's, or an export from ChatGPT, Claude or Open WebUI.";

/// ChatGPT splits a long history into `conversations-000.json` and so on.
pub fn is_export(name: &str) -> bool {
    name.ends_with(".json") && ["conversations", "chat-export"].iter().any(|start| name.starts_with(start))
}

/// A change to the import's report.
pub type Progress<'a> = &'a dyn Fn(&mut ImportReport);

/// Gives each chat to `send`. `within` is the zip that the file is, and its entries that have chats.
pub fn read(
    file: &NamedTempFile,
    within: Option<(Packed, Vec<String>)>,
    send: &dyn Fn(Chat) -> AppResult<()>,
    tell: &dyn Fn(Progress),
) -> AppResult<()> {
    let (mut seen, mut known) = (0, 0);
    let mut read_list = |input: &mut dyn std::io::Read, size: u64, (nth, of): (usize, usize), zip: Option<&Packed>| {
        list::each(input, &mut |json, position| {
            seen += 1;
            tell(&|report| report.progress = (nth as f64 + (position as f64 / size as f64).min(1.0)) / of as f64);
            match parse(json, zip) {
                Ok(chat) => {
                    known += 1;
                    send(chat)
                }
                Err(_)
                    if seen == 1
                        && let Some(advice) = claude::manifest_advice(json) =>
                {
                    Err(AppError::Invalid(advice))
                }
                // The first few tell a file of another kind.
                Err(_) if known == 0 && seen >= 20 => Err(AppError::invalid(UNKNOWN)),
                Err(error) => {
                    tell(&|report| report.skip(&format!("Entry {seen}"), &error));
                    Ok(())
                }
            }
        })
    };
    let mut file = file.reopen().map_err(internal)?;
    match within {
        None => {
            let size = file.metadata().map_err(internal)?.len();
            read_list(&mut file, size, (0, 1), None)?;
        }
        Some((pictures, names)) => {
            let mut zip = zip::ZipArchive::new(file).map_err(broken)?;
            for (nth, name) in names.iter().enumerate() {
                let mut entry = zip.by_name(name).map_err(broken)?;
                let size = entry.size();
                limits::IMPORT.check(size as usize)?;
                read_list(&mut entry, size, (nth, names.len()), Some(&pictures))?;
            }
        }
    }
    if known == 0 && seen > 0 { Err(AppError::invalid(UNKNOWN)) } else { Ok(()) }
}

/// Exports have halves of emoji, which are not text, and NULs, which Postgres cannot hold.
static ESCAPES: LazyLock<Result<Regex, regex::Error>> =
    LazyLock::new(|| Regex::new(r"\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|(\\u[dD][89a-fA-F]..|\\u0000)"));

fn parse(json: &str, zip: Option<&Packed>) -> AppResult<Chat> {
    limits::IMPORTED_CHAT.check(json.len())?;
    let mend = |escape: &Captures| if escape.get(1).is_some() { "\u{fffd}".into() } else { escape[0].to_owned() };
    let given: Value = serde_json::from_str(&ESCAPES.as_ref().map_err(internal)?.replace_all(json, mend))
        .map_err(|error| AppError::Invalid(format!("It is not valid JSON: {error}.")))?;
    let mut chat = if given["mapping"].is_object() {
        chatgpt::read(&given, zip)
    } else if given["chat_messages"].is_array() {
        claude::read(&given)
    } else {
        open_webui::read(&given)
            .ok_or_else(|| AppError::invalid("It is not a chat from ChatGPT, Claude or Open WebUI."))?
    };
    let id = if chat.id.is_empty() { json } else { &chat.id };
    chat.id = format!("{}:{}", chat.product, hex::encode(Sha256::digest(id)));
    Ok(chat)
}

/// Every chat of an export that can be read, for the fuzzer.
#[cfg(any(test, feature = "fuzz"))]
pub fn archives(mut export: &[u8]) -> Vec<crate::domain::chat::archive::Archive> {
    let mut archives = Vec::new();
    let _ = list::each(&mut export, &mut |json, _| {
        archives
            .extend(parse(json, None).ok().filter(|chat| chat.turns_in_view() > 0).map(|chat| chat.convert().archive));
        Ok(())
    });
    archives
}
