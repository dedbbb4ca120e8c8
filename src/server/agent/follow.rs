//! A thread's events from a cursor on: stored ones from the database, and between them the reply's
//! text, from memory while it runs.

use futures::Stream;

use crate::domain::artifact::Pick;
use crate::domain::error::AppResult;
use crate::domain::event::{Cursor, Event, Reply};
use crate::domain::ids::ThreadId;
use crate::server::store::{Tx, artifacts, events, messages, turns};
use crate::server::{Caller, render};

/// Ends when the thread is deleted, the database fails or the server closes; a reader resumes from
/// its last cursor. `views` adds rendered HTML to the events that have a place for it.
pub fn follow(
    caller: Caller,
    thread: ThreadId,
    mut cursor: Cursor,
    views: bool,
) -> impl Stream<Item = (Cursor, Event)> {
    async_stream::stream! {
        let mut listener = caller.app.db.listen(thread);
        let mut commits_read = None;
        loop {
            // Taken before the count: an event that belongs in the midst of it is then in the count.
            let ahead = caller.app.agent.live_turn(thread, cursor.turn_index).map(|live| {
                let reply = live.reply();
                reply.between(cursor.position, reply.end())
            });
            let commits = listener.commits();
            if commits_read != Some(commits) {
                let Ok((stored, more)) = read_stored(&caller, thread, &mut cursor, views).await else { break };
                commits_read = (!more).then_some(commits);
                for item in stored {
                    yield item;
                }
                continue;
            }
            let mut items = drafts(&caller, thread, &mut cursor);
            items.extend(deltas(&mut cursor, ahead.unwrap_or_default()));
            for item in items {
                yield item;
            }
            tokio::select! {
                biased;
                () = listener.woken() => {}
                () = caller.app.closing.cancelled() => break,
            }
        }
    }
}

fn drafts(caller: &Caller, thread: ThreadId, cursor: &mut Cursor) -> Vec<(Cursor, Event)> {
    caller.app.agent.live_turn(thread, cursor.turn_index).map(|live| live.drafts_after(cursor)).unwrap_or_default()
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

/// One batch of stored events with the text before each, and whether there may be more.
async fn read_stored(
    caller: &Caller,
    thread: ThreadId,
    cursor: &mut Cursor,
    views: bool,
) -> AppResult<(Vec<(Cursor, Event)>, bool)> {
    let mut tx = caller.begin().await?;
    let batch = events::after(&mut tx, thread, cursor.seq).await?;
    if batch.is_empty() {
        events::last_seq(&mut tx, thread).await?;
    }
    let more = batch.len() == events::BATCH;
    let mut items = Vec::new();
    for events::Stored { seq, event, after } in batch {
        items.extend(drafts(caller, thread, cursor));
        if after.text > cursor.position.text || after.reasoning > cursor.position.reasoning {
            let part = match caller.app.agent.live_turn(thread, cursor.turn_index) {
                Some(live) => live.reply().between(cursor.position, after),
                None => turns::reply(&mut tx, thread, cursor.turn_index).await?.between(cursor.position, after),
            };
            items.extend(deltas(cursor, part));
        }
        *cursor = match event {
            Event::Start { turn_index, .. } => Cursor { turn_index, ..Cursor::after(seq) },
            Event::Complete { .. } => Cursor::after(seq),
            _ => Cursor { seq, ..*cursor },
        };
        items.extend(fill(&mut tx, event, views).await?.map(|event| (*cursor, event)));
    }
    Ok((items, more))
}

/// Adds what the events table leaves out. `None` for an artifact that has been deleted since.
async fn fill(tx: &mut Tx, mut event: Event, views: bool) -> AppResult<Option<Event>> {
    match &mut event {
        Event::Artifact { reference, payload, view } => {
            let Some(artifact) = artifacts::find(tx, Pick::at(reference.artifact_id, reference.version)).await? else {
                return Ok(None);
            };
            *payload = artifact.payload.clone();
            if views {
                let versions = artifacts::versions(tx, artifact.id).await?;
                *view = Some(Box::new(render::artifact_view(artifact, versions).await?));
            }
        }
        Event::Complete { message_id, view, .. } if views => {
            *view = render::message_views(vec![messages::get(tx, *message_id).await?]).await?.pop().map(Box::new);
        }
        _ => {}
    }
    Ok(Some(event))
}
