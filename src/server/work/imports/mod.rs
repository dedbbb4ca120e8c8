//! Importing a file: one archive, a zip of archives, or the history of another product.

mod archive;
mod history;

use std::io::Read;

use axum::body::Bytes;
use futures::Stream;
use tempfile::NamedTempFile;

use crate::domain::chat::archive::{ENDING, MAIN_FILE};
use crate::domain::chat::import::ImportReport;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::domain::limits;
use crate::domain::text::counted;
use crate::server::app::Caller;
use crate::server::import::history::is_export;
use crate::server::import::packed::Packed;
use crate::server::runtime::{internal, spool};

pub fn report(caller: &Caller) -> ImportReport {
    tell(caller, |report| report.clone())
}

fn tell<T>(caller: &Caller, change: impl FnOnce(&mut ImportReport) -> T) -> T {
    change(caller.app.imports.lock().entry(caller.user).or_default())
}

/// A part that cannot be imported is listed, and the rest goes on. A trouble that will pass ends the import.
fn or_skip(caller: &Caller, name: &str, outcome: AppResult<()>) -> AppResult<()> {
    match outcome {
        Err(error) if !error.is_passing() => tell(caller, |report| report.skip(name, error)),
        outcome => outcome?,
    }
    Ok(())
}

fn count(caller: &Caller, thread: ThreadId, artifacts: usize) {
    tell(caller, |report| {
        report.id.get_or_insert(thread);
        report.imported += 1;
        report.artifacts += artifacts;
    });
}

/// For a chat that is here already. It fails if the file has more turns of it, so that those are listed as left out.
fn pass_over(caller: &Caller, turns_here: i32, turns_in_file: usize) -> AppResult<()> {
    tell(caller, |report| report.already_here += 1);
    match turns_in_file.saturating_sub(turns_here as usize) {
        0 => Ok(()),
        more => Err(AppError::Conflict(format!(
            "It was imported before, and has {} more now. To get them, delete it here and import again.",
            counted(more, "turn")
        ))),
    }
}

/// Once the file has come, the import goes on even if the caller hangs up.
pub async fn run(caller: &Caller, parts: impl Stream<Item = AppResult<Bytes>>) -> AppResult<ImportReport> {
    let file = spool::to_file(parts).await?;
    tell(caller, |report| {
        if report.running {
            return Err(AppError::Conflict("An import of yours is still running. Wait for it to end.".into()));
        }
        *report = ImportReport { running: true, ..ImportReport::default() };
        Ok(())
    })?;

    let caller = caller.clone();
    let finishing = async move {
        let outcome = tokio::spawn(import(caller.clone(), file)).await.map_err(internal).flatten();
        tell(&caller, |report| {
            let outcome = outcome.map_err(|error| match (error, report.imported) {
                (AppError::Invalid(why), kept @ 1..) => AppError::Invalid(format!(
                    "{why} Before that, {} came in. A whole file will add the rest.",
                    counted(kept, "chat")
                )),
                (error, _) => error,
            });
            (report.running, report.progress, report.error) =
                (false, 1.0, outcome.as_ref().err().map(AppError::to_string));
            outcome.map(|()| report.clone())
        })
    };
    tokio::spawn(finishing).await.map_err(internal)?
}

async fn import(caller: Caller, file: NamedTempFile) -> AppResult<()> {
    let _turn = caller.app.permits.imports.take(caller.user).await?;
    let mut start = Vec::new();
    file.reopen().and_then(|file| file.take(2).read_to_end(&mut start)).map_err(internal)?;
    if start != b"PK" {
        return history::import(&caller, file, None).await;
    }
    let zip = Packed::open(file.reopen().map_err(internal)?).await?;
    if zip.names.iter().any(|name| name == MAIN_FILE) {
        return archive::import(&caller, &zip, false).await;
    }
    let archives: Vec<_> = zip.named(|name| name.ends_with(ENDING)).collect();
    let histories: Vec<_> = zip.named(is_export).collect();
    if !histories.is_empty() {
        return history::import(&caller, file, Some((zip, histories))).await;
    }
    let account = zip.named(|name| name == "account.json").next();
    if archives.is_empty() && account.is_none() {
        return import_inner_exports(&caller, &zip).await;
    }
    if let Some(name) = account {
        let account = zip.read(name, limits::REQUEST).await?;
        or_skip(&caller, "Your preferences", archive::preferences(&caller, &account).await)?;
    }
    for (nth, name) in archives.iter().enumerate() {
        or_skip(&caller, name, async { archive::import(&caller, &zip.inner(name).await?, true).await }.await)?;
        tell(&caller, |report| report.progress = (nth + 1) as f64 / archives.len() as f64);
    }
    // Last, since the list of what is left out has an end.
    for name in zip.names.iter().filter(|name| name.starts_with("projects/") || name.starts_with("template/")) {
        tell(&caller, |report| report.skip(name, "Projects and templates are not imported. Add this file by hand."));
    }
    Ok(())
}

/// OpenAI's privacy portal packs ChatGPT's zips in another, and people pack Claude's several in one.
async fn import_inner_exports(caller: &Caller, outer: &Packed) -> AppResult<()> {
    let mut names: Vec<_> = outer.named(|name| name.to_lowercase().ends_with(".zip")).collect();
    let is_named_so = |name: &String| name.to_lowercase().contains("conversations");
    if names.iter().any(is_named_so) {
        names.retain(is_named_so);
    }
    let (mut found, mut bytes) = (false, 0);
    for name in names {
        let file = outer.unpacked(&name, limits::IMPORT).await?;
        bytes += file.as_file().metadata().map_err(internal)?.len() as usize;
        limits::IMPORT.check(bytes)?;
        let zip = Packed::open(file.reopen().map_err(internal)?).await?;
        let histories: Vec<_> = zip.named(is_export).collect();
        if !histories.is_empty() {
            found = true;
            history::import(caller, file, Some((zip, histories))).await?;
        }
    }
    let missing = "This zip has no conversations.json, and no archive of Tandem's. If your export came as several zips, bring the one named conversations.";
    if found { Ok(()) } else { Err(AppError::invalid(missing)) }
}
