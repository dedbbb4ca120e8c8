//! Signing up, in and out, and API tokens.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::domain::account::{Credentials, NewToken};
use crate::domain::error::AppResult;
use crate::domain::ids::TokenId;
use crate::server::http::auth;
use crate::server::http::extract::{Body, Path};
use crate::server::store::users;
use crate::server::{App, Caller, accounts};

fn signed_in(app: &App, email: &str, session: &str) -> AppResult<impl IntoResponse + use<>> {
    Ok(([(header::SET_COOKIE, auth::session_cookie(app, session)?)], Json(json!({"email": email}))))
}

pub async fn sign_up(
    State(app): State<Arc<App>>,
    Body(credentials): Body<Credentials>,
) -> AppResult<impl IntoResponse> {
    signed_in(&app, &credentials.address(), &accounts::sign_up(&app, credentials).await?)
}

pub async fn sign_in(
    State(app): State<Arc<App>>,
    Body(credentials): Body<Credentials>,
) -> AppResult<impl IntoResponse> {
    signed_in(&app, &credentials.address(), &accounts::sign_in(&app, credentials).await?)
}

pub async fn sign_out(State(app): State<Arc<App>>, headers: HeaderMap) -> AppResult<impl IntoResponse> {
    Ok((StatusCode::NO_CONTENT, [(header::SET_COOKIE, auth::sign_out(&app, &headers).await?)]))
}

#[derive(Deserialize)]
pub struct Named {
    name: String,
}

pub async fn create_token(caller: Caller, Body(Named { name }): Body<Named>) -> AppResult<Json<NewToken>> {
    let mut tx = caller.begin().await?;
    let token = accounts::create_token(&mut tx, &name).await?;
    tx.commit_with(Json(token)).await
}

pub async fn tokens(caller: Caller) -> AppResult<Json<Value>> {
    Ok(Json(json!({"tokens": users::tokens(&mut caller.begin().await?).await?})))
}

pub async fn revoke_token(caller: Caller, Path(token): Path<TokenId>) -> AppResult<StatusCode> {
    let mut tx = caller.begin().await?;
    users::revoke_token(&mut tx, token).await?;
    tx.commit_with(StatusCode::NO_CONTENT).await
}
