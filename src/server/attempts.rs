//! Counts wrong passwords for each email, whether or not it has an account.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::WRONG_PASSWORDS;

pub const WINDOW: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Attempts {
    /// By the email's hash, as anyone can send one of any length: the first attempt's time, and the count.
    counts: Mutex<HashMap<u64, (Instant, usize)>>,
    hasher: RandomState,
}

impl Attempts {
    /// An attempt counts as wrong until it proves right, so that many at once cannot pass the limit.
    pub async fn make(&self, email: &str, is_right: impl Future<Output = AppResult<bool>>) -> AppResult<bool> {
        let (key, counts) =
            (self.hasher.hash_one(email), || self.counts.lock().unwrap_or_else(PoisonError::into_inner));
        let count = {
            let mut counts = counts();
            counts.retain(|_, (since, _)| since.elapsed() < WINDOW);
            let (_, count) = counts.entry(key).or_insert((Instant::now(), 0));
            *count += 1;
            *count
        };
        if count > WRONG_PASSWORDS {
            return Err(AppError::TooFast(format!(
                "There were {WRONG_PASSWORDS} wrong passwords for this email. Wait a minute, and try again."
            )));
        }
        let is_right = is_right.await?;
        if is_right {
            counts().remove(&key);
        }
        Ok(is_right)
    }
}
