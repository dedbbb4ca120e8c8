//! Signing up, in and out, and the Settings page.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::domain::account::{Account, Credentials, NewToken, Password, PasswordChange, SignUp};
use crate::domain::chat::import::ImportReport;
use crate::domain::error::AppError;
use crate::domain::ids::{TokenId, UserId};
#[cfg(feature = "ssr")]
use {
    crate::api::request::{app, browser, caller, headers, origin, set_cookies},
    crate::server::http::auth,
    crate::server::work::{accounts, imports, opening},
};

#[server(prefix = "/api/fn", endpoint = "who_can_sign_up", input = Json)]
pub async fn who_can_sign_up() -> Result<SignUp, AppError> {
    accounts::who_can_sign_up(&*app()?).await
}

#[server(name = SignUpFn, prefix = "/api/fn", endpoint = "sign_up", input = Json)]
pub async fn sign_up(credentials: Credentials) -> Result<UserId, AppError> {
    let app = app()?;
    let signed_in = accounts::sign_up(&app, credentials, browser()?.as_deref()).await?;
    set_cookies(auth::cookies(&app, &signed_in)?).map(|()| signed_in.user)
}

#[server(prefix = "/api/fn", endpoint = "sign_in", input = Json)]
pub async fn sign_in(credentials: Credentials) -> Result<UserId, AppError> {
    let app = app()?;
    let signed_in = accounts::sign_in(&app, credentials, browser()?.as_deref()).await?;
    set_cookies(auth::cookies(&app, &signed_in)?).map(|()| signed_in.user)
}

#[server(prefix = "/api/fn", endpoint = "sign_out", input = Json)]
pub async fn sign_out() -> Result<(), AppError> {
    set_cookies(auth::sign_out(&*app()?, &headers()?).await?)
}

/// `js/boot/sign-in.ts` asks it.
#[server(prefix = "/api/fn", endpoint = "who_is_signed_in", input = Json)]
pub async fn who_is_signed_in() -> Result<UserId, AppError> {
    Ok(caller().await?.user)
}

#[server(prefix = "/api/fn", endpoint = "load_account", input = Json)]
pub async fn load_account() -> Result<Account, AppError> {
    opening::settings(&caller().await?, origin()?).await
}

#[server(prefix = "/api/fn", endpoint = "create_token", input = Json)]
pub async fn create_token(name: String) -> Result<NewToken, AppError> {
    accounts::create_token(&caller().await?, &name).await
}

#[server(prefix = "/api/fn", endpoint = "revoke_token", input = Json)]
pub async fn revoke_token(token: TokenId) -> Result<(), AppError> {
    accounts::revoke_token(&caller().await?, token).await
}

#[server(prefix = "/api/fn", endpoint = "change_password", input = Json)]
pub async fn change_password(new: PasswordChange) -> Result<(), AppError> {
    let caller = caller().await?;
    set_cookies(auth::cookies(&caller.app, &accounts::change_password(&caller, new, browser()?.as_deref()).await?)?)
}

#[server(prefix = "/api/fn", endpoint = "delete_account", input = Json)]
pub async fn delete_account(password: Password) -> Result<(), AppError> {
    accounts::delete(&caller().await?, password, browser()?.as_deref()).await?;
    sign_out().await
}

#[server(prefix = "/api/fn", endpoint = "import_progress", input = Json)]
pub async fn import_progress() -> Result<ImportReport, AppError> {
    Ok(imports::report(&caller().await?))
}

#[server(prefix = "/api/fn", endpoint = "rename_account", input = Json)]
pub async fn rename_account(name: String) -> Result<String, AppError> {
    accounts::rename(&caller().await?, &name).await
}
