//! Storing another product's chats, each as it is read.

use std::collections::HashMap;

use tempfile::NamedTempFile;
use tokio::sync::mpsc;

use super::{count, tell};
use crate::domain::error::{AppError, AppResult};
use crate::server::app::Caller;
use crate::server::import::history::{self, Chat, Converted};
use crate::server::import::packed::Packed;
use crate::server::runtime::{internal, off_thread};
use crate::server::store::{archive, attachments};

/// `within` is the zip that the file is, and its entries that have chats.
pub async fn import(caller: &Caller, file: NamedTempFile, within: Option<(Packed, Vec<String>)>) -> AppResult<()> {
    let (sender, mut chats) = mpsc::channel(1);
    let reading = caller.clone();
    let reader = off_thread(move || {
        let send = |chat| sender.blocking_send(chat).map_err(internal);
        history::read(&file, within, &send, &|change| tell(&reading, change))
    });
    let writer = async {
        while let Some(chat) = chats.recv().await {
            let title = chat.title.clone();
            super::or_skip(caller, &title, store(caller, chat).await)?;
        }
        Ok(())
    };
    tokio::try_join!(reader, writer)?.0
}

async fn store(caller: &Caller, chat: Chat) -> AppResult<()> {
    let (title, origin, turns) = (chat.title.clone(), chat.id.clone(), chat.turns_in_view());
    if turns == 0 {
        return Err(AppError::invalid("It has no messages."));
    }
    crate::domain::limits::TURNS_PER_CHAT.check(chat.turns.len())?;
    if let Some(here) = archive::turns_imported(&mut caller.begin().await?, &origin, None).await? {
        return super::pass_over(caller, here, turns);
    }
    let Converted { archive, files, left_out } = off_thread(move || chat.convert()).await?;
    let artifacts = archive.artifacts.len();
    let mut tx = caller.begin().await?;
    let written = super::archive::store(&mut tx, archive, HashMap::new(), Some(origin)).await?;
    for (message, attached) in written.attachments {
        attachments::add(&mut tx, message, &files[attached.id as usize]).await?;
    }
    tx.commit().await?;
    count(caller, written.thread, artifacts);
    if let Some(left_out) = left_out {
        tell(caller, |report| report.skip(&title, left_out));
    }
    Ok(())
}
