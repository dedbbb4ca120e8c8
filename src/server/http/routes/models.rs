//! The models on offer. Only the admin changes or tests them.

use axum::Json;
use axum::http::StatusCode;
use serde_json::{Value, json};

use crate::domain::error::AppResult;
use crate::domain::ids::ModelId;
use crate::domain::model::{ListedModel, ModelForm, Verdict};
use crate::server::Caller;
use crate::server::agent::catalogue;
use crate::server::http::extract::{Body, Path};

pub async fn list(caller: Caller) -> AppResult<Json<Value>> {
    Ok(Json(json!({"models": catalogue::list(&caller).await?})))
}

pub async fn save(caller: Caller, Body(form): Body<ModelForm>) -> AppResult<Json<ListedModel>> {
    catalogue::save(&caller, form).await.map(Json)
}

pub async fn remove(caller: Caller, Path(id): Path<ModelId>) -> AppResult<StatusCode> {
    catalogue::remove(&caller, id).await.map(|()| StatusCode::NO_CONTENT)
}

pub async fn offered(caller: Caller, Body(form): Body<ModelForm>) -> AppResult<Json<Value>> {
    Ok(Json(json!({"models": catalogue::offered(&caller, form).await?})))
}

pub async fn test(caller: Caller, Body(form): Body<ModelForm>) -> AppResult<Json<Verdict>> {
    catalogue::test(&caller, form).await.map(Json)
}
