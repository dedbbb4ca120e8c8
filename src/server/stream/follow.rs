//! A thread's events from a cursor on: stored ones from the database, and between them the reply's
//! text, from memory while this node runs it.

use std::sync::Arc;
use std::time::Duration;

use futures::Stream;
use futures::future::BoxFuture;
use tokio_util::sync::CancellationToken;

use super::hub::Hub;
use super::live::{Live, Replies};
use crate::domain::chat::event::{Cursor, Event, Position, Reply};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::server::store::{Actor, Db, Tx, events, turns};

const READ_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// One user's place at one thread.
pub struct Reader {
    pub db: Db,
    pub hub: Hub,
    pub replies: Arc<Replies>,
    pub closing: CancellationToken,
    pub actor: Actor,
    /// A page hears who else is there.
    pub is_page: bool,
    pub thread: ThreadId,
    pub fill: Fill,
}

/// Adds to an event what the events table leaves out. `None` passes the event over.
pub type Fill = Box<dyn Fn(Tx, Event) -> BoxFuture<'static, AppResult<Option<Event>>> + Send + Sync>;

impl Reader {
    fn live(&self, cursor: Cursor) -> Option<Arc<Live>> {
        self.replies.of_turn(self.thread, cursor.turn)
    }
}

/// Ends when the thread can no longer be read, or the server closes; a reader resumes from its last cursor.
pub fn follow(reader: Reader, mut cursor: Cursor) -> impl Stream<Item = (Cursor, Event)> {
    async_stream::stream! {
        let mut listener = reader.hub.listen(reader.thread, reader.is_page.then_some(reader.actor.user));
        let (mut commits_read, mut live) = (None, None::<Arc<Live>>);
        // A token of its own, so that streams do not all wait on one lock.
        let closing = reader.closing.child_token();
        let mut closed = std::pin::pin!(closing.cancelled());
        loop {
            if live.as_ref().is_none_or(|live| live.turn.turn != cursor.turn) {
                live = reader.live(cursor);
            }
            // Taken before the count: an event that belongs in the midst of it is then in the count.
            let ahead = live.as_ref().map(|live| {
                let reply = live.reply();
                reply.between(cursor.position, reply.end())
            });
            let commits = listener.commits();
            if commits_read != Some(commits) {
                // A turn on another node has its text in the database.
                let from_memory = commits_read.filter(|_| cursor.turn == 0 || live.is_some());
                if let Some((reached, typed)) = from_memory.and_then(|read| listener.typing_since(read, cursor.seq)) {
                    commits_read = Some(reached);
                    for item in with_reply(&mut cursor, live.as_deref(), typed) {
                        yield item;
                    }
                    continue;
                }
                match Box::pin(read_stored(&reader, cursor)).await {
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
            items.extend(listener.presences().into_iter().map(|presence| (cursor, Event::Presence(presence))));
            for item in items {
                yield item;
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

/// Typing, with what the running reply had before each.
fn with_reply(cursor: &mut Cursor, live: Option<&Live>, typed: Vec<events::Stored>) -> Vec<(Cursor, Event)> {
    let mut items = Vec::new();
    for events::Stored { seq, event, after } in typed {
        let part = live.map(|live| live.reply().between(cursor.position, after));
        items.extend(deltas(cursor, part.unwrap_or_default()));
        cursor.seq = seq;
        items.push((*cursor, event));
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
async fn read_stored(reader: &Reader, mut cursor: Cursor) -> AppResult<Stored> {
    let (mut tx, thread) = (reader.db.snapshot(reader.actor).await?, reader.thread);
    let mut batch = events::after(&mut tx, thread, cursor.seq).await?;
    if batch.is_empty() {
        events::last_seq(&mut tx, thread).await?;
    }
    let large = batch.iter().position(events::Stored::is_unfilled);
    let taken = large.map_or(events::BATCH, |at| at + 1);
    let more = batch.len() > taken || batch.len() == events::BATCH;
    batch.truncate(taken);

    let mut items = Vec::new();
    for events::Stored { seq, event, after } in batch {
        let live = reader.live(cursor);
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
    let unfilled = large.and(items.len().checked_sub(1));
    // A turn on another node is followed through what that node stores of it.
    if !more && cursor.turn > 0 && reader.live(cursor).is_none() {
        let part = turns::reply(&mut tx, thread, cursor.turn, cursor.position).await?;
        items.extend(deltas(&mut cursor, part));
    }
    if let Some(place) = unfilled {
        let (at, event) = items.remove(place);
        if let Some(event) = (reader.fill)(tx, event).await? {
            items.insert(place, (at, event));
        }
    }
    Ok(Stored { items, end: cursor, more })
}
