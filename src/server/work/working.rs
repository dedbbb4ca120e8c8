//! How a chart or a table is worked out, and changing that by hand.

use super::{artifacts, figures, queries, refresh};
use crate::domain::artifact::{Artifact, Draft, Pick};
use crate::domain::data::dataset::Dataset;
use crate::domain::data::query::{Input, Query, Source, Tried, Working};
use crate::domain::error::{AppError, AppResult};
use crate::server::app::Caller;
use crate::server::dataset::query::{Outcome, Plan};
use crate::server::dataset::sql;
use crate::server::store;

const ROWS_SHOWN: usize = 1_000;

/// Its query as SQL, whose tables are the very datasets that this version read.
async fn opened(caller: &Caller, pick: Pick) -> AppResult<(Artifact, Query, Working)> {
    let mut tx = caller.snapshot().await?;
    let artifact = store::artifacts::get(&mut tx, pick).await?;
    let held = store::datasets::of_thread(&mut tx, artifact.thread_id).await?;
    drop(tx);
    let source =
        Source::of(&artifact.payload).ok_or_else(|| AppError::invalid("This artifact was not made from a dataset."))?;
    let own = |id| held.iter().find(|dataset| dataset.has_id(id));
    let mut query = source.query_of(&source.parts().iter().map(|part| part.dataset_id).collect::<Vec<_>>());
    let mut inputs = source.inputs.clone();
    if query.sql.is_none() {
        let gone = || AppError::NotFound(format!("It is {}. That file is no longer in this chat.", source.caption()));
        let dataset: Dataset = own(source.dataset_id).ok_or_else(gone)?.clone();
        inputs.push(Input::of(&dataset, Vec::new()));
        query = caller.compute(move || Plan::new(&[dataset], query).map(|plan| plan.as_sql())).await??;
    }
    let listed =
        |input: Input| (sql::name(&input.table), input.dataset, own(input.dataset_id).map(|dataset| dataset.id));
    let working = Working {
        sql: query.sql.clone().unwrap_or_default(),
        afterwards: afterwards(&query),
        datasets: inputs.into_iter().map(listed).collect(),
    };
    Ok((artifact, query, working))
}

fn afterwards(Query { split_by, sort, limit, .. }: &Query) -> Option<String> {
    let mut said = format!("Each value of “{}” then becomes a series.", split_by.as_ref()?);
    if let Some(order) = sort.first() {
        said += &format!(
            " The rows are sorted by “{}”{}.",
            order.column,
            if order.descending { ", largest first" } else { "" }
        );
    }
    said.extend(limit.map(|limit| format!(" The first {limit} are kept.")));
    Some(said)
}

pub async fn of(caller: &Caller, pick: Pick) -> AppResult<Working> {
    Ok(opened(caller, pick).await?.2)
}

/// The first rows of the result, or of those `behind` it.
pub async fn attempt(caller: &Caller, pick: Pick, sql: String, behind: bool) -> AppResult<Tried> {
    let (artifact, query, _) = opened(caller, pick).await?;
    let sql = if behind { caller.compute(move || sql::rows_behind(&sql)).await?? } else { sql };
    let query = if behind { Query { bound: query.bound, ..Query::default() } } else { query };
    let query = Query { sql: Some(sql), ..query };
    let first = |Outcome { mut table, total, source, .. }: Outcome| {
        table.rows.truncate(ROWS_SHOWN);
        Ok(Tried { table, total, notes: source.notes })
    };
    queries::run(caller, artifact.thread_id, query, first).await
}

/// As the next version, unless there has been another since `pick`.
pub async fn save(caller: &Caller, pick: Pick, sql: String) -> AppResult<()> {
    let (artifact, query, _) = opened(caller, pick).await?;
    let payload = figures::computed(caller, &artifact, Query { sql: Some(sql), ..query }).await?;
    let payload = refresh::as_chosen(&artifact, payload, false);
    let next = |latest: Artifact| Ok(Draft { payload, ..latest.into_draft() });
    artifacts::add_version(caller, artifact.id, Some(artifact.version), next).await.map(drop)
}
