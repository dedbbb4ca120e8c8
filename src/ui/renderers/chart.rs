//! A chart, and the numbers behind it.

use leptos::prelude::*;

use super::faces::Faces;
use crate::domain::artifact::Artifact;
use crate::domain::chart::{Chart, ChartKind};

pub fn view(kind: ChartKind, artifact: Artifact, svg: String) -> AnyView {
    view! {
        <Faces names=["Chart", "Data"] second=move || Chart::read(kind, &artifact.payload).ok().map(table)>
            <div class="scroll chart-stage" inner_html=svg></div>
        </Faces>
    }
    .into_any()
}

fn table(chart: Chart) -> impl IntoView {
    let heading = |name: &str| view! { <th scope="col">{name.to_owned()}</th> };
    let row = |(index, label): (usize, &String)| {
        let cells = chart.series.iter().map(|series| view! { <td>{series.values[index]}</td> }).collect_view();
        view! {
            <tr>
                <th scope="row">{label.clone()}</th>
                {cells}
            </tr>
        }
    };
    let first = if chart.x_axis_title.is_empty() { "Name" } else { &chart.x_axis_title };
    let headings =
        [first].into_iter().chain(chart.series.iter().map(|series| &*series.name)).map(heading).collect_view();
    let rows = chart.labels.iter().enumerate().map(row).collect_view();
    view! {
        <div class="scroll">
            <table class="data-table">
                <thead>
                    <tr>{headings}</tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
}
