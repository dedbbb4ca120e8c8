//! Changing the document: typing, whole texts, review and restore.

use sha2::{Digest, Sha256};

use super::writing_in;
use crate::domain::artifact::Author;
use crate::domain::document::blocks::Syntax;
use crate::domain::document::conflict::Conflict;
use crate::domain::document::merge::{Merged, merge};
use crate::domain::document::replica::{News, Save};
use crate::domain::document::splice::Splice;
use crate::domain::document::typing::{MOST_STEPS, Other, Step, Typing};
use crate::domain::document::{Base, Cause, Document, Marking, review};
use crate::domain::error::{AppError, AppResult};
use crate::domain::event::Event;
use crate::domain::ids::ThreadId;
use crate::domain::limits;
use crate::server::store::revisions::{self, Revision};
use crate::server::store::threads::Locked;
use crate::server::store::{Tx, documents, events, takes};
use crate::server::{Caller, internal, off_thread};

const SAVE_ID_BYTES: usize = 128;

/// Who makes a revision, and how.
#[derive(Clone)]
pub struct Origin {
    pub author: Author,
    pub cause: Option<Cause>,
    pub restores: Option<i32>,
    pub save_id: Option<String>,
    pub typed: bool,
}

impl Origin {
    pub fn by(author: Author) -> Self {
        Self { author, cause: None, restores: None, save_id: None, typed: false }
    }

    pub fn of(cause: Cause, author: Author) -> Self {
        Self { cause: Some(cause), ..Self::by(author) }
    }
}

/// Stores a document that has changed, with the revision that the splices make if there are any.
pub(super) async fn store(
    tx: &mut Tx,
    thread: Locked,
    document: &Document,
    splices: Vec<Splice>,
    origin: Origin,
) -> AppResult<()> {
    limits::DOCUMENT.check(document.content.len())?;
    let Origin { author, cause, restores, save_id, typed } = origin;
    let mut event = Event::Review;
    if !splices.is_empty() {
        let step = Step { revision: document.revision, splices: Vec::new(), typed, save_id };
        let revision = Revision { author, cause, restores, step: Step { splices, ..step.clone() } };
        revisions::add(tx, thread, &revision, &document.content).await?;
        event = Event::Document { step, author };
    }
    documents::put(tx, thread, document).await?;
    events::append(tx, thread, &event).await.map(drop)
}

/// A reader moves the marks along with typing itself, and must be told of anything more.
async fn store_typing(
    tx: &mut Tx,
    thread: Locked,
    (document, splices): (Document, Vec<Splice>),
    save_id: Option<String>,
    offers_changed: bool,
) -> AppResult<()> {
    let is_revision = !splices.is_empty();
    if is_revision || offers_changed {
        store(tx, thread, &document, splices, Origin { save_id, typed: true, ..Origin::by(Author::User) }).await?;
    }
    if is_revision && offers_changed {
        events::append(tx, thread, &Event::Review).await?;
    }
    Ok(())
}

fn check_base(base: i32, latest: i32) -> AppResult<()> {
    if (0..=latest).contains(&base) {
        return Ok(());
    }
    Err(AppError::Conflict(format!("There is no revision {base}: the latest is {latest}. Nothing was saved.")))
}

async fn seen_before(tx: &mut Tx, thread: Locked, save_id: &str) -> AppResult<Option<i32>> {
    if !(1..=SAVE_ID_BYTES).contains(&save_id.len()) {
        return Err(AppError::Invalid(format!("`save_id` needs 1 to {SAVE_ID_BYTES} bytes.")));
    }
    revisions::of_save(tx, thread.id, save_id).await
}

