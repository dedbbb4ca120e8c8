//! `/inbox`: what is new for the user in their projects.

use icondata_lu as icons;
use leptos::prelude::*;

use super::PlainPage;
use crate::api::projects::{list_notices, see_notices};
use crate::domain::inbox::Notice;
use crate::domain::page::Page;
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::{Ago, Empty, Loaded, ShowMore};

#[component]
pub fn InboxPage() -> impl IntoView {
    let first_page = Resource::new(|| (), |()| list_notices(None));
    view! {
        <PlainPage title="Inbox">
            <Loaded resource=first_page children=notices />
        </PlainPage>
    }
}

/// Those that were new keep their mark for this visit.
fn notices(Page { items, next }: Page<Notice>) -> AnyView {
    let Some(newest) = items.first().map(|notice| notice.id) else {
        let hint = "Mentions, replies, and comments on what you have written collect here.";
        return view! { <Empty icon=icons::LuInbox title="Nothing new" hint /> }.into_any();
    };
    Effect::new(move |_| Tasks::new().attempt(see_notices(Some(newest), None)));
    let items = RwSignal::new(items);
    let row = |notice: Notice| {
        view! {
            <li>
                <a class="listed-link" href=notice.path()>
                    <span dir="auto">{notice.lead()} " " <b>{notice.title.clone()}</b></span>
                    {(!notice.seen).then(|| view! { <span class="badge">"New"</span> })}
                    <Ago time=notice.created_at />
                    {(!notice.text.is_empty()).then(|| view! { <span class="hint" dir="auto">{notice.text.clone()}</span> })}
                </a>
            </li>
        }
    };
    view! {
        <ul class="setting setting-list link-list" aria-label="Notices">
            <For each=move || items.get() key=|notice| notice.id children=row />
        </ul>
        <ShowMore items next fetch=|cursor| list_notices(Some(cursor)) />
    }
    .into_any()
}
