//! Ends an open stream when the sign-in or token that opened it ends, whichever process ended that.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};

use crate::server::store::{Db, users};

const LOOK_EVERY: Duration = Duration::from_secs(2);
/// A turn that is stopped with its account gets this long to tell its readers so.
const LAST_WORDS: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct SignIns {
    /// By the secret's hash. Dropping a sender wakes its streams.
    in_use: Mutex<HashMap<Vec<u8>, watch::Sender<()>>>,
    changed: Notify,
}

impl SignIns {
    pub fn ended(&self, secret_hash: Vec<u8>) -> impl Future<Output = ()> + use<> {
        let mut receiver = self.in_use.lock().entry(secret_hash).or_default().subscribe();
        async move {
            _ = receiver.changed().await;
            tokio::time::sleep(LAST_WORDS).await;
        }
    }

    /// This process has ended some.
    pub fn look_now(&self) {
        self.changed.notify_one();
    }

    /// Never returns. One query covers every stream.
    pub async fn watch(&self, db: &Db) {
        loop {
            let _ = tokio::time::timeout(LOOK_EVERY, self.changed.notified()).await;
            let asked = self.still_used();
            if asked.is_empty() {
                continue;
            }
            let Ok(valid) = users::valid_secrets(db, &asked).await else { continue };
            let valid: HashSet<_> = valid.into_iter().collect();
            let mut in_use = self.in_use.lock();
            for ended in asked.iter().filter(|hash| !valid.contains(*hash)) {
                in_use.remove(ended);
            }
        }
    }

    fn still_used(&self) -> Vec<Vec<u8>> {
        let mut in_use = self.in_use.lock();
        in_use.retain(|_, sender| sender.receiver_count() > 0);
        in_use.keys().cloned().collect()
    }
}