/// Gives the revision that the save made, now or when it first came.
pub async fn type_in(caller: &Caller, thread: ThreadId, base: i32, Save { save_id, typing }: Save) -> AppResult<i32> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    if let Some(revision) = seen_before(&mut tx, thread, &save_id).await? {
        return Ok(revision);
    }
    let document = documents::get(&mut tx, thread.id).await?;
    let (mut document, typing) = brought_up_to(&mut tx, thread, document, base, typing).await?;
    let has_conflicts = !typing.conflicts.is_empty();
    let (splices, document) = off_thread(move || (document.type_in(typing), document)).await?;
    let revision = document.revision;
    store_typing(&mut tx, thread, (document, splices), Some(save_id), has_conflicts).await?;
    tx.commit_with(revision).await
}

/// Typing that was made from `base`, as it is made from the document.
async fn brought_up_to(
    tx: &mut Tx,
    thread: Locked,
    document: Document,
    base: i32,
    mut typing: Typing,
) -> AppResult<(Document, Typing)> {
    check_base(base, document.revision)?;
    let earlier = if base < document.revision { Some(revisions::text(tx, thread.id, base).await?) } else { None };
    if !typing.fits(earlier.as_ref().unwrap_or(&document.content)) {
        return Err(AppError::Invalid(format!(
            "The splices do not fit revision {base}. They must be in order, inside the text, and between characters, \
             counted in UTF-8 bytes. Nothing was saved."
        )));
    }
    let Some(earlier) = earlier else { return Ok((document, typing)) };
    if document.revision - base > MOST_STEPS {
        return off_thread(move || {
            typing.carry_over(&earlier, &Other { text: document.content.clone(), typed: None });
            (document, typing)
        })
        .await;
    }
    let steps = revisions::steps(tx, thread.id, base, document.revision).await?;
    let carried = off_thread(move || typing.carry_through(earlier, &steps)).await?;
    Ok((document, carried.ok_or_else(|| internal("the revisions do not follow each other"))?))
}

/// What an editor that has `revision` lacks.
pub async fn news(caller: &Caller, thread: ThreadId, revision: i32, with_marks: bool) -> AppResult<News> {
    let mut tx = caller.snapshot().await?;
    let latest = documents::marks(&mut tx, thread).await?;
    check_base(revision, latest.revision)?;
    let steps = revisions::steps(&mut tx, thread, revision, latest.revision).await?;
    let marks = (with_marks || steps.iter().any(|step| !step.typed)).then_some(latest);
    Ok(News { steps, marks })
}

/// A whole text, merged with the document and not stored yet.
pub struct Rewrite {
    /// The document that it was merged with, less its text.
    from: Document,
    pub document: Document,
    splices: Vec<Splice>,
    pub conflicts: Vec<Conflict>,
    origin: Origin,
}

/// The text that a write was made from, unless that is the `latest` revision's.
pub async fn base_text(tx: &mut Tx, thread: ThreadId, base: Base, latest: i32) -> AppResult<Option<String>> {
    match base {
        Base::Revision(revision) if revision != latest => {
            check_base(revision, latest)?;
            revisions::text(tx, thread, revision).await.map(Some)
        }
        Base::Text(text) => Ok(Some(text)),
        Base::Latest | Base::Revision(_) => Ok(None),
    }
}

impl Rewrite {
    /// In a conflict a user's write stands against what is stored, and what is stored stands against the agent's.
    pub fn of(mut document: Document, content: String, base: Option<String>, origin: Origin) -> AppResult<Self> {
        limits::DOCUMENT.check(content.len())?;
        let (pending, offers) = (document.pending.clone(), document.offers.clone());
        let from = Document { content: String::new(), revision: document.revision, pending, offers };
        let Merged { text, conflicts } = match (base, origin.author) {
            (None, _) => Merged { text: content, conflicts: Vec::new() },
            (Some(base), Author::User) => merge(&base, &content, &document.content, Syntax::Markdown),
            (Some(base), Author::Agent) => merge(&base, &document.content, &content, Syntax::Markdown),
        };
        if origin.author == Author::User {
            conflicts.iter().for_each(|conflict| review::forget(&mut document.pending, conflict));
        }
        let marking = match (origin.author, origin.cause) {
            (Author::Agent, None) => Marking::Review,
            (_, Some(Cause::Restore)) => Marking::Clear,
            _ => Marking::Follow,
        };
        let splices = document.write(text, marking);
        document.offer(conflicts.clone());
        Ok(Self { from, document, splices, conflicts, origin })
    }

