//! What is typed into the command palette, and which choice is marked.

use leptos::prelude::*;

use super::tasks::Tasks;
use super::url::UrlQuery;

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

    pub fn ask(self, query: String) {
        self.query.set(query);
        self.marked.set(0);
        self.entered.set(false);
    }
}
