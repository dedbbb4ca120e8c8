//! What to know before work leaves, each leading to its place. It blocks nothing. It comes a moment after its menu or
//! dialog, so it stands below their buttons, where it moves none from under the pointer.

use icondata_lu as icons;
use leptos::prelude::*;

use crate::api::exports::list_concerns;
use crate::domain::concern::{Concern, Lead};
use crate::domain::share::Shared;
use crate::ui::state::sharing::Sharing;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::Icon;

#[component]
pub fn LastLook(shared: Shared, version: Option<i32>) -> impl IntoView {
    let (workspace, sharing) = (use_context::<Workspace>(), Sharing::of_page());
    let concerns = RwSignal::new(Ok(Vec::new()));
    Tasks::new().spawn(async move {
        if let Some(workspace) = workspace {
            _ = workspace.document.get_value().sync().await;
        }
        concerns.set(list_concerns(shared, version).await);
    });
    let follow = move |lead: Lead| {
        sharing.open.set(None);
        sharing.lead.set(Some(lead));
    };
    let row = move |Concern { text, lead }| {
        view! { <li><button type="button" dir="auto" on:click=move |_| follow(lead.clone())>{text}</button></li> }
    };
    move || {
        let rows = match concerns.get() {
            Ok(concerns) if concerns.is_empty() => return None,
            Ok(concerns) => view! { <ul>{concerns.into_iter().map(row).collect_view()}</ul> }.into_any(),
            Err(error) => view! { <p>{format!("It could not be checked. {error}")}</p> }.into_any(),
        };
        Some(view! {
            <div class="last-look" role="group" aria-label="Before it leaves">
                <p role="status"><Icon icon=icons::LuTriangleAlert /> "Before it leaves"</p>
                {rows}
            </div>
        })
    }
}
