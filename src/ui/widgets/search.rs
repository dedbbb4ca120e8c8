//! A search box, and page state that lives in the URL's query.

use icondata_lu as icons;
use leptos::html;
use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::{use_location, use_navigate};
use leptos_router::params::ParamsMap;

use super::Icon;
use crate::ui::tasks::Tasks;

/// Searches when typing pauses.
#[component]
pub fn SearchField(
    label: &'static str,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_search: Callback<String>,
) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let typed = RwSignal::new(None);
    Effect::new(move |_| typed.get().map(|text| Tasks::new().after_pause(async move { on_search.run(text) })));
    // Back and forward change the value from outside. While the user types, the box is ahead of it.
    Effect::new(move |_| {
        let (value, input) = (value.get(), input.get());
        input.filter(|input| !input.matches(":focus").unwrap_or(false)).map(|input| input.set_value(&value))
    });
    view! {
        <label class="search">
            <Icon icon=icons::LuSearch />
            <input
                type="search"
                aria-label=label
                placeholder=label
                value=value.get_untracked()
                node_ref=input
                on:input=move |event| typed.set(Some(event_target_value(&event)))
            />
        </label>
    }
}

#[derive(Clone, Copy)]
pub struct UrlQuery {
    path: Memo<String>,
    query: Memo<ParamsMap>,
    go: Callback<(String, bool)>,
}

impl UrlQuery {
    pub fn new() -> Self {
        let (location, navigate) = (use_location(), use_navigate());
        let go = Callback::new(move |(url, replace): (String, bool)| {
            navigate(&url, NavigateOptions { replace, scroll: false, ..Default::default() })
        });
        Self { path: location.pathname, query: location.query, go }
    }

    pub fn path(self) -> String {
        self.path.get()
    }

    pub fn get(self, name: &str) -> Option<String> {
        self.query.read().get(name).filter(|value| !value.is_empty())
    }

    pub fn parse<T: std::str::FromStr>(self, name: &str) -> Option<T> {
        self.get(name)?.parse().ok()
    }

    /// Goes to `path` with these parameters changed, and the others as they are. Empty removes one.
    pub fn go(self, path: &str, changes: &[(&'static str, String)], replace: bool) {
        let mut query = self.query.get_untracked();
        for (name, value) in changes {
            query.remove(name);
            if !value.is_empty() {
                // The map decodes what it is given.
                query.insert(*name, leptos_router::location::Url::escape(value));
            }
        }
        if path != self.path.get_untracked() || query != self.query.get_untracked() {
            self.go.run((format!("{path}{}", query.to_query_string()), replace));
        }
    }

    /// Goes to another page, as a link does.
    pub fn visit(self, url: String) {
        self.go.run((url, false));
    }

    pub fn set(self, name: &'static str, value: String) {
        // Each pause in typing would otherwise be a step in the history.
        self.go(&self.path.get_untracked(), &[(name, value)], name == "q");
    }
}
