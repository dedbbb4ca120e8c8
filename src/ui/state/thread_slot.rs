//! A new chat is stored only when it first has something to keep: a message or some typing.

use std::sync::Arc;

use futures::lock::Mutex;
use leptos::prelude::*;

use crate::api::threads::create_thread;
use crate::domain::error::AppResult;
use crate::domain::ids::{ThreadId, UserId};

#[derive(Clone)]
pub struct ThreadSlot {
    pub id: ArcRwSignal<Option<ThreadId>>,
    user: Option<UserId>,
    creating: Arc<Mutex<()>>,
}

impl ThreadSlot {
    pub fn new(id: Option<ThreadId>, user: Option<UserId>) -> Self {
        Self { id: ArcRwSignal::new(id), user, creating: Arc::default() }
    }

    /// What the chat's keys in the browser's storage hold, which no other user's can.
    pub fn storage_name(&self) -> String {
        let of_user = || self.user.map(|user| format!("new-{}", user.0));
        self.id.get_untracked().map(|id| id.to_string()).or_else(of_user).unwrap_or_default()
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
