//! Taking turns, so that one user's work cannot crowd out another's. Whoever waits here holds no database
//! connection.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, TryAcquireError};

use super::{internal, off_thread};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::UserId;
use crate::domain::limits;
use crate::domain::text::counted;

/// A place in one of the [`Queues`], until it is dropped.
pub type Place = OwnedSemaphorePermit;

/// So many places for each key, given out in the order of asking.
pub struct Queues<K> {
    places: usize,
    by_key: Mutex<HashMap<K, Weak<Semaphore>>>,
}

impl<K: Eq + Hash> Queues<K> {
    pub fn new(places: usize) -> Self {
        Self { places: places.min(Semaphore::MAX_PERMITS), by_key: Mutex::default() }
    }

    fn of(&self, key: K) -> Arc<Semaphore> {
        let mut by_key = self.by_key.lock();
        if let Some(queue) = by_key.get(&key).and_then(Weak::upgrade) {
            return queue;
        }
        if by_key.len() == by_key.capacity() {
            by_key.retain(|_, queue| queue.strong_count() > 0);
            let in_use = by_key.len();
            by_key.reserve(in_use + 16);
        }
        let queue = Arc::new(Semaphore::new(self.places));
        by_key.insert(key, Arc::downgrade(&queue));
        queue
    }

    pub async fn enter(&self, key: K) -> AppResult<Place> {
        self.of(key).acquire_owned().await.map_err(internal)
    }

    pub fn try_enter(&self, key: K) -> Option<Place> {
        self.of(key).try_acquire_owned().ok()
    }
}

/// Permits for one kind of heavy work, of which a user can hold only some.
pub struct Pool {
    each: Queues<UserId>,
    all: Arc<Semaphore>,
}

pub struct Permit {
    _own: Place,
    _shared: Place,
}

impl Pool {
    fn new(each: usize, all: usize) -> Self {
        Self { each: Queues::new(each), all: Arc::new(Semaphore::new(all)) }
    }

    /// A user's backlog waits in their own queue, so another user's job is never behind it.
    pub async fn take(&self, user: UserId) -> AppResult<Permit> {
        let own = self.each.enter(user).await?;
        Ok(Permit { _own: own, _shared: self.all.clone().acquire_owned().await.map_err(internal)? })
    }
}

impl Permit {
    /// The work goes on if its caller hangs up, so the permit stays with it.
    pub async fn run<T: Send + 'static>(self, work: impl FnOnce() -> T + Send + 'static) -> AppResult<T> {
        off_thread(move || {
            let _permit = self;
            work()
        })
        .await
    }
}

/// How many turns may run at once. One too many is refused, before anything is stored.
pub struct Admission {
    pool: Pool,
    each: usize,
    all: usize,
}

impl Admission {
    pub fn new(each: usize, all: usize) -> Self {
        let all = all.min(Semaphore::MAX_PERMITS);
        Self { pool: Pool::new(each, all), each, all }
    }

    pub fn admit(&self, user: UserId) -> AppResult<Permit> {
        let full = |who, most| {
            AppError::Busy(format!(
                "{who} {} running, which is the limit. Send this again shortly.",
                counted(most, "turn")
            ))
        };
        let own = self.pool.each.try_enter(user).ok_or_else(|| full("You have", self.each))?;
        let shared = self.pool.all.clone().try_acquire_owned().map_err(|refusal| match refusal {
            TryAcquireError::NoPermits => full("The server has", self.all),
            TryAcquireError::Closed => {
                AppError::Unavailable("The server is stopping. Send this again when it is back.".into())
            }
        })?;
        Ok(Permit { _own: own, _shared: shared })
    }

    pub fn close(&self) {
        self.pool.all.close();
    }

    pub fn is_closed(&self) -> bool {
        self.pool.all.is_closed()
    }

    pub fn running(&self) -> usize {
        self.all - self.pool.all.available_permits()
    }
}

