//! The Leptos UI. It renders on the server and in the browser; JavaScript starts only from effects.

mod browser;
mod canvas;
mod chat;
mod data;
mod history;
mod nav;
mod pages;
mod panel;
mod renderers;
mod share;
mod side;
mod tasks;
mod widgets;
mod workspace;

use leptos::prelude::*;
use leptos_meta::{Title, provide_meta_context};
use leptos_router::components::{ParentRoute, Route, Router, Routes};
use leptos_router::path;

use share::{ShareDialog, Sharing};
use widgets::{ConfirmDialog, Confirmations, Notices, Toast};

#[component]
pub fn App() -> impl IntoView {
    provide_meta_context();
    provide_context(Notices::default());
    provide_context(Confirmations::default());
    provide_context(Sharing::default());
    browser::provide_readiness();
    view! {
        <Title formatter=tab_title />
        <Router>
            <Routes fallback=pages::NotFoundPage>
                <Route path=path!("/login") view=pages::LoginPage />
                <Route path=path!("/settings") view=pages::SettingsPage />
                <Route path=path!("/artifacts") view=pages::GalleryPage />
                <Route path=path!("/library") view=pages::LibraryPage />
                <Route path=path!("/preview/:artifact") view=pages::PreviewPage />
                <Route path=path!("/history/:thread") view=pages::HistoryPage />
                <Route path=path!("/compare/:thread/:other") view=pages::ComparePage />
                // One parent, so that a new chat can get its URL without being mounted again.
                <ParentRoute path=path!("") view=pages::WorkspacePage>
                    <Route path=path!("") view=|| () />
                    <Route path=path!("/c/:thread") view=|| () />
                </ParentRoute>
            </Routes>
        </Router>
        <ShareDialog />
        <ConfirmDialog />
        <Toast />
    }
}

/// On the server, leptos_meta writes the title into the page as it is given.
fn tab_title(page: String) -> String {
    let title = if page.is_empty() { "Tandem".into() } else { format!("{page} · Tandem") };
    if cfg!(feature = "ssr") { crate::domain::text::escape_html(&title) } else { title }
}
