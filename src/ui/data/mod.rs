//! Datasets: the Data tab, and making charts by hand.

mod builder;
mod chart_form;
mod dialog;
mod preview;
mod reading;
mod tab;

pub use chart_form::EditChart;
pub use dialog::{DatasetDialog, OpenDataset};
pub use tab::DataTab;
