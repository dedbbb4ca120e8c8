//! Adding a picture to a chat, and reading one.

use axum::body::Bytes;
use futures::Stream;

use crate::domain::chat::attachment::File;
use crate::domain::error::AppResult;
use crate::domain::ids::{PictureId, ThreadId};
use crate::domain::limits;
use crate::server::app::Caller;
use crate::server::runtime::{internal, spool};
use crate::server::store::threads::{self, Locked};
use crate::server::store::{Tx, files, pictures};

/// The same picture gets the same id. Nine digits of its hash keep it from meaning another in another chat.
fn id_of(hash: &[u8]) -> i64 {
    100_000_000 + hash.iter().take(6).fold(0, |number, byte| (number << 8) | i64::from(*byte)) % 900_000_000
}

pub async fn add(
    caller: &Caller,
    thread: ThreadId,
    name: &str,
    parts: impl Stream<Item = AppResult<Bytes>>,
) -> AppResult<PictureId> {
    super::check_may_edit(caller, thread).await?;
    let spooled = spool::to_file(parts).await?;
    let _permit = caller.app.permits.pictures.take(caller.user).await?;
    let file = File::picture(name, tokio::fs::read(&spooled).await.map_err(internal)?)?;
    let mut tx = super::entering(caller.begin_in(thread).await?, thread).await?;
    // Files come before threads in the order of locks.
    let hash = files::add(&mut tx, &file.bytes).await?;
    let thread = threads::lock(&mut tx, thread).await?;
    let id = hold(&mut tx, thread, &file, &hash).await?;
    tx.commit_with(id).await
}

/// Its bytes are stored already, under `hash`.
pub(super) async fn hold(tx: &mut Tx, thread: Locked, file: &File, hash: &[u8]) -> AppResult<PictureId> {
    let mut id = PictureId(id_of(hash));
    while !pictures::add(tx, thread, id, file, hash).await? {
        id.0 += 1;
    }
    limits::PICTURES_PER_CHAT.check(pictures::count(tx, thread.id).await?).map(|()| id)
}

pub async fn get(caller: &Caller, thread: ThreadId, id: PictureId) -> AppResult<File> {
    let _permit = caller.app.permits.pictures.take(caller.user).await?;
    pictures::get(&mut caller.snapshot().await?, thread, id).await
}
