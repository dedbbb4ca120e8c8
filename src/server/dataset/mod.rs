//! Datasets: reading a file into one, querying it, and making charts and tables of the result.

pub mod dated_names;
pub mod editions;
pub mod engine;
pub mod figures;
mod histogram;
mod names;
pub mod query;
pub mod read;
pub mod series;
pub mod sql;
pub mod succession;
mod time;
