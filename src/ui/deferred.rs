//! The parts of the UI that a chat page does not need in order to open. Under the `split` feature
//! they, and all that only they use, are a second wasm file, fetched at the user's first touch.

use std::sync::OnceLock;

use futures::future::LocalBoxFuture;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::domain::document::outline::Heading;
use crate::domain::ids::ThreadId;
use crate::domain::share::Shared;
use crate::ui::browser;
use crate::ui::state::palette::Palette;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::viewer::Viewer;
use crate::ui::widgets::Banner;

type Draw = fn() -> AnyView;

pub struct Parts {
    pub login: Draw,
    pub settings: Draw,
    pub gallery: Draw,
    pub library: Draw,
    pub projects: Draw,
    pub project: Draw,
    pub inbox: Draw,
    pub comments: Draw,
    pub move_dialog: fn(ThreadId) -> AnyView,
    pub waiting_messages: fn(NodeRef<leptos::html::Textarea>) -> AnyView,
    pub preview: Draw,
    pub history: Draw,
    pub compare: Draw,
    pub chat_list: Draw,
    pub shortcuts: Draw,
    pub palette: fn(Palette) -> AnyView,
    pub running_message: Draw,
    pub model_saw: fn(ThreadId, i32) -> AnyView,
    pub artifact_panel: fn(Viewer) -> AnyView,
    pub data_tab: Draw,
    pub dataset: Draw,
    pub sources_tab: Draw,
    pub source_reader: Draw,
    pub recent_history: fn(ThreadId) -> AnyView,
    pub share_form: fn(Shared, i32) -> AnyView,
    pub last_look: fn(Shared, Option<i32>) -> AnyView,
    pub headings: fn(&str) -> Vec<Heading>,
}

#[expect(dead_code, reason = "each build makes one of the two")]
pub enum Source {
    AtHand(fn() -> Parts),
    Fetched(fn() -> LocalBoxFuture<'static, Option<Parts>>),
}

static SOURCE: OnceLock<Source> = OnceLock::new();
static PARTS: OnceLock<Parts> = OnceLock::new();

pub fn take_from(source: Source) {
    _ = SOURCE.set(source);
}

fn at_hand() -> Option<&'static Parts> {
    match SOURCE.get()? {
        Source::AtHand(parts) => Some(PARTS.get_or_init(parts)),
        Source::Fetched(_) => PARTS.get(),
    }
}

/// `None` when the file cannot be fetched.
pub async fn load() -> Option<&'static Parts> {
    if let Some(Source::Fetched(fetch)) = SOURCE.get() {
        match fetch().await {
            Some(parts) => _ = PARTS.set(parts),
            None => browser::check_build(),
        }
    }
    at_hand()
}

pub fn load_at_first_touch() {
    let prefetch = || {
        if at_hand().is_none() {
            spawn_local(async { _ = load().await });
        }
    };
    browser::on_window(ev::keydown, move |_| prefetch());
    browser::on_window(ev::pointerdown, move |_| prefetch());
}

/// The marker tells the browser that the server has drawn a deferred part, so that it fetches them
/// before it hydrates.
pub fn deferred(draw: impl Fn(&Parts) -> AnyView + Send + 'static) -> AnyView {
    if let Some(parts) = at_hand() {
        return (untrack(|| draw(parts)), view! { <span hidden data-deferred></span> }).into_any();
    }
    let (outcome, tasks) = (RwSignal::new(None), Tasks::new());
    let ask = move || tasks.spawn(async move { outcome.set(Some(load().await)) });
    ask();
    let view = move || match outcome.get() {
        None => ().into_any(),
        Some(Some(parts)) => untrack(|| draw(parts)),
        Some(None) => view! {
            <Banner message="This part of the page could not be loaded. Check the connection.">
                <button type="button" class="button" on:click=move |_| ask()>
                    "Try again"
                </button>
            </Banner>
        }
        .into_any(),
    };
    view.into_any()
}
