//! Uploaded tables, queries over them, and the charts and tables that those give.

#[cfg(feature = "ssr")]
pub mod cells;
pub mod chart;
pub mod dataset;
pub mod date;
pub mod query;
pub mod style;
pub mod table;
