//! A new chat is stored only when it first has something to keep: a message or some typing.

use std::sync::Arc;

use futures::lock::Mutex;
use leptos::prelude::*;

use crate::api::threads::create_thread;
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;

#[derive(Clone)]
pub struct ThreadSlot {
    pub id: ArcRwSignal<Option<ThreadId>>,
    creating: Arc<Mutex<()>>,
}

impl ThreadSlot {
    pub fn new(id: Option<ThreadId>) -> Self {
        Self { id: ArcRwSignal::new(id), creating: Arc::default() }
    }

    pub async fn ensure(&self) -> AppResult<ThreadId> {
        let _only_one = self.creating.lock().await;
        if let Some(id) = self.id.get_untracked() {
            return Ok(id);
        }
        let id = create_thread().await?.id;
        self.id.set(Some(id));
        Ok(id)
    }
}
