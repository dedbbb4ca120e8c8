//! The model's part in comments. Each remark that it is asked for is stored at once as awaited, and gets its words later.

use std::ops::Range;

use super::{anchor_at, passage_at, remark_of, telling};
use crate::domain::artifact::Author;
use crate::domain::chat::comment::{Comment, Errand};
use crate::domain::chat::event::Event;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{CommentId, SpaceId, ThreadId};
use crate::domain::{limits, text};
use crate::server::app::Caller;
use crate::server::runtime::permits::Permit;
use crate::server::store::comments::{self, Words};
use crate::server::store::{Actor, Db, Tx, briefs, documents, events, threads, turns};
use crate::server::work::brief::standing_lines;
use crate::server::work::models::{Catalogue, Chosen};
use crate::server::work::writing_in;

pub const INTERRUPTED: &str = "The server stopped before the model had answered.";

pub struct Begun {
    pub space: SpaceId,
    /// A reply to each comment that is to be answered, or for a review one comment on the whole document.
    pub awaited: Vec<CommentId>,
    pub model: Chosen,
    /// It counts as a running turn.
    pub permit: Permit,
}

pub async fn thread_of(caller: &Caller, comment: CommentId) -> AppResult<ThreadId> {
    comments::thread_of(&mut caller.snapshot().await?, comment).await
}

pub async fn begin(caller: &Caller, thread: ThreadId, errand: Errand, model: Option<&str>) -> AppResult<Begun> {
    let (permit, catalogue) = (caller.app.admission.admit(caller.user)?, Catalogue::load(&caller.app).await?);
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let model = catalogue.choose(model, turns::last_model(&mut tx, thread.id).await?.as_deref())?;
    let all = comments::of_thread(&mut tx, thread.id).await?;
    let parents = match errand {
        Errand::Review => check_can_review(&mut tx, thread.id, &all).await.map(|()| vec![None])?,
        Errand::AddressAll => {
            all.iter().filter(|comment| comment.is_to_address()).map(|comment| Some(comment.id())).collect()
        }
        Errand::Answer(id) => match comments::with_remark(&mut tx, thread.id, id).await? {
            comment if comment.remarks().any(|remark| remark.awaited) => {
                return Err(AppError::Conflict("The model is answering this comment already.".into()));
            }
            comment => vec![Some(comment.id())],
        },
    };
    if parents.is_empty() {
        return Err(AppError::invalid("No open comment is waiting for an answer."));
    }
    // An earlier failure gives way to this try.
    let is_tried_again = |comment: &&Comment| parents.contains(&Some(comment.id()));
    let failures = all.iter().filter(is_tried_again).flat_map(|comment| &comment.replies);
    let of_reviews = all.iter().map(|comment| &comment.first).filter(|_| errand == Errand::Review);
    for failed in failures.chain(of_reviews).filter(|remark| remark.error.is_some()) {
        comments::delete(&mut tx, failed.id).await?;
    }
    limits::COMMENTS_PER_CHAT.check(comments::count(&mut tx, thread.id).await? + parents.len())?;
    let mut awaited = Vec::new();
    for parent in parents {
        awaited.push(comments::add(&mut tx, thread, parent, Author::Agent, None).await?);
    }
    events::append(&mut tx, thread, &Event::Comments).await?;
    let space = tx.space();
    tx.commit_with(Begun { space, awaited, model, permit }).await
}

async fn check_can_review(tx: &mut Tx, thread: ThreadId, all: &[Comment]) -> AppResult<()> {
    let (brief, standing) = (briefs::get(tx, thread).await?, standing_lines(tx).await?);
    if brief.objective.is_empty() && brief.preferences.iter().all(|item| item.suggested) && standing.is_empty() {
        Err(AppError::invalid("The brief has no objective or preference to review against. Add one first."))
    } else if documents::get(tx, thread).await?.content.trim().is_empty() {
        Err(AppError::invalid("The document is empty, so there is nothing to review."))
    } else if all.iter().any(|comment| comment.first.awaited) {
        Err(AppError::Conflict("The model is reviewing the document already.".into()))
    } else {
        Ok(())
    }
}

