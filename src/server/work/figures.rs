//! Computing charts, tables and the data of apps, and making the first two by hand.

use serde_json::{Map, Value};

use super::{artifacts, queries};
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::{Artifact, Draft, Pick, data};
use crate::domain::data::chart::{Chart, ChartData, ChartKind, ChartPreview, Look};
use crate::domain::data::query::Query;
use crate::domain::data::table::FORMATS;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::domain::limits;
use crate::domain::text::{one_line, shorten};
use crate::server::app::Caller;
use crate::server::dataset::figures;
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

/// The payload of its next version, with the numbers of this query.
pub(super) async fn computed(caller: &Caller, latest: &Artifact, query: Query) -> AppResult<Value> {
    let (thread, look) = (latest.thread_id, Look::read(ChartKind::default(), &latest.payload));
    match latest.kind() {
        Some(Kind::Chart(kind)) => {
            let chart = chart(caller, thread, query, Look { kind, ..look }).await?;
            caller.compute(move || chart.payload()).await
        }
        _ => {
            let earlier = latest.payload.get(FORMATS).map_or(Value::Null, |_| latest.payload.clone());
            let table = move |outcome| {
                let mut payload = figures::table(&outcome, None, &look.omitted)?.payload;
                let formats = figures::formats(&outcome, &earlier, Default::default())?;
                if !formats.is_empty() {
                    payload[FORMATS] = serde_json::json!(formats);
                }
                Ok(payload)
            };
            queries::run(caller, thread, query, table).await
        }
    }
}

/// The result of each of an app's queries, by its name.
pub async fn app_data(caller: &Caller, thread: ThreadId, named: Vec<(String, Query)>) -> AppResult<Map<String, Value>> {
    limits::APP_QUERIES.check(named.len())?;
    let (mut tables, mut bytes) = (Map::new(), 0);
    for (name, query) in named {
        if !data::is_name(&name) {
            let name = shorten(&one_line(&name), 80);
            return Err(AppError::Invalid(format!(
                "“{name}” cannot name a query. Use letters, digits and _, as in by_region."
            )));
        }
        let sized = |outcome| figures::for_app(&outcome).map(|table| (table.to_string().len(), table));
        let (size, table) = queries::run(caller, thread, query, sized).await.map_err(|error| match error {
            AppError::Invalid(why) => AppError::Invalid(format!("In the query {name}: {why}")),
            other => other,
        })?;
        bytes += size;
        limits::APP_DATA.check(bytes).map_err(|limit| {
            AppError::TooLarge(format!(
                "{limit} The query {name} goes past that. Group its rows, or take fewer columns."
            ))
        })?;
        tables.insert(name, table);
    }
    Ok(tables)
}
