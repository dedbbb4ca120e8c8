//! The models on offer. Only the admin changes or tests them.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::error::AppError;
use crate::domain::ids::ModelId;
use crate::domain::model::{ListedModel, ModelForm, OfferedModel, Verdict};
#[cfg(feature = "ssr")]
use {crate::api::request::caller, crate::server::agent, crate::server::work::models};

#[server(prefix = "/api/fn", endpoint = "list_models", input = Json)]
pub async fn list_models() -> Result<Vec<ListedModel>, AppError> {
    models::list(&caller().await?).await
}

#[server(prefix = "/api/fn", endpoint = "save_model", input = Json)]
pub async fn save_model(form: ModelForm) -> Result<ListedModel, AppError> {
    models::save(&caller().await?, form).await
}

#[server(prefix = "/api/fn", endpoint = "remove_model", input = Json)]
pub async fn remove_model(id: ModelId) -> Result<(), AppError> {
    models::remove(&caller().await?, id).await
}

#[server(prefix = "/api/fn", endpoint = "offered_models", input = Json)]
pub async fn offered_models(form: ModelForm) -> Result<Vec<OfferedModel>, AppError> {
    agent::offered_models(&caller().await?, form).await
}

#[server(prefix = "/api/fn", endpoint = "test_model", input = Json)]
pub async fn test_model(form: ModelForm) -> Result<Verdict, AppError> {
    agent::test_model(&caller().await?, form).await
}
