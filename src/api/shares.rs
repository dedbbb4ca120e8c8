//! Share links.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::error::AppError;
use crate::domain::ids::{ShareId, SpaceId, ThreadId};
use crate::domain::page::Page;
use crate::domain::share::{Share, ShareTerms, Shared};
#[cfg(feature = "ssr")]
use {
    crate::api::request::{caller, origin},
    crate::server::work::shares,
};

#[server(prefix = "/api/fn", endpoint = "create_share", input = Json)]
pub async fn create_share(shared: Shared, terms: ShareTerms) -> Result<Share, AppError> {
    shares::create(&caller().await?, shared, terms, &origin()?).await
}

#[server(prefix = "/api/fn", endpoint = "list_shares", input = Json)]
pub async fn list_shares(
    only: Option<SpaceId>,
    of: Option<Shared>,
    cursor: Option<String>,
) -> Result<Page<Share>, AppError> {
    shares::list(&caller().await?, only, of, cursor.as_deref(), &origin()?).await
}

/// What links show of a chat as it changes.
#[server(prefix = "/api/fn", endpoint = "followed_work", input = Json)]
pub async fn followed_work(thread: ThreadId) -> Result<Vec<Shared>, AppError> {
    shares::followed(&caller().await?, thread).await
}

#[server(prefix = "/api/fn", endpoint = "revoke_share", input = Json)]
pub async fn revoke_share(share: ShareId) -> Result<(), AppError> {
    shares::revoke(&caller().await?, share).await
}
