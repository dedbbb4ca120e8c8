//! Signing up and in, the secrets that stand for a user afterwards, and ending them.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

use super::attempts::Guesser;
use super::settings::SignUpPolicy;
use super::store::{Db, Tx, members, users};
use super::{App, Caller, agent, internal, off_thread};
use crate::domain::account::{self, Credentials, MemberChange, NewInvite, NewToken, Password, PasswordChange, SignUp};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{TokenId, UserId};
use crate::domain::limits;

pub const SESSION_DAYS: i32 = 30;

/// Each hash takes 19 MB, so a crowd at the door waits its turn.
static HASHING_FOR_STRANGERS: Semaphore = Semaphore::const_new(2);
/// Those who are known do not queue behind that crowd.
static HASHING: Semaphore = Semaphore::const_new(1);

/// The secrets that a browser is given when it signs in.
pub struct SignedIn {
    pub user: UserId,
    pub session: String,
    /// It outlasts the session, and shows only that this browser has signed in before.
    pub browser: String,
}

pub fn new_secret() -> AppResult<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(internal)?;
    Ok(hex::encode(bytes))
}

pub fn digest(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}

async fn hashing<T: Send + 'static>(who: Guesser<'_>, work: impl FnOnce() -> T + Send + 'static) -> AppResult<T> {
    let queue = if who == Guesser::Stranger { &HASHING_FOR_STRANGERS } else { &HASHING };
    let permit = queue.acquire().await.map_err(internal)?;
    // The work goes on if its caller hangs up, so the permit stays with it.
    off_thread(move || {
        let _permit = permit;
        work()
    })
    .await
}

async fn hash_password(who: Guesser<'_>, Password(password): Password) -> AppResult<String> {
    hashing(who, move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()))
        .await?
        .map_err(internal)
}

async fn fits(who: Guesser<'_>, Password(password): Password, hash: String) -> AppResult<bool> {
    let verify = move |hash: PasswordHash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok();
    hashing(who, move || PasswordHash::new(&hash).is_ok_and(verify)).await
}

