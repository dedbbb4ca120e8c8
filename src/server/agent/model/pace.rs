//! How often the calls that are open read what their models have sent. Most of a token's cost is in waking the tasks
//! that it passes and in the write that sends it on, so a busy server takes several at once.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tokio::time::Instant;

/// What each other open call adds to the time between two beats.
const PER_CALL: Duration = Duration::from_millis(1);
/// Text that grows 25 times a second still flows.
const LONGEST: Duration = Duration::from_millis(40);

static OPEN: AtomicU32 = AtomicU32::new(0);
static FIRST_BEAT: LazyLock<Instant> = LazyLock::new(Instant::now);

/// One call's share in it.
pub struct Pace(());

impl Pace {
    pub fn join() -> Self {
        OPEN.fetch_add(1, Ordering::Relaxed);
        Self(())
    }

    /// All calls have the same beat, so that one waking of the server does for all. A call alone does not wait.
    pub async fn beat(&self) {
        let between = (PER_CALL * (OPEN.load(Ordering::Relaxed) - 1)).min(LONGEST);
        if let Some(past) = FIRST_BEAT.elapsed().as_micros().checked_rem(between.as_micros()) {
            tokio::time::sleep(between - Duration::from_micros(past as u64)).await;
        }
    }
}

impl Drop for Pace {
    fn drop(&mut self) {
        OPEN.fetch_sub(1, Ordering::Relaxed);
    }
}
