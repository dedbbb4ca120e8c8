//! Tandem: a workspace where a person and a language model build things together.
//!
//! The crate is an application. Its contract is the command line and the HTTP API, not these items.

#![recursion_limit = "256"]

mod api;
// Both halves share these rules, and each uses only some: the server build finds what is dead.
#[cfg_attr(not(feature = "ssr"), allow(dead_code, unused_imports))]
mod domain;
#[cfg(feature = "ssr")]
mod server;
mod ui;

#[cfg(feature = "ssr")]
pub use server::{Assets, ENGINE_COMMAND, Maintenance, Settings, answer_query, serve};

/// The pure functions that the benchmarks time, or the API tests need. They are no part of the contract.
#[cfg(feature = "ssr")]
#[doc(hidden)]
pub mod benchmarked {
    pub fn detect(reply: &str) -> impl Sized {
        crate::domain::artifact::detect::detect(reply, false)
    }

    pub use crate::domain::document::splice::Splice;

    /// As the editor adds a keystroke to a save.
    pub fn then_typed(splices: Vec<Splice>, range: std::ops::Range<usize>, insert: &str) -> Vec<Splice> {
        crate::domain::document::splice::compose(&splices, &[Splice::new(range, insert)])
    }

    pub fn merge(base: &str, user: &str, other: &str) -> impl Sized {
        use crate::domain::document::blocks::Syntax;
        use crate::domain::document::merge::merge;
        merge(base, user, other, Syntax::Markdown)
    }
}

#[cfg(any(all(test, feature = "ssr"), feature = "fuzz"))]
#[doc(hidden)]
pub mod fuzzed;

/// Takes over a page that the server rendered.
#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    ui::hydrate();
}

/// Renders the whole page in the browser, under Trunk.
#[cfg(feature = "csr")]
#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub fn start() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(ui::App);
}
