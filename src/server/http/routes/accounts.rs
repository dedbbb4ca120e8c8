//! One's own account: signing up, in and out, the password and API tokens.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::account::{Credentials, NewToken, Password, PasswordChange, Token};
use crate::domain::error::AppResult;
use crate::domain::ids::TokenId;
use crate::server::app::{App, Caller};
use crate::server::http::answers::WithCookie;
use crate::server::http::auth;
use crate::server::http::extract::{Body, Path};
use crate::server::work::accounts;

#[derive(Serialize, JsonSchema)]
pub struct SignedIn {
    email: String,
}

fn signed_in(app: &App, email: String, secrets: &accounts::SignedIn) -> AppResult<WithCookie<Json<SignedIn>>> {
    Ok(WithCookie(auth::cookies(app, secrets)?, Json(SignedIn { email })))
}

pub async fn sign_up(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    Body(credentials): Body<Credentials>,
) -> AppResult<WithCookie<Json<SignedIn>>> {
    signed_in(
        &app,
        credentials.address(),
        &accounts::sign_up(&app, credentials, auth::browser(&headers).as_deref()).await?,
    )
}

pub async fn sign_in(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    Body(credentials): Body<Credentials>,
) -> AppResult<WithCookie<Json<SignedIn>>> {
    signed_in(
        &app,
        credentials.address(),
        &accounts::sign_in(&app, credentials, auth::browser(&headers).as_deref()).await?,
    )
}

pub async fn sign_out(State(app): State<Arc<App>>, headers: HeaderMap) -> AppResult<WithCookie<NoContent>> {
    Ok(WithCookie(auth::sign_out(&app, &headers).await?, NoContent))
}

pub async fn change_password(
    caller: Caller,
    headers: HeaderMap,
    Body(change): Body<PasswordChange>,
) -> AppResult<WithCookie<NoContent>> {
    let secrets = accounts::change_password(&caller, change, auth::browser(&headers).as_deref()).await?;
    Ok(WithCookie(auth::cookies(&caller.app, &secrets)?, NoContent))
}

#[derive(Deserialize, JsonSchema)]
pub struct Confirmation {
    password: Password,
}

pub async fn delete(
    caller: Caller,
    headers: HeaderMap,
    Body(Confirmation { password }): Body<Confirmation>,
) -> AppResult<WithCookie<NoContent>> {
    accounts::delete(&caller, password, auth::browser(&headers).as_deref()).await?;
    sign_out(State(caller.app), headers).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Named {
    name: String,
}

pub async fn create_token(caller: Caller, Body(Named { name }): Body<Named>) -> AppResult<Json<NewToken>> {
    accounts::create_token(&caller, &name).await.map(Json)
}

#[derive(Serialize, JsonSchema)]
pub struct Tokens {
    tokens: Vec<Token>,
}

pub async fn tokens(caller: Caller) -> AppResult<Json<Tokens>> {
    Ok(Json(Tokens { tokens: accounts::tokens(&caller).await? }))
}

pub async fn revoke_token(caller: Caller, Path(token): Path<TokenId>) -> AppResult<NoContent> {
    accounts::revoke_token(&caller, token).await.map(|()| NoContent)
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct OwnName {
    name: String,
}

pub async fn rename(caller: Caller, Body(OwnName { name }): Body<OwnName>) -> AppResult<Json<OwnName>> {
    Ok(Json(OwnName { name: accounts::rename(&caller, &name).await? }))
}
