//! The models on offer. Only the admin changes or tests them.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::error::AppError;
use crate::domain::ids::ModelId;
use crate::domain::model::{ListedModel, ModelForm, OfferedModel, Verdict};
#[cfg(feature = "ssr")]
use {super::request::caller, crate::server::agent::catalogue};

#[server(prefix = "/api/fn", endpoint = "list_models", input = Json)]
pub async fn list_models() -> Result<Vec<ListedModel>, AppError> {
    catalogue::list(&caller().await?).await
}

#[server(prefix = "/api/fn", endpoint = "save_model", input = Json)]
pub async fn save_model(form: ModelForm) -> Result<ListedModel, AppError> {
    catalogue::save(&caller().await?, form).await
}

#[server(prefix = "/api/fn", endpoint = "remove_model", input = Json)]
pub async fn remove_model(id: ModelId) -> Result<(), AppError> {
    catalogue::remove(&caller().await?, id).await
}

#[server(prefix = "/api/fn", endpoint = "offered_models", input = Json)]
pub async fn offered_models(form: ModelForm) -> Result<Vec<OfferedModel>, AppError> {
    catalogue::offered(&caller().await?, form).await
}

#[server(prefix = "/api/fn", endpoint = "test_model", input = Json)]
pub async fn test_model(form: ModelForm) -> Result<Verdict, AppError> {
    catalogue::test(&caller().await?, form).await
}
