//! The three panes: side by side, collapsible and resizable, or as tabs on a narrow screen.

use icondata_lu as icons;
use leptos::prelude::*;
use leptos_meta::Title;

use super::Workspace;
use super::live_links::LiveLinks;
use super::splitter::Splitter;
use crate::ui::browser;
use crate::ui::canvas::CanvasPane;
use crate::ui::chat::ChatPane;
use crate::ui::nav::TopBar;
use crate::ui::panel::Viewer;
use crate::ui::side::SidePane;
use crate::ui::widgets::IconButton;

/// Where the stylesheet turns the panes into tabs.
const TABBED: &str = "(max-width: 900px)";

#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    Chat,
    Canvas,
    Side,
}

impl Pane {
    const ALL: [Self; 3] = [Self::Chat, Self::Canvas, Self::Side];

    fn name(self) -> &'static str {
        ["Chat", "Canvas", "Details"][self as usize]
    }
}

/// The stylesheet decides which applies: `collapsed` on a wide screen, `tab` on a narrow one.
#[derive(Clone, Copy)]
pub struct Layout {
    collapsed: RwSignal<[bool; 3]>,
    tab: RwSignal<Pane>,
    /// The canvas has changed behind another tab.
    canvas_has_news: RwSignal<bool>,
}

impl Layout {
    pub fn new(viewer: Viewer) -> Self {
        let first_tab = if viewer.pick.get_untracked().is_some() { Pane::Canvas } else { Pane::Chat };
        Self { collapsed: RwSignal::default(), tab: RwSignal::new(first_tab), canvas_has_news: RwSignal::new(false) }
    }

    pub fn is_collapsed(self, pane: Pane) -> bool {
        self.collapsed.read()[pane as usize]
    }

    pub fn tab(self) -> Pane {
        self.tab.get_untracked()
    }

    pub fn go_to(self, pane: Pane) {
        self.tab.set(pane);
        if pane == Pane::Canvas {
            self.canvas_has_news.set(false);
        }
    }

    /// On a screen of any width.
    pub fn reveal(self, pane: Pane) {
        self.collapsed.write()[pane as usize] = false;
        self.go_to(pane);
    }

    pub fn canvas_changed(self) {
        self.canvas_has_news.set(self.tab() != Pane::Canvas && browser::matches_media(TABBED));
    }

    /// The chat and the canvas are never both away.
    fn toggle(self, pane: Pane) {
        let mut collapsed = self.collapsed.write();
        collapsed[pane as usize] ^= true;
        if collapsed[Pane::Chat as usize] && collapsed[Pane::Canvas as usize] {
            collapsed[if pane == Pane::Chat { Pane::Canvas } else { Pane::Chat } as usize] = false;
        }
    }
}

#[component]
pub fn Panes(workspace: Workspace) -> impl IntoView {
    let Workspace { layout, title, connected, is_deleted, canvas, .. } = workspace;

    let toggle = move |(pane, icon): (Pane, icondata_core::Icon)| {
        let press = move |()| {
            layout.toggle(pane);
            // Or its artifact would slide straight back in.
            if pane == Pane::Canvas && layout.collapsed.read_untracked()[pane as usize] {
                canvas.show_document();
            }
        };
        view! {
            <IconButton
                icon
                label=format!("{} pane", pane.name())
                pressed=Signal::derive(move || !layout.is_collapsed(pane))
                on_press=press
            />
        }
    };
    let tab = move |pane: Pane| {
        view! {
            <button
                type="button"
                aria-pressed=move || (layout.tab.get() == pane).to_string()
                on:click=move |_| layout.go_to(pane)
            >
                {pane.name()}
                <Show when=move || pane == Pane::Canvas && layout.canvas_has_news.get()>
                    <span class="badge">"New"</span>
                </Show>
            </button>
        }
    };
    view! {
        <Title text=move || title.get() />
        <div class="app workspace">
            <TopBar>
                <h1 class="page-title" dir="auto">
                    {title}
                </h1>
                <Show when=move || !connected.get()>
                    <span class="offline" role="status">
                        {move || if is_deleted.get() { "This chat has been deleted" } else { "Reconnecting…" }}
                    </span>
                </Show>
                <LiveLinks workspace />
                <div class="pane-toggles" role="group" aria-label="Panes">
                    {Pane::ALL
                        .into_iter()
                        .zip([icons::LuPanelLeft, icons::LuFileText, icons::LuPanelRight])
                        .map(toggle)
                        .collect_view()}
                </div>
            </TopBar>
            <nav class="pane-tabs" aria-label="Panes">
                {Pane::ALL.map(tab)}
            </nav>
            <main
                class="panes"
                class:no-chat=move || layout.is_collapsed(Pane::Chat)
                class:no-canvas=move || layout.is_collapsed(Pane::Canvas)
                class:no-side=move || layout.is_collapsed(Pane::Side)
                data-tab=move || layout.tab.get().name()
            >
                <ChatPane />
                <Splitter pane=Pane::Chat />
                <CanvasPane />
                <Splitter pane=Pane::Side />
                <SidePane />
            </main>
        </div>
    }
}
