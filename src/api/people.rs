//! What the admin does to accounts.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::account::{MemberChange, NewInvite};
use crate::domain::error::AppError;
use crate::domain::ids::{InviteId, UserId};
#[cfg(feature = "ssr")]
use {
    crate::api::request::{caller, origin},
    crate::server::work::admin,
};

#[server(prefix = "/api/fn", endpoint = "create_invite", input = Json)]
pub async fn create_invite() -> Result<NewInvite, AppError> {
    admin::invite(&caller().await?, &origin()?).await
}

#[server(prefix = "/api/fn", endpoint = "revoke_invite", input = Json)]
pub async fn revoke_invite(invite: InviteId) -> Result<(), AppError> {
    admin::revoke_invite(&caller().await?, invite).await
}

#[server(prefix = "/api/fn", endpoint = "change_user", input = Json)]
pub async fn change_user(user: UserId, action: MemberChange) -> Result<(), AppError> {
    admin::change_member(&caller().await?, user, action).await
}
