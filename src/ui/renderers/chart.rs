//! A chart with the numbers behind it, or a table.

use leptos::prelude::*;

use super::faces::Faces;
use super::provenance::footer;
use crate::domain::artifact::{Artifact, Pick};
use crate::domain::data::chart::Chart;
use crate::domain::data::table::Table;
use crate::domain::document::number::Number;
use crate::domain::error::AppError;
use crate::ui::state::canvas::Insertion;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::Grid;

pub fn view(artifact: Artifact, svg: String) -> AnyView {
    let source = footer(&artifact);
    view! {
        <Faces
            names=["Chart", "Data"]
            second=move || Chart::of(&artifact).ok().map(|chart| grid(&artifact, chart.table()))
        >
            <div class="scroll chart-stage" inner_html=svg></div>
        </Faces>
        {source}
    }
    .into_any()
}

pub fn table(artifact: &Artifact) -> AnyView {
    view! {
        {grid(artifact, Table::read(&artifact.payload).unwrap_or_default())}
        {footer(artifact)}
    }
    .into_any()
}

/// In a chat, a cell of the latest version can be picked for the document.
fn grid(artifact: &Artifact, table: Table) -> AnyView {
    let workspace = use_context::<Workspace>().filter(|_| artifact.version == artifact.latest_version);
    let (pick, cells) = (Pick::latest(artifact.id), StoredValue::new(table.clone()));
    let on_pick = workspace.map(|workspace| {
        Callback::new(move |(row, column)| match Number::of_cell(pick, &cells.read_value(), row, column) {
            Ok(number) => {
                workspace.canvas.to_insert.set(Some(Insertion::Words(number.markdown())));
                workspace.canvas.show_document();
            }
            Err(why) => workspace.tasks.attempt(async { Err(AppError::Invalid(why)) }),
        })
    });
    view! { <Grid table on_pick /> }.into_any()
}
