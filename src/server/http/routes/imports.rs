//! Importing archives and other products' histories.

use axum::Json;

use crate::domain::chat::import::ImportReport;
use crate::domain::error::AppResult;
use crate::domain::limits;
use crate::server::app::Caller;
use crate::server::http::extract::RawBody;
use crate::server::work::imports;

pub async fn run(caller: Caller, body: RawBody) -> AppResult<Json<ImportReport>> {
    imports::run(&caller, body.parts(limits::IMPORT)?).await.map(Json)
}

pub async fn report(caller: Caller) -> Json<ImportReport> {
    Json(imports::report(&caller))
}
