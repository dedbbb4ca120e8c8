//! Share links.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::error::AppError;
use crate::domain::ids::ShareId;
use crate::domain::share::{Share, ShareTerms, Shared};
#[cfg(feature = "ssr")]
use {
    super::request::{caller, origin, signed_in_tx},
    crate::server::{shares, store},
};

#[server(prefix = "/api/fn", endpoint = "create_share", input = Json)]
pub async fn create_share(shared: Shared, terms: ShareTerms) -> Result<Share, AppError> {
    shares::create(&caller().await?, shared, terms, &origin()?).await
}

#[server(prefix = "/api/fn", endpoint = "list_shares", input = Json)]
pub async fn list_shares() -> Result<Vec<Share>, AppError> {
    store::shares::list(&mut signed_in_tx().await?, &origin()?, None).await
}

#[server(prefix = "/api/fn", endpoint = "revoke_share", input = Json)]
pub async fn revoke_share(share: ShareId) -> Result<(), AppError> {
    let mut tx = signed_in_tx().await?;
    store::shares::revoke(&mut tx, share).await?;
    tx.commit().await
}