/// For short jobs that come in bursts. Only a few run at once, which leaves the cores and the connections to others.
pub struct Lanes(Pool);

impl Lanes {
    /// A job that takes longer is waiting for something else, and goes on without its lane.
    const LONGEST: Duration = Duration::from_millis(250);

    /// Boxed, so that a long-lived caller does not keep room for it.
    pub async fn run<T>(&self, user: UserId, mut job: BoxFuture<'_, T>) -> T {
        let lane = self.0.take(user).await;
        if let Ok(done) = tokio::time::timeout(Self::LONGEST, &mut job).await {
            return done;
        }
        drop(lane);
        job.await
    }
}

/// One job that needs several takes them in the order of these fields.
pub struct Permits {
    pub streams: Queues<UserId>,
    /// What a turn reads and writes as it starts and ends, so that a crowd of those does not stall the running replies.
    pub bookkeeping: Lanes,
    /// Requests with a large body, which waits in memory or on disk.
    pub uploads: Queues<UserId>,
    pub imports: Pool,
    /// Reading a source, or a file that becomes the document.
    pub sources: Pool,
    /// Drawing a page of a source.
    pub pages: Pool,
    pub pictures: Pool,
    /// Reading a data file, which is then all in memory.
    pub reading: Pool,
    pub exports: Pool,
    /// Making the page of a share link. It counts against the link's owner.
    pub readers: Pool,
    pub queries: Pool,
    pub drawings: Pool,
    /// Merging, comparing and rendering texts.
    pub computing: Pool,
}

impl Permits {
    pub fn new() -> Self {
        let half_the_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2));
        let by_cores = || Pool::new(half_the_cores, half_the_cores * 4);
        Self {
            streams: Queues::new(limits::STREAMS_PER_USER),
            bookkeeping: Lanes(Pool::new(half_the_cores, half_the_cores * 2)),
            uploads: Queues::new(8),
            imports: Pool::new(1, 2),
            sources: Pool::new(1, 4),
            pages: Pool::new(2, 8),
            pictures: Pool::new(2, 8),
            reading: Pool::new(1, 2),
            exports: Pool::new(1, 2),
            readers: by_cores(),
            queries: by_cores(),
            drawings: by_cores(),
            computing: by_cores(),
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn one_users_backlog_leaves_a_permit_for_another() {
        let (pool, [busy, other, third]) = (Pool::new(1, 2), [1, 2, 3].map(|id| UserId(uuid::Uuid::from_u128(id))));
        let running = pool.take(busy).await.unwrap();
        let mut backlog = Box::pin(pool.take(busy));
        assert!((&mut backlog).now_or_never().is_none());
        let _others = pool.take(other).now_or_never().expect("it does not wait");

        let mut thirds = Box::pin(pool.take(third));
        assert!((&mut thirds).now_or_never().is_none());
        drop(running);
        assert!((&mut backlog).now_or_never().is_none());
        assert!(thirds.now_or_never().is_some(), "it goes before the backlog");
    }

    #[tokio::test]
    async fn a_job_waits_for_a_lane_but_not_for_a_job_that_is_stuck() {
        let (lanes, user) = (Lanes(Pool::new(1, 1)), UserId(uuid::Uuid::nil()));
        let (mut stuck, mut next) =
            (lanes.run(user, std::future::pending::<()>().boxed()).boxed(), lanes.run(user, async {}.boxed()).boxed());
        assert!((&mut stuck).now_or_never().is_none() && (&mut next).now_or_never().is_none());
        let either = tokio::time::timeout(Duration::from_secs(30), futures::future::select(stuck, next));
        assert!(either.await.is_ok());
    }

    #[test]
    fn queues_that_nobody_is_in_are_forgotten() {
        let queues = Queues::new(1);
        let _held = queues.try_enter(0).unwrap();
        (1..10_000).for_each(|key| drop(queues.try_enter(key)));
        assert!(queues.by_key.lock().len() < 100 && queues.try_enter(0).is_none());
    }
}
