//! Making charts and tables by hand, and computing them again from a newer file.

use serde_json::{Value, json};

use super::{artifacts, datasets};
use crate::domain::artifact::{Artifact, Draft, Pick};
use crate::domain::chart::{ChartData, ChartKind, Look};
use crate::domain::dataset::{Dataset, Reading, Refreshed};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, DatasetId, ThreadId};
use crate::domain::kind::Kind;
use crate::domain::query::{Query, Source};
use crate::server::dataset::editions::{self, Edition, Next, Origin};
use crate::server::dataset::{figures, query};
use crate::server::{Caller, off_thread, store};

/// A new chart, or the next version of the one whose numbers it has.
pub async fn save_chart(caller: &Caller, thread: ThreadId, data: ChartData, look: Look) -> AppResult<Artifact> {
    let chart = figures::composed(&mut caller.begin().await?, thread, data.clone(), look).await?;
    let draft = off_thread(move || chart.checked().map(|chart| chart.draft())).await?.map_err(AppError::Invalid)?;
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
    let outcome = query::run(&mut caller.begin().await?, thread, query).await?;
    let title = Some(look.title).filter(|title| !title.trim().is_empty());
    artifacts::create(caller, thread, figures::table(&outcome, title, &look.omitted)?).await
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
    if is_same(&payload, &latest.payload, &dataset) {
        return Ok(Refreshed::Same(dataset.title()));
    }
    let next = |latest: Artifact| Ok(Draft { payload, ..latest.into_draft() });
    artifacts::add_version(caller, id, Some(latest.version), next).await.map(|_| Refreshed::Changed)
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
    let turn = datasets::turn_to_read().await?;
    let file = store::datasets::file(&mut caller.begin().await?, dataset.id).await?;
    let (shape, recipe, names) = (dataset.shape.clone(), origin.recipe.clone(), query.column_names());
    let reading = off_thread(move || editions::corrected(&file, &shape, &recipe, &names)).await?;
    drop(turn);
    if reading == dataset.shape.chosen {
        return Ok(dataset);
    }
    datasets::read_again(caller, dataset.id, Some(thread), reading).await
}

async fn computed(caller: &Caller, latest: &Artifact, query: Query) -> AppResult<Value> {
    let tx = &mut caller.begin().await?;
    let look = Look::read(ChartKind::default(), &latest.payload);
    Ok(match latest.kind() {
        Some(Kind::Chart(kind)) => {
            let chart = figures::chart(tx, latest.thread_id, query, Look { kind, ..look }).await?;
            chart.checked().map_err(AppError::Invalid)?.payload()
        }
        _ => figures::table(&query::run(tx, latest.thread_id, query).await?, None, &look.omitted)?.payload,
    })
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
