//! The models on offer. Only the admin changes or tests them.

use axum::Json;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::Serialize;

use crate::domain::error::AppResult;
use crate::domain::ids::ModelId;
use crate::domain::model::{ListedModel, ModelForm, OfferedModel, Verdict};
use crate::server::agent;
use crate::server::app::Caller;
use crate::server::http::extract::{Body, Path};
use crate::server::work::models;

#[derive(Serialize, JsonSchema)]
pub struct Models {
    models: Vec<ListedModel>,
}

pub async fn list(caller: Caller) -> AppResult<Json<Models>> {
    Ok(Json(Models { models: models::list(&caller).await? }))
}

pub async fn save(caller: Caller, Body(form): Body<ModelForm>) -> AppResult<Json<ListedModel>> {
    models::save(&caller, form).await.map(Json)
}

pub async fn remove(caller: Caller, Path(id): Path<ModelId>) -> AppResult<NoContent> {
    models::remove(&caller, id).await.map(|()| NoContent)
}

#[derive(Serialize, JsonSchema)]
pub struct Offered {
    models: Vec<OfferedModel>,
}

pub async fn offered(caller: Caller, Body(form): Body<ModelForm>) -> AppResult<Json<Offered>> {
    Ok(Json(Offered { models: agent::offered_models(&caller, form).await? }))
}

pub async fn test(caller: Caller, Body(form): Body<ModelForm>) -> AppResult<Json<Verdict>> {
    agent::test_model(&caller, form).await.map(Json)
}
