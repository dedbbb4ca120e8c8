//! Signing up and in, and the secrets that stand for a user afterwards.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

use super::settings::SignUpPolicy;
use super::store::{Tx, users};
use super::{App, internal, off_thread};
use crate::domain::account::{Credentials, NewToken, SignUp};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::UserId;
use crate::domain::limits;

pub const SESSION_DAYS: i32 = 30;

/// Each hash takes 19 MB, so a crowd at the door waits its turn.
static HASHING: Semaphore = Semaphore::const_new(4);

pub fn new_secret() -> AppResult<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(internal)?;
    Ok(hex::encode(bytes))
}

fn digest(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}

async fn hashing<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> AppResult<T> {
    let _permit = HASHING.acquire().await.map_err(internal)?;
    off_thread(work).await
}

async fn hash_password(password: String) -> AppResult<String> {
    hashing(move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()))
        .await?
        .map_err(internal)
}

fn sign_up_given(app: &App, accounts_exist: bool) -> SignUp {
    match app.settings.signup {
        _ if !accounts_exist => SignUp::First { needs_link: app.setup_token.is_some() },
        SignUpPolicy::Open => SignUp::Open,
        SignUpPolicy::First => SignUp::Closed,
    }
}

pub async fn who_can_sign_up(app: &App) -> AppResult<SignUp> {
    Ok(sign_up_given(app, users::any_exist(&app.db).await?))
}

/// Gives the new session's secret.
pub async fn sign_up(app: &App, credentials: Credentials) -> AppResult<String> {
    let has_link = credentials.setup_token.as_deref().map(digest) == app.setup_token.as_deref().map(digest);
    let admit = |accounts_exist| match sign_up_given(app, accounts_exist) {
        SignUp::Closed => Err(AppError::Forbidden("Sign-up is closed on this server.".into())),
        SignUp::First { needs_link: true } if !has_link => {
            Err(AppError::Forbidden("The first account needs the link that Tandem printed when it started.".into()))
        }
        _ => Ok(()),
    };
    // Once here to refuse cheaply, and again under the lock that decides who is first.
    admit(users::any_exist(&app.db).await?)?;
    credentials.check_for_sign_up()?;
    let hash = hash_password(credentials.password.clone()).await?;
    let user = users::create(&app.db, &credentials.address(), &hash, admit).await?;
    start_session(app, user).await
}

/// Gives the new session's secret.
pub async fn sign_in(app: &App, credentials: Credentials) -> AppResult<String> {
    let wrong = || AppError::SignedOut("The email or password is wrong.".into());
    let Some((user, hash)) = users::password_hash(&app.db, &credentials.address()).await? else {
        // The same work as for a real account, so that timing does not tell which addresses have one.
        hash_password(credentials.password).await?;
        return Err(wrong());
    };
    let verify = move || {
        PasswordHash::new(&hash)
            .is_ok_and(|hash| Argon2::default().verify_password(credentials.password.as_bytes(), &hash).is_ok())
    };
    if hashing(verify).await? { start_session(app, user).await } else { Err(wrong()) }
}

async fn start_session(app: &App, user: UserId) -> AppResult<String> {
    let secret = new_secret()?;
    let mut tx = app.db.begin(user).await?;
    users::add_session(&mut tx, &digest(&secret), SESSION_DAYS).await?;
    tx.commit().await?;
    Ok(secret)
}

pub async fn sign_out(app: &App, session: &str) -> AppResult<()> {
    users::end_session(&app.db, &digest(session)).await
}

pub async fn user_of_session(app: &App, secret: &str) -> AppResult<UserId> {
    users::of_session(&app.db, &digest(secret)).await?.ok_or_else(AppError::signed_out)
}

pub async fn user_of_token(app: &App, token: &str) -> AppResult<UserId> {
    let user = users::of_token(&app.db, &digest(token)).await?;
    user.ok_or_else(|| AppError::SignedOut("That API token is not valid.".into()))
}

pub async fn create_token(tx: &mut Tx, name: &str) -> AppResult<NewToken> {
    let token = format!("tandem_{}", new_secret()?);
    Ok(NewToken { details: users::add_token(tx, &limits::title(name)?, &digest(&token)).await?, token })
}
