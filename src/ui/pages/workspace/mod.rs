//! `/` and `/c/{thread}`.

mod company;
mod live_links;
mod panes;
mod splitter;

use leptos::prelude::*;
use leptos_router::components::Outlet;

use crate::api::threads::open_workspace;
use crate::domain::error::AppError;
use crate::domain::ids::ThreadId;
use crate::ui::state::url::UrlQuery;
use crate::ui::state::viewer::pick_in;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::Loaded;
use panes::Panes;

#[component]
pub fn WorkspacePage() -> impl IntoView {
    let url = UrlQuery::new();
    let path = Memo::new(move |_| url.path());
    // A new chat taking its own URL is not a visit: it is already open, and may be mid-stream.
    let just_created = StoredValue::new(None::<ThreadId>);
    let visit = Memo::new(move |last: Option<&(u32, String)>| {
        let (path, created) = (path.get(), just_created.try_update_value(Option::take).flatten());
        match last {
            Some(last) if created.is_some_and(|id| path == format!("/c/{id}")) => last.clone(),
            Some(last) if path != "/" && !path.starts_with("/c/") => last.clone(),
            _ => (last.map_or(0, |last| last.0 + 1), path),
        }
    });
    let opening = Resource::new(
        move || visit.get(),
        move |(_, path)| {
            let (pick, message) = untrack(|| (pick_in(url), url.parse("message")));
            let thread = path.strip_prefix("/c/").map(|id| id.trim_end_matches('/').parse()).transpose();
            async move { open_workspace(thread.map_err(|_| AppError::not_found("chat"))?, pick, message).await }
        },
    );
    let panes = move |opening| view! { <Panes workspace=Workspace::open(opening, move |id| just_created.set_value(Some(id))) /> };
    // The outlet is empty, but the router changes the address only once it has been drawn.
    view! {
        <Loaded resource=opening whole_page=true children=panes />
        <Outlet />
    }
}
