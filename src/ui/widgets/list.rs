//! What every list needs: an empty state, and a way to its next page.

use leptos::prelude::*;

use super::Icon;
use crate::domain::error::AppResult;
use crate::domain::page::Page;
use crate::ui::state::tasks::Tasks;

#[component]
pub fn Empty(icon: icondata_core::Icon, title: &'static str, hint: &'static str) -> impl IntoView {
    view! {
        <div class="empty">
            <Icon icon />
            <h2>{title}</h2>
            <p>{hint}</p>
        </div>
    }
}

/// Adds the pages after `next` to `items`, one a click.
#[component]
pub fn ShowMore<T, F, Fut>(items: RwSignal<Vec<T>>, next: Option<String>, fetch: F) -> impl IntoView
where
    T: Send + Sync + 'static,
    F: Fn(String) -> Fut + Clone + Send + Sync + 'static,
    Fut: Future<Output = AppResult<Page<T>>> + 'static,
{
    let (next, busy) = (RwSignal::new(next), RwSignal::new(false));
    let tasks = Tasks::new();
    let more = move |_| {
        let Some(request) = next.get_untracked().map(&fetch) else { return };
        busy.set(true);
        tasks.attempt(async move {
            let page = request.await;
            busy.set(false);
            let page = page?;
            items.write().extend(page.items);
            next.set(page.next);
            Ok(())
        });
    };
    view! {
        <button type="button" class="button show-more" hidden=move || next.read().is_none() disabled=busy on:click=more>
            "Show more"
        </button>
    }
}
