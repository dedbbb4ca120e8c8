//! Users, sessions and API tokens. What runs before anyone is known takes the system path.

use super::{Db, Tx, found};
use crate::domain::account::Token;
use crate::domain::error::AppResult;
use crate::domain::ids::{TokenId, UserId};
use crate::domain::project::Person;

pub async fn any_exist(db: &Db) -> AppResult<bool> {
    Ok(sqlx::query_scalar("SELECT EXISTS (SELECT FROM users)").fetch_one(&mut *db.system().await?).await?)
}

#[derive(sqlx::FromRow)]
pub struct Login {
    pub id: UserId,
    pub password_hash: String,
    pub disabled: bool,
    pub knows_browser: bool,
}

pub async fn login(db: &Db, email: &str, browser_hash: Option<&[u8]>) -> AppResult<Option<Login>> {
    let query = sqlx::query_as(
        "SELECT id, password_hash, disabled,
                EXISTS (SELECT FROM browsers WHERE user_id = id AND secret_hash = $2) AS knows_browser
         FROM users WHERE email = $1",
    );
    Ok(query.bind(email).bind(browser_hash).fetch_optional(&mut *db.system().await?).await?)
}

/// Those of these sessions and tokens that still sign someone in.
pub async fn valid_secrets(db: &Db, hashes: &[Vec<u8>]) -> AppResult<Vec<Vec<u8>>> {
    let query = sqlx::query_scalar(
        "SELECT secret_hash FROM (
             SELECT secret_hash, user_id FROM sessions WHERE expires_at > now()
             UNION ALL SELECT secret_hash, user_id FROM api_tokens
         ) secrets JOIN users ON id = user_id WHERE secret_hash = ANY($1) AND NOT disabled",
    );
    Ok(query.bind(hashes).fetch_all(&mut *db.round().await?).await?)
}

pub async fn of_session(db: &Db, secret_hash: &[u8]) -> AppResult<Option<UserId>> {
    holder(db, "sessions JOIN users ON users.id = user_id AND expires_at > now()", secret_hash).await
}

pub async fn of_token(db: &Db, secret_hash: &[u8]) -> AppResult<Option<UserId>> {
    holder(db, "api_tokens JOIN users ON users.id = user_id", secret_hash).await
}

/// The hash is written in hex digits, so it is safe in the statement.
async fn holder(db: &Db, secrets: &'static str, secret_hash: &[u8]) -> AppResult<Option<UserId>> {
    let hash = hex::encode(secret_hash);
    let select = format!("SELECT user_id FROM {secrets} WHERE secret_hash = decode('{hash}', 'hex') AND NOT disabled");
    Ok(db.read_as_system(&select).await?.pop().map(|(user,)| user))
}

/// Gives whose it was.
pub async fn end_session(db: &Db, secret_hash: &[u8]) -> AppResult<Option<UserId>> {
    let mut tx = db.system().await?;
    let query = sqlx::query_scalar("DELETE FROM sessions WHERE secret_hash = $1 RETURNING user_id");
    let user = query.bind(secret_hash).fetch_optional(&mut *tx).await?;
    tx.commit().await?;
    Ok(user)
}

/// Also ends every session, with any that was being started as the password changed.
pub async fn set_password(tx: &mut Tx, password_hash: &str) -> AppResult<()> {
    let change = sqlx::query("UPDATE users SET password_hash = $2 WHERE id = $1");
    change.bind(tx.user).bind(password_hash).execute(tx.db()).await?;
    sqlx::query("DELETE FROM sessions WHERE user_id = $1").bind(tx.user).execute(tx.db()).await?;
    Ok(())
}

/// False if the user no longer has that password. It also clears their expired sessions.
pub async fn add_session(tx: &mut Tx, secret_hash: &[u8], days: i32, password_hash: &str) -> AppResult<bool> {
    let hold = sqlx::query("SELECT FROM users WHERE id = $1 AND password_hash = $2 FOR NO KEY UPDATE");
    if hold.bind(tx.user).bind(password_hash).execute(tx.db()).await?.rows_affected() == 0 {
        return Ok(false);
    }
    sqlx::query(
        "WITH expired AS (DELETE FROM sessions WHERE user_id = $2 AND expires_at < now())
         INSERT INTO sessions (secret_hash, user_id, expires_at) VALUES ($1, $2, now() + make_interval(days => $3))",
    )
    .bind(secret_hash)
    .bind(tx.user)
    .bind(days)
    .execute(tx.db())
    .await?;
    Ok(true)
}

/// The user keeps the `most` that were seen last.
pub async fn add_browser(tx: &mut Tx, secret_hash: &[u8], most: usize) -> AppResult<()> {
    sqlx::query(
        "WITH forgotten AS (
             DELETE FROM browsers WHERE user_id = $1 AND secret_hash IN (
                 SELECT secret_hash FROM browsers WHERE user_id = $1 AND secret_hash <> $2 ORDER BY seen_at DESC OFFSET $3 - 1)
         )
         INSERT INTO browsers VALUES ($1, $2) ON CONFLICT (user_id, secret_hash) DO UPDATE SET seen_at = now()",
    )
    .bind(tx.user)
    .bind(secret_hash)
    .bind(most as i64)
    .execute(tx.db())
    .await?;
    Ok(())
}

pub async fn email(tx: &mut Tx) -> AppResult<String> {
    Ok(sqlx::query_scalar("SELECT email FROM users WHERE id = $1").bind(tx.user).fetch_one(tx.db()).await?)
}

/// Their name in projects.
pub async fn own(tx: &mut Tx) -> AppResult<Person> {
    let query = sqlx::query_as("SELECT id, coalesce(name, split_part(email, '@', 1)) AS name FROM users WHERE id = $1");
    Ok(query.bind(tx.user).fetch_one(tx.db()).await?)
}

/// Also in the projects that they have left, and so on the system path.
pub async fn rename(tx: &mut Tx, name: &str) -> AppResult<()> {
    tx.see_all(true).await?;
    let query = sqlx::query(
        "WITH known AS (UPDATE names SET name = $2 WHERE id = $1) UPDATE users SET name = $2 WHERE id = $1",
    );
    query.bind(tx.user).bind(name).execute(tx.db()).await?;
    tx.see_all(false).await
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

pub async fn revoke_all_tokens(tx: &mut Tx) -> AppResult<()> {
    sqlx::query("DELETE FROM api_tokens WHERE user_id = $1").bind(tx.user).execute(tx.db()).await?;
    Ok(())
}

pub async fn is_admin(tx: &mut Tx) -> AppResult<bool> {
    Ok(sqlx::query_scalar("SELECT is_admin FROM users WHERE id = $1").bind(tx.user).fetch_one(tx.db()).await?)
}

/// With their own space, and their name in every other.
pub async fn delete(tx: &mut Tx) -> AppResult<()> {
    tx.see_all(true).await?;
    let unname = sqlx::query(
        r#"UPDATE events SET event = jsonb_set(event, '{by,name}', '"A deleted account"')
         WHERE thread_id IN (SELECT t.id FROM threads t JOIN names USING (space_id) WHERE names.id = $1)
           AND event #>> '{by,id}' = $1::text"#,
    );
    unname.bind(tx.user).execute(tx.db()).await?;
    let query = sqlx::query("WITH known AS (DELETE FROM names WHERE id = $1) DELETE FROM users WHERE id = $1");
    query.bind(tx.user).execute(tx.db()).await?;
    tx.see_all(false).await
}
