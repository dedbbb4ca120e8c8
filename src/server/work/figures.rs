//! Making charts and tables by hand, and computing them again from a newer file.

use serde_json::{Value, json};

use super::{artifacts, datasets, queries};
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::{Artifact, Draft, Pick};
use crate::domain::data::chart::{Chart, ChartData, ChartKind, ChartPreview, Look};
use crate::domain::data::dataset::{Dataset, Reading, Refreshed};
use crate::domain::data::query::{Query, Source};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, DatasetId, ThreadId};
use crate::server::app::Caller;
use crate::server::dataset::editions::{self, Edition, Next, Origin};
use crate::server::dataset::figures;
use crate::server::runtime::internal;
use crate::server::{render, store};

/// A query's chart, which fits its look.
pub async fn chart(caller: &Caller, thread: ThreadId, query: Query, look: Look) -> AppResult<Chart> {
    let query = figures::charted(query, &look);
    queries::run(caller, thread, query, |outcome| figures::chart(outcome, look)?.checked().map_err(AppError::Invalid))
        .await
}

/// What the chart controls describe. It is not checked against its look yet.
async fn composed(caller: &Caller, thread: ThreadId, data: ChartData, look: Look) -> AppResult<Chart> {
    match data {
        ChartData::Query(query) => {
            let query = figures::charted(*query, &look);
            queries::run(caller, thread, query, |outcome| figures::chart(outcome, look)).await
        }
        ChartData::Of(pick) => {
            let permit = caller.app.permits.drawings.take(caller.user).await?;
            let artifact = store::artifacts::within(&mut caller.snapshot().await?, thread, pick).await?;
            let artifact = artifact.ok_or_else(|| AppError::not_found("chart"))?;
            permit.run(move || Ok(Chart { look, ..Chart::of(&artifact).map_err(AppError::Invalid)? })).await?
        }
    }
}

pub async fn preview(caller: &Caller, thread: ThreadId, data: ChartData, look: Look) -> AppResult<ChartPreview> {
    let chart = composed(caller, thread, data, look).await?;
    let series = chart.series.iter().map(|series| series.name.clone()).collect();
    let notes = chart.source.iter().flat_map(|source| source.notes.clone()).collect();
    let draw = move || chart.checked().map(|chart| render::chart::Drawn::of(&chart, &[]).responsive(None));
    let html = caller.app.permits.drawings.take(caller.user).await?.run(draw).await?;
    Ok(ChartPreview { series, notes, html })
}

/// A new chart, or the next version of the one whose numbers it has.
pub async fn save_chart(caller: &Caller, thread: ThreadId, data: ChartData, look: Look) -> AppResult<Artifact> {
    let chart = composed(caller, thread, data.clone(), look).await?;
    let draft = caller.compute(move || chart.checked().map(|chart| chart.draft())).await?.map_err(AppError::Invalid)?;
    match data {
        ChartData::Query(_) => artifacts::create(caller, thread, draft).await,
        ChartData::Of(Pick { id, version }) => {
            // A rename stands until the chart's own title is changed.
            let next = |latest: Artifact| {
                let title = if latest.payload["title"] == draft.payload["title"] { latest.title } else { draft.title };
                Ok(Draft { title, ..draft })
            };
            artifacts::add_version(caller, id, version, next).await
        }
    }
}

/// It has the series that the chart beside its controls has.
pub async fn save_table(caller: &Caller, thread: ThreadId, query: Query, look: Look) -> AppResult<Artifact> {
    let title = Some(look.title).filter(|title| !title.trim().is_empty());
    let draft =
        queries::run(caller, thread, query, move |outcome| figures::table(&outcome, title, &look.omitted)).await?;
    artifacts::create(caller, thread, draft).await
}

/// Reads a dataset's file in another way, and computes again what was made from it. In a task, so that a caller
/// who hangs up leaves no chart with the numbers from before.
pub async fn correct(caller: &Caller, id: DatasetId, thread: Option<ThreadId>, reading: Reading) -> AppResult<Dataset> {
    let caller = caller.clone();
    let correct = async move {
        let dataset = datasets::read_again(&caller, id, thread, reading).await?;
        let made = store::artifacts::made_from(&mut caller.snapshot().await?, &dataset).await?;
        for artifact in made {
            match follow_correction(&caller, artifact, &dataset).await {
                // It has been changed or deleted meanwhile.
                Err(AppError::Conflict(_) | AppError::NotFound(_)) => {}
                outcome => outcome?,
            }
        }
        Ok(dataset)
    };
    tokio::spawn(correct).await.map_err(internal)?
}

/// One whose query no longer works keeps its numbers, and says so wherever it is shown.
async fn follow_correction(caller: &Caller, id: ArtifactId, dataset: &Dataset) -> AppResult<()> {
    const OUTDATED: &str = "Out of date:";
    let latest = store::artifacts::get(&mut caller.snapshot().await?, Pick::latest(id)).await?;
    let Some(mut source) = Source::of(&latest.payload) else { return Ok(()) };
    let payload = match computed(caller, &latest, Query { dataset_id: json!(dataset.id), ..source.query.clone() }).await
    {
        Err(AppError::Invalid(why) | AppError::TooLarge(why)) => {
            source.notes.retain(|note| !note.starts_with(OUTDATED));
            source
                .notes
                .insert(0, format!("{OUTDATED} its file is now read in a way that this query does not fit. {why}"));
            let mut payload = latest.payload.clone();
            payload["source"] = json!(source);
            payload
        }
        computed => computed?,
    };
    store_if_changed(caller, &latest, payload, dataset).await.map(drop)
}

