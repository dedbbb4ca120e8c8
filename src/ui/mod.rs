//! The Leptos UI. It renders on the server and in the browser; JavaScript starts only from effects.

mod browser;
mod comments;
mod data;
mod deferred;
mod history;
mod last_look;
mod moving;
mod nav;
mod pages;
mod panel;
mod panes;
mod parts;
mod renderers;
mod share;
mod sources;
mod state;
mod widgets;

use leptos::prelude::*;
use leptos_meta::{Title, provide_meta_context};
use leptos_router::components::{ParentRoute, Route, Router, Routes};
use leptos_router::path;

use deferred::deferred;
use share::ShareDialog;
use state::dialogs::{Confirmations, Notices};
use state::sharing::Sharing;
use widgets::{ConfirmDialog, SignInEnded, Toast};

#[component]
pub fn App() -> impl IntoView {
    parts::offer();
    provide_meta_context();
    provide_context(Notices::default());
    provide_context(Confirmations::default());
    provide_context(Sharing::default());
    browser::provide_readiness();
    deferred::load_at_first_touch();
    view! {
        <Title formatter=tab_title />
        <Router>
            <Routes fallback=pages::NotFoundPage>
                <Route path=path!("/login") view=|| deferred(|parts| (parts.login)()) />
                <Route path=path!("/settings") view=|| deferred(|parts| (parts.settings)()) />
                <Route path=path!("/artifacts") view=|| deferred(|parts| (parts.gallery)()) />
                <Route path=path!("/projects") view=|| deferred(|parts| (parts.projects)()) />
                <Route path=path!("/projects/:project") view=|| deferred(|parts| (parts.project)()) />
                <Route path=path!("/inbox") view=|| deferred(|parts| (parts.inbox)()) />
                <Route path=path!("/library") view=|| deferred(|parts| (parts.library)()) />
                <Route path=path!("/preview/:artifact") view=|| deferred(|parts| (parts.preview)()) />
                <Route path=path!("/history/:thread") view=|| deferred(|parts| (parts.history)()) />
                <Route path=path!("/compare/:thread/:other") view=|| deferred(|parts| (parts.compare)()) />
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
        <SignInEnded />
    }
}

/// A page that has a deferred part waits for its code, and asks again if that does not come.
#[cfg(feature = "hydrate")]
pub fn hydrate() {
    parts::offer();
    wasm_bindgen_futures::spawn_local(async {
        let has_deferred = document().query_selector("[data-deferred]").is_ok_and(|marker| marker.is_some());
        if has_deferred && deferred::load().await.is_none() {
            set_timeout(hydrate, std::time::Duration::from_secs(2));
        } else {
            leptos::mount::hydrate_body(App);
        }
    });
}

/// On the server, leptos_meta writes the title into the page as it is given.
fn tab_title(page: String) -> String {
    let title = if page.is_empty() { "Tandem".into() } else { format!("{page} · Tandem") };
    if cfg!(feature = "ssr") { crate::domain::text::escape_html(&title) } else { title }
}
