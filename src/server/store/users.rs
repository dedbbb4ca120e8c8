//! Users, sessions and API tokens. What runs before anyone is known takes the system path.

use super::{Db, Tx, found};
use crate::domain::account::Token;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{TokenId, UserId};

const ANY_EXIST: &str = "SELECT EXISTS (SELECT FROM users)";

pub async fn any_exist(db: &Db) -> AppResult<bool> {
    Ok(sqlx::query_scalar(ANY_EXIST).fetch_one(&mut *db.system().await?).await?)
}

/// Accounts are made, deleted and made the admin one at a time.
pub(super) const ONE_AT_A_TIME: &str = "SELECT pg_advisory_xact_lock(hashtext('tandem sign-up'))";

/// The first account is the admin. An invitation is used up, and stands in for `admit`, which is
/// told whether there are others and may refuse.
pub async fn create(
    db: &Db,
    email: &str,
    password_hash: &str,
    invite_hash: Option<&[u8]>,
    admit: impl FnOnce(bool) -> AppResult<()>,
) -> AppResult<UserId> {
    let mut tx = db.system().await?;
    sqlx::query(ONE_AT_A_TIME).execute(&mut *tx).await?;
    let others: bool = sqlx::query_scalar(ANY_EXIST).fetch_one(&mut *tx).await?;
    match invite_hash {
        None => admit(others)?,
        Some(hash) => {
            let query = sqlx::query("DELETE FROM invites WHERE secret_hash = $1 AND expires_at > now()").bind(hash);
            if query.execute(&mut *tx).await?.rows_affected() == 0 {
                return Err(AppError::Forbidden(
                    "This invitation has been used, revoked or has expired. Ask the admin for another.".into(),
                ));
            }
        }
    }
    let user =
        sqlx::query_scalar("INSERT INTO users (email, password_hash, is_admin) VALUES ($1, $2, $3) RETURNING id")
            .bind(email)
            .bind(password_hash)
            .bind(!others)
            .fetch_one(&mut *tx)
            .await?;
    tx.commit().await?;
    Ok(user)
}

#[derive(sqlx::FromRow)]
pub struct Login {
    pub id: UserId,
    pub password_hash: String,
    pub disabled: bool,
}

pub async fn login(db: &Db, email: &str) -> AppResult<Option<Login>> {
    let query = sqlx::query_as("SELECT id, password_hash, disabled FROM users WHERE email = $1").bind(email);
    Ok(query.fetch_optional(&mut *db.system().await?).await?)
}

pub async fn of_session(db: &Db, secret_hash: &[u8]) -> AppResult<Option<UserId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM sessions JOIN users ON id = user_id WHERE secret_hash = $1 AND expires_at > now() AND NOT disabled",
    );
    Ok(query.bind(secret_hash).fetch_optional(&mut *db.system().await?).await?)
}

pub async fn of_token(db: &Db, secret_hash: &[u8]) -> AppResult<Option<UserId>> {
    let query = sqlx::query_scalar(
        "SELECT user_id FROM api_tokens JOIN users ON users.id = user_id WHERE secret_hash = $1 AND NOT disabled",
    );
    Ok(query.bind(secret_hash).fetch_optional(&mut *db.system().await?).await?)
}

/// Gives whose it was.
pub async fn end_session(db: &Db, secret_hash: &[u8]) -> AppResult<Option<UserId>> {
    let mut tx = db.system().await?;
    let query = sqlx::query_scalar("DELETE FROM sessions WHERE secret_hash = $1 RETURNING user_id");
    let user = query.bind(secret_hash).fetch_optional(&mut *tx).await?;
    tx.commit().await?;
    Ok(user)
}

/// Also ends every session.
pub async fn set_password(tx: &mut Tx, password_hash: &str) -> AppResult<()> {
    sqlx::query(
        "WITH ended AS (DELETE FROM sessions WHERE user_id = $1) UPDATE users SET password_hash = $2 WHERE id = $1",
    )
    .bind(tx.user)
    .bind(password_hash)
    .execute(tx.db())
    .await?;
    Ok(())
}

/// Also clears the user's expired sessions.
pub async fn add_session(tx: &mut Tx, secret_hash: &[u8], days: i32) -> AppResult<()> {
    sqlx::query(
        "WITH expired AS (DELETE FROM sessions WHERE user_id = $2 AND expires_at < now())
         INSERT INTO sessions (secret_hash, user_id, expires_at) VALUES ($1, $2, now() + make_interval(days => $3))",
    )
    .bind(secret_hash)
    .bind(tx.user)
    .bind(days)
    .execute(tx.db())
    .await?;
    Ok(())
}

pub async fn email(tx: &mut Tx) -> AppResult<String> {
    Ok(sqlx::query_scalar("SELECT email FROM users WHERE id = $1").bind(tx.user).fetch_one(tx.db()).await?)
}

pub async fn add_token(tx: &mut Tx, name: &str, secret_hash: &[u8]) -> AppResult<Token> {
    let query = sqlx::query_as(
        "INSERT INTO api_tokens (user_id, name, secret_hash) VALUES ($1, $2, $3) RETURNING id, name, created_at",
    );
    Ok(query.bind(tx.user).bind(name).bind(secret_hash).fetch_one(tx.db()).await?)
}

pub async fn tokens(tx: &mut Tx) -> AppResult<Vec<Token>> {
    let query = sqlx::query_as("SELECT id, name, created_at FROM api_tokens WHERE user_id = $1 ORDER BY id DESC");
    Ok(query.bind(tx.user).fetch_all(tx.db()).await?)
}

pub async fn revoke_token(tx: &mut Tx, token: TokenId) -> AppResult<()> {
    found(sqlx::query("DELETE FROM api_tokens WHERE id = $1").bind(token).execute(tx.db()).await?, "token")
}

pub async fn is_admin(tx: &mut Tx) -> AppResult<bool> {
    Ok(sqlx::query_scalar("SELECT is_admin FROM users WHERE id = $1").bind(tx.user).fetch_one(tx.db()).await?)
}

pub async fn require_admin(tx: &mut Tx, deed: &str) -> AppResult<()> {
    is_admin(tx).await?.then_some(()).ok_or_else(|| AppError::Forbidden(format!("Only the admin can {deed}.")))
}
