//! One dataset, large: its rows and how they were read, or the chart builder.

use icondata_lu as icons;
use leptos::prelude::*;

use super::builder::Builder;
use super::preview::PagedRows;
use super::reading::{Doubts, ReadingControls};
use crate::domain::data::dataset::Dataset;
use crate::ui::deferred::deferred;
use crate::ui::state::data::Face;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Icon, IconButton, Tabs, modal, remounting};

#[component]
pub fn DatasetDialog() -> impl IntoView {
    let data = Workspace::of_page().data;
    let is_open = Memo::new(move |_| data.open.get().and_then(|(id, _)| data.get(id)).is_some());
    let dialog = modal(move || is_open.get(), move || data.open.set(None));
    view! {
        <dialog class="dataset-dialog" aria-label="Dataset" node_ref=dialog>
            <Show when=move || is_open.get()>{deferred(|parts| (parts.dataset)())}</Show>
        </dialog>
    }
}

#[component]
pub fn OpenDataset() -> impl IntoView {
    let data = Workspace::of_page().data;
    let dataset = Memo::new(move |_| data.get(data.open.get()?.0));
    let face = Memo::new(move |_| data.open.get().map_or(Face::Rows, |(_, face)| face));
    let turn = move |index: usize| {
        data.open.update(|open| open.iter_mut().for_each(|open| open.1 = [Face::Rows, Face::Chart][index]))
    };
    let body = remounting(move || {
        let (dataset, face) = (dataset.get()?, face.get());
        Some(untrack(|| if face == Face::Rows { rows(dataset) } else { view! { <Builder dataset /> }.into_any() }))
    });
    view! {
        <header class="panel-head">
            <Icon icon=icons::LuFileSpreadsheet />
            <div class="panel-name">
                <h2 dir="auto">{move || dataset.read().as_ref().map(Dataset::title)}</h2>
                <span class="panel-kind">{move || dataset.read().as_ref().map(Dataset::size)}</span>
            </div>
            <Tabs
                label="View"
                options=vec!["Rows", "Chart"]
                chosen=Signal::derive(move || face.get() as usize)
                on_choose=turn
            />
            <IconButton icon=icons::LuX label="Close" on_press=move |()| data.open.set(None) />
        </header>
        {body}
    }
}

fn rows(dataset: Dataset) -> AnyView {
    let is_asked = |note: &&String| dataset.shape.questions().any(|question| question.text == **note);
    let notes = dataset.shape.warnings.iter().filter(|note| !is_asked(note));
    let notes = notes.map(|note| view! { <li dir="auto">{note.clone()}</li> }).collect_view();
    view! {
        <ReadingControls dataset=dataset.clone() />
        <div class="data-remarks" tabindex="0" role="group" aria-label="Notes" hidden=dataset.shape.warnings.is_empty()>
            <Doubts dataset=dataset.clone() />
            <ul>{notes}</ul>
        </div>
        <PagedRows dataset=dataset.clone() />
    }
    .into_any()
}
