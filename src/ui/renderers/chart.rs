//! A chart with the numbers behind it, or a table, and where those numbers came from.

use icondata_lu as icons;
use leptos::prelude::*;

use super::faces::Faces;
use crate::api::datasets::refresh_artifact;
use crate::domain::artifact::Artifact;
use crate::domain::chart::Chart;
use crate::domain::query::Source;
use crate::domain::table::Table;
use crate::ui::panel::Viewer;
use crate::ui::widgets::{Grid, Icon};

pub fn view(artifact: Artifact, svg: String) -> AnyView {
    let source = source(&artifact);
    view! {
        <Faces
            names=["Chart", "Data"]
            second=move || Chart::of(&artifact).ok().map(|chart| view! { <Grid table=chart.table() /> })
        >
            <div class="scroll chart-stage" inner_html=svg></div>
        </Faces>
        {source}
    }
    .into_any()
}

pub fn table(artifact: &Artifact) -> AnyView {
    view! {
        <Grid table=Table::read(&artifact.payload).unwrap_or_default() />
        {source(artifact)}
    }
    .into_any()
}

fn source(artifact: &Artifact) -> Option<AnyView> {
    let (id, caption) = (artifact.id, Source::of(&artifact.payload)?.caption());
    let is_current = RwSignal::new(false);
    let refresh = use_context::<Viewer>().filter(|_| artifact.version == artifact.latest_version).map(|viewer| {
        let refresh = move |_| {
            viewer.tasks.attempt(async move {
                let has_changed = refresh_artifact(id).await?;
                is_current.try_set(!has_changed);
                if has_changed { viewer.show_latest(id).await } else { Ok(()) }
            });
        };
        view! {
            <span role="status">{move || is_current.get().then_some("Up to date")}</span>
            <button
                type="button"
                class="button small"
                title="Compute it again from the newest upload of this file"
                on:click=refresh
            >
                <Icon icon=icons::LuRefreshCw />
                "Refresh"
            </button>
        }
    });
    Some(
        view! {
            <footer class="data-source">
                <Icon icon=icons::LuDatabase />
                <p dir="auto">{caption}</p>
                {refresh}
            </footer>
        }
        .into_any(),
    )
}
