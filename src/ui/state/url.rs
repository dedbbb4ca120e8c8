//! Page state that lives in the URL's query.

use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::{use_location, use_navigate};
use leptos_router::params::ParamsMap;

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
