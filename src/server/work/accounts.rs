//! Signing up and in, the secrets that stand for a user afterwards, and ending them.

use super::turns::stop;
use crate::domain::account::{self, Credentials, NewToken, Password, PasswordChange, SignUp, Token};
use crate::domain::chat::comment;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{TokenId, UserId};
use crate::domain::limits;
use crate::domain::project::Role;
use crate::domain::text::one_line;
use crate::server::app::{App, Caller};
use crate::server::auth::attempts::Guesser;
use crate::server::auth::passwords;
use crate::server::auth::secrets::{digest, new_secret};
use crate::server::ops::settings::SignUpPolicy;
use crate::server::store::roster::Roster;
use crate::server::store::{Db, Tx, projects, users};

pub const SESSION_DAYS: i32 = 30;

/// The secrets that a browser is given when it signs in.
pub struct SignedIn {
    pub user: UserId,
    pub session: String,
    /// It outlasts the session, and shows only that this browser has signed in before.
    pub browser: String,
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
            Some(login) => passwords::fits(who, password, login.password_hash.clone()).await,
            // The same work as for a real account, so that timing does not tell which addresses have one.
            None => passwords::hash(who, password).await.map(|_| false),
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
    let hash = passwords::hash(Guesser::Stranger, credentials.password.clone()).await?;
    let mut roster = Roster::lock(&app.db).await?;
    let accounts = roster.count().await?;
    limits::ACCOUNTS.check(accounts + 1)?;
    match invite {
        None => admit(accounts > 0)?,
        Some(invite) => use_invite(&mut roster, &invite).await?,
    }
    // The first account is the admin.
    let user = roster.add(&credentials.address(), &hash, accounts == 0).await?;
    roster.commit().await?;
    start_session(app, user, &hash, browser).await
}

async fn use_invite(roster: &mut Roster, secret_hash: &[u8]) -> AppResult<()> {
    let spent = "This invitation has been used, revoked or has expired. Ask the admin for another.";
    roster.use_invite(secret_hash).await?.then_some(()).ok_or_else(|| AppError::Forbidden(spent.into()))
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

/// The name by which colleagues know the caller. Gives it as it is stored.
pub async fn rename(caller: &Caller, name: &str) -> AppResult<String> {
    let name = one_line(name);
    limits::check_chars("A name", &name, limits::PERSON_CHARS)?;
    let name = limits::title(&name)?;
    if [comment::MODEL, "the model", "you"].contains(&&*name.to_lowercase()) {
        return Err(AppError::Invalid(format!("“{name}” would be mistaken for someone else. Choose another name.")));
    }
    let mut tx = caller.begin().await?;
    users::rename(&mut tx, &name).await?;
    for project in super::members::in_order_of_locks(&mut tx).await? {
        super::projects::lock_and_tell(&mut tx, project.id, Role::Commenter).await?;
    }
    tx.commit_with(name).await
}

pub async fn create_token(caller: &Caller, name: &str) -> AppResult<NewToken> {
    let (mut tx, token) = (caller.begin().await?, format!("tandem_{}", new_secret()?));
    limits::TOKENS.check(users::tokens(&mut tx).await?.len() + 1)?;
    let details = users::add_token(&mut tx, &limits::title(name)?, &digest(&token)).await?;
    tx.commit_with(NewToken { details, token }).await
}

pub async fn tokens(caller: &Caller) -> AppResult<Vec<Token>> {
    users::tokens(&mut caller.snapshot().await?).await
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
    let hash = passwords::hash(Guesser::SignedIn, password).await?;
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
    check_may_leave(&mut Roster::lock(&caller.app.db).await?, caller.user).await?;
    super::members::check_none_is_left_unowned(&projects::list(&mut caller.snapshot().await?).await?, caller.user)?;
    // First, so that the one write for everybody's replies does not wait for rows that are being deleted.
    stop::all_of(&caller.app, caller.user).await?;
    let mut tx = caller.app.db.begin_alone(caller.user).await?;
    let mut roster = Roster::lock(&caller.app.db).await?;
    check_may_leave(&mut roster, caller.user).await?;
    super::members::leave_all(&mut tx, caller.user).await?;
    users::delete(&mut tx).await?;
    tx.commit().await?;
    drop(roster);
    shut_out(&caller.app, caller.user).await
}

/// The admin leaves last, or hands over first.
async fn check_may_leave(roster: &mut Roster, user: UserId) -> AppResult<()> {
    if roster.is_admin(user).await? && roster.count().await? > 1 {
        return Err(AppError::Conflict("You are the admin. Make someone else the admin first.".into()));
    }
    Ok(())
}

pub async fn shut_out(app: &App, user: UserId) -> AppResult<()> {
    stop::all_of(app, user).await?;
    app.sign_ins.look_now();
    Ok(())
}