async fn store_if_changed(
    caller: &Caller,
    latest: &Artifact,
    payload: Value,
    dataset: &Dataset,
) -> AppResult<Refreshed> {
    if is_same(&payload, &latest.payload, dataset) {
        return Ok(Refreshed::Same(dataset.title()));
    }
    let next = |latest: Artifact| Ok(Draft { payload, ..latest.into_draft() });
    artifacts::add_version(caller, latest.id, Some(latest.version), next).await.map(|_| Refreshed::Changed)
}

/// Runs its query on the `picked` dataset, or else on the next edition of its own. Where later files of other
/// names could be meant, it `may_ask`, and otherwise keeps to its own.
pub async fn refresh(
    caller: &Caller,
    id: ArtifactId,
    picked: Option<DatasetId>,
    may_ask: bool,
) -> AppResult<Refreshed> {
    let mut tx = caller.begin().await?;
    let latest = store::artifacts::get(&mut tx, Pick::latest(id)).await?;
    let source =
        Source::of(&latest.payload).ok_or_else(|| AppError::invalid("This artifact was not made from a dataset."))?;
    let listed = store::datasets::of_thread(&mut tx, latest.thread_id).await?;
    drop(tx);
    let origin = Origin::of(&source, &listed);
    let edition = match (picked, origin.next()) {
        (Some(id), _) => origin
            .picked(listed.iter().find(|dataset| dataset.has_id(id)).ok_or_else(|| AppError::not_found("dataset"))?),
        (None, Next::Is(edition)) => edition,
        (None, Next::MayBe(own)) if !may_ask => Edition::Dataset(own),
        (None, Next::MayBe(own)) => {
            return Ok(Refreshed::Asks { why: format!("There is no newer {}.", own.name), choices: origin.choices() });
        }
        (None, Next::Unknown(why)) => {
            return match (origin.choices(), origin.own) {
                (choices, None) if choices.is_empty() => Err(AppError::NotFound(format!("{why} Upload it again."))),
                (choices, _) if may_ask => Ok(Refreshed::Asks { why, choices }),
                (_, None) => Err(AppError::NotFound(format!("{why} Upload it again, or give a dataset_id."))),
                (_, Some(_)) => Err(AppError::Conflict(format!("{why} Give the dataset_id of the one to use."))),
            };
        }
    };
    let dataset = as_corrected(caller, latest.thread_id, &origin, edition, &source.query).await?;
    let payload = computed(caller, &latest, Query { dataset_id: json!(dataset.id), ..source.query.clone() }).await?;
    store_if_changed(caller, &latest, payload, &dataset).await
}

/// The edition as a dataset, with the user's corrections applied again.
async fn as_corrected(
    caller: &Caller,
    thread: ThreadId,
    origin: &Origin<'_>,
    edition: Edition<'_>,
    query: &Query,
) -> AppResult<Dataset> {
    let Reading { sheet, table, .. } = origin.recipe.clone();
    let dataset = match edition {
        Edition::Dataset(dataset) => dataset.clone(),
        Edition::Within(file) => {
            datasets::add_part(caller, thread, file.id, Reading { sheet, table, ..Reading::default() }).await?
        }
    };
    if !editions::lacks(&dataset.shape, &origin.recipe) {
        return Ok(dataset);
    }
    let permit = datasets::turn_to_read(caller).await?;
    let file = store::datasets::file(&mut caller.begin().await?, dataset.id).await?;
    let (shape, recipe, names) = (dataset.shape.clone(), origin.recipe.clone(), query.column_names());
    let reading = permit.run(move || editions::corrected(&file, &shape, &recipe, &names)).await?;
    if reading == dataset.shape.chosen {
        return Ok(dataset);
    }
    datasets::read_again(caller, dataset.id, Some(thread), reading).await
}

async fn computed(caller: &Caller, latest: &Artifact, query: Query) -> AppResult<Value> {
    let (thread, look) = (latest.thread_id, Look::read(ChartKind::default(), &latest.payload));
    match latest.kind() {
        Some(Kind::Chart(kind)) => {
            let chart = chart(caller, thread, query, Look { kind, ..look }).await?;
            caller.compute(move || chart.payload()).await
        }
        _ => {
            queries::run(caller, thread, query, move |outcome| {
                Ok(figures::table(&outcome, None, &look.omitted)?.payload)
            })
            .await
        }
    }
}

/// Whether they show the same, from the same dataset. How that was read shows only in the numbers and notes.
fn is_same(now: &Value, before: &Value, dataset: &Dataset) -> bool {
    let shown = |payload: &Value| {
        let Source { dataset_id, description, notes, .. } = Source::of(payload)?;
        let mut fields = payload.as_object()?.clone();
        fields.remove("source");
        Some((fields, description, notes, dataset.has_id(dataset_id)))
    };
    shown(now) == shown(before)
}
