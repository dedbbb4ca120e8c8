//! Runs a query over a dataset's chunks. Every number is computed here, and none in SQL or by a model.

mod filter;
mod frame;
mod group;
mod period;
mod plan;
mod shape;

use plan::Run;

use crate::domain::dataset::Dataset;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::domain::query::{Query, Source};
use crate::domain::table::{self, Table};
use crate::server::off_thread;
use crate::server::store::{Tx, datasets};

pub struct Outcome {
    pub table: Table,
    /// More than the table has, where the result was too large to give whole.
    pub total: usize,
    /// How many of its columns, from the first, say what a row is about.
    pub keys: usize,
    pub source: Source,
}

pub async fn run(tx: &mut Tx, thread: ThreadId, query: Query) -> AppResult<Outcome> {
    let id = meant(&datasets::of_thread(tx, thread).await?, &table::text(&query.dataset_id))?.id;
    let dataset = datasets::hold(tx, id).await?;
    let mut run = Run::plan(&dataset, query)?;
    let (wanted, size) = (run.wanted(), datasets::chunk_rows(dataset.shape.columns.len()));
    for nth in 0..dataset.shape.row_count.div_ceil(size) {
        let chunk = datasets::chunk(tx, &dataset, nth, &wanted).await?;
        run = off_thread(move || run.feed(&chunk).map(|()| run)).await??;
    }
    off_thread(move || run.finish()).await?
}

/// Whether the dataset has the columns for it.
pub fn fits(dataset: &Dataset, query: &Query) -> bool {
    Run::plan(dataset, query.clone()).is_ok()
}

fn meant<'a>(datasets: &'a [Dataset], given: &str) -> AppResult<&'a Dataset> {
    let is_meant = |dataset: &&Dataset| {
        given.parse().is_ok_and(|id| dataset.has_id(id))
            || dataset.title() == given
            || (given.is_empty() && datasets.len() == 1)
    };
    // A file's name means what its newest upload gave, and not a sheet that was opened later.
    let by_name = || datasets.iter().filter(|dataset| dataset.name == given).max_by_key(|dataset| dataset.upload_id);
    datasets.iter().find(is_meant).or_else(by_name).ok_or_else(|| {
        let listed: Vec<_> = datasets.iter().map(|dataset| format!("{} ({})", dataset.id, dataset.title())).collect();
        AppError::NotFound(match listed.is_empty() {
            true => "This chat has no dataset. The user can drop a spreadsheet on the chat.".into(),
            false => {
                format!("This chat has no dataset {given:?}. Give one of these as dataset_id: {}.", listed.join(", "))
            }
        })
    })
}

#[cfg(test)]
mod tests;
