//! The handle that resizes an outer pane, by pointer or by arrow keys.

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html;
use leptos::prelude::*;

use crate::ui::browser;
use crate::ui::state::layout::Pane;

const KEY_STEP: f64 = 24.0;

#[component]
pub fn Splitter(pane: Pane) -> impl IntoView {
    // `js/boot/boot.ts` puts the remembered width back before first paint.
    let (name, label, least, most, direction) = match pane {
        Pane::Chat => ("chat", "Resize the chat", 300.0, 900.0, 1.0),
        _ => ("side", "Resize the Details pane", 200.0, 560.0, -1.0),
    };
    let handle = NodeRef::<html::Div>::new();
    let shown_width = RwSignal::new(None::<f64>);
    let measure = move || {
        let handle = handle.get_untracked()?;
        let pane = if pane == Pane::Chat { handle.previous_element_sibling() } else { handle.next_element_sibling() };
        Some(pane?.get_bounding_client_rect().width().round())
    };
    let resize = move |width: f64| {
        let width = width.clamp(least, most).round();
        browser::root().map(|root| {
            web_sys::HtmlElement::style(&root).set_property(&format!("--{name}-width"), &format!("{width}px"))
        });
        browser::remember(&format!("{name}-width"), Some(&width.to_string()));
        shown_width.set(measure());
    };
    Effect::new(move || shown_width.set(handle.get().and_then(|_| measure())));

    // Where the drag began, and the width then.
    let drag = RwSignal::new(None::<(i32, f64)>);
    let grab = move |event: PointerEvent| {
        event.prevent_default();
        handle.get_untracked().map(|handle| handle.set_pointer_capture(event.pointer_id()));
        drag.set(measure().map(|width| (event.client_x(), width)));
    };
    let follow = move |event: PointerEvent| {
        drag.get_untracked().inspect(|(from, width)| resize(width + direction * f64::from(event.client_x() - from)));
    };
    let key = move |event: KeyboardEvent| {
        let step = match &*event.key() {
            "ArrowLeft" => -KEY_STEP,
            "ArrowRight" => KEY_STEP,
            _ => return,
        };
        event.prevent_default();
        measure().inspect(|width| resize(width + direction * step));
    };
    // For someone who cannot drag: wider each time, and at the widest, narrow again.
    let widen = move |_| {
        let Some(width) = measure() else { return };
        resize(width + 4.0 * KEY_STEP);
        if measure() == Some(width) {
            resize(least);
        }
    };
    view! {
        <div
            class=format!("splitter splitter-{name}")
            class:dragging=move || drag.read().is_some()
            role="separator"
            aria-orientation="vertical"
            aria-label=label
            aria-valuemin=least
            aria-valuemax=most
            aria-valuenow=move || shown_width.get()
            tabindex="0"
            node_ref=handle
            on:pointerdown=grab
            on:pointermove=follow
            on:lostpointercapture=move |_| drag.set(None)
            on:dblclick=widen
            on:keydown=key
        ></div>
    }
}
