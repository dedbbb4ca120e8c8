//! Counts wrong passwords for each email, whether or not it has an account.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::WRONG_PASSWORDS;

pub const WINDOW: Duration = Duration::from_secs(60);

/// Each has a count of its own, so a stranger's guesses do not hold up the account's owner.
#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Guesser<'a> {
    /// One that has signed in to this account before, by its cookie.
    Browser(&'a str),
    /// Someone who is signed in to this account, and is asked for the password again.
    SignedIn,
    Stranger,
}

#[derive(Default)]
pub struct Attempts {
    /// By a hash, as anyone can send an email of any length: the first attempt's time, and the count.
    counts: Mutex<HashMap<u64, (Instant, usize)>>,
    hasher: RandomState,
}

impl Attempts {
    /// An attempt counts as wrong until it proves right, so that many at once cannot pass the limit.
    pub async fn make(
        &self,
        email: &str,
        guesser: Guesser<'_>,
        is_right: impl Future<Output = AppResult<bool>>,
    ) -> AppResult<bool> {
        let key = self.hasher.hash_one((email, guesser));
        if self.count(key) > WRONG_PASSWORDS {
            let way_in = if guesser == Guesser::Stranger { ", or use a browser that has signed in before" } else { "" };
            return Err(AppError::TooFast(format!(
                "There were {WRONG_PASSWORDS} wrong passwords for this email. Try again in a minute{way_in}."
            )));
        }
        let is_right = is_right.await?;
        if is_right {
            self.counts.lock().remove(&key);
        }
        Ok(is_right)
    }

    fn count(&self, key: u64) -> usize {
        let mut counts = self.counts.lock();
        if counts.len() == counts.capacity() {
            counts.retain(|_, (since, _)| since.elapsed() < WINDOW);
            let recent = counts.len();
            counts.reserve(recent + 16);
        }
        let (since, count) = counts.entry(key).or_insert((Instant::now(), 0));
        if since.elapsed() >= WINDOW {
            (*since, *count) = (Instant::now(), 0);
        }
        *count += 1;
        *count
    }
}
