//! Projects and their members.

use sqlx::AssertSqlSafe;

use super::{Tx, found};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{SpaceId, ThreadId, UserId};
use crate::domain::project::{Person, Project, Role};

const SELECT: &str = "
    SELECT id, name, instructions, role_in(id) AS role, (
        SELECT jsonb_agg(jsonb_build_object('user_id', user_id, 'name', n.name, 'email', email, 'role', role) ORDER BY joined_at)
        FROM members m JOIN names n ON (n.space_id, n.id) = (m.space_id, m.user_id) WHERE m.space_id = s.id) AS members
    FROM spaces s WHERE person IS NULL";

/// With the actor as its owner. It has no member until then, so on the system path.
pub async fn create(tx: &mut Tx, name: &str) -> AppResult<SpaceId> {
    tx.see_all(true).await?;
    let query = sqlx::query_scalar(
        "WITH space AS (INSERT INTO spaces (name) VALUES ($1) RETURNING id)
         INSERT INTO threads (id, space_id) SELECT id, id FROM space RETURNING space_id",
    );
    tx.space = query.bind(name).fetch_one(tx.db()).await?;
    let email = super::users::email(tx).await?;
    let owner = account(tx, &email).await?.ok_or_else(AppError::signed_out)?;
    put_member(tx, &owner, &email, Role::Owner).await?;
    tx.see_all(false).await.map(|()| tx.space)
}

/// By name.
pub async fn list(tx: &mut Tx) -> AppResult<Vec<Project>> {
    let select = format!("{SELECT} AND id = ANY(reach('commenter')) ORDER BY lower(name), id");
    Ok(sqlx::query_as(AssertSqlSafe(select)).fetch_all(tx.db()).await?)
}

/// `None` for someone's own space.
pub async fn find(tx: &mut Tx, space: SpaceId) -> AppResult<Option<Project>> {
    if space == tx.user.own_space() {
        return Ok(None);
    }
    Ok(sqlx::query_as(AssertSqlSafe(format!("{SELECT} AND id = $1"))).bind(space).fetch_optional(tx.db()).await?)
}

pub async fn get(tx: &mut Tx, space: SpaceId) -> AppResult<Project> {
    find(tx, space).await?.ok_or_else(|| AppError::not_found("project"))
}

/// That of the space which was entered.
pub async fn entered(tx: &mut Tx) -> AppResult<Option<Project>> {
    find(tx, tx.space).await
}

pub async fn change(tx: &mut Tx, name: Option<&str>, instructions: Option<&str>) -> AppResult<()> {
    let query = sqlx::query(
        "UPDATE spaces SET name = coalesce($2, name), instructions = coalesce($3, instructions) WHERE id = $1",
    );
    found(query.bind(tx.space).bind(name).bind(instructions).execute(tx.db()).await?, "project")
}

/// With all that is in it. Its threads are locked.
pub async fn delete(tx: &mut Tx) -> AppResult<()> {
    let chats = sqlx::query_scalar("SELECT id FROM threads WHERE space_id = $1");
    let chats: Vec<ThreadId> = chats.bind(tx.space).fetch_all(tx.db()).await?;
    tx.changed.extend(chats);
    found(sqlx::query("DELETE FROM spaces WHERE id = $1").bind(tx.space).execute(tx.db()).await?, "project")
}

async fn account(tx: &mut Tx, email: &str) -> AppResult<Option<Person>> {
    let query = sqlx::query_as(
        "SELECT id, coalesce(name, split_part(email, '@', 1)) AS name FROM users WHERE email = $1 AND NOT disabled",
    );
    Ok(query.bind(email).fetch_optional(tx.db()).await?)
}

/// Among all accounts, so on the system path.
pub async fn person_with(tx: &mut Tx, email: &str) -> AppResult<Option<Person>> {
    tx.see_all(true).await?;
    let person = account(tx, email).await?;
    tx.see_all(false).await.map(|()| person)
}

/// Adds them, or changes their role.
pub async fn put_member(tx: &mut Tx, person: &Person, email: &str, role: Role) -> AppResult<()> {
    let query = sqlx::query(
        "WITH named AS (INSERT INTO names VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING)
         INSERT INTO members VALUES ($1, $2, $5) ON CONFLICT (space_id, user_id) DO UPDATE SET role = $5",
    );
    query.bind(tx.space).bind(person.id).bind(&person.name).bind(email).bind(role).execute(tx.db()).await?;
    Ok(())
}

/// With their links, their notices and their waiting messages.
pub async fn remove_member(tx: &mut Tx, user: UserId) -> AppResult<()> {
    let query = sqlx::query("DELETE FROM members WHERE space_id = $1 AND user_id = $2");
    found(query.bind(tx.space).bind(user).execute(tx.db()).await?, "member")
}

/// The members and the authors, past ones too, of the space that was entered.
pub async fn people(tx: &mut Tx) -> AppResult<Vec<Person>> {
    Ok(sqlx::query_as("SELECT id, name FROM names WHERE space_id = $1").bind(tx.space).fetch_all(tx.db()).await?)
}
