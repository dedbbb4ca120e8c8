//! The thread that holds the connections to models. Most of a token's cost is in waking a thread for it, and in the
//! read and the write that pass it on. So this one sleeps between beats, and takes several at once.

use std::future::poll_fn;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::task::Poll;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use futures::stream::Fuse;
use futures::{FutureExt, StreamExt};
use rig_core::http_client::{BoxedStream, Error, Response, Result, StreamingResponse};
use tokio::runtime::{Builder, Handle};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

/// What each open call adds to the time between two beats.
const PER_CALL: Duration = Duration::from_millis(1);
/// Less than a screen's frame. Only a model that sends faster than this has to wait when it is alone.
const SHORTEST: Duration = Duration::from_millis(4);
/// Text that grows 25 times a second still flows.
const LONGEST: Duration = Duration::from_millis(40);
/// How long the thread stays awake for a new call's first bytes, so that no step of a handshake waits for a beat.
const AWAKE_FOR: Duration = Duration::from_millis(100);
/// With more calls open, one or another is always new, and the thread would never sleep.
const MOST_TO_STAY_AWAKE: u32 = 100;
/// So that the thread listens to its sockets once a beat. Or there would always be another token, and it would never sleep.
const WORK_PER_BEAT: u32 = 16_384;
const BATCH_BYTES: usize = 64 << 10;
const BATCHES_AHEAD: usize = 4;

static OPEN: AtomicU32 = AtomicU32::new(0);
static NEW: AtomicU32 = AtomicU32::new(0);
static FIRST_BEAT: LazyLock<Instant> = LazyLock::new(Instant::now);

static READER: LazyLock<(Handle, Thread)> = LazyLock::new(|| {
    let runtime = (Builder::new_current_thread().enable_all().on_thread_park(sleep_until_beat))
        .max_io_events_per_tick(WORK_PER_BEAT as usize)
        .event_interval(WORK_PER_BEAT)
        .build()
        .expect("a runtime can be made");
    let handle = runtime.handle().clone();
    let started =
        thread::Builder::new().name("models".into()).spawn(move || runtime.block_on(std::future::pending::<()>()));
    (handle, started.expect("a thread can be started").thread().clone())
});

/// One in a count, until it is dropped.
struct Counted(&'static AtomicU32);

impl Counted {
    fn among(count: &'static AtomicU32) -> Self {
        count.fetch_add(1, Ordering::Relaxed);
        Self(count)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Whenever the thread has nothing to do, and before it listens to its sockets.
fn sleep_until_beat() {
    let between = (PER_CALL * OPEN.load(Ordering::Relaxed)).clamp(SHORTEST, LONGEST);
    let past = FIRST_BEAT.elapsed().as_micros() % between.as_micros();
    let beat = Instant::now() + between - Duration::from_micros(past as u64);
    while NEW.load(Ordering::Relaxed) == 0
        && let Some(left) = beat.checked_duration_since(Instant::now())
    {
        thread::park_timeout(left);
    }
}

/// Until what it gives is dropped, or for [`AWAKE_FOR`].
fn stay_awake() -> Option<oneshot::Sender<()>> {
    (OPEN.load(Ordering::Relaxed) <= MOST_TO_STAY_AWAKE).then(|| {
        let ((runtime, thread), new) = (&*READER, Counted::among(&NEW));
        let (awake, may_sleep) = oneshot::channel();
        runtime.spawn(async move {
            _ = timeout(AWAKE_FOR, may_sleep).await;
            drop(new);
        });
        thread.unpark();
        awake
    })
}

/// For any request. A connection stays with the thread that opened it, and a later call may be given that connection.
pub async fn run<T: Send + 'static>(request: impl Future<Output = T> + Send + 'static) -> T {
    let done = AbortOnDropHandle::new(READER.0.spawn(request)).await;
    done.unwrap_or_else(|failure| std::panic::resume_unwind(failure.into_panic()))
}

/// For a streaming one. Each part of the body is all that had come by then, and dropping it hangs up.
pub async fn fetch(
    request: impl Future<Output = Result<StreamingResponse>> + Send + 'static,
) -> Result<StreamingResponse> {
    let (open, mut awake) = (Counted::among(&OPEN), stay_awake());
    let (tell, answer) = oneshot::channel();
    let (pass_on, mut batches) = mpsc::channel(BATCHES_AHEAD);
    let reading = AbortOnDropHandle::new(READER.0.spawn(async move {
        let (head, body) = match request.await {
            Ok(response) => response.into_parts(),
            Err(error) => return drop(tell.send(Err(error))),
        };
        _ = tell.send(Ok(head));
        let mut body = body.fuse();
        while let Some(first) = body.next().await {
            for batch in with_all_that_came(first, &mut body).await {
                _ = pass_on.send(batch).await;
            }
            awake.take();
        }
    }));
    let head = answer.await.map_err(Error::instance)??;
    let body = async_stream::stream! {
        let _held = (open, reading);
        while let Some(batch) = batches.recv().await {
            yield batch;
        }
    };
    Ok(Response::from_parts(head, Box::pin(body)))
}

/// Joined, and then any error that ended it.
async fn with_all_that_came(first: Result<Bytes>, body: &mut Fuse<BoxedStream>) -> Vec<Result<Bytes>> {
    let mut batch = match first {
        Ok(bytes) => Vec::from(bytes),
        error => return vec![error],
    };
    while batch.len() < BATCH_BYTES {
        // The connection has a task of its own, which hands over one chunk at a time.
        let_others_run().await;
        match body.next().now_or_never().flatten() {
            Some(Ok(more)) => batch.extend_from_slice(&more),
            Some(error) => return vec![Ok(batch.into()), error],
            None => break,
        }
    }
    vec![Ok(batch.into())]
}

/// Tokio's own way would listen to the sockets as well.
async fn let_others_run() {
    poll_fn(|context| Poll::Ready(context.waker().clone())).await.wake();
    futures::pending!();
}
