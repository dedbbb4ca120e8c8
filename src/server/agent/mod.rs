//! All that talks to a model. A turn belongs to the server: it runs in a task of its own, whoever is listening.

pub mod comments;
mod context;
mod model;
mod start;
pub mod tools;
mod turn;

use model::Model;
pub use start::{keep_sending, retake, send, start_turn};

use crate::domain::error::AppResult;
use crate::domain::model::{ModelForm, OfferedModel, Verdict};
use crate::server::app::Caller;
use crate::server::ops::settings::Settings;
use crate::server::work::models::{self, Chosen};

/// At start, so that half a model's settings, or a client that cannot be made, stops it.
pub fn check(settings: &Settings) -> anyhow::Result<()> {
    settings.model.spec()?;
    model::prepare_client()
}

/// The models that the server in an admin's form has.
pub async fn offered_models(caller: &Caller, form: ModelForm) -> AppResult<Vec<OfferedModel>> {
    Model::of(models::unsaved(caller, form).await?, &caller.app.settings).offered().await
}

pub async fn test_model(caller: &Caller, form: ModelForm) -> AppResult<Verdict> {
    let chosen = models::unsaved(caller, form).await?;
    models::require_name(&chosen.spec)?;
    test(&caller.app.settings, chosen).await
}

pub async fn test(settings: &Settings, chosen: Chosen) -> AppResult<Verdict> {
    Model::of(chosen, settings).test().await
}
