//! Charts and tables whose numbers come from a query, and making them again from a newer file.

use serde_json::{Value, json};

use super::query::{self, Outcome};
use crate::domain::artifact::{Artifact, Draft, Pick};
use crate::domain::chart::{Chart, ChartData, ChartKind, Look, NO_LABEL, Series};
use crate::domain::dataset::Dataset;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::domain::kind::Kind;
use crate::domain::limits::{CHART_SERIES, TITLE_CHARS};
use crate::domain::query::{Query, Source};
use crate::domain::table::{Table, text};
use crate::domain::text::{counted_large, shorten};
use crate::server::store::{Tx, artifacts, datasets};
use crate::server::{Caller, off_thread, work};

/// Part of a result would pass for all of it.
fn whole(outcome: &Outcome) -> AppResult<()> {
    match (outcome.total, outcome.table.rows.len()) {
        (0, _) => {
            Err(AppError::invalid("No rows match the query. Text is compared exactly, unless the op is `contains`."))
        }
        (total, held) if total > held => Err(AppError::Invalid(format!(
            "The query gives {}, and at most {} can be kept. Filter or group them, or set a limit.",
            counted_large(total, "row"),
            counted_large(held, "row")
        ))),
        _ => Ok(()),
    }
}

pub fn table(outcome: &Outcome, title: Option<String>) -> AppResult<Draft> {
    whole(outcome)?;
    let Outcome { table, source, .. } = outcome;
    Ok(Draft {
        artifact_type: Kind::Table.facts().artifact_type.into(),
        title: title.or_else(|| Some(titled(source))),
        payload: json!({"columns": table.columns, "rows": table.rows, "source": source}),
    })
}

fn titled(source: &Source) -> String {
    let mut letters = source.description.chars();
    shorten(&letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>(), TITLE_CHARS)
}

/// It is not checked against its look yet.
pub async fn chart(tx: &mut Tx, thread: ThreadId, mut query: Query, mut look: Look) -> AppResult<Chart> {
    if query.group_by.len() == 2 && query.split_by.as_ref().is_none_or(String::is_empty) && look.kind != ChartKind::Pie
    {
        query.split_by = query.group_by.pop();
    }
    let outcome = query::run(tx, thread, query).await?;
    whole(&outcome)?;
    let Outcome { mut table, mut keys, source, .. } = outcome;
    if keys == 0 {
        let totals = table.columns.iter().zip(&table.rows[0]).map(|(name, value)| vec![json!(name), value.clone()]);
        (table, keys) = (Table { columns: vec![String::new(), "value".into()], rows: totals.collect() }, 1);
    }
    if let Some(column) = (keys..table.columns.len()).find(|column| !table.is_numeric(*column)) {
        return Err(AppError::Invalid(format!(
            "{:?} does not hold numbers, so it cannot be drawn. Give `group_by` and `aggregates`, or `columns` with the labels first and then numbers.",
            table.columns[column]
        )));
    } else if table.columns.len() - keys > CHART_SERIES {
        return Err(AppError::Invalid(format!(
            "The query gives {} series, and a chart takes at most {CHART_SERIES}. Filter to those that matter.",
            table.columns.len() - keys
        )));
    }
    let label = |row: &Vec<Value>| {
        row[..keys]
            .iter()
            .map(|cell| if cell.is_null() { NO_LABEL.into() } else { text(cell) })
            .collect::<Vec<_>>()
            .join(" · ")
    };
    let mut series: Vec<Series> = Vec::new();
    for (column, name) in table.columns.iter().enumerate().skip(keys) {
        // A series is a key of each stored row, beside `name`.
        let is_taken = name == "name" || series.iter().any(|other| other.name == *name);
        let name = if is_taken { format!("{name} {}", column + 1) } else { name.clone() };
        series.push(Series { name, values: table.rows.iter().map(|row| row[column].as_f64()).collect() });
    }
    if look.title.trim().is_empty() {
        look.title = titled(&source);
    }
    let mut chart = Chart { look, labels: table.rows.iter().map(label).collect(), series, source: Some(source) };
    if chart.look.kind == ChartKind::Scatter && chart.look.x_axis_title.is_empty() {
        chart.look.x_axis_title = chart.x_series().map_or(&table.columns[0], |series| &series.name).clone();
    }
    Ok(chart)
}

