//! The parts of the UI that a chat page does not need in order to open. Under the `split` feature
//! they, and all that only they use, are a second wasm file, fetched at the user's first touch.

use std::sync::OnceLock;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::panel::{ArtifactPanel, Viewer};
use super::tasks::Tasks;
use super::widgets::Banner;
use super::{browser, chat, data, nav, pages, share, side};
use crate::domain::ids::ThreadId;
use crate::domain::outline::{self, Heading};
use crate::domain::share::Shared;

type Draw = fn() -> AnyView;

pub struct Parts {
    pub login: Draw,
    pub settings: Draw,
    pub gallery: Draw,
    pub library: Draw,
    pub preview: Draw,
    pub history: Draw,
    pub compare: Draw,
    pub chat_list: Draw,
    pub shortcuts: Draw,
    pub palette: fn(nav::Palette) -> AnyView,
    pub running_message: Draw,
    pub model_saw: fn(ThreadId, i32) -> AnyView,
    pub artifact_panel: fn(Viewer) -> AnyView,
    pub data_tab: Draw,
    pub dataset: Draw,
    pub recent_history: fn(ThreadId) -> AnyView,
    pub share_form: fn(Shared, i32) -> AnyView,
    pub headings: fn(&str) -> Vec<Heading>,
}

fn parts() -> Parts {
    Parts {
        login: || pages::LoginPage().into_any(),
        settings: || pages::SettingsPage().into_any(),
        gallery: || pages::GalleryPage().into_any(),
        library: || pages::LibraryPage().into_any(),
        preview: || pages::PreviewPage().into_any(),
        history: || pages::HistoryPage().into_any(),
        compare: || pages::ComparePage().into_any(),
        chat_list: || nav::ChatList().into_any(),
        shortcuts: || nav::Shortcuts().into_any(),
        palette: |palette| view! { <nav::Choices palette /> }.into_any(),
        running_message: || chat::RunningMessage().into_any(),
        model_saw: |thread, turn_index| view! { <chat::ModelSaw thread turn_index /> }.into_any(),
        artifact_panel: |viewer| view! { <ArtifactPanel viewer /> }.into_any(),
        data_tab: || data::DataTab().into_any(),
        dataset: || data::OpenDataset().into_any(),
        recent_history: |thread| view! { <side::RecentHistory thread /> }.into_any(),
        share_form: |shared, version| view! { <share::ShareForm shared version /> }.into_any(),
        headings: outline::headings,
    }
}

static PARTS: OnceLock<Parts> = OnceLock::new();

#[cfg(feature = "split")]
#[leptos::wasm_split::wasm_split(rest, wasm_split_path = ::leptos::wasm_split, fallible)]
fn fetch() -> Result<Parts, leptos::wasm_split::SplitLoaderError> {
    Ok(parts())
}

fn at_hand() -> Option<&'static Parts> {
    if cfg!(feature = "split") { PARTS.get() } else { Some(PARTS.get_or_init(parts)) }
}

/// `None` when the file cannot be fetched.
pub async fn load() -> Option<&'static Parts> {
    #[cfg(feature = "split")]
    match fetch().await {
        Ok(parts) => _ = PARTS.set(parts),
        Err(_) => browser::check_build(),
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
