//! Finding chats and documents by their words. Typing leaves the index behind, and a search first brings it up to date.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::documents::lend_title;
use super::writing_in;
use crate::domain::artifact::Sort;
use crate::domain::chat::thread::Thread;
use crate::domain::document::Document;
use crate::domain::document::finding::{self, Listed};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{SpaceId, ThreadId};
use crate::domain::page::Page;
use crate::domain::share::Shared;
use crate::domain::text::search;
use crate::server::app::{App, Caller};
use crate::server::render;
use crate::server::store::document_index::{self, Entry};
use crate::server::store::{Actor, Reach, documents, shares, threads};

const LOOK_EVERY: Duration = Duration::from_secs(15);
const DOCUMENTS_PER_PAGE: usize = 12;
/// Their whole texts are in memory together.
const PASSAGES_AT_ONCE: usize = 25;

pub async fn chats(
    caller: &Caller,
    project: Option<SpaceId>,
    q: Option<&str>,
    cursor: Option<&str>,
) -> AppResult<Page<Thread>> {
    let caller = &super::projects::narrowed(caller, project).await?;
    let q = q.filter(|q| !q.trim().is_empty());
    if q.is_some() {
        catch_up(caller).await?;
    }
    let mut page = threads::list(&mut caller.snapshot().await?, q, cursor).await?;
    add_passages(caller, page.items.iter_mut().collect(), q).await?;
    Ok(page)
}

pub async fn documents(
    caller: &Caller,
    project: Option<SpaceId>,
    q: Option<&str>,
    sort: Sort,
    cursor: Option<&str>,
    thumbnails: bool,
) -> AppResult<Page<Listed>> {
    let caller = &super::projects::narrowed(caller, project).await?;
    catch_up(caller).await?;
    let mut tx = caller.snapshot().await?;
    let mut page = document_index::list(&mut tx, q, sort, cursor, DOCUMENTS_PER_PAGE).await?;
    for listed in page.items.iter_mut().filter(|_| thumbnails) {
        listed.thumbnail = Some(document_index::opening(&mut tx, listed.chat.id).await?);
    }
    let shared = shares::shown(&mut tx, page.items.iter().map(|listed| listed.chat.id)).await?;
    page.items.iter_mut().for_each(|listed| listed.is_shared = shared.contains(&Shared::Document(listed.chat.id)));
    drop(tx);
    let mut figures = Vec::new();
    for Listed { chat, thumbnail, .. } in &page.items {
        figures.push(super::numbers::in_text(caller, chat.id, thumbnail.as_deref().unwrap_or_default()).await?);
    }
    add_passages(caller, page.items.iter_mut().map(|listed| &mut listed.chat).collect(), q).await?;
    let draw = move || {
        for (Listed { chat, thumbnail, .. }, figures) in page.items.iter_mut().zip(figures) {
            *thumbnail =
                thumbnail.take().map(|opening| render::opening(&figures.as_plain(&opening), &format!("d{}-", chat.id)));
        }
        page
    };
    caller.compute(draw).await
}

async fn add_passages(caller: &Caller, mut chats: Vec<&mut Thread>, q: Option<&str>) -> AppResult<()> {
    let Some(q) = q else { return Ok(()) };
    for chats in chats.chunks_mut(PASSAGES_AT_ONCE) {
        let ids: Vec<_> = chats.iter().map(|chat| chat.id).collect();
        let (texts, wanted) =
            (document_index::matching(&mut caller.snapshot().await?, &ids, q).await?, search::words(q));
        let find =
            move || texts.into_iter().filter_map(|(id, text)| Some((id, finding::passage(&text, &wanted)?))).collect();
        let mut passages: HashMap<_, _> = caller.compute(find).await?;
        chats.iter_mut().for_each(|chat| chat.passage = passages.remove(&chat.id));
    }
    Ok(())
}

async fn catch_up(caller: &Caller) -> AppResult<()> {
    let outdated = document_index::outdated(&mut caller.snapshot().await?).await?;
    for (space, thread) in outdated {
        // A commenter's search needs the index too.
        index(&Caller::new(&caller.app, Actor { user: caller.user, reach: Reach::Upkeep(space) }), thread).await?;
    }
    Ok(())
}

/// One that has been deleted meanwhile is passed over.
async fn index(caller: &Caller, thread: ThreadId) -> AppResult<()> {
    let indexing = async {
        let Document { revision, content, .. } = documents::get(&mut caller.snapshot().await?, thread).await?;
        let name = move |content: &str, words: &[String]| {
            finding::name(content).map(|(name, _)| name).or(words.first().cloned())
        };
        let read = move || {
            let words = search::words(&content);
            Entry { revision, name: name(&content, &words), words, content }
        };
        let entry = caller.compute(read).await?;
        let (mut tx, thread) = writing_in(caller, thread).await?;
        if documents::revision(&mut tx, thread.id).await? == revision {
            // For one that was imported, or written before chats took their titles so.
            lend_title(&mut tx, thread, &entry.content).await?;
        }
        document_index::put(&mut tx, thread.id, entry).await?;
        tx.commit().await
    };
    indexing.await.or_else(|error| if matches!(error, AppError::NotFound(_)) { Ok(()) } else { Err(error) })
}

/// Never returns. It leaves a search little to catch up on.
pub async fn keep_up(app: &Arc<App>) {
    loop {
        let outdated = document_index::outdated_and_resting(&app.db).await.unwrap_or_default();
        let mut may_be_more = !outdated.is_empty();
        for (space, thread) in outdated {
            may_be_more &= index(&Caller::new(app, Actor::keeper_of(space)), thread).await.is_ok();
        }
        if !may_be_more {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }
}
