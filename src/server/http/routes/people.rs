//! The admin's view of accounts, and invitations.

use axum::Json;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::domain::account::{MemberChange, NewInvite, People};
use crate::domain::error::AppResult;
use crate::domain::ids::{InviteId, UserId};
use crate::server::http::extract::{Body, Origin, Path};
use crate::server::store::members;
use crate::server::{Caller, accounts};

pub async fn list(caller: Caller) -> AppResult<Json<People>> {
    members::list(&caller.app.db, caller.user).await.map(Json)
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
    accounts::change_member(&caller, user, action).await.map(|()| NoContent)
}

pub async fn invite(caller: Caller, Origin(origin): Origin) -> AppResult<Json<NewInvite>> {
    accounts::invite(&caller, &origin).await.map(Json)
}

pub async fn revoke_invite(caller: Caller, Path(invite): Path<InviteId>) -> AppResult<NoContent> {
    members::revoke_invite(&caller.app.db, caller.user, invite).await.map(|()| NoContent)
}
