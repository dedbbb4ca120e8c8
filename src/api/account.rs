//! Signing up, in and out, and the Settings page.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use crate::domain::account::{Credentials, NewToken, SignUp, Token};
use crate::domain::brief::Brief;
use crate::domain::error::AppError;
use crate::domain::ids::TokenId;
use crate::domain::model::ListedModel;
#[cfg(feature = "ssr")]
use {
    super::request::{app, caller, headers, set_cookie, signed_in_tx},
    crate::server::{accounts, agent::catalogue, http::auth, store::briefs, store::users},
};

#[server(prefix = "/api/fn", endpoint = "who_can_sign_up", input = Json)]
pub async fn who_can_sign_up() -> Result<SignUp, AppError> {
    accounts::who_can_sign_up(&*app()?).await
}

#[server(name = SignUpFn, prefix = "/api/fn", endpoint = "sign_up", input = Json)]
pub async fn sign_up(credentials: Credentials) -> Result<(), AppError> {
    let app = app()?;
    set_cookie(auth::session_cookie(&app, &accounts::sign_up(&app, credentials).await?)?)
}

#[server(prefix = "/api/fn", endpoint = "sign_in", input = Json)]
pub async fn sign_in(credentials: Credentials) -> Result<(), AppError> {
    let app = app()?;
    set_cookie(auth::session_cookie(&app, &accounts::sign_in(&app, credentials).await?)?)
}

#[server(prefix = "/api/fn", endpoint = "sign_out", input = Json)]
pub async fn sign_out() -> Result<(), AppError> {
    set_cookie(auth::sign_out(&*app()?, &headers()?).await?)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Account {
    pub email: String,
    pub is_admin: bool,
    pub models: Vec<ListedModel>,
    pub tokens: Vec<Token>,
    pub standing: Brief,
}

#[server(prefix = "/api/fn", endpoint = "load_account", input = Json)]
pub async fn load_account() -> Result<Account, AppError> {
    let caller = caller().await?;
    let models = catalogue::list(&caller).await?;
    let mut tx = caller.begin().await?;
    Ok(Account {
        email: users::email(&mut tx).await?,
        tokens: users::tokens(&mut tx).await?,
        standing: briefs::standing(&mut tx).await?,
        is_admin: users::is_admin(&mut tx).await?,
        models,
    })
}

#[server(prefix = "/api/fn", endpoint = "create_token", input = Json)]
pub async fn create_token(name: String) -> Result<NewToken, AppError> {
    let mut tx = signed_in_tx().await?;
    let token = accounts::create_token(&mut tx, &name).await?;
    tx.commit_with(token).await
}

#[server(prefix = "/api/fn", endpoint = "revoke_token", input = Json)]
pub async fn revoke_token(token: TokenId) -> Result<(), AppError> {
    let mut tx = signed_in_tx().await?;
    users::revoke_token(&mut tx, token).await?;
    tx.commit().await
}
