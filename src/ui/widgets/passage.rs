//! The passage in which a search has found its word.

use leptos::prelude::*;

use crate::domain::document::finding::Passage;

pub fn passage(Passage { before, word, after, .. }: Passage) -> impl IntoView {
    view! { <span class="passage" dir="auto">{before}<mark>{word}</mark>{after}</span> }
}
