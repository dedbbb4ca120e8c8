//! A turn's stream, as server-sent events or as plain text.

use std::convert::Infallible;

use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use axum::response::sse::{self, KeepAlive, Sse};
use futures::{Stream, StreamExt};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::domain::artifact::ArtifactRef;
use crate::domain::chat::event::{Cursor, Event};
use crate::domain::chat::message::Status;
use crate::domain::chat::sentinel::PlainText;
use crate::domain::chat::thread::TurnRequest;
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::server::agent;
use crate::server::app::Caller;
use crate::server::http::answers::Streamed;
use crate::server::http::auth;
use crate::server::http::extract::{Body, Path, Query};
use crate::server::work::events;

/// Asks nginx to pass each token on at once.
const UNBUFFERED: [(&str, &str); 1] = [("x-accel-buffering", "no")];

pub async fn start_turn(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    headers: HeaderMap,
    Body(request): Body<TurnRequest>,
) -> AppResult<Streamed> {
    let cursor = agent::start_turn(&caller, thread, request).await?;
    Ok(of_turn(caller, thread, cursor, &headers))
}

#[derive(Deserialize, JsonSchema)]
pub struct Retake {
    turn_index: i32,
    /// Without it, the same message is asked again.
    text: Option<String>,
    model: Option<String>,
}

pub async fn retake(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    headers: HeaderMap,
    Body(Retake { turn_index, text, model }): Body<Retake>,
) -> AppResult<Streamed> {
    let cursor = agent::retake(&caller, thread, turn_index, text, model).await?;
    Ok(of_turn(caller, thread, cursor, &headers))
}

fn of_turn(caller: Caller, thread: ThreadId, cursor: Cursor, headers: &HeaderMap) -> Streamed {
    let signed_out = auth::lapsed(&caller.app, headers);
    let turn = events::of_turn(caller, thread, cursor).take_until(signed_out);
    let accept = headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok()).unwrap_or_default();
    if accept.contains("text/plain") && !accept.contains("text/event-stream") {
        as_text(thread, turn)
    } else {
        as_events(turn)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Following {
    /// For a browser's first connection, which cannot set `Last-Event-ID`.
    after: Option<String>,
    #[serde(default)]
    views: bool,
}

pub async fn events(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(following): Query<Following>,
    headers: HeaderMap,
) -> AppResult<Streamed> {
    let last_event_id = headers.get("last-event-id").and_then(|id| id.to_str().ok()).filter(|id| !id.is_empty());
    let signed_out = auth::lapsed(&caller.app, &headers);
    let events = events::follow(caller, thread, last_event_id.or(following.after.as_deref()), following.views).await?;
    Ok(as_events(events.take_until(signed_out)))
}

fn as_events(events: impl Stream<Item = (Cursor, Event)> + Send + 'static) -> Streamed {
    let events = events.map(|(cursor, event)| {
        sse::Event::default().id(cursor.to_string()).event(event.name().text()).json_data(&event)
    });
    // Some proxies hold the headers back until the body starts.
    let opening = futures::stream::iter([Ok(sse::Event::default().comment("open"))]);
    Streamed((UNBUFFERED, Sse::new(opening.chain(events)).keep_alive(KeepAlive::default())).into_response())
}

fn as_text(thread: ThreadId, events: impl Stream<Item = (Cursor, Event)> + Send + 'static) -> Streamed {
    let text = async_stream::stream! {
        let mut plain = PlainText::default();
        let mut artifacts: Vec<ArtifactRef> = Vec::new();
        for await (_, event) in events {
            match event {
                Event::Text { delta } => yield plain.push(&delta),
                Event::Artifact { reference, .. } => {
                    artifacts.retain(|earlier| earlier.artifact_id != reference.artifact_id);
                    artifacts.push(reference);
                }
                Event::Complete { status: Status::Failed | Status::Interrupted, error: Some(error), .. } => {
                    yield plain.push(&format!("\n[{error}]\n"));
                }
                _ => {}
            }
        }
        yield plain.finish(thread, &artifacts);
    };
    let body = axum::body::Body::from_stream(text.map(Ok::<_, Infallible>));
    Streamed((UNBUFFERED, [(header::CONTENT_TYPE, "text/plain; charset=utf-8")], body).into_response())
}
