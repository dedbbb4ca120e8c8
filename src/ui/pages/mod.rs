//! A file for each page.

mod compare;
mod gallery;
mod history;
mod library;
mod login;
mod preview;
mod settings;
mod workspace;

use icondata_lu as icons;
use leptos::prelude::*;
use leptos_meta::Title;
use leptos_router::hooks::use_params_map;

pub use compare::ComparePage;
pub use gallery::GalleryPage;
pub use history::HistoryPage;
pub use library::LibraryPage;
pub use login::LoginPage;
pub use preview::PreviewPage;
pub use settings::SettingsPage;
pub use workspace::WorkspacePage;

use super::nav::TopBar;
use super::widgets::{DeadEnd, Icon};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;

/// The top bar over one scrolling column.
#[component]
fn PlainPage(title: &'static str, children: Children) -> impl IntoView {
    view! {
        <Title text=title />
        <div class="app">
            <TopBar>
                <h1 class="page-title">{title}</h1>
            </TopBar>
            <main class="page">
                <div class="page-column">{children()}</div>
            </main>
        </div>
    }
}

/// The thread that a part of the path names.
fn thread_in_path(name: &'static str) -> Memo<AppResult<ThreadId>> {
    let params = use_params_map();
    Memo::new(move |_| {
        params.read().get_str(name).and_then(|id| id.parse().ok()).ok_or_else(|| AppError::not_found("chat"))
    })
}

#[component]
pub fn NotFoundPage() -> impl IntoView {
    #[cfg(feature = "ssr")]
    if let Some(response) = use_context::<leptos_axum::ResponseOptions>() {
        response.set_status(axum::http::StatusCode::NOT_FOUND);
    }
    view! {
        <DeadEnd title="Not found">
            <div class="empty failure">
                <Icon icon=icons::LuCircleAlert />
                <p>"There is no such page."</p>
                <a class="button" href="/">
                    "Start a new chat"
                </a>
            </div>
        </DeadEnd>
    }
}
