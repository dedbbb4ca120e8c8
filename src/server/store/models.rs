//! The models that the admin has added.

use sqlx::types::Json;

use super::{Db, Tx, found};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ModelId;
use crate::domain::model::ModelSpec;

const ALL: &str = "SELECT id, spec, sealed_key FROM models ORDER BY id";

#[derive(sqlx::FromRow)]
pub struct Stored {
    pub id: ModelId,
    #[sqlx(json)]
    pub spec: ModelSpec,
    pub sealed_key: Option<Vec<u8>>,
}

/// Every user's turns need them, so on the system path.
pub async fn all(db: &Db) -> AppResult<Vec<Stored>> {
    db.read_as_system(ALL).await
}

pub async fn all_on(system: &mut sqlx::PgConnection) -> sqlx::Result<Vec<Stored>> {
    sqlx::query_as(ALL).fetch_all(system).await
}

pub async fn count(tx: &mut Tx) -> AppResult<usize> {
    super::count(tx, "SELECT count(*) FROM models WHERE user_id = $1", tx.user).await
}

pub async fn get(tx: &mut Tx, id: ModelId) -> AppResult<Stored> {
    let query = sqlx::query_as("SELECT id, spec, sealed_key FROM models WHERE id = $1").bind(id);
    query.fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("model"))
}

pub async fn save(tx: &mut Tx, id: Option<ModelId>, spec: &ModelSpec, sealed_key: Option<&[u8]>) -> AppResult<ModelId> {
    let query = match id {
        Some(id) => {
            sqlx::query_scalar("UPDATE models SET spec = $2, sealed_key = $3 WHERE id = $1 RETURNING id").bind(id)
        }
        None => sqlx::query_scalar("INSERT INTO models (user_id, spec, sealed_key) VALUES ($1, $2, $3) RETURNING id")
            .bind(tx.user),
    };
    query.bind(Json(spec)).bind(sealed_key).fetch_optional(tx.db()).await?.ok_or_else(|| AppError::not_found("model"))
}

pub async fn delete(tx: &mut Tx, id: ModelId) -> AppResult<()> {
    found(sqlx::query("DELETE FROM models WHERE id = $1").bind(id).execute(tx.db()).await?, "model")
}
