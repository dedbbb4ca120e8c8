//! Datasets: the Data tab, uploads, and making charts by hand.

mod builder;
mod chart_form;
mod dialog;
mod preview;
mod reading;
mod tab;
mod upload;

pub use chart_form::EditChart;
pub use dialog::{DatasetDialog, OpenDataset};
pub use tab::DataTab;
pub use upload::UploadList;
