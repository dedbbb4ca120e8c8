//! The pictures of a chat's document.

use axum::Json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::error::AppResult;
use crate::domain::ids::{PictureId, ThreadId};
use crate::domain::limits;
use crate::server::app::Caller;
use crate::server::http::answers::Download;
use crate::server::http::extract::{Path, Query, RawBody};
use crate::server::work::pictures;

#[derive(Deserialize, JsonSchema)]
pub struct PictureName {
    name: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Picture {
    /// `![Caption](file:ID)` shows it in the document.
    id: PictureId,
}

pub async fn add(
    caller: Caller,
    Path(thread): Path<ThreadId>,
    Query(PictureName { name }): Query<PictureName>,
    body: RawBody,
) -> AppResult<Json<Picture>> {
    let id = pictures::add(&caller, thread, name.as_deref().unwrap_or("Picture"), body.parts(limits::PICTURE)?).await?;
    Ok(Json(Picture { id }))
}

pub async fn show(caller: Caller, Path((thread, file)): Path<(ThreadId, PictureId)>) -> AppResult<Download> {
    pictures::get(&caller, thread, file).await.map(Download::from)
}
