//! A table that sorts and filters. Only the rows in view are in the page.

use icondata_lu as icons;
use leptos::prelude::*;

use super::Icon;
use crate::domain::data::table::{Format, Table, text};
use crate::domain::text::counted_large;

/// In pixels, as in `style/grid.css`.
const ROW_HEIGHT: usize = 32;
/// More than a tall screen shows, with some to spare on either side.
const WINDOW: usize = 90;
const STEP: usize = 10;

/// What a reader of some numbers should know about them.
pub fn notes(notes: Vec<String>) -> Option<AnyView> {
    let items = notes.iter().map(|note| view! { <li dir="auto">{note.clone()}</li> }).collect_view();
    let list = view! { <ul class="number-notes" aria-label="Notes on the numbers" tabindex="0">{items}</ul> };
    (!notes.is_empty()).then(|| list.into_any())
}

/// With `on_pick` it offers to pick a number, and gives its row and its column.
#[component]
pub fn Grid(table: Table, #[prop(optional_no_strip)] on_pick: Option<Callback<(usize, usize)>>) -> impl IntoView {
    let (total, formats) = (table.rows.len(), StoredValue::new(table.formats()));
    let table = StoredValue::new(table);
    let (filter, sort, scrolled) =
        (RwSignal::new(String::new()), RwSignal::new(None::<(usize, bool)>), RwSignal::new(0));
    let is_picking = RwSignal::new(false);
    let order = Memo::new(move |_| table.read_value().arranged(&filter.read(), sort.get()));
    let count = move || order.read().len();
    let first = Memo::new(move |_| {
        ((scrolled.get() / ROW_HEIGHT / STEP).saturating_sub(1) * STEP).min(count().saturating_sub(WINDOW))
    });

    let heading = move |(nth, name): (usize, String)| {
        let descends = move || sort.get().filter(|(column, _)| *column == nth).map(|(_, descends)| descends);
        let next = move |_| sort.set((untrack(descends) != Some(true)).then(|| (nth, untrack(descends).is_some())));
        let format = formats.read_value()[nth].clone();
        // Widths must not follow the rows that happen to be in view.
        let cells = table.with_value(|table| {
            table.rows.iter().step_by(total / 500 + 1).map(|row| format.show(&row[nth]).chars().count()).max()
        });
        // A long heading wraps, so it needs the room of its longest word, or of a third of it.
        let word = name.split(' ').map(|word| word.chars().count()).max().unwrap_or(0).max(name.chars().count() / 3);
        let width = cells.unwrap_or(0).max(word + 2).clamp(5, 41) + 3;
        view! {
            <th
                scope="col"
                class:number=format.is_numeric
                style:width=format!("{width}ch")
                aria-sort=move || descends().map(|down| if down { "descending" } else { "ascending" })
            >
                <button type="button" on:click=next>
                    <span dir="auto">{name}</span>
                    <Icon icon=Signal::derive(move || {
                        if descends() == Some(true) { icons::LuArrowDown } else { icons::LuArrowUp }
                    }) />
                </button>
            </th>
        }
    };
    let row = move |(place, index): (usize, usize)| {
        let cell = |(column, (cell, format)): (usize, (&serde_json::Value, Format))| {
            let (exact, shown) = (text(cell), format.show(cell));
            let title = (exact.len() > 30 || !shown.starts_with(&exact)).then_some(exact);
            let pick = move |_| {
                is_picking.set(false);
                on_pick.into_iter().for_each(|on_pick| on_pick.run((index, column)));
            };
            let content = match is_picking.get_untracked() && !cell.is_null() {
                true => view! { <button type="button" class="cell-pick" on:click=pick>{shown}</button> }.into_any(),
                false => shown.into_any(),
            };
            view! {
                <td class:number=format.is_numeric title=title>
                    {content}
                </td>
            }
        };
        let cells = table
            .with_value(|table| table.rows[index].iter().zip(formats.get_value()).enumerate().map(cell).collect_view());
        view! { <tr aria-rowindex=place + 2>{cells}</tr> }
    };
    let window = move || {
        is_picking.track();
        order.read().iter().copied().enumerate().skip(first.get()).take(WINDOW).collect::<Vec<_>>()
    };
    let picker = on_pick.map(|_| {
        view! {
            <button
                type="button"
                class="button small"
                title="Put a cell in the document, as a figure that follows this table"
                aria-pressed=move || is_picking.get().to_string()
                on:click=move |_| is_picking.set(!is_picking.get_untracked())
            >
                "Use a number"
            </button>
        }
    });
    let spacer = |rows: Signal<usize>| view! { <tr class="spacer" aria-hidden="true" style:height=move || format!("{}px", rows.get() * ROW_HEIGHT)></tr> };
    let status = move || {
        let all = counted_large(total, "row");
        if is_picking.get() {
            "Pick a cell".into()
        } else if count() == total {
            all
        } else {
            format!("{} of {all}", count())
        }
    };
    view! {
        <div class="grid-bar">
            <label class="search">
                <Icon icon=icons::LuSearch />
                <input
                    type="search"
                    aria-label="Filter rows"
                    placeholder="Filter rows"
                    on:input=move |event| filter.set(event_target_value(&event))
                />
            </label>
            <span role="status">{status}</span>
            {picker}
        </div>
        <div
            class="scroll"
            tabindex="0"
            role="group"
            aria-label="Rows"
            on:scroll=move |event| scrolled.set(event_target::<web_sys::Element>(&event).scroll_top().max(0) as usize)
        >
            <table class="data-table grid" aria-rowcount=move || count() + 1>
                <thead>
                    <tr aria-rowindex="1">
                        {table
                            .with_value(|table| table.columns.clone())
                            .into_iter()
                            .enumerate()
                            .map(heading)
                            .collect_view()}
                    </tr>
                </thead>
                <tbody>
                    {spacer(first.into())} <For each=window key=move |row| (*row, is_picking.get_untracked()) children=row />
                    {spacer(Signal::derive(move || count().saturating_sub(first.get() + WINDOW)))}
                </tbody>
            </table>
        </div>
    }
}