/// What the chart controls describe.
pub async fn composed(tx: &mut Tx, thread: ThreadId, data: ChartData, look: Look) -> AppResult<Chart> {
    match data {
        ChartData::Query(query) => chart(tx, thread, *query, look).await,
        ChartData::Of(pick) => {
            let artifact = artifacts::within(tx, thread, pick).await?.ok_or_else(|| AppError::not_found("chart"))?;
            off_thread(move || Ok(Chart { look, ..Chart::of(&artifact).map_err(AppError::Invalid)? })).await?
        }
    }
}

/// A new chart, or the next version of the one whose numbers it has.
pub async fn save(caller: &Caller, thread: ThreadId, data: ChartData, look: Look) -> AppResult<Artifact> {
    let chart = composed(&mut caller.begin().await?, thread, data.clone(), look).await?;
    let draft = off_thread(move || chart.checked().map(|chart| chart.draft())).await?.map_err(AppError::Invalid)?;
    match data {
        ChartData::Query(_) => work::artifacts::create(caller, thread, draft).await,
        ChartData::Of(Pick { id, version }) => {
            // A rename stands until the chart's own title is changed.
            let next = |latest: Artifact| {
                let title = if latest.payload["title"] == draft.payload["title"] { latest.title } else { draft.title };
                Ok(Draft { title, ..draft })
            };
            work::artifacts::add_version(caller, id, version, next).await
        }
    }
}

/// The newest upload under the same name, or else a later one with the same columns, or else the same one.
fn successor<'a>(datasets: &'a [Dataset], source: &Source) -> Option<&'a Dataset> {
    let own = datasets.iter().find(|dataset| dataset.id == source.dataset_id);
    let later = || {
        datasets.iter().filter(|dataset| {
            dataset.id > source.dataset_id && own.is_none_or(|own| own.upload_id != dataset.upload_id)
        })
    };
    let names = |dataset: &'a Dataset| dataset.shape.columns.iter().map(|column| &column.name);
    let alike = |dataset: &&'a Dataset| own.is_some_and(|own| names(own).eq(names(dataset)));
    later().find(|dataset| dataset.title() == source.dataset).or_else(|| later().find(alike)).or(own)
}

/// Runs its query again. Says whether that made a version.
pub async fn refresh(caller: &Caller, id: ArtifactId) -> AppResult<bool> {
    let mut tx = caller.begin().await?;
    let latest = artifacts::get(&mut tx, Pick::latest(id)).await?;
    let source =
        Source::of(&latest.payload).ok_or_else(|| AppError::invalid("This artifact was not made from a dataset."))?;
    let gone = || AppError::NotFound(format!("{} is no longer in this chat. Upload it again.", source.dataset));
    let dataset = successor(&datasets::of_thread(&mut tx, latest.thread_id).await?, &source).ok_or_else(gone)?.id;
    let query = Query { dataset_id: json!(dataset), ..source.query };
    let payload = match latest.kind() {
        Some(Kind::Chart(kind)) => {
            let chart = chart(&mut tx, latest.thread_id, query, Look::read(kind, &latest.payload)).await?;
            chart.checked().map_err(AppError::Invalid)?.payload()
        }
        _ => table(&query::run(&mut tx, latest.thread_id, query).await?, None)?.payload,
    };
    drop(tx);
    let has_changed = payload != latest.payload;
    if has_changed {
        work::artifacts::add_version(caller, id, Some(latest.version), |latest| {
            Ok(Draft { payload, ..latest.into_draft() })
        })
        .await?;
    }
    Ok(has_changed)
}
