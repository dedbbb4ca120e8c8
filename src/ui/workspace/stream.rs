//! The browser's end of a thread's event stream.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use leptos::prelude::*;
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;
use web_sys::{EventSource, MessageEvent};

use crate::domain::event::Event;
use crate::domain::ids::ThreadId;
use crate::ui::browser;

const RECONNECT_AFTER: Duration = Duration::from_secs(1);

/// Follows the thread from `cursor` for as long as the calling component lives.
pub fn listen(
    thread: Signal<Option<ThreadId>>,
    cursor: String,
    connected: RwSignal<bool>,
    on_event: impl Fn(Event) + Clone + 'static,
) {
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
        let (cursor, on_event) = (cursor.clone(), on_event.clone());
        let receive = Closure::<dyn Fn(MessageEvent)>::new(move |message: MessageEvent| {
            cursor.replace(message.last_event_id());
            if let Some(event) = message.data().as_string().and_then(|data| serde_json::from_str(&data).ok()) {
                on_event(event);
            }
        });
        let opened = Closure::<dyn Fn()>::new(move || connected.set(true));
        // The browser's own retry gives up on any error status, such as a proxy's 502 during a restart.
        let (failing, this_attempt) = (source.clone(), StoredValue::new(()));
        let failed = Closure::<dyn Fn()>::new(move || {
            failing.close();
            connected.set(false);
            set_timeout(move || _ = this_attempt.try_get_value().map(|()| reconnect.notify()), RECONNECT_AFTER);
        });
        for name in Event::NAMES {
            source.add_event_listener_with_callback(name, receive.as_ref().unchecked_ref()).ok()?;
        }
        source.set_onopen(Some(opened.as_ref().unchecked_ref()));
        source.set_onerror(Some(failed.as_ref().unchecked_ref()));
        let connection = SendWrapper::new((source, receive, opened, failed));
        on_cleanup(move || connection.take().0.close());
        Some(())
    });
}
