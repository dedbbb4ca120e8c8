//! Signing up, in and out, and the Settings page.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use crate::domain::account::{Credentials, NewToken, Password, PasswordChange, People, SignUp, Token};
use crate::domain::brief::Brief;
use crate::domain::error::AppError;
use crate::domain::ids::{TokenId, UserId};
use crate::domain::import::ImportReport;
use crate::domain::model::ListedModel;
use crate::domain::share::Share;
use crate::domain::thread::Page;
#[cfg(feature = "ssr")]
use {
    super::request::{app, browser, caller, headers, origin, set_cookies, signed_in_tx},
    crate::server::store::{briefs, members, users},
    crate::server::{accounts, agent::catalogue, http::auth, import, shares},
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

/// `js/sign-in.ts` asks it.
#[server(prefix = "/api/fn", endpoint = "who_is_signed_in", input = Json)]
pub async fn who_is_signed_in() -> Result<UserId, AppError> {
    Ok(caller().await?.user)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Account {
    pub email: String,
    /// For the admin.
    pub people: Option<People>,
    pub origin: String,
    pub shares: Page<Share>,
    pub import: ImportReport,
    pub models: Vec<ListedModel>,
    pub tokens: Vec<Token>,
    pub standing: Brief,
}

#[server(prefix = "/api/fn", endpoint = "load_account", input = Json)]
pub async fn load_account() -> Result<Account, AppError> {
    let caller = caller().await?;
    let models = catalogue::list(&caller).await?;
    let is_admin = users::is_admin(&mut caller.begin().await?).await?;
    let people = if is_admin { Some(members::list(&caller.app.db, caller.user).await?) } else { None };
    let origin = origin()?;
    let shares = shares::list(&caller, None, None, &origin).await?;
    let mut tx = caller.snapshot().await?;
    Ok(Account {
        email: users::email(&mut tx).await?,
        tokens: users::tokens(&mut tx).await?,
        standing: briefs::standing(&mut tx).await?,
        shares,
        import: import::report(&caller),
        people,
        origin,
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
    Ok(import::report(&caller().await?))
}
