//! Some of a dataset's rows, under its columns and their types.

use icondata_lu as icons;
use leptos::prelude::*;
use serde_json::Value;

use super::reading::Corrector;
use crate::api::datasets::dataset_rows;
use crate::domain::data::dataset::{Column, ColumnType, Dataset, Format};
use crate::domain::data::table::{readable, text};
use crate::domain::text::{counted_large, shorten};
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::{IconButton, select};

const PAGE_CELLS: usize = 10_000;

/// Years and ids are written with no commas.
fn is_amount<'a>(name: &str, mut cells: impl Iterator<Item = &'a Value>) -> bool {
    let is_id =
        name.to_lowercase().split([' ', '_', '.']).any(|word| ["id", "no", "nr", "code", "zip"].contains(&word));
    !is_id && cells.any(|cell| cell.is_number() && cell.as_i64().is_none_or(|whole| !(1800..2200).contains(&whole)))
}

/// Where it is `editable`, each column's type can be corrected.
#[component]
pub fn Rows(dataset: Dataset, #[prop(into)] offset: Signal<usize>, limit: usize, editable: bool) -> impl IntoView {
    let (id, rows, corrector) = (dataset.id, RwSignal::new(Vec::new()), Corrector::new(&dataset));
    Effect::new(move || {
        let request = dataset_rows(id, offset.get(), limit);
        Tasks::new().attempt(async move { request.await.map(|loaded| rows.set(loaded)) });
    });
    let columns = dataset.shape.columns.clone();
    let heading = move |Column { name, column_type, format, unit, .. }| {
        let (column, formats) = (name.clone(), Format::ALL.map(|format| (format, format.label().to_owned())).into());
        let shown_unit = Option::as_ref(&unit).filter(|_| editable).map(|unit| format!(" ({unit})"));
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
                <span dir="auto">{name} {shown_unit}</span>
                {kind}
            </th>
        }
    };
    let body = move || {
        let rows = rows.read();
        let is_grouped = |(nth, column): (usize, &Column)| {
            editable && is_amount(&column.name, rows.iter().filter_map(|row: &Vec<Value>| row.get(nth)))
        };
        let grouped: Vec<_> = columns.iter().enumerate().map(is_grouped).collect();
        let cell = |(nth, cell): (usize, &Value)| {
            let (exact, shown) = (text(cell), shorten(&readable(cell, grouped[nth]), 200));
            let title = (cell.is_number() && shown.replace(',', "") != exact).then_some(exact);
            view! {
                <td class:number=columns[nth].column_type == ColumnType::Number title=title>
                    {shown}
                </td>
            }
        };
        let fits = |row: &&Vec<Value>| row.len() == columns.len();
        rows.iter()
            .filter(fits)
            .map(|row| view! { <tr>{row.iter().enumerate().map(cell).collect_view()}</tr> })
            .collect_view()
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
                <tbody>{body}</tbody>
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
