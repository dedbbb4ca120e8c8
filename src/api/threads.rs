//! Threads and their turns.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use crate::domain::artifact::{ArtifactSummary, ArtifactView, Pick};
use crate::domain::branch::Family;
use crate::domain::brief::Brief;
use crate::domain::dataset::Dataset;
use crate::domain::document::Document;
use crate::domain::error::AppError;
use crate::domain::ids::{MessageId, ThreadId};
use crate::domain::message::MessageView;
use crate::domain::thread::{Page, Thread, ThreadChange, TurnRequest};
#[cfg(feature = "ssr")]
use {
    super::request::{caller, signed_in_tx},
    crate::server::store::{artifact_list, branches, briefs, datasets, documents, messages, threads},
    crate::server::{agent, render},
};

/// All that the workspace shows when it opens. With no thread, it is a new chat.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Opening {
    /// The labels of the models on offer.
    pub models: Vec<String>,
    pub thread: Option<Thread>,
    pub messages: Vec<MessageView>,
    pub document: Document,
    pub brief: Brief,
    pub standing: Brief,
    pub family: Family,
    pub artifacts: Vec<ArtifactSummary>,
    pub datasets: Vec<Dataset>,
    pub open_artifact: Option<ArtifactView>,
    /// Where the stream goes on from.
    pub cursor: String,
}

#[server(prefix = "/api/fn", endpoint = "open_workspace", input = Json)]
pub async fn open_workspace(
    thread: Option<ThreadId>,
    pick: Option<Pick>,
    message: Option<MessageId>,
) -> Result<Opening, AppError> {
    let caller = caller().await?;
    let models = agent::catalogue::labels(&caller.app).await?;
    let mut tx = caller.snapshot().await?;
    let standing = briefs::standing(&mut tx).await?;
    let Some(id) = thread else { return Ok(Opening { models, standing, ..Opening::default() }) };
    let thread = threads::get(&mut tx, id).await?;
    let stored = messages::list(&mut tx, id, messages::Window { before: None, reaching: message }).await?;
    let document = documents::get(&mut tx, id).await?;
    let (brief, family) = (briefs::get(&mut tx, id).await?, branches::family(&mut tx, id).await?);
    let artifacts = artifact_list::of_thread(&mut tx, id).await?;
    let datasets = datasets::of_thread(&mut tx, id).await?;
    let cursor = messages::cursor(&mut tx, id).await?.to_string();
    // If the artifact is gone, the panel asks again and says so.
    let open_artifact = match pick {
        Some(pick) => render::load_artifact_view(tx, pick).await.ok(),
        None => tx.commit_with(None).await?,
    };
    Ok(Opening {
        models,
        thread: Some(thread),
        messages: render::message_views(stored).await?,
        document,
        brief,
        standing,
        family,
        artifacts,
        datasets,
        open_artifact,
        cursor,
    })
}

#[server(prefix = "/api/fn", endpoint = "create_thread", input = Json)]
pub async fn create_thread() -> Result<Thread, AppError> {
    let mut tx = signed_in_tx().await?;
    let thread = threads::create(&mut tx, None).await?;
    tx.commit_with(thread).await
}

#[server(prefix = "/api/fn", endpoint = "list_threads", input = Json)]
pub async fn list_threads(q: String, cursor: Option<String>) -> Result<Page<Thread>, AppError> {
    threads::list(&mut signed_in_tx().await?, Some(&q), cursor.as_deref()).await
}

#[server(prefix = "/api/fn", endpoint = "change_thread", input = Json)]
pub async fn change_thread(thread: ThreadId, change: ThreadChange) -> Result<Thread, AppError> {
    let mut tx = signed_in_tx().await?;
    let thread = threads::change(&mut tx, thread, change).await?;
    tx.commit_with(thread).await
}

#[server(prefix = "/api/fn", endpoint = "delete_thread", input = Json)]
pub async fn delete_thread(thread: ThreadId) -> Result<(), AppError> {
    agent::delete_thread(&caller().await?, thread).await
}

/// The turn itself arrives on the thread's event stream.
#[server(prefix = "/api/fn", endpoint = "send_message", input = Json)]
pub async fn send_message(thread: ThreadId, request: TurnRequest) -> Result<(), AppError> {
    agent::start_turn(&caller().await?, thread, request).await.map(drop)
}

#[server(prefix = "/api/fn", endpoint = "stop_turn", input = Json)]
pub async fn stop_turn(thread: ThreadId) -> Result<(), AppError> {
    agent::stop_turn(&caller().await?, thread).await
}
