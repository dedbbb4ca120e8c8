//! The live document: saving a revision, merged with whatever was saved since its base.

use sqlx::types::Json;

use super::threads::Locked;
use super::{Tx, events, revisions};
use crate::domain::artifact::Author;
use crate::domain::document::{Base, Cause, Document, Offer};
use crate::domain::error::{AppError, AppResult};
use crate::domain::event::Event;
use crate::domain::ids::ThreadId;
use crate::domain::limits;
use crate::domain::merge::splice::{self, Mapping, Splice};
use crate::domain::merge::{Conflict, Merged, diff, merge, review};
use crate::server::{internal, off_thread};

/// The oldest give way. What they held is still in a revision, or was told to the agent.
const MAX_OFFERS: usize = 50;

pub async fn get(tx: &mut Tx, thread: ThreadId) -> AppResult<Document> {
    let query = sqlx::query_as("SELECT '' AS content, revision, pending, offers FROM documents WHERE thread_id = $1")
        .bind(thread);
    let document: Document = query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("chat"))?;
    Ok(Document { content: revisions::text(tx, thread, document.revision).await?, ..document })
}

/// The latest one's number, which spares rebuilding its text.
pub async fn revision(tx: &mut Tx, thread: ThreadId) -> AppResult<i32> {
    let query = sqlx::query_scalar("SELECT revision FROM documents WHERE thread_id = $1").bind(thread);
    query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("chat"))
}

pub struct Write {
    pub content: String,
    pub base: Base,
    pub author: Author,
    pub cause: Option<Cause>,
}

pub async fn save(tx: &mut Tx, thread: Locked, write: Write) -> AppResult<(Document, Vec<Conflict>)> {
    let current = get(tx, thread.id).await?;
    save_over(tx, thread, current, write).await
}

/// `current` was read under this lock. On a conflict a user's write wins over what is stored, and
/// what is stored wins over the agent's.
pub async fn save_over(
    tx: &mut Tx,
    thread: Locked,
    current: Document,
    write: Write,
) -> AppResult<(Document, Vec<Conflict>)> {
    let Write { content, base, author, cause } = write;
    limits::DOCUMENT.check(content.len())?;
    let base = match base {
        Base::Revision(revision) if !(0..=current.revision).contains(&revision) => {
            return Err(AppError::Conflict(format!(
                "There is no revision {revision}: the latest is {}. Nothing was saved.",
                current.revision
            )));
        }
        Base::Revision(revision) if revision < current.revision => {
            Some(revisions::text(tx, thread.id, revision).await?)
        }
        Base::Text(text) => Some(text),
        Base::Latest | Base::Revision(_) => None,
    };
    let (current, splices, conflicts) = off_thread(move || {
        let Merged { text, conflicts } = match (base, author) {
            (None, _) => Merged { text: content, conflicts: Vec::new() },
            (Some(base), Author::User) => merge(&base, &content, &current.content),
            (Some(base), Author::Agent) => merge(&base, &current.content, &content),
        };
        let splices = diff::splices(&current.content, &text);
        (current, splices, conflicts)
    })
    .await?;
    if splices.is_empty() && conflicts.is_empty() {
        return Ok((current, conflicts));
    }
    let mut document = revise(tx, thread, current, splices, author, cause).await?;
    for conflict in &conflicts {
        if document.offers.iter().all(|offer| offer.conflict != *conflict) {
            let id = document.offers.last().map_or(0, |last| last.id + 1).max(i64::from(document.revision) << 22);
            document.offers.push(Offer { id, conflict: conflict.clone() });
        }
    }
    document.offers.drain(..document.offers.len().saturating_sub(MAX_OFFERS));
    store(tx, thread, &document, author).await?;
    Ok((document, conflicts))
}

/// Keeps or undoes one of the agent's changes, or with no id all of them.
pub async fn review(tx: &mut Tx, thread: Locked, id: Option<i64>, keep: bool) -> AppResult<()> {
    let mut document = get(tx, thread.id).await?;
    let decided: Vec<_> = document.pending.extract_if(.., |change| id.is_none_or(|id| change.id == id)).collect();
    let splices = if keep { Vec::new() } else { review::undoing(&document.content, &decided) };
    let document = revise(tx, thread, document, splices, Author::User, Some(Cause::Undo)).await?;
    store(tx, thread, &document, Author::User).await
}

/// Takes or dismisses the other side of a conflict.
pub async fn settle(tx: &mut Tx, thread: Locked, id: i64, take: bool) -> AppResult<()> {
    let mut document = get(tx, thread.id).await?;
    let offer = document.offers.extract_if(.., |offer| offer.id == id).next();
    let splices = offer.filter(|_| take).map(|offer| offer.taking(&document.content)).into_iter().collect();
    let document = revise(tx, thread, document, splices, Author::User, None).await?;
    store(tx, thread, &document, Author::User).await
}

/// Adds the revision that the splices make, and moves the marks along.
async fn revise(
    tx: &mut Tx,
    thread: Locked,
    mut document: Document,
    splices: Vec<Splice>,
    author: Author,
    cause: Option<Cause>,
) -> AppResult<Document> {
    if splices.is_empty() {
        return Ok(document);
    }
    let (document, splices) = off_thread(move || {
        let content =
            splice::apply(&document.content, &splices).ok_or_else(|| internal("splices do not fit their document"))?;
        limits::DOCUMENT.check(content.len())?;
        let mapping = Mapping::of(&splices);
        document.revision += 1;
        document.pending = match (author, cause) {
            (Author::Agent, None) => {
                review::after_agent(&document.content, &document.pending, &content, document.revision)
            }
            (_, Some(Cause::Restore)) => Vec::new(),
            _ => review::follow(&document.pending, &mapping),
        };
        document.offers.iter_mut().for_each(|offer| offer.follow(&mapping));
        AppResult::Ok((Document { content, ..document }, splices))
    })
    .await??;
    revisions::add(tx, thread, &document, &splices, author, cause).await?;
    Ok(document)
}

async fn store(tx: &mut Tx, thread: Locked, document: &Document, author: Author) -> AppResult<()> {
    let revised: bool = sqlx::query_scalar(
        "UPDATE documents SET revision = $2, pending = $3, offers = $4 WHERE thread_id = $1
         RETURNING (SELECT revision FROM documents WHERE thread_id = $1) < $2",
    )
    .bind(thread.id)
    .bind(document.revision)
    .bind(Json(&document.pending))
    .bind(Json(&document.offers))
    .fetch_one(tx.db())
    .await?;
    let event = if revised { Event::Document { revision: document.revision, author } } else { Event::Review };
    events::append(tx, thread, &event).await?;
    Ok(())
}
