//! Everyone's accounts and the invitations, on the system path. Nothing here reads anyone's work.

use sqlx::{Postgres, Transaction};

use super::{Db, found};
use crate::domain::account::{Invite, Member, MemberChange};
use crate::domain::error::AppResult;
use crate::domain::ids::{InviteId, UserId};

/// A transaction of which there is one at a time, so that it can decide who is first, last or the admin.
pub struct Roster(Transaction<'static, Postgres>);

impl Roster {
    pub async fn lock(db: &Db) -> AppResult<Self> {
        let mut tx = db.system().await?;
        sqlx::query("SELECT pg_advisory_xact_lock(hashtext('tandem sign-up'))").execute(&mut *tx).await?;
        Ok(Self(tx))
    }

    pub async fn commit(self) -> AppResult<()> {
        Ok(self.0.commit().await?)
    }

    pub async fn count(&mut self) -> AppResult<usize> {
        let count: i64 = sqlx::query_scalar("SELECT count(*) FROM users").fetch_one(&mut *self.0).await?;
        Ok(count as usize)
    }

    pub async fn is_admin(&mut self, user: UserId) -> AppResult<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM users WHERE id = $1 AND is_admin)");
        Ok(query.bind(user).fetch_one(&mut *self.0).await?)
    }

    pub async fn add(&mut self, email: &str, password_hash: &str, is_admin: bool) -> AppResult<UserId> {
        let query =
            sqlx::query_scalar("INSERT INTO users (email, password_hash, is_admin) VALUES ($1, $2, $3) RETURNING id");
        Ok(query.bind(email).bind(password_hash).bind(is_admin).fetch_one(&mut *self.0).await?)
    }

    pub async fn members(&mut self) -> AppResult<Vec<Member>> {
        let query = sqlx::query_as("SELECT id, email, is_admin, disabled, created_at FROM users ORDER BY created_at");
        Ok(query.fetch_all(&mut *self.0).await?)
    }

    pub async fn change(&mut self, user: UserId, change: MemberChange) -> AppResult<()> {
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
        found(sqlx::query("SELECT FROM users WHERE id = $1").bind(user).execute(&mut *self.0).await?, "account")?;
        sqlx::query(statement).bind(user).execute(&mut *self.0).await?;
        Ok(())
    }

    /// Those that can still be used, newest first.
    pub async fn invites(&mut self) -> AppResult<Vec<Invite>> {
        let query =
            sqlx::query_as("SELECT id, created_at, expires_at FROM invites WHERE expires_at > now() ORDER BY id DESC");
        Ok(query.fetch_all(&mut *self.0).await?)
    }

    pub async fn count_invites(&mut self) -> AppResult<usize> {
        let query = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM invites WHERE expires_at > now()");
        Ok(query.fetch_one(&mut *self.0).await? as usize)
    }

    /// It also clears the expired ones.
    pub async fn add_invite(&mut self, admin: UserId, secret_hash: &[u8], days: i32) -> AppResult<Invite> {
        let query = sqlx::query_as(
            "WITH expired AS (DELETE FROM invites WHERE expires_at < now())
             INSERT INTO invites (user_id, secret_hash, expires_at) VALUES ($1, $2, now() + make_interval(days => $3))
             RETURNING id, created_at, expires_at",
        );
        Ok(query.bind(admin).bind(secret_hash).bind(days).fetch_one(&mut *self.0).await?)
    }

    /// Says whether there was one to use up.
    pub async fn use_invite(&mut self, secret_hash: &[u8]) -> AppResult<bool> {
        let query = sqlx::query("DELETE FROM invites WHERE secret_hash = $1 AND expires_at > now()");
        Ok(query.bind(secret_hash).execute(&mut *self.0).await?.rows_affected() > 0)
    }

    pub async fn revoke_invite(&mut self, invite: InviteId) -> AppResult<()> {
        found(sqlx::query("DELETE FROM invites WHERE id = $1").bind(invite).execute(&mut *self.0).await?, "invitation")
    }
}
