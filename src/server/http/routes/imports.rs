//! Importing archives and other products' histories.

use axum::Json;

use crate::domain::error::AppResult;
use crate::domain::import::ImportReport;
use crate::domain::limits;
use crate::server::http::extract::RawBody;
use crate::server::{Caller, import};

pub async fn run(caller: Caller, body: RawBody) -> AppResult<Json<ImportReport>> {
    import::run(&caller, body.parts(limits::IMPORT)?).await.map(Json)
}

pub async fn report(caller: Caller) -> Json<ImportReport> {
    Json(import::report(&caller))
}
