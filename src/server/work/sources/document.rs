//! Making a file the document. The earlier text stays in the history.

use axum::body::Bytes;
use futures::Stream;

use crate::domain::artifact::Author;
use crate::domain::document::{Base, Cause, Document};
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::limits;
use crate::server::app::Caller;
use crate::server::runtime::spool;
use crate::server::source::{self, Held};
use crate::server::store::{documents, files, threads};
use crate::server::work::documents::{Origin, write};
use crate::server::work::{check_may_edit, entering, pictures};

/// Gives it with what could not be kept.
pub async fn import(
    caller: &Caller,
    thread: ThreadId,
    name: &str,
    file: impl Stream<Item = AppResult<Bytes>>,
) -> AppResult<(Document, Vec<String>)> {
    let name = limits::title(name)?;
    check_may_edit(caller, thread).await?;
    let file = Held::of(spool::to_file(file).await?)?;
    let _permit = caller.app.permits.sources.take(caller.user).await?;
    let draft = source::draft(&file, &name).await?;

    let (mut tx, mut hashes, mut ids) =
        (entering(caller.begin_in(thread).await?, thread).await?, Vec::new(), Vec::new());
    // Files come before threads in the order of locks.
    for picture in &draft.pictures {
        hashes.push(files::add(&mut tx, &picture.bytes).await?);
    }
    let thread = threads::lock(&mut tx, thread).await?;
    for (picture, hash) in draft.pictures.iter().zip(hashes) {
        ids.push(pictures::hold(&mut tx, thread, picture, &hash).await?);
    }
    let (current, origin) = (documents::get(&mut tx, thread.id).await?, Origin::of(Cause::Import, Author::User));
    let (document, _) = write(&mut tx, thread, current, draft.markdown(&ids), Base::Latest, origin).await?;
    tx.commit_with((document, [draft.unread, draft.changed].concat())).await
}