    /// Whether the document is still the one that it was merged with.
    pub async fn is_current(&self, tx: &mut Tx, thread: Locked) -> AppResult<bool> {
        Ok(documents::marks(tx, thread.id).await? == self.from)
    }

    pub async fn store(self, tx: &mut Tx, thread: Locked) -> AppResult<(Document, Vec<Conflict>)> {
        let Self { from, document, splices, conflicts, origin } = self;
        if splices.is_empty() && conflicts.is_empty() {
            return Ok((document, conflicts));
        }
        let new_offers =
            document.offers.iter().map(|offer| offer.id).filter(|id| from.offers.iter().all(|offer| offer.id != *id));
        takes::note(tx, thread, |effects| {
            effects.revisions.extend((!splices.is_empty()).then_some(document.revision));
            effects.offers.extend(new_offers);
        })
        .await?;
        store(tx, thread, &document, splices, origin).await?;
        Ok((document, conflicts))
    }
}

/// Merges a whole text with what was saved since its base, and stores it. `current` was read under this lock.
pub async fn write(
    tx: &mut Tx,
    thread: Locked,
    current: Document,
    content: String,
    base: Base,
    origin: Origin,
) -> AppResult<(Document, Vec<Conflict>)> {
    let base = base_text(tx, thread.id, base, current.revision).await?;
    off_thread(move || Rewrite::of(current, content, base, origin)).await??.store(tx, thread).await
}

/// A user's whole text. Without an id, the same text on the same base is the same save.
pub async fn save(
    caller: &Caller,
    thread: ThreadId,
    content: String,
    base: Base,
    save_id: Option<String>,
) -> AppResult<(Document, Vec<Conflict>)> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let current = documents::get(&mut tx, thread.id).await?;
    let save_id = save_id.or_else(|| match &base {
        Base::Revision(revision) => Some(format!("{revision}:{:x}", Sha256::digest(&content))),
        Base::Text(text) => Some(format!(
            "text:{:x}",
            Sha256::new().chain_update(Sha256::digest(text)).chain_update(&content).finalize()
        )),
        Base::Latest => None,
    });
    if let Some(save_id) = &save_id
        && seen_before(&mut tx, thread, save_id).await?.is_some()
    {
        return Ok((current, Vec::new()));
    }
    let saved = write(&mut tx, thread, current, content, base, Origin { save_id, ..Origin::by(Author::User) }).await?;
    tx.commit_with(saved).await
}

/// Adds a revision with an earlier one's text.
pub async fn restore(caller: &Caller, thread: ThreadId, revision: i32) -> AppResult<Document> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let content = revisions::text(&mut tx, thread.id, revision).await?;
    let current = documents::get(&mut tx, thread.id).await?;
    let origin = Origin { restores: Some(revision), ..Origin::of(Cause::Restore, Author::User) };
    let (document, _) = write(&mut tx, thread, current, content, Base::Latest, origin).await?;
    tx.commit_with(document).await
}

/// Keeps or undoes one of the agent's changes, or with no id all of them.
pub async fn review(caller: &Caller, thread: ThreadId, id: Option<i64>, keep: bool) -> AppResult<Document> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let mut document = documents::get(&mut tx, thread.id).await?;
    let (splices, document) = off_thread(move || (document.review(id, keep), document)).await?;
    store(&mut tx, thread, &document, splices, Origin::of(Cause::Undo, Author::User)).await?;
    tx.commit_with(document).await
}

/// Takes or dismisses the other side of a conflict.
pub async fn settle(caller: &Caller, thread: ThreadId, id: i64, take: bool) -> AppResult<()> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let mut document = documents::get(&mut tx, thread.id).await?;
    let (splices, document) = off_thread(move || (document.settle(id, take), document)).await?;
    store_typing(&mut tx, thread, (document, splices), None, true).await?;
    tx.commit().await
}