/// Says under a comment why the model that it mentions could not be asked.
pub async fn note_refusal(caller: &Caller, comment: CommentId, refusal: &AppError) -> AppResult<()> {
    let (mut tx, thread) = writing_in(caller, thread_of(caller, comment).await?).await?;
    let id = comments::add(&mut tx, thread, Some(comment), Author::Agent, None).await?;
    comments::fill(&mut tx, id, Err(&refusal.to_string())).await?;
    events::append(&mut tx, thread, &Event::Comments).await?;
    tx.commit().await
}

/// Gives those that are still awaited.
pub async fn renew(caller: &Caller, awaited: &[CommentId]) -> AppResult<Vec<CommentId>> {
    let mut tx = caller.begin().await?;
    let left = comments::renew_leases(&mut tx, awaited).await?;
    tx.commit_with(left).await
}

/// A suggestion for a `wider` passage, in that revision, takes the comment there.
pub async fn answer(
    caller: &Caller,
    thread: ThreadId,
    awaited: CommentId,
    words: Words<'_>,
    wider: Option<(i32, Range<usize>)>,
) -> AppResult<()> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    comments::fill(&mut tx, awaited, Ok(words)).await?;
    let comment = comments::with_remark(&mut tx, thread.id, awaited).await?;
    if let Some((revision, place)) = wider {
        let (_, place) = passage_at(&mut tx, thread, Some(revision), place).await?;
        anchor_at(&mut tx, thread, comment.id(), Some(place)).await?;
    }
    telling::of_remark(&mut tx, thread, &comment, remark_of(&comment, awaited)?).await?;
    events::append(&mut tx, thread, &Event::Comments).await?;
    tx.commit().await
}

/// A comment of a review. Without a place, it is on the whole document.
pub struct Finding {
    pub text: String,
    pub place: Option<Range<usize>>,
}

/// Their places are in `revision`. What the model has an open comment on already is passed over.
pub async fn report(
    caller: &Caller,
    thread: ThreadId,
    awaited: CommentId,
    (revision, findings): (i32, Vec<Finding>),
) -> AppResult<()> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let (all, mut added) = (comments::of_thread(&mut tx, thread.id).await?, 0);
    let is_said = |text: &str, place: Option<&Range<usize>>| {
        let mut own = all.iter().filter(|comment| !comment.resolved && comment.first.author == Author::Agent);
        own.any(|comment| match place {
            Some(place) => (comment.from, comment.to) == (Some(place.start), Some(place.end)),
            None => comment.first.text == text,
        })
    };
    for Finding { text, place } in &findings {
        let (quote, place) = match place {
            Some(place) => Some(passage_at(&mut tx, thread, Some(revision), place.clone()).await?).unzip(),
            None => (None, None),
        };
        if !is_said(text, place.as_ref()) {
            let words = Words { text, quote: quote.as_deref().unwrap_or_default(), suggestion: None };
            let id = comments::add(&mut tx, thread, None, Author::Agent, Some(words)).await?;
            anchor_at(&mut tx, thread, id, place).await?;
            added += 1;
        }
    }
    limits::COMMENTS_PER_CHAT.check(comments::count(&mut tx, thread.id).await?)?;
    let text = if findings.is_empty() {
        "I found nothing that misses the brief."
    } else {
        "I found nothing beside my open comments."
    };
    comments::fill(&mut tx, awaited, Ok(Words { text, ..Words::default() })).await?;
    if added > 0 {
        comments::delete(&mut tx, awaited).await?;
    }
    events::append(&mut tx, thread, &Event::Comments).await?;
    tx.commit().await
}

/// As upkeep, since whoever asked may have been removed. Those that are no longer awaited are passed over.
pub async fn fail(db: &Db, (space, thread): (SpaceId, ThreadId), awaited: &[CommentId], why: &str) -> AppResult<()> {
    let mut tx = db.begin_in(Actor::keeper_of(space), thread).await?;
    let thread = threads::lock(&mut tx, thread).await?;
    for id in comments::renew_leases(&mut tx, awaited).await? {
        comments::fill(&mut tx, id, Err(&text::without_nul(why))).await?;
    }
    events::append(&mut tx, thread, &Event::Comments).await?;
    tx.commit().await
}
