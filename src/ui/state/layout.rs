//! Which of the three panes are in view, and which tab of the side pane.

use leptos::prelude::*;

use super::viewer::Viewer;
use crate::ui::browser;

/// Where the stylesheet turns the panes into tabs.
const TABBED: &str = "(max-width: 900px)";
/// Where three panes leave a source's page too small to read.
const TIGHT: &str = "(900px < width <= 1100px)";
/// The keys or the pointer are in the chat. A press in the editor may leave the focus in the message box.
const IN_CHAT: &str =
    ".chat-pane :focus-visible:not(textarea), body:not(:has(.canvas-pane:focus-within)) .chat-pane:hover";

#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    Chat,
    Canvas,
    Side,
}

impl Pane {
    pub const ALL: [Self; 3] = [Self::Chat, Self::Canvas, Self::Side];

    pub fn name(self) -> &'static str {
        ["Chat", "Canvas", "Details"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SideTab {
    Brief,
    Artifacts,
    Sources,
    Data,
    History,
}

impl SideTab {
    pub const ALL: [Self; 5] = [Self::Brief, Self::Artifacts, Self::Sources, Self::Data, Self::History];

    pub fn name(self) -> &'static str {
        ["Brief", "Artifacts", "Sources", "Data", "History"][self as usize]
    }

    /// The one that was open last, in any chat.
    pub fn remembered() -> RwSignal<Self> {
        let named = |name: &str| Self::ALL.into_iter().find(|tab| tab.name() == name).unwrap_or(Self::Brief);
        remembered("side-tab", Self::Brief, named, |tab| tab.name().into())
    }
}

/// A signal that follows the browser's storage once the page is ready, and is stored when it changes.
pub fn remembered<T>(key: &'static str, usual: T, read: fn(&str) -> T, write: fn(T) -> String) -> RwSignal<T>
where
    T: Copy + PartialEq + Send + Sync + 'static,
{
    let signal = RwSignal::new(usual);
    Effect::new(move |last: Option<T>| {
        let now = signal.get();
        if last.is_none()
            && let Some(stored) = browser::recall(key).map(|text| read(&text)).filter(|stored| *stored != now)
        {
            signal.set(stored);
            return stored;
        } else if last.is_some_and(|last| last != now) {
            browser::remember(key, Some(&write(now)));
        }
        now
    });
    signal
}

/// The stylesheet decides which applies: `collapsed` on a wide screen, `tab` on a narrow one.
#[derive(Clone, Copy)]
pub struct Layout {
    collapsed: RwSignal<[bool; 3]>,
    /// Away only for as long as a source needs its room.
    aside: RwSignal<Option<Pane>>,
    pub tab: RwSignal<Pane>,
    /// The canvas has changed behind another tab.
    pub canvas_has_news: RwSignal<bool>,
}

impl Layout {
    pub fn new(viewer: Viewer) -> Self {
        let first_tab = if viewer.pick.get_untracked().is_some() { Pane::Canvas } else { Pane::Chat };
        let read = |names: &str| Pane::ALL.map(|pane| names.contains(pane.name()));
        let write =
            |closed: [bool; 3]| Pane::ALL.map(|pane| if closed[pane as usize] { pane.name() } else { "" }).join(" ");
        Self {
            collapsed: remembered("closed-panes", [false; 3], read, write),
            aside: RwSignal::new(None),
            tab: RwSignal::new(first_tab),
            canvas_has_news: RwSignal::new(false),
        }
    }

    pub fn is_collapsed(self, pane: Pane) -> bool {
        self.collapsed.read()[pane as usize] || self.aside.get() == Some(pane)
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
        self.aside.write().take_if(|aside| *aside == pane);
        self.go_to(pane);
    }

    /// For a source, which stays beside the pane that it was opened from.
    pub fn make_room(self) {
        let [chat, canvas, _] = self.collapsed.get_untracked();
        if browser::matches_media(TIGHT) && !chat && !canvas && self.aside.get_untracked().is_none() {
            let in_chat = document().query_selector(IN_CHAT).is_ok_and(|found| found.is_some());
            self.aside.set(Some(if in_chat { Pane::Canvas } else { Pane::Chat }));
        }
    }

    pub fn is_aside(self, pane: Pane) -> bool {
        self.aside.get_untracked() == Some(pane)
    }

    pub fn resized(self) {
        if self.aside.get_untracked().is_some() && !browser::matches_media(TIGHT) {
            self.take_room_back();
        }
    }

    pub fn take_room_back(self) {
        self.aside.set(None);
    }

    pub fn is_tabbed(self) -> bool {
        browser::matches_media(TABBED)
    }

    pub fn canvas_changed(self) {
        self.canvas_has_news.set(self.tab() != Pane::Canvas && self.is_tabbed());
    }

    /// The chat and the canvas are never both away.
    pub fn toggle(self, pane: Pane) {
        if self.aside.write().take() == Some(pane) {
            return;
        }
        let mut collapsed = self.collapsed.write();
        collapsed[pane as usize] ^= true;
        if collapsed[Pane::Chat as usize] && collapsed[Pane::Canvas as usize] {
            collapsed[if pane == Pane::Chat { Pane::Canvas } else { Pane::Chat } as usize] = false;
        }
    }
}
