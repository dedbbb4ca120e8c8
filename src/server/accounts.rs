//! Signing up and in, the secrets that stand for a user afterwards, and ending them.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

use super::settings::SignUpPolicy;
use super::store::{Db, Tx, members, users};
use super::{App, Caller, agent, internal, off_thread};
use crate::domain::account::{self, Credentials, MemberChange, NewInvite, NewToken, Password, SignUp};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{TokenId, UserId};
use crate::domain::limits;

pub const SESSION_DAYS: i32 = 30;

/// Each hash takes 19 MB, so a crowd at the door waits its turn.
static HASHING: Semaphore = Semaphore::const_new(2);

pub fn new_secret() -> AppResult<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(internal)?;
    Ok(hex::encode(bytes))
}

fn digest(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}

async fn hashing<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> AppResult<T> {
    let permit = HASHING.acquire().await.map_err(internal)?;
    // The work goes on if its caller hangs up, so the permit stays with it.
    off_thread(move || {
        let _permit = permit;
        work()
    })
    .await
}

async fn hash_password(Password(password): Password) -> AppResult<String> {
    hashing(move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()))
        .await?
        .map_err(internal)
}

async fn fits(Password(password): Password, hash: String) -> AppResult<bool> {
    let verify = move |hash: PasswordHash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok();
    hashing(move || PasswordHash::new(&hash).is_ok_and(verify)).await
}

/// The account, if the password is its own.
async fn check_password(app: &App, email: &str, password: Password) -> AppResult<Option<users::Login>> {
    let login = users::login(&app.db, email).await?;
    let is_right = async {
        match &login {
            Some(login) => fits(password, login.password_hash.clone()).await,
            // The same work as for a real account, so that timing does not tell which addresses have one.
            None => hash_password(password).await.map(|_| false),
        }
    };
    let is_right = app.attempts.make(email, is_right).await?;
    Ok(login.filter(|_| is_right))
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
        SignUp::Closed => {
            Err(AppError::Forbidden("Sign-up is closed on this server. Ask the admin for an invitation.".into()))
        }
        SignUp::First { needs_link: true } if !has_link => {
            Err(AppError::Forbidden("The first account needs the link that Tandem printed when it started.".into()))
        }
        _ => Ok(()),
    };
    // Once here to refuse cheaply, and again under the lock that decides who is first.
    let invite = credentials.invite.as_deref().map(digest);
    if invite.is_none() {
        admit(users::any_exist(&app.db).await?)?;
    }
    credentials.check_for_sign_up()?;
    let hash = hash_password(credentials.password.clone()).await?;
    let user = users::create(&app.db, &credentials.address(), &hash, invite.as_deref(), admit).await?;
    start_session(app, user).await
}

/// Gives the new session's secret.
pub async fn sign_in(app: &App, credentials: Credentials) -> AppResult<String> {
    let login = check_password(app, &credentials.address(), credentials.password).await?;
    let login = login.ok_or_else(|| AppError::SignedOut("The email or password is wrong.".into()))?;
    if login.disabled {
        return Err(AppError::Forbidden("The admin has disabled this account.".into()));
    }
    start_session(app, login.id).await
}

async fn start_session(app: &App, user: UserId) -> AppResult<String> {
    let secret = new_secret()?;
    let mut tx = app.db.begin(user).await?;
    users::add_session(&mut tx, &digest(&secret), SESSION_DAYS).await?;
    tx.commit().await?;
    Ok(secret)
}

pub async fn sign_out(app: &App, session: &str) -> AppResult<()> {
    if let Some(user) = users::end_session(&app.db, &digest(session)).await? {
        app.recheck(user);
    }
    Ok(())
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

pub async fn revoke_token(caller: &Caller, token: TokenId) -> AppResult<()> {
    let mut tx = caller.begin().await?;
    users::revoke_token(&mut tx, token).await?;
    tx.commit().await.map(|()| caller.app.recheck(caller.user))
}

async fn confirm(caller: &Caller, password: Password) -> AppResult<()> {
    let email = users::email(&mut caller.begin().await?).await?;
    let login = check_password(&caller.app, &email, password).await?;
    login.map(drop).ok_or_else(|| AppError::Forbidden("That is not your present password.".into()))
}

async fn set_password(db: &Db, user: UserId, password: Password) -> AppResult<()> {
    password.check()?;
    let hash = hash_password(password).await?;
    let mut tx = db.begin(user).await?;
    users::set_password(&mut tx, &hash).await?;
    tx.commit().await
}

/// Ends every sign-in, and gives the secret of a new one.
pub async fn change_password(caller: &Caller, present: Password, new: Password) -> AppResult<String> {
    confirm(caller, present).await?;
    set_password(&caller.app.db, caller.user, new).await?;
    caller.app.recheck(caller.user);
    start_session(&caller.app, caller.user).await
}

/// Gives the new one, which is random.
pub async fn reset_password(db: &Db, email: &str) -> AppResult<String> {
    let missing = || AppError::NotFound(format!("There is no account with the email {email}."));
    let login = users::login(db, &account::address(email)).await?.ok_or_else(missing)?;
    let password = format!("{:.20}", new_secret()?);
    set_password(db, login.id, Password(password.clone())).await.map(|()| password)
}

pub async fn delete(caller: &Caller, password: Password) -> AppResult<()> {
    confirm(caller, password).await?;
    let mut tx = caller.begin().await?;
    members::leave(&caller.app.db, &mut tx).await?;
    tx.commit().await?;
    shut_out(&caller.app, caller.user).await
}

async fn shut_out(app: &App, user: UserId) -> AppResult<()> {
    app.recheck(user);
    agent::stop_all_of(app, user).await
}

pub async fn invite(caller: &Caller, origin: &str) -> AppResult<NewInvite> {
    let secret = new_secret()?;
    let details = members::invite(&caller.app.db, caller.user, &digest(&secret)).await?;
    Ok(NewInvite { details, url: format!("{origin}/login?invite={secret}") })
}

pub async fn change_member(caller: &Caller, user: UserId, change: MemberChange) -> AppResult<()> {
    members::change(&caller.app.db, caller.user, user, change).await?;
    if change == MemberChange::Disable {
        shut_out(&caller.app, user).await?;
    }
    Ok(())
}
