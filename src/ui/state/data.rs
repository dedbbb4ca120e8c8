//! A chat's datasets, and which of them is open.

use leptos::prelude::*;

use super::latest::Latest;
use super::uploads::Uploads;
use crate::api::datasets::list_datasets;
use crate::domain::data::dataset::{Dataset, Reading};
use crate::domain::error::AppResult;
use crate::domain::ids::{DatasetId, ThreadId};

#[derive(Clone, Copy, PartialEq)]
pub enum Face {
    Rows,
    Chart,
}

#[derive(Clone, Copy)]
pub struct Data {
    /// Newest first.
    pub datasets: RwSignal<Vec<Dataset>>,
    /// What the dialog shows.
    pub open: RwSignal<Option<(DatasetId, Face)>>,
    pub uploads: Uploads,
    /// The last correction, while the file is still being read with it. The next one adds to it.
    pub correcting: StoredValue<Option<(DatasetId, Reading)>>,
    asked: Latest,
}

impl Data {
    pub fn new(datasets: Vec<Dataset>) -> Self {
        Self {
            datasets: RwSignal::new(datasets),
            open: RwSignal::new(None),
            uploads: Uploads::default(),
            correcting: StoredValue::new(None),
            asked: Latest::default(),
        }
    }

    pub async fn reload(self, thread: ThreadId) -> AppResult<()> {
        if let Some(datasets) = self.asked.only(list_datasets(thread)).await {
            self.datasets.set(datasets?);
        }
        Ok(())
    }

    /// Shows an answer without waiting for its event.
    pub fn take(self, dataset: Dataset) {
        self.datasets.update(|datasets| match datasets.iter_mut().find(|listed| listed.id == dataset.id) {
            Some(listed) => *listed = dataset,
            None => datasets.insert(0, dataset),
        });
    }

    /// A dataset that several chats held has a new id once it is corrected.
    pub fn replace(self, old: DatasetId, dataset: Dataset) {
        let id = dataset.id;
        if id != old {
            self.datasets.write().retain(|listed| listed.id != old);
            self.open.update(|open| open.iter_mut().filter(|open| open.0 == old).for_each(|open| open.0 = id));
        }
        self.take(dataset);
    }

    /// Runs what calls it again when a dataset comes, goes or changes.
    pub fn track(self) {
        self.datasets.track();
    }

    pub fn get(self, id: DatasetId) -> Option<Dataset> {
        self.datasets.read().iter().find(|dataset| dataset.id == id).cloned()
    }
}
