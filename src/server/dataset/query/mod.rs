//! A query, typed or in SQL, from what was asked to its result. The engine computes every number, and no model does.

mod filter;
mod frame;
mod groups;
mod period;
mod plan;
pub mod shape;
mod typed;

pub use plan::Plan;

use crate::domain::data::dataset::Dataset;
use crate::domain::data::query::{Query, Source};
use crate::domain::data::table::{self, Table};
use crate::domain::error::{AppError, AppResult};

pub struct Outcome {
    pub table: Table,
    /// More than the table has, where the result was too large to give whole.
    pub total: usize,
    /// How many of its columns, from the first, say what a row is about.
    pub keys: usize,
    pub source: Source,
    /// Whether a column that it reads had percent signs in its file.
    pub reads_percents: bool,
}

/// Whether the dataset has the columns for a typed query.
pub fn fits(dataset: &Dataset, query: &Query) -> bool {
    query.clone().settled().is_ok_and(|query| typed::Typed::of(dataset, &query).is_ok())
}

/// The one that a query names.
pub fn meant<'a>(datasets: &'a [Dataset], query: &Query) -> AppResult<&'a Dataset> {
    let given = &*table::text(&query.dataset_id);
    let is_meant = |dataset: &&Dataset| {
        given.parse().is_ok_and(|id| dataset.has_id(id))
            || dataset.title() == given
            || dataset.table == given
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
#[cfg(test)]
mod tests_of_sql;
