//! What the admin does to accounts. Other people's rows of `users` are reached on the system path,
//! and nothing here reads their work.

use sqlx::{Postgres, Transaction};

use super::users::ONE_AT_A_TIME;
use super::{Db, found};
use crate::domain::account::{INVITE_DAYS, Invite, Member, MemberChange, People};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{InviteId, UserId};
use crate::domain::limits;

/// The system path, for the admin alone.
async fn as_admin(db: &Db, admin: UserId) -> AppResult<Transaction<'static, Postgres>> {
    let mut tx = db.system().await?;
    sqlx::query(ONE_AT_A_TIME).execute(&mut *tx).await?;
    match sqlx::query_scalar("SELECT is_admin FROM users WHERE id = $1").bind(admin).fetch_one(&mut *tx).await? {
        true => Ok(tx),
        false => Err(AppError::Forbidden("Only the admin can see, invite or change people.".into())),
    }
}

pub async fn list(db: &Db, admin: UserId) -> AppResult<People> {
    let mut tx = as_admin(db, admin).await?;
    let users =
        sqlx::query_as::<_, Member>("SELECT id, email, is_admin, disabled, created_at FROM users ORDER BY created_at");
    let invites =
        sqlx::query_as("SELECT id, created_at, expires_at FROM invites WHERE expires_at > now() ORDER BY id DESC");
    Ok(People { users: users.fetch_all(&mut *tx).await?, invites: invites.fetch_all(&mut *tx).await? })
}

pub async fn change(db: &Db, admin: UserId, user: UserId, change: MemberChange) -> AppResult<()> {
    let mut tx = as_admin(db, admin).await?;
    if user == admin {
        return Err(AppError::invalid("The admin's own account cannot be changed this way."));
    }
    let statement = match change {
        MemberChange::Disable => {
            "WITH ended AS (DELETE FROM sessions WHERE user_id = $1) UPDATE users SET disabled = true WHERE id = $1"
        }
        MemberChange::Enable => "UPDATE users SET disabled = false WHERE id = $1",
        MemberChange::MakeAdmin => {
            "WITH models AS (UPDATE models SET user_id = $1), invites AS (UPDATE invites SET user_id = $1)
             UPDATE users SET is_admin = (id = $1), disabled = false WHERE id = $1 OR is_admin"
        }
    };
    found(sqlx::query("SELECT FROM users WHERE id = $1").bind(user).execute(&mut *tx).await?, "account")?;
    sqlx::query(statement).bind(user).execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}

pub async fn invite(db: &Db, admin: UserId, secret_hash: &[u8]) -> AppResult<Invite> {
    let mut tx = as_admin(db, admin).await?;
    let open = sqlx::query_scalar("SELECT count(*) FROM invites WHERE expires_at > now()");
    let open: i64 = open.fetch_one(&mut *tx).await?;
    limits::INVITES.check(open as usize + 1)?;
    let query = sqlx::query_as(
        "WITH expired AS (DELETE FROM invites WHERE expires_at < now())
         INSERT INTO invites (user_id, secret_hash, expires_at) VALUES ($1, $2, now() + make_interval(days => $3))
         RETURNING id, created_at, expires_at",
    );
    let invite = query.bind(admin).bind(secret_hash).bind(INVITE_DAYS).fetch_one(&mut *tx).await?;
    tx.commit().await?;
    Ok(invite)
}

pub async fn revoke_invite(db: &Db, admin: UserId, invite: InviteId) -> AppResult<()> {
    let mut tx = as_admin(db, admin).await?;
    found(sqlx::query("DELETE FROM invites WHERE id = $1").bind(invite).execute(&mut *tx).await?, "invitation")?;
    Ok(tx.commit().await?)
}

/// The admin leaves last, or hands over first.
pub async fn check_may_leave(db: &Db, user: UserId) -> AppResult<()> {
    let query =
        sqlx::query_scalar("SELECT is_admin AND EXISTS (SELECT FROM users WHERE id <> $1) FROM users WHERE id = $1");
    if query.bind(user).fetch_optional(&mut *db.system().await?).await? == Some(true) {
        return Err(AppError::Conflict("You are the admin. Make someone else the admin first.".into()));
    }
    Ok(())
}

/// Deletes the user with all that is theirs.
pub async fn leave(db: &Db, user: UserId) -> AppResult<()> {
    let mut tx = db.begin_alone(user).await?;
    sqlx::query(ONE_AT_A_TIME).execute(tx.db()).await?;
    check_may_leave(db, user).await?;
    sqlx::query("DELETE FROM users WHERE id = $1").bind(user).execute(tx.db()).await?;
    tx.commit().await
}
