//! A thread's events from a cursor on: stored ones from the database, and between them the reply's
//! text, from memory while this node runs it.

use std::sync::Arc;
use std::time::Duration;

use futures::Stream;

use super::live::Live;
use crate::domain::artifact::Pick;
use crate::domain::error::{AppError, AppResult};
use crate::domain::event::{Cursor, Event, Position, Reply};
use crate::domain::ids::ThreadId;
use crate::server::store::{Tx, artifact_list, artifacts, events, messages, revisions, turns};
use crate::server::work::drawings;
use crate::server::{Caller, render};

const READ_AGAIN_AFTER: Duration = Duration::from_secs(1);
/// With more turns than this running, tokens leave two or so to a write, which spares a tenth of the CPU.
const CROWD: usize = 500;
const PAUSE_IN_A_CROWD: Duration = Duration::from_millis(30);

/// Ends when the thread is deleted or the server closes; a reader resumes from its last
/// cursor. `views` adds rendered HTML to the events that have a place for it.
pub fn follow(
    caller: Caller,
    thread: ThreadId,
    mut cursor: Cursor,
    views: bool,
) -> impl Stream<Item = (Cursor, Event)> {
    async_stream::stream! {
        let mut listener = caller.app.db.listen(thread);
        let (mut commits_read, mut live) = (None, None::<Arc<Live>>);
        // A token of its own, so that streams do not all wait on one lock.
        let closing = caller.app.closing.child_token();
        let mut closed = std::pin::pin!(closing.cancelled());
        loop {
            if live.as_ref().is_none_or(|live| live.turn.turn != cursor.turn) {
                live = caller.app.agent.live_turn(thread, cursor.turn);
            }
            // Taken before the count: an event that belongs in the midst of it is then in the count.
            let ahead = live.as_ref().map(|live| {
                let reply = live.reply();
                reply.between(cursor.position, reply.end())
            });
            let commits = listener.commits();
            if commits_read != Some(commits) {
                match Box::pin(read_stored(&caller, thread, cursor, views)).await {
                    Ok(Stored { items, end, more }) => {
                        (cursor, commits_read) = (end, (!more).then_some(commits));
                        for item in items {
                            yield item;
                        }
                    }
                    Err(AppError::Unavailable(_)) if !closing.is_cancelled() => tokio::time::sleep(READ_AGAIN_AFTER).await,
                    Err(_) => break,
                }
                continue;
            }
            let mut items = live.as_ref().map(|live| live.drafts_after(&mut cursor)).unwrap_or_default();
            items.extend(deltas(&mut cursor, ahead.unwrap_or_default()));
            for item in items {
                yield item;
            }
            if caller.app.agent.running() > CROWD {
                tokio::time::sleep(PAUSE_IN_A_CROWD).await;
            }
            tokio::select! {
                biased;
                () = listener.woken() => {}
                () = &mut closed => break,
            }
        }
    }
}

fn deltas(cursor: &mut Cursor, part: Reply) -> Vec<(Cursor, Event)> {
    let mut items = Vec::new();
    if !part.reasoning.is_empty() {
        cursor.position.reasoning += part.reasoning.len();
        items.push((*cursor, Event::Reasoning { delta: part.reasoning }));
    }
    if !part.text.is_empty() {
        cursor.position.text += part.text.len();
        items.push((*cursor, Event::Text { delta: part.text }));
    }
    items
}

struct Stored {
    items: Vec<(Cursor, Event)>,
    end: Cursor,
    more: bool,
}

/// The next stored events, with the text before each. It stops at one that is filled, so a
/// reader that has stalled holds one of those at most.
async fn read_stored(caller: &Caller, thread: ThreadId, mut cursor: Cursor, views: bool) -> AppResult<Stored> {
    let mut tx = caller.snapshot().await?;
    let mut batch = events::after(&mut tx, thread, cursor.seq).await?;
    if batch.is_empty() {
        events::last_seq(&mut tx, thread).await?;
    }
    let large = batch.iter().position(|stored| is_filled(&stored.event));
    let taken = large.map_or(events::BATCH, |at| at + 1);
    let more = batch.len() > taken || batch.len() == events::BATCH;
    batch.truncate(taken);

    let mut items = Vec::new();
    for events::Stored { seq, event, after } in batch {
        let live = caller.app.agent.live_turn(thread, cursor.turn);
        items.extend(live.iter().flat_map(|live| live.drafts_after(&mut cursor)));
        let from = cursor.position;
        if after.text > from.text || after.reasoning > from.reasoning {
            let part = match live {
                Some(live) => live.reply().between(from, after),
                None => {
                    let (text, reasoning) =
                        (after.text.saturating_sub(from.text), after.reasoning.saturating_sub(from.reasoning));
                    let rest = turns::reply(&mut tx, thread, cursor.turn, from).await?;
                    rest.between(Position::default(), Position { text, reasoning })
                }
            };
            items.extend(deltas(&mut cursor, part));
        }
        cursor = match event {
            Event::Start { turn_index, turn, .. } => Cursor { turn: turn.unwrap_or(turn_index), ..Cursor::after(seq) },
            Event::Complete { .. } => Cursor::after(seq),
            _ => Cursor { seq, ..cursor },
        };
        items.push((cursor, event));
    }
    let last_event = items.len().checked_sub(1);
    // A turn on another node is followed through what that node stores of it.
    if !more && cursor.turn > 0 && caller.app.agent.live_turn(thread, cursor.turn).is_none() {
        let part = turns::reply(&mut tx, thread, cursor.turn, cursor.position).await?;
        items.extend(deltas(&mut cursor, part));
    }
    if let Some(last) = last_event
        && !fill(caller, tx, thread, &mut items[last].1, views).await?
    {
        items.remove(last);
    }
    Ok(Stored { items, end: cursor, more })
}

fn is_filled(event: &Event) -> bool {
    matches!(
        event,
        Event::Artifact { .. }
            | Event::Artifacts { .. }
            | Event::Document { .. }
            | Event::Take { .. }
            | Event::Complete { .. }
    )
}

/// Adds what the events table leaves out. False for an artifact that has been deleted since.
async fn fill(caller: &Caller, mut tx: Tx, thread: ThreadId, event: &mut Event, views: bool) -> AppResult<bool> {
    match event {
        Event::Artifact { reference, payload, view } => {
            let Some(artifact) = artifacts::find(&mut tx, Pick::at(reference.artifact_id, reference.version)).await?
            else {
                return Ok(false);
            };
            *payload = artifact.payload.clone();
            if views {
                let versions = artifacts::versions(&mut tx, artifact.id).await?;
                drop(tx);
                match drawings::view(caller, artifact, versions).await {
                    Err(AppError::NotFound(_)) => return Ok(false),
                    drawn => *view = Some(Box::new(drawn?)),
                }
            }
        }
        Event::Artifacts { view } if views => *view = Some(artifact_list::of_thread(&mut tx, thread).await?),
        Event::Document { step, .. } => {
            let stored = revisions::steps(&mut tx, thread, step.revision - 1, step.revision).await?.pop();
            step.splices = stored.map(|stored| stored.splices).unwrap_or_default();
        }
        Event::Take { turns, view, .. } if views => {
            let shown = messages::of_turns(&mut tx, thread, turns).await?;
            drop(tx);
            *view = render::message_views(shown).await?;
        }
        Event::Complete { message_id, view, .. } if views => {
            let message = messages::get(&mut tx, *message_id).await?;
            drop(tx);
            *view = render::message_views(vec![message]).await?.pop().map(Box::new);
        }
        _ => {}
    }
    Ok(true)
}
