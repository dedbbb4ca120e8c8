//! Adding a source to a chat, and removing one.

pub mod citations;
pub mod document;
pub mod pages;
pub mod search;

use crate::domain::project::Role;
use axum::body::Bytes;
use futures::Stream;

use super::{check_may_edit, entering};
use crate::domain::chat::attachment::File;
use crate::domain::chat::event::Event;
use crate::domain::error::AppResult;
use crate::domain::ids::{SourceId, ThreadId};
use crate::domain::limits;
use crate::domain::source::{Cited, Progress, Source, citation};
use crate::server::app::Caller;
use crate::server::runtime::{internal, off_thread, spool};
use crate::server::source::index::Index;
use crate::server::source::{self, Held, Reading};
use crate::server::store::sources::{self, NewText};
use crate::server::store::{Tx, documents, events, files, threads};

/// The same file gets the same id, so a citation holds in any chat that has it, and again after it is added anew.
/// Six digits are few enough for a small model to copy.
fn id_of(hash: &[u8]) -> SourceId {
    SourceId(100_000 + hash.iter().take(6).fold(0, |number, byte| (number << 8) | i64::from(*byte)) % 900_000)
}

/// A file's entry in the app's `readings`, until it is dropped.
struct Watched<'a>(&'a Caller, (ThreadId, String));

impl Watched<'_> {
    fn tell(&self, progress: Progress) {
        self.0.app.readings.lock().insert(self.1.clone(), progress);
    }
}

impl Drop for Watched<'_> {
    fn drop(&mut self) {
        self.0.app.readings.lock().remove(&self.1);
    }
}

/// `file` is read only once the chat or shelf is known to be one that the caller may edit. One that the chat has already is not added again.
pub async fn add(
    caller: &Caller,
    thread: ThreadId,
    name: &str,
    file: impl Stream<Item = AppResult<Bytes>>,
) -> AppResult<Source> {
    let name = limits::title(name)?;
    check_may_edit(caller, thread).await?;
    limits::SOURCES_PER_CHAT.check(list(caller, thread).await?.len() + 1)?;
    let file = Held::of(spool::to_file(file).await?)?;
    let _permit = caller.app.permits.sources.take(caller.user).await?;
    let watched = Watched(caller, (thread, name.clone()));
    let read = Read::of(file, &name, |progress| watched.tell(progress)).await?;

    let mut tx = entering(caller.begin().await?, thread).await?;
    let hash = read.store(&mut tx).await?;
    // Only now, so that the chat goes on meanwhile.
    let thread = threads::lock_holder(&mut tx, thread, Role::Editor).await?;
    let held = sources::of_thread(&mut tx, thread.id).await?;
    if let Some(same) = held.iter().find(|stored| stored.hash == hash) {
        return Ok(same.source.clone());
    }
    limits::SOURCES_PER_CHAT.check(held.len() + 1)?;
    let mut id = id_of(&hash);
    while held.iter().any(|stored| stored.source.id == id) || !sources::add(&mut tx, thread, id, &name, &hash).await? {
        id.0 += 1;
    }
    events::tell_all(&mut tx, thread, &Event::Sources).await?;
    let added = sources::get(&mut tx, thread.id, id).await?.source;
    tx.commit_with(added).await
}

/// A file that is ready to be stored.
pub(super) struct Read(Held, Reading, Index);

impl Read {
    pub async fn of(file: Held, name: &str, tell: impl Fn(Progress)) -> AppResult<Self> {
        let reading = source::read(&file, name, tell).await?;
        off_thread(move || {
            let index = Index::of(&reading.pages);
            Self(file, reading, index)
        })
        .await
    }

    /// Gives its hash. It is in no chat yet.
    pub async fn store(&self, tx: &mut Tx) -> AppResult<Vec<u8>> {
        let Self(file, Reading { kind, pages, warnings }, Index { language, starts, terms, words }) = self;
        let hash = files::add(tx, &tokio::fs::read(file.path()).await.map_err(internal)?).await?;
        sources::add_text(tx, &hash, NewText { kind: *kind, language, warnings, pages, starts, terms, words: *words })
            .await?;
        Ok(hash)
    }
}

/// Known only on the node that reads it, and only for a PDF.
pub async fn progress(caller: &Caller, thread: ThreadId, name: &str) -> AppResult<Option<Progress>> {
    threads::get(&mut caller.snapshot().await?, thread).await?;
    Ok(caller.app.readings.lock().get(&(thread, limits::title(name)?)).copied())
}

/// Oldest first.
pub async fn list(caller: &Caller, thread: ThreadId) -> AppResult<Vec<Source>> {
    let mut tx = caller.snapshot().await?;
    threads::enter(&mut tx, thread, Role::Commenter).await?;
    sources::listed(&mut tx, thread).await
}

/// As it was uploaded.
pub async fn file(caller: &Caller, thread: ThreadId, id: SourceId) -> AppResult<File> {
    let _permit = caller.app.permits.pages.take(caller.user).await?;
    let mut tx = caller.snapshot().await?;
    let stored = sources::get(&mut tx, thread, id).await?;
    let bytes = files::read(&mut tx, &stored.hash).await?;
    Ok(File { name: stored.source.name, media_type: "application/octet-stream".into(), bytes })
}

/// What removing it would affect.
pub async fn cited(caller: &Caller, thread: ThreadId, id: SourceId) -> AppResult<Cited> {
    let mut tx = caller.snapshot().await?;
    sources::get(&mut tx, thread, id).await?;
    let document = documents::get(&mut tx, thread).await?.content;
    let others = sources::texts_with(&mut tx, thread, &format!("{}{id}", citation::SCHEME)).await?;
    drop(tx);
    let count = move |text: &str| citation::all(text).iter().filter(|citation| citation.source_id == id).count();
    let tally = move || {
        let titles: Vec<_> = others.into_iter().filter(|(_, text)| count(text) > 0).map(|(title, _)| title).collect();
        let replies = titles.iter().filter(|title| title.is_none()).count();
        Cited { document: count(&document), replies, artifacts: titles.into_iter().flatten().collect() }
    };
    caller.compute(tally).await
}

/// Gives what it affects.
pub async fn remove(caller: &Caller, thread: ThreadId, id: SourceId) -> AppResult<Cited> {
    let affected = cited(caller, thread, id).await?;
    take_out(caller, thread, id).await.map(|()| affected)
}

/// Of a chat, or of a shelf.
pub(super) async fn take_out(caller: &Caller, holder: ThreadId, id: SourceId) -> AppResult<()> {
    let mut tx = caller.begin_in(holder).await?;
    let holder = threads::lock_holder(&mut tx, holder, Role::Editor).await?;
    let source = sources::get(&mut tx, holder.id, id).await?.source;
    super::shelves::check_holds(&tx, holder, &source.name, source.of_project)?;
    // It may lock a chat that is new, which comes before a sweep in the order of locks.
    events::tell_all(&mut tx, holder, &Event::Sources).await?;
    sources::remove(&mut tx, holder, id).await?;
    tx.commit().await
}
