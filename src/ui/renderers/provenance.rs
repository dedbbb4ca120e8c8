//! Where the numbers of a chart, a table or an app came from, and Refresh.

use icondata_lu as icons;
use leptos::prelude::*;

use super::working::QueryButton;
use crate::api::datasets::refresh_artifact;
use crate::domain::artifact::{Artifact, Pick, data};
use crate::domain::data::dataset::Refreshed;
use crate::domain::data::query::Source;
use crate::domain::ids::DatasetId;
use crate::domain::text::{counted, listed};
use crate::ui::state::viewer::Viewer;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Icon, later_files, notes};

pub fn footer(artifact: &Artifact) -> Option<AnyView> {
    let (id, sources) = (artifact.id, data::sources(artifact));
    let (first_name, first) = sources.first()?;
    let viewer = use_context::<Viewer>().filter(|_| artifact.version == artifact.latest_version);
    let (outcome, is_busy) = (RwSignal::new(None), RwSignal::new(false));
    // What Refresh found holds only until the next upload.
    if let Some(Workspace { data, .. }) = use_context() {
        Effect::new(move || {
            data.track();
            outcome.set(None);
        });
    }
    // A query of several files may ask about each.
    let (answers, moves_on) = (StoredValue::new(Vec::new()), StoredValue::new(None));
    let refresh = move |picked: Option<DatasetId>, moves: Option<bool>| {
        let Some(viewer) = viewer else { return };
        match picked {
            Some(id) => answers.write_value().push(id),
            None => {
                answers.set_value(Vec::new());
                moves_on.set_value(moves);
            }
        }
        is_busy.set(true);
        viewer.tasks.attempt(async move {
            let refreshed = refresh_artifact(id, answers.get_value(), moves_on.get_value()).await;
            if refreshed.is_err() {
                answers.try_update_value(Vec::pop);
            }
            is_busy.try_set(false);
            outcome.try_set(refreshed.clone().ok());
            if refreshed? == Refreshed::Changed { viewer.show_latest(id).await } else { Ok(()) }
        });
    };
    let question = move || {
        let Some(Refreshed::Asks { why, choices }) = outcome.get() else { return None };
        let choice = |(dataset, title): (DatasetId, String)| {
            view! {
                <button type="button" class="button small" dir="auto" disabled=is_busy on:click=move |_| refresh(Some(dataset), None)>
                    {title}
                </button>
            }
        };
        Some(view! {
            <div class="doubt" role="group" aria-label="File to use">
                <p dir="auto" role="status">{why} " Which file should it use?"</p>
                {choices.into_iter().map(choice).collect_view()}
            </div>
        })
    };
    let offer = move || match outcome.get() {
        Some(Refreshed::Offers(offers)) => Some(later_files(offers, is_busy, move |moves| refresh(None, Some(moves)))),
        _ => None,
    };
    let status = move || match outcome.get() {
        Some(Refreshed::Same(title)) => Some(format!("Up to date with {title}")),
        _ => None,
    };
    let button = viewer.map(|_| {
        view! {
            <span role="status">{status}</span>
            <button
                type="button"
                class="button small edits"
                title="Compute it again from the newest uploads of its files"
                aria-busy=move || is_busy.get().to_string()
                on:click=move |_| if !is_busy.get_untracked() { refresh(None, None) }
            >
                <Icon icon=icons::LuRefreshCw />
                "Refresh"
            </button>
        }
    });
    let (pick, is_latest) = (Pick::at(id, artifact.version), viewer.is_some());
    let working = if first_name.is_empty() {
        let query = use_context::<Viewer>().map(|viewer| view! { <QueryButton viewer pick is_latest /> });
        view! { <p dir="auto">{first.caption()}</p> {query} }.into_any()
    } else {
        of_app(artifact, &sources)
    };
    let mut noted = Vec::new();
    for note in sources.into_iter().flat_map(|(_, source)| source.notes) {
        noted.extend((!noted.contains(&note)).then_some(note));
    }
    let footer = view! {
        <footer class="data-source">
            <Icon icon=icons::LuDatabase />
            {working}
            {button}
            {question}
            {offer}
            {notes(noted)}
        </footer>
    };
    Some(footer.into_any())
}

/// What each of an app's queries is, and gives.
fn of_app(artifact: &Artifact, sources: &[(&str, Source)]) -> AnyView {
    let mut files: Vec<_> = sources.iter().flat_map(|(_, source)| source.parts()).map(|part| part.dataset).collect();
    files.sort();
    files.dedup();
    let query = |(name, source): &(&str, Source)| {
        let gives = data::describe(&artifact.payload[data::KEY][name]);
        view! {
            <dt dir="auto"><code>{format!("tandem.data.{name}")}</code> " has " {gives}</dt>
            <dd><pre tabindex="0">{source.query.sql.clone().unwrap_or_else(|| source.caption())}</pre></dd>
        }
    };
    let count = if sources.len() == 1 { counted(1, "query") } else { format!("{} queries", sources.len()) };
    view! {
        <details>
            <summary dir="auto">{format!("{count} of {}", listed(&files))}</summary>
            <dl>{sources.iter().map(query).collect_view()}</dl>
        </details>
    }
    .into_any()
}
