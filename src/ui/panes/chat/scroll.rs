//! Keeps the transcript at its end, unless the user has scrolled up.

use leptos::html::Div;
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

use crate::domain::ids::MessageId;

/// Scrolling down to within this many pixels of the end counts as reaching it.
const NEAR: i32 = 48;

#[derive(Clone, Copy)]
pub struct Follower {
    pub scroller: NodeRef<Div>,
    pub content: NodeRef<Div>,
    pub following: RwSignal<bool>,
    last_top: StoredValue<i32>,
    /// The distance from the end to restore when the content next grows.
    kept_place: StoredValue<Option<i32>>,
}

impl Follower {
    /// Starts at `target`, if the transcript has it.
    pub fn new(target: Option<MessageId>) -> Self {
        let this = Self {
            scroller: NodeRef::new(),
            content: NodeRef::new(),
            following: RwSignal::new(true),
            last_top: StoredValue::new(0),
            kept_place: StoredValue::new(None),
        };
        Effect::new(move |_| {
            let (scroller, content) = (this.scroller.get()?, this.content.get()?);
            let mut target = target;
            // The first call comes once the page is laid out.
            let resized = Closure::<dyn FnMut()>::new(move || {
                match target.take().and_then(|id| document().get_element_by_id(&format!("message-{id}"))) {
                    Some(message) => {
                        this.following.set(false);
                        message.scroll_into_view();
                    }
                    None => this.resized(),
                }
            });
            let observer = ResizeObserver::new(resized.as_ref().unchecked_ref()).ok()?;
            observer.observe(&scroller);
            observer.observe(&content);
            let observing = SendWrapper::new((observer, resized));
            on_cleanup(move || observing.take().0.disconnect());
            Some(())
        });
        this
    }

    fn resized(self) {
        // The user may have scrolled in this same frame, ahead of the event.
        self.scrolled();
        let Some(scroller) = self.scroller.get_untracked() else { return };
        let kept = self.kept_place.try_update_value(Option::take).flatten();
        if let Some(from_end) = kept.or(self.following.get_untracked().then_some(0)) {
            scroller.set_scroll_top(scroller.scroll_height() - from_end);
            self.last_top.set_value(scroller.scroll_top());
        }
    }

    /// By direction, not by distance alone: content that grows also moves the end away.
    pub fn scrolled(self) {
        let Some(scroller) = self.scroller.try_get_untracked().flatten() else { return };
        let (top, last_top) = (scroller.scroll_top(), self.last_top.get_value());
        let from_end = scroller.scroll_height() - scroller.client_height() - top;
        self.last_top.set_value(top);
        let following = self.following.get_untracked();
        if following && top < last_top && from_end > 2 {
            self.following.set(false);
        } else if !following && (from_end <= 2 || (top > last_top && from_end < NEAR)) {
            self.following.set(true);
        }
    }

    pub fn follow(self) {
        self.following.set(true);
        self.resized();
    }

    /// Call before adding messages above.
    pub fn keep_place(self) {
        self.kept_place
            .set_value(self.scroller.get_untracked().map(|scroller| scroller.scroll_height() - scroller.scroll_top()));
    }
}
