//! Datasets: reading a file into one, querying it, and making charts and tables of the result.

pub mod editions;
pub mod figures;
pub mod query;
pub mod read;
