//! What was made from the document: which revision it came from, and what has changed since.

use super::artifacts;
use crate::domain::artifact::derived::{self, REVISION, Request};
use crate::domain::artifact::kind::{Form, Kind};
use crate::domain::artifact::slides::Deck;
use crate::domain::artifact::{Artifact, Draft, Pick};
use crate::domain::document::diff::Piece;
use crate::domain::document::embed;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::server::app::Caller;
use crate::server::render;
use crate::server::store::threads::Locked;
use crate::server::store::{self, Tx, documents, revisions, turns};

const CONTEXT_BYTES: usize = 80;

/// What the turn's message asks for, if it is from one of the buttons.
pub async fn request(tx: &mut Tx, thread: ThreadId, turn: Option<i32>) -> AppResult<Option<Request>> {
    let Some(turn) = turn else { return Ok(None) };
    Ok(Request::of(&turns::opening_words(tx, thread, turn).await?))
}

/// A draft of markdown records the revision that its writer saw, if it is from the document: because its payload has
/// `true` in that place, or its turn was asked for that, or it is a turn's new deck. Otherwise it keeps the one it had.
pub(super) async fn stamped(
    tx: &mut Tx,
    thread: Locked,
    revises: Option<ArtifactId>,
    mut draft: Draft,
    is_written_now: bool,
) -> AppResult<Draft> {
    let kind = Kind::of(&draft.artifact_type).filter(|kind| kind.facts().form == Form::Prose);
    let (Some(mut kind), Some(fields)) = (kind, draft.payload.as_object_mut()) else { return Ok(draft) };
    let earlier = match revises {
        Some(id) => Some(store::artifacts::get(tx, Pick::latest(id)).await?),
        None => None,
    };
    let request = request(tx, thread.id, thread.turn.filter(|_| is_written_now)).await?;
    let is_a_deck =
        || fields.get("content").and_then(|text| text.as_str()).is_some_and(|text| Deck::read(text).slides.len() > 1);
    if earlier.is_none() && request == Some(Request::Slides) && is_a_deck() {
        kind = Kind::Slides;
        draft.artifact_type = kind.facts().artifact_type.into();
    }
    let said = fields.get(REVISION).and_then(|said| said.as_bool());
    let is_from_document = match (&request, &earlier) {
        _ if fields.get(REVISION).is_some_and(|said| said == derived::UNSETTLED) => false,
        (Some(Request::Update(name)), Some(earlier)) if *name == earlier.name() => true,
        (Some(Request::Slides | Request::Summary), _) => true,
        _ => said.unwrap_or(kind == Kind::Slides && earlier.is_none() && thread.turn.is_some()),
    };
    let kept = fields
        .remove(REVISION)
        .and_then(|own| own.as_i64())
        .or(earlier.and_then(|earlier| earlier.payload[REVISION].as_i64()));
    let seen = if is_from_document { Some(turns::revision_seen(tx, thread.id, thread.turn).await?) } else { None };
    fields.extend(
        seen.filter(|seen| *seen > 0).map(i64::from).or(kept).map(|revision| (REVISION.into(), revision.into())),
    );
    Ok(draft)
}

/// The document as it was when the artifact was made from it, and as it is. `None` unless they differ.
pub async fn then_and_now(tx: &mut Tx, artifact: &Artifact) -> AppResult<Option<(String, String)>> {
    let Some(revision) = derived::revision(&artifact.payload).filter(|_| artifact.prose().is_some()) else {
        return Ok(None);
    };
    let now = documents::get(tx, artifact.thread_id).await?;
    if !(1..now.revision).contains(&revision) {
        return Ok(None);
    }
    // What was written before a fork names the parent's artifacts.
    let copies = store::artifacts::inherited(tx, artifact.thread_id).await?;
    let then = embed::following(&revisions::text(tx, artifact.thread_id, revision).await?, &copies);
    Ok(Some((then, embed::following(&now.content, &copies))).filter(|(then, now)| then.trim() != now.trim()))
}

/// Empty unless it is behind.
pub async fn changes(caller: &Caller, pick: Pick) -> AppResult<Vec<Piece>> {
    let mut tx = caller.snapshot().await?;
    let artifact = store::artifacts::get(&mut tx, pick).await?;
    let Some((then, now)) = then_and_now(&mut tx, &artifact).await? else { return Ok(Vec::new()) };
    drop(tx);
    caller.compute(move || render::diff::of_documents(&then, &now, CONTEXT_BYTES)).await
}

/// Someone has seen that the changes up to `revision` leave it right.
pub async fn confirm(caller: &Caller, id: ArtifactId, revision: i32) -> AppResult<()> {
    let confirmed = |latest: Artifact| {
        latest.prose().ok_or_else(|| AppError::invalid("Only slides and markdown are made from the document."))?;
        let mut draft = latest.into_draft();
        draft.payload[REVISION] = revision.into();
        Ok(draft)
    };
    artifacts::add_version(caller, id, None, confirmed).await.map(drop)
}
