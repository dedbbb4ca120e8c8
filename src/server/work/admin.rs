//! What only the admin can do: look after accounts and invitations, and read the node's figures.

use super::accounts;
use crate::domain::account::{INVITE_DAYS, MemberChange, NewInvite, People};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{InviteId, UserId};
use crate::domain::limits;
use crate::server::app::Caller;
use crate::server::auth::secrets::{digest, new_secret};
use crate::server::store::roster::Roster;
use crate::server::store::{Tx, users};

fn refusal(deed: &str) -> AppError {
    AppError::Forbidden(format!("Only the admin can {deed}."))
}

/// A transaction as the caller, if they are the admin.
pub async fn begin(caller: &Caller, deed: &str) -> AppResult<Tx> {
    let mut tx = caller.begin().await?;
    if users::is_admin(&mut tx).await? { Ok(tx) } else { Err(refusal(deed)) }
}

async fn roster(caller: &Caller) -> AppResult<Roster> {
    let mut roster = Roster::lock(&caller.app.db).await?;
    if roster.is_admin(caller.user).await? { Ok(roster) } else { Err(refusal("see, invite or change people")) }
}

pub async fn people(caller: &Caller) -> AppResult<People> {
    let mut roster = roster(caller).await?;
    Ok(People { users: roster.members().await?, invites: roster.invites().await? })
}

pub async fn change_member(caller: &Caller, user: UserId, change: MemberChange) -> AppResult<()> {
    let mut roster = roster(caller).await?;
    if user == caller.user {
        return Err(AppError::invalid("The admin's own account cannot be changed this way."));
    }
    roster.change(user, change).await?;
    roster.commit().await?;
    if change == MemberChange::Disable {
        accounts::shut_out(&caller.app, user).await?;
    }
    Ok(())
}

pub async fn invite(caller: &Caller, origin: &str) -> AppResult<NewInvite> {
    let (mut roster, secret) = (roster(caller).await?, new_secret()?);
    limits::INVITES.check(roster.count_invites().await? + 1)?;
    let details = roster.add_invite(caller.user, &digest(&secret), INVITE_DAYS).await?;
    roster.commit().await?;
    Ok(NewInvite { details, url: format!("{origin}/login?invite={secret}") })
}

pub async fn revoke_invite(caller: &Caller, invite: InviteId) -> AppResult<()> {
    let mut roster = roster(caller).await?;
    roster.revoke_invite(invite).await?;
    roster.commit().await
}

pub async fn metrics(caller: &Caller) -> AppResult<String> {
    drop(begin(caller, "read the metrics").await?);
    let app = &caller.app;
    app.metrics.text([
        (
            "connections",
            "Open connections",
            app.settings.capacity.max_connections - app.connections.available_permits(),
        ),
        ("running_turns", "Turns that this node is running", app.admission.running()),
        ("database_connections_in_use", "Connections taken from the pool", app.db.connections_in_use()),
    ])
}
