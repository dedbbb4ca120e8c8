//! The admin's view of accounts, and invitations.

use axum::Json;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::domain::account::{MemberChange, NewInvite, People};
use crate::domain::error::AppResult;
use crate::domain::ids::{InviteId, UserId};
use crate::server::app::Caller;
use crate::server::http::extract::{Body, Origin, Path};
use crate::server::work::admin;

pub async fn list(caller: Caller) -> AppResult<Json<People>> {
    admin::people(&caller).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
pub struct Action {
    action: MemberChange,
}

pub async fn change(
    caller: Caller,
    Path(user): Path<UserId>,
    Body(Action { action }): Body<Action>,
) -> AppResult<NoContent> {
    admin::change_member(&caller, user, action).await.map(|()| NoContent)
}

pub async fn invite(caller: Caller, Origin(origin): Origin) -> AppResult<Json<NewInvite>> {
    admin::invite(&caller, &origin).await.map(Json)
}

pub async fn revoke_invite(caller: Caller, Path(invite): Path<InviteId>) -> AppResult<NoContent> {
    admin::revoke_invite(&caller, invite).await.map(|()| NoContent)
}
