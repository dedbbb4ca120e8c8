//! A chat's brief, and the preferences that stand for all chats.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::chat::brief::{Brief, BriefChange};
use crate::domain::error::AppError;
use crate::domain::ids::ThreadId;
#[cfg(feature = "ssr")]
use {crate::api::request::caller, crate::server::work};

#[server(prefix = "/api/fn", endpoint = "change_brief", input = Json)]
pub async fn change_brief(thread: ThreadId, item: BriefChange) -> Result<Brief, AppError> {
    work::brief::change(&caller().await?, thread, vec![item]).await
}

#[server(prefix = "/api/fn", endpoint = "change_standing", input = Json)]
pub async fn change_standing(item: BriefChange) -> Result<Brief, AppError> {
    work::brief::change_standing(&caller().await?, item).await
}
