//! Making a chart or a table of a dataset, with no model.

use leptos::prelude::*;
use serde_json::json;

use super::chart_form::ChartForm;
use crate::api::datasets::save_table;
use crate::domain::artifact::Pick;
use crate::domain::data::chart::{ChartData, ChartKind, Look};
use crate::domain::data::dataset::{Column, ColumnType, Dataset};
use crate::domain::data::query::{Aggregate, Function, Order, PERIODS, Query};
use crate::domain::ids::DatasetId;
use crate::domain::text::capitalised;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::choice;

/// Columns are by their place in the dataset.
#[derive(Clone, Copy)]
struct Picks {
    along: usize,
    period: &'static str,
    /// With none, rows are counted.
    value: Option<usize>,
    /// With none, each row is a point.
    function: Option<Function>,
    split: Option<usize>,
    /// How many of the largest groups to keep.
    top: Option<usize>,
}

impl Picks {
    fn likely(columns: &[Column]) -> Self {
        let first = |wanted| columns.iter().position(|column| column.column_type == wanted);
        let along = first(ColumnType::Date).or(first(ColumnType::Text)).unwrap_or(0);
        let value = (0..columns.len()).find(|nth| *nth != along && columns[*nth].column_type == ColumnType::Number);
        Self { along, period: "month", value, function: Some(Function::Sum), split: None, top: None }
    }

    fn query(self, dataset: DatasetId, columns: &[Column]) -> Query {
        let name = |nth: usize| columns[nth].name.clone();
        let query =
            Query { dataset_id: json!(dataset), split_by: self.split.map(name), limit: self.top, ..Query::default() };
        let sort = |column: String| Vec::from_iter(self.top.map(|_| Order { column, descending: true }));
        let function = match (self.value, self.function) {
            (Some(value), None) => {
                return Query { columns: vec![name(self.along), name(value)], sort: sort(name(value)), ..query };
            }
            (Some(_), Some(function)) => function,
            (None, _) => Function::Count,
        };
        let is_date = columns[self.along].column_type == ColumnType::Date;
        Query {
            group_by: vec![if is_date { format!("{}({})", self.period, name(self.along)) } else { name(self.along) }],
            aggregates: vec![Aggregate { function, column: self.value.map(name), label: None }],
            sort: sort(function.name()),
            ..query
        }
    }
}

#[component]
pub fn Builder(dataset: Dataset) -> impl IntoView {
    let Workspace { data, thread, viewer, tasks, .. } = Workspace::of_page();
    let (thread, id) = (thread.get_untracked()?, dataset.id);
    let picks = RwSignal::new(Picks::likely(&dataset.shape.columns));
    let columns = StoredValue::new(dataset.shape.columns);
    let query = Memo::new(move |_| picks.get().query(id, &columns.read_value()));
    let is_date = move || columns.read_value()[picks.get().along].column_type == ColumnType::Date;
    let look = RwSignal::new(Look {
        kind: if untrack(is_date) { ChartKind::Line } else { ChartKind::Bar },
        ..Look::default()
    });

    let named = move || {
        columns.with_value(|columns| columns.iter().map(|column| column.name.clone()).enumerate().collect::<Vec<_>>())
    };
    let or_none = move |none: &str| {
        [(None, none.to_owned())].into_iter().chain(named().into_iter().map(|(nth, name)| (Some(nth), name))).collect()
    };
    let periods = || PERIODS.map(|period| (period, capitalised(&period.replace('_', " ")))).into();
    let functions = || {
        Function::ALL
            .map(|function| (Some(function), capitalised(&function.name())))
            .into_iter()
            .chain([(None, "Each row as it is".into())])
            .collect()
    };
    let tops = [None, Some(5), Some(10), Some(25)]
        .map(|top| (top, top.map_or("All".into(), |top| format!("The largest {top}"))));
    let show = move |id| {
        data.open.set(None);
        viewer.open(Pick::latest(id));
    };
    let as_table = move |_| {
        tasks.attempt_alone(
            async move { save_table(thread, query.get_untracked(), look.get_untracked()).await.map(show) },
        )
    };
    Some(view! {
        <ChartForm
            thread
            data=Signal::derive(move || ChartData::Query(Box::new(query.get())))
            look
            action="Create chart"
            on_saved=show
            actions=move || {
                view! {
                    <button type="button" class="button" on:click=as_table>
                        "Create table"
                    </button>
                }
            }
        >
            {choice("Labels", named(), move || picks.get().along, move |along| picks.write().along = along)}
            <Show when=move || {
                is_date() && picks.get().function.is_some()
            }>
                {choice("Period", periods(), move || picks.get().period, move |period| picks.write().period = period)}
            </Show>
            {choice(
                "Values",
                or_none("Number of rows"),
                move || picks.get().value,
                move |value| picks.write().value = value,
            )}
            <Show when=move || {
                picks.get().value.is_some()
            }>
                {choice(
                    "Summary",
                    functions(),
                    move || picks.get().function,
                    move |function| picks.write().function = function,
                )}
            </Show>
            {choice(
                "A series for each",
                or_none("One series"),
                move || picks.get().split,
                move |split| picks.write().split = split,
            )}
            {choice("Labels to keep", tops.into(), move || picks.get().top, move |top| picks.write().top = top)}
        </ChartForm>
    })
}
