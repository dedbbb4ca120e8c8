//! The command palette's box. It is in the page from the start, so that no key typed into it is lost.

use icondata_lu as icons;
use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;

use crate::ui::deferred::deferred;
use crate::ui::tasks::Tasks;
use crate::ui::widgets::{Icon, UrlQuery, modal};

#[derive(Clone, Copy)]
pub struct Palette {
    pub open: RwSignal<bool>,
    pub sheet_open: RwSignal<bool>,
    pub query: RwSignal<String>,
    /// Which choice is marked. The list brings it back when it is stepped off either end.
    pub marked: RwSignal<isize>,
    /// Enter was pressed. It takes effect once the choices are those of the query.
    pub entered: RwSignal<bool>,
    /// These two are for what goes on after the palette has closed.
    pub tasks: Tasks,
    pub url: UrlQuery,
}

impl Palette {
    pub fn new() -> Self {
        Self {
            open: RwSignal::default(),
            sheet_open: RwSignal::default(),
            query: RwSignal::default(),
            marked: RwSignal::default(),
            entered: RwSignal::default(),
            tasks: Tasks::new(),
            url: UrlQuery::new(),
        }
    }

    fn ask(self, query: String) {
        self.query.set(query);
        self.marked.set(0);
        self.entered.set(false);
    }
}

#[component]
pub fn PaletteDialog(palette: Palette) -> impl IntoView {
    let dialog = modal(move || palette.open.get(), move || palette.open.set(false));
    let input = NodeRef::<html::Input>::new();
    let key = move |event: KeyboardEvent| {
        match &*event.key() {
            _ if event.is_composing() => return,
            "ArrowDown" => *palette.marked.write() += 1,
            "ArrowUp" => *palette.marked.write() -= 1,
            "Enter" => palette.entered.set(true),
            _ => return,
        }
        event.prevent_default();
    };
    Effect::new(move || {
        if !palette.open.get() {
            input.get_untracked().inspect(|input| input.set_value(""));
            palette.ask(String::new());
        }
    });
    let backdrop = move |event: leptos::ev::MouseEvent| {
        if event.target() == event.current_target() {
            palette.open.set(false);
        }
    };
    view! {
        <dialog class="confirm palette" aria-label="Commands" node_ref=dialog on:click=backdrop>
            <label>
                <Icon icon=icons::LuSearch />
                <input
                    role="combobox"
                    aria-label="Go to"
                    aria-expanded="true"
                    aria-controls="palette-choices"
                    aria-autocomplete="list"
                    aria-activedescendant=move || format!("palette-choice-{}", palette.marked.get())
                    placeholder="A chat, an artifact or an action"
                    autocomplete="off"
                    dir="auto"
                    node_ref=input
                    on:input=move |event| palette.ask(event_target_value(&event))
                    on:keydown=key
                />
            </label>
            <Show when=move || palette.open.get()>{deferred(move |parts| (parts.palette)(palette))}</Show>
        </dialog>
    }
}