/// The account, if the password is its own. `otherwise` is who asks, unless the account knows their `browser`.
async fn check_password(
    app: &App,
    email: &str,
    password: Password,
    browser: Option<&str>,
    otherwise: Guesser<'_>,
) -> AppResult<Option<users::Login>> {
    let login = users::login(&app.db, email, browser.map(digest).as_deref()).await?;
    let known = browser.filter(|_| login.as_ref().is_some_and(|login| login.knows_browser));
    let who = known.map_or(otherwise, Guesser::Browser);
    let is_right = async {
        match &login {
            Some(login) => fits(who, password, login.password_hash.clone()).await,
            // The same work as for a real account, so that timing does not tell which addresses have one.
            None => hash_password(who, password).await.map(|_| false),
        }
    };
    let is_right = app.attempts.make(email, who, is_right).await?;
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

pub async fn sign_up(app: &App, credentials: Credentials, browser: Option<&str>) -> AppResult<SignedIn> {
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
    let hash = hash_password(Guesser::Stranger, credentials.password.clone()).await?;
    let user = users::create(&app.db, &credentials.address(), &hash, invite.as_deref(), admit).await?;
    start_session(app, user, &hash, browser).await
}

fn wrong_password() -> AppError {
    AppError::SignedOut("The email or password is wrong.".into())
}

pub async fn sign_in(app: &App, credentials: Credentials, browser: Option<&str>) -> AppResult<SignedIn> {
    let login = check_password(app, &credentials.address(), credentials.password, browser, Guesser::Stranger).await?;
    let login = login.ok_or_else(wrong_password)?;
    if login.disabled {
        return Err(AppError::Forbidden("The admin has disabled this account.".into()));
    }
    start_session(app, login.id, &login.password_hash, browser).await
}

/// It fails if the password has been changed since it was checked.
async fn start_session(app: &App, user: UserId, password_hash: &str, browser: Option<&str>) -> AppResult<SignedIn> {
    let (mut tx, session) = (app.db.begin(user).await?, new_secret()?);
    if !users::add_session(&mut tx, &digest(&session), SESSION_DAYS, password_hash).await? {
        return Err(wrong_password());
    }
    let browser = remember_browser(&mut tx, browser).await?;
    tx.commit_with(SignedIn { user, session, browser }).await
}

/// Gives its secret. A browser keeps the one that it has, by which other accounts may know it.
async fn remember_browser(tx: &mut Tx, browser: Option<&str>) -> AppResult<String> {
    let secret = browser.map_or_else(new_secret, |secret| Ok(secret.into()))?;
    users::add_browser(tx, &digest(&secret), limits::KNOWN_BROWSERS).await.map(|()| secret)
}

/// Gives the browser's secret, if it was signed in.
pub async fn sign_out(app: &App, session: &str, browser: Option<&str>) -> AppResult<Option<String>> {
    let Some(user) = users::end_session(&app.db, &digest(session)).await? else { return Ok(None) };
    app.sign_ins.look_now();
    let mut tx = app.db.begin(user).await?;
    let browser = remember_browser(&mut tx, browser).await?;
    tx.commit_with(Some(browser)).await
}

pub async fn user_of_session(app: &App, secret: &str) -> AppResult<UserId> {
    users::of_session(&app.db, &digest(secret)).await?.ok_or_else(AppError::signed_out)
}

pub async fn user_of_token(app: &App, token: &str) -> AppResult<UserId> {
    let user = users::of_token(&app.db, &digest(token)).await?;
    user.ok_or_else(|| AppError::SignedOut("That API token is not valid.".into()))
}

pub async fn create_token(tx: &mut Tx, name: &str) -> AppResult<NewToken> {
    limits::TOKENS.check(users::tokens(tx).await?.len() + 1)?;
    let token = format!("tandem_{}", new_secret()?);
    Ok(NewToken { details: users::add_token(tx, &limits::title(name)?, &digest(&token)).await?, token })
}

pub async fn revoke_token(caller: &Caller, token: TokenId) -> AppResult<()> {
    let mut tx = caller.begin().await?;
    users::revoke_token(&mut tx, token).await?;
    tx.commit().await.map(|()| caller.app.sign_ins.look_now())
}

async fn confirm(caller: &Caller, password: Password, browser: Option<&str>) -> AppResult<()> {
    let email = users::email(&mut caller.snapshot().await?).await?;
    let login = check_password(&caller.app, &email, password, browser, Guesser::SignedIn).await?;
    login.map(drop).ok_or_else(|| AppError::Forbidden("That is not your present password.".into()))
}

/// Ends every sign-in. Gives the password's hash.
async fn set_password(db: &Db, user: UserId, password: Password, keep_tokens: bool) -> AppResult<String> {
    password.check()?;
    let hash = hash_password(Guesser::SignedIn, password).await?;
    let mut tx = db.begin(user).await?;
    users::set_password(&mut tx, &hash).await?;
    if !keep_tokens {
        users::revoke_all_tokens(&mut tx).await?;
    }
    tx.commit_with(hash).await
}

/// The caller is signed in anew.
pub async fn change_password(caller: &Caller, change: PasswordChange, browser: Option<&str>) -> AppResult<SignedIn> {
    confirm(caller, change.password, browser).await?;
    let hash = set_password(&caller.app.db, caller.user, change.new_password, change.keep_tokens).await?;
    let signed_in = start_session(&caller.app, caller.user, &hash, browser).await;
    caller.app.sign_ins.look_now();
    signed_in
}

/// Gives the new one, which is random.
pub async fn reset_password(db: &Db, email: &str, keep_tokens: bool) -> AppResult<String> {
    let missing = || AppError::NotFound(format!("There is no account with the email {email}."));
    let login = users::login(db, &account::address(email), None).await?.ok_or_else(missing)?;
    let password = format!("{:.20}", new_secret()?);
    set_password(db, login.id, Password(password.clone()), keep_tokens).await.map(|_| password)
}

pub async fn delete(caller: &Caller, password: Password, browser: Option<&str>) -> AppResult<()> {
    confirm(caller, password, browser).await?;
    members::check_may_leave(&caller.app.db, caller.user).await?;
    // First, so that the one write for everybody's replies does not wait for rows that are being deleted.
    agent::stop_all_of(&caller.app, caller.user).await?;
    members::leave(&caller.app.db, caller.user).await?;
    shut_out(&caller.app, caller.user).await
}

async fn shut_out(app: &App, user: UserId) -> AppResult<()> {
    agent::stop_all_of(app, user).await?;
    app.sign_ins.look_now();
    Ok(())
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
