//! Some of a dataset's rows, under its columns and their types.

use icondata_lu as icons;
use leptos::prelude::*;
use serde_json::Value;

use super::reading::Corrector;
use crate::api::datasets::dataset_rows;
use crate::domain::dataset::{Column, ColumnType, Dataset, Format};
use crate::domain::table::text;
use crate::domain::text::{counted_large, shorten};
use crate::ui::tasks::Tasks;
use crate::ui::widgets::{IconButton, select};

const PAGE_CELLS: usize = 10_000;

/// Where it is `editable`, each column's type can be corrected.
#[component]
pub fn Rows(dataset: Dataset, #[prop(into)] offset: Signal<usize>, limit: usize, editable: bool) -> impl IntoView {
    let (id, rows, corrector) = (dataset.id, RwSignal::new(Vec::new()), Corrector::new(&dataset));
    Effect::new(move || {
        let request = dataset_rows(id, offset.get(), limit);
        Tasks::new().attempt(async move { request.await.map(|loaded| rows.set(loaded)) });
    });
    let numeric: Vec<_> = dataset.shape.columns.iter().map(|column| column.column_type == ColumnType::Number).collect();
    let heading = move |Column { name, column_type, format, unit, .. }| {
        let (column, formats) = (name.clone(), Format::ALL.map(|format| (format, format.label().to_owned())).into());
        let kind = match editable {
            true => select(
                format!("Type of {name}"),
                formats,
                move || corrector.shown(format),
                move |format| corrector.set_format(&column, format),
            ),
            false => view! { <small>{column_type.name()} {unit.map(|unit| format!(", {unit}"))}</small> }.into_any(),
        };
        view! {
            <th scope="col" class:number=column_type == ColumnType::Number>
                <span dir="auto">{name}</span>
                {kind}
            </th>
        }
    };
    let row = move |cells: &Vec<Value>| {
        let cell =
            |(cell, is_number): (&Value, &bool)| view! { <td class:number=*is_number>{shorten(&text(cell), 200)}</td> };
        view! { <tr>{cells.iter().zip(&numeric).map(cell).collect_view()}</tr> }
    };
    view! {
        <div
            class="scroll data-preview"
            tabindex="0"
            role="group"
            aria-label="Preview"
            aria-busy=move || corrector.busy.get().to_string()
        >
            <table class="data-table">
                <thead>
                    <tr>{dataset.shape.columns.into_iter().map(heading).collect_view()}</tr>
                </thead>
                <tbody>{move || rows.read().iter().map(&row).collect_view()}</tbody>
            </table>
        </div>
    }
}

#[component]
pub fn PagedRows(dataset: Dataset) -> impl IntoView {
    let (total, limit) = (dataset.shape.row_count, (PAGE_CELLS / dataset.shape.columns.len().max(1)).min(100));
    let offset = RwSignal::new(0);
    let place =
        move || format!("{}–{} of {}", offset.get() + 1, total.min(offset.get() + limit), counted_large(total, "row"));
    view! {
        <Rows dataset offset limit editable=true />
        <footer class="data-pages">
            <span role="status">{place}</span>
            <IconButton
                icon=icons::LuChevronLeft
                label="Earlier rows"
                on_press=move |()| offset.update(|at| *at = at.saturating_sub(limit))
            />
            <IconButton
                icon=icons::LuChevronRight
                label="Later rows"
                on_press=move |()| offset.update(|at| *at += if *at + limit < total { limit } else { 0 })
            />
        </footer>
    }
}
