//! Following a thread's events.

use crate::domain::chat::presence::{Caret, Presence};
use futures::{Stream, StreamExt};

use crate::domain::artifact::Pick;
use crate::domain::chat::event::{Cursor, Event};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::domain::limits;
use crate::server::app::{App, Caller};
use crate::server::store::{Tx, artifact_list, artifacts, events, messages, revisions, threads};
use crate::server::stream::follow::{self, Reader};

/// From an event's id on, or else from the start of the running turn. `views` adds rendered HTML to the events that
/// have a place for it.
pub async fn follow(
    caller: Caller,
    thread: ThreadId,
    after: Option<&str>,
    views: bool,
) -> AppResult<impl Stream<Item = (Cursor, Event)> + use<>> {
    let present = events::present(&mut caller.snapshot().await?, thread).await?;
    let cursor = after.map_or(Ok(Cursor::after(present)), str::parse)?;
    let place = caller.app.permits.streams.try_enter(caller.user).ok_or_else(|| {
        AppError::Busy(format!("You have {} streams open, which is the limit. Close some.", limits::STREAMS_PER_USER))
    })?;
    Ok(follow::follow(reader(caller, thread, views), cursor).inspect(move |_| {
        let _while_it_is_open = &place;
    }))
}

/// Up to the end of the turn that starts at the cursor.
pub fn of_turn(caller: Caller, thread: ThreadId, cursor: Cursor) -> impl Stream<Item = (Cursor, Event)> {
    async_stream::stream! {
        for await (cursor, event) in follow::follow(reader(caller, thread, false), cursor) {
            let is_last = matches!(event, Event::Complete { .. });
            yield (cursor, event);
            if is_last {
                break;
            }
        }
    }
}

/// Tells the others who have a project's chat open that the caller has too, and where their cursor is.
pub async fn tell_presence(caller: &Caller, thread: ThreadId, caret: Option<Caret>) -> AppResult<()> {
    threads::get(&mut caller.snapshot().await?, thread).await?;
    caller.app.hub.tell_presence(thread, Presence { user_id: caller.user, is_here: true, caret });
    Ok(())
}

fn reader(caller: Caller, thread: ThreadId, views: bool) -> Reader {
    let App { db, hub, replies, closing, .. } = &*caller.app;
    let (db, hub, replies, closing, actor) =
        (db.clone(), hub.clone(), replies.clone(), closing.clone(), caller.actor());
    let fill: follow::Fill = Box::new(move |tx, mut event| {
        let caller = caller.clone();
        Box::pin(async move { Ok(fill(&caller, tx, thread, &mut event, views).await?.then_some(event)) })
    });
    Reader { db, hub, replies, closing, actor, is_page: views, thread, fill }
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
                match super::artifacts::drawn(caller, artifact, versions).await {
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
            *view = super::messages::views(caller, shown).await?;
        }
        Event::Complete { message_id, view, .. } if views => {
            let message = messages::get(&mut tx, *message_id).await?;
            drop(tx);
            *view = super::messages::views(caller, vec![message]).await?.pop().map(Box::new);
        }
        Event::Artifacts { .. } | Event::Take { .. } | Event::Complete { .. } => {}
        whole => debug_assert!(!whole.name().is_filled(), "{:?} is not filled here", whole.name()),
    }
    Ok(true)
}
