//! The top bar, and what it opens.

mod chat_list;
mod choices;
mod drawer;
mod palette;
mod shortcuts;

use icondata_lu as icons;
use leptos::prelude::*;

use crate::api::threads::create_example;
use crate::ui::browser;
use crate::ui::state::palette::Palette;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::url::UrlQuery;
use crate::ui::widgets::{Icon, IconButton};
pub use chat_list::ChatList;
pub use choices::Choices;
use drawer::Drawer;
use palette::PaletteDialog;
use shortcuts::ShortcutSheet;
pub use shortcuts::Shortcuts;

/// Its children are the page's own title and controls.
#[component]
pub fn TopBar(children: Children) -> impl IntoView {
    let (drawer_open, palette) = (RwSignal::new(false), Palette::new());
    shortcuts::listen(palette);
    view! {
        <header class="top-bar">
            <IconButton icon=icons::LuMenu label="Chats" on_press=move |()| drawer_open.set(true) />
            <a class="brand" href="/">
                "Tandem"
            </a>
            {children()}
            <IconButton icon=icons::LuCommand label="Command palette" on_press=move |()| palette.open.set(true) />
            <a class="icon-button" href="/" aria-label="New chat" title="New chat">
                <Icon icon=icons::LuSquarePen />
            </a>
            // The stylesheet shows one icon or the other, as only it knows the theme at first paint.
            <button
                type="button"
                class="icon-button theme-switch"
                aria-label="Switch theme"
                title="Switch theme"
                on:click=|_| _ = switch_theme()
            >
                <Icon icon=icons::LuMoon />
                <Icon icon=icons::LuSun />
            </button>
        </header>
        <Drawer open=drawer_open />
        <PaletteDialog palette />
        <ShortcutSheet open=palette.sheet_open />
    }
}

pub fn open_example(tasks: Tasks, url: UrlQuery) {
    tasks.attempt(async move { create_example().await.map(|thread| url.visit(format!("/c/{thread}"))) });
}

/// Switching back to the system's theme follows the system again.
fn switch_theme() -> Option<()> {
    let root = browser::root()?;
    let system = if browser::matches_media("(prefers-color-scheme: dark)") { "dark" } else { "light" };
    let next = if root.get_attribute("data-theme").as_deref().unwrap_or(system) == "dark" { "light" } else { "dark" };
    let chosen = (next != system).then_some(next);
    browser::remember("theme", chosen);
    chosen.map_or_else(|| root.remove_attribute("data-theme"), |theme| root.set_attribute("data-theme", theme)).ok()
}
