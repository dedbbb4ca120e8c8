//! A file for each page.

mod compare;
mod gallery;
mod history;
mod inbox;
mod library;
mod login;
mod preview;
mod projects;
mod settings;
mod word_template;
mod workspace;

use leptos::prelude::*;
use leptos_meta::Title;
use leptos_router::hooks::use_params_map;

pub use compare::ComparePage;
pub use gallery::GalleryPage;
pub use history::HistoryPage;
pub use inbox::InboxPage;
pub use library::LibraryPage;
pub use login::LoginPage;
pub use preview::PreviewPage;
pub use projects::{ProjectPage, ProjectsPage};
pub use settings::SettingsPage;
pub use workspace::WorkspacePage;

use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::ui::nav::TopBar;
use crate::ui::widgets::{DeadEnd, Failure};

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
    view! {
        <DeadEnd title="Not found">
            <Failure error=AppError::not_found("page") />
        </DeadEnd>
    }
}
