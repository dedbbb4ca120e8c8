//! The browser's end of a thread's event stream.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;
use web_sys::{EventSource, MessageEvent};

use super::tasks::Tasks;
use crate::api::check_sign_in;
use crate::domain::chat::event::{Event, EventName};
use crate::domain::ids::ThreadId;
use crate::ui::browser;

const RECONNECT_AFTER: Duration = Duration::from_secs(1);

/// An artifact and a finished reply are each much to draw, so each gets a task of the browser's to itself.
async fn hand_over(mut events: mpsc::UnboundedReceiver<Event>, on_event: impl Fn(Event)) {
    while let Some(event) = events.next().await {
        if matches!(event, Event::Artifact { .. } | Event::Complete { .. }) {
            let (done, next_task) = oneshot::channel();
            set_timeout(move || _ = done.send(()), Duration::ZERO);
            let _ = next_task.await;
        }
        on_event(event);
    }
}

/// Follows the thread from `cursor` for as long as the calling component lives.
pub fn listen(
    thread: Signal<Option<ThreadId>>,
    cursor: String,
    connected: RwSignal<bool>,
    on_event: impl Fn(Event) + Clone + 'static,
) {
    let (queue, events) = mpsc::unbounded();
    let mut events = Some(events);
    Effect::new(move |_| events.take().map(|events| Tasks::new().spawn(hand_over(events, on_event.clone()))));
    let cursor = Rc::new(RefCell::new(if cursor.is_empty() { "0".into() } else { cursor }));
    let reconnect = Trigger::new();
    // Over HTTP/1.1 a browser has six connections to a host for all its tabs, so a hidden tab gives
    // its own up. It loses nothing: it resumes from its cursor.
    let visible = RwSignal::new(true);
    let check = move || visible.maybe_update(|visible| std::mem::replace(visible, !document().hidden()) != *visible);
    browser::on_window(leptos::ev::Custom::<web_sys::Event>::new("visibilitychange"), move |_| check());

    Effect::new(move |_| {
        reconnect.track();
        check();
        let thread = thread.get().filter(|_| visible.get())?;
        let source =
            EventSource::new(&format!("/api/app/threads/{thread}/events?views=true&after={}", cursor.borrow())).ok()?;
        let (cursor, queue) = (cursor.clone(), queue.clone());
        let receive = Closure::<dyn Fn(MessageEvent)>::new(move |message: MessageEvent| {
            cursor.replace(message.last_event_id());
            if let Some(event) = message.data().as_string().and_then(|data| serde_json::from_str(&data).ok()) {
                let _ = queue.unbounded_send(event);
            }
        });
        let opened = Closure::<dyn Fn()>::new(move || {
            if !connected.get_untracked() {
                connected.set(true);
                browser::check_build();
            }
        });
        // The browser's own retry gives up on any error status, such as a proxy's 502 during a restart.
        let (failing, this_attempt) = (source.clone(), StoredValue::new(()));
        let failed = Closure::<dyn Fn()>::new(move || {
            failing.close();
            connected.set(false);
            check_sign_in();
            set_timeout(
                move || {
                    if let Some(()) = this_attempt.try_get_value() {
                        reconnect.notify();
                    }
                },
                RECONNECT_AFTER,
            );
        });
        for name in EventName::ALL {
            source.add_event_listener_with_callback(name, receive.as_ref().unchecked_ref()).ok()?;
        }
        source.set_onopen(Some(opened.as_ref().unchecked_ref()));
        source.set_onerror(Some(failed.as_ref().unchecked_ref()));
        let connection = SendWrapper::new((source, receive, opened, failed));
        on_cleanup(move || connection.take().0.close());
        Some(())
    });
}
