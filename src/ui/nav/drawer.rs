//! The list of chats and the other pages: a drawer, or on a wide screen docked beside the work.

use icondata_lu as icons;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::api::projects::count_notices;
use crate::ui::browser;
use crate::ui::deferred::deferred;
use crate::ui::state::layout::remembered;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::url::UrlQuery;
use crate::ui::widgets::{Icon, IconButton, modal};

/// Where the stylesheet has room for the dock.
const WIDE: &str = "(width >= 1200px)";
const INBOX: &str = "/inbox";

#[component]
pub fn Drawer(open: RwSignal<bool>) -> impl IntoView {
    let docked = remembered("docked", false, |text| text == "true", |docked| docked.to_string());
    let dock = move |is_docked: bool| {
        browser::root().map(|root| root.toggle_attribute_with_force("data-docked", is_docked));
        docked.set(is_docked);
        open.set(false);
    };
    // The button that opens the drawer puts the dock away.
    Effect::new(move |_| (open.get() && docked.get_untracked() && browser::matches_media(WIDE)).then(|| dock(false)));
    let dialog = modal(move || open.get() && !(docked.get() && browser::matches_media(WIDE)), move || open.set(false));
    // Counted at each opening. In the dock, which stays open, the count would grow stale.
    let unseen = RwSignal::new(0);
    Effect::new(move |_| {
        unseen.set(0);
        if open.get() {
            Tasks::new().spawn(async move { unseen.set(count_notices().await.ok().flatten().unwrap_or(0)) });
        }
    });
    let click = move |event: leptos::ev::MouseEvent| {
        let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
        // A click on the backdrop has the dialog itself as its target.
        if target.is_some_and(|target| target.matches("dialog, a, a *").unwrap_or(false)) {
            open.set(false);
        }
    };
    view! {
        <dialog class="drawer" aria-label="Chats" node_ref=dialog on:click=click>
            <nav class="drawer-body" aria-label="Main">
                <div class="drawer-head">
                    <span class="brand">"Tandem"</span>
                    <IconButton class="dock-switch" icon=icons::LuPanelLeftOpen label="Keep this list open" on_press=move |()| dock(true) />
                    <IconButton icon=icons::LuX label="Close" on_press=move |()| open.set(false) />
                </div>
                <Places has_chats=open unseen />
            </nav>
        </dialog>
        <Show when=move || docked.get()>
            <nav class="dock drawer-body" aria-label="Main">
                <Places has_chats=docked />
            </nav>
        </Show>
    }
}

#[component]
fn Places(has_chats: RwSignal<bool>, #[prop(optional)] unseen: RwSignal<usize>) -> impl IntoView {
    let url = UrlQuery::new();
    let link = |href: &'static str, icon: icondata_core::Icon, name: &'static str| {
        let news = move || {
            (href == INBOX && unseen.get() > 0)
                .then(|| view! { <span class="badge">{format!("{} new", unseen.get())}</span> })
        };
        view! {
            <a class="drawer-link" href=href aria-current=move || (href != "/" && url.path() == href).then_some("page")>
                <Icon icon />
                {name}
                {news}
            </a>
        }
    };
    view! {
        {link("/", icons::LuSquarePen, "New chat")}
        {link("/projects", icons::LuFolder, "Projects")}
        {link(INBOX, icons::LuInbox, "Inbox")}
        {link("/artifacts", icons::LuShapes, "Artifacts")}
        {link("/library", icons::LuStar, "Starred messages")}
        <Show when=move || has_chats.get()>{deferred(|parts| (parts.chat_list)())}</Show>
        {link("/settings", icons::LuSettings, "Settings")}
    }
}
