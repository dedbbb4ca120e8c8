//! Hashing and checking passwords, with Argon2.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;

use super::attempts::Guesser;
use crate::domain::account::Password;
use crate::domain::error::AppResult;
use crate::server::runtime::{internal, off_thread};

/// Each hash takes 19 MB, so a crowd at the door waits its turn.
static HASHING_FOR_STRANGERS: Semaphore = Semaphore::const_new(2);
/// Those who are known do not queue behind that crowd.
static HASHING: Semaphore = Semaphore::const_new(1);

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

pub async fn hash(who: Guesser<'_>, Password(password): Password) -> AppResult<String> {
    hashing(who, move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()))
        .await?
        .map_err(internal)
}

pub async fn fits(who: Guesser<'_>, Password(password): Password, hash: String) -> AppResult<bool> {
    let verify = move |hash: PasswordHash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok();
    hashing(who, move || PasswordHash::new(&hash).is_ok_and(verify)).await
}
