//! Accepts connections, up to the limit, and lets go of those that say or read nothing.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::io::{self, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::domain::error::AppError;
use crate::server::app::App;

const SHORT_PATIENCE: Duration = Duration::from_secs(2);

/// Returns once the app is closing and every answer has ended.
pub async fn serve(app: Arc<App>, mut listener: TcpListener) {
    // A turn takes two sockets, and a process often starts with room for 1,024.
    let _ = getrlimit(Resource::RLIMIT_NOFILE).and_then(|(_, most)| setrlimit(Resource::RLIMIT_NOFILE, most, most));
    let most = app.settings.capacity.max_connections;
    let full =
        AppError::Busy(format!("The server has {most} connections open, which is its limit. Try again shortly."));
    let (router, refusal) = (super::router(app.clone()), super::guarded(Router::new().fallback(async || full), &app));
    let tasks = TaskTracker::new();
    while let Some((socket, _)) = app.closing.run_until_cancelled(Listener::accept(&mut listener)).await {
        let place = app.connections.clone().try_acquire_owned().ok();
        let router = if place.is_some() { &router } else { &refusal };
        tasks.spawn(answer(
            socket,
            router.clone(),
            place,
            app.settings.capacity.client_patience(),
            app.closing.child_token(),
        ));
    }
    drop(listener);
    tasks.close();
    tasks.wait().await;
}

async fn answer(
    mut socket: TcpStream,
    router: Router,
    place: Option<OwnedSemaphorePermit>,
    patience: Duration,
    closing: CancellationToken,
) {
    let admitted = place.is_some();
    // Tokens are small writes that should not wait for each other.
    let _ = socket.set_nodelay(true);
    let outcome = {
        let mut timed = TimeoutStream::new(&mut socket);
        timed.set_write_timeout(Some(patience / 2));
        let connection = (http1::Builder::new().timer(TokioTimer::new()))
            .header_read_timeout(if admitted { patience } else { SHORT_PATIENCE })
            .keep_alive(admitted)
            .serve_connection(TokioIo::new(Box::pin(timed)), TowerToHyperService::new(router));
        let mut connection = std::pin::pin!(connection);
        match closing.run_until_cancelled(connection.as_mut()).await {
            Some(outcome) => outcome,
            None => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        }
    };
    if outcome.is_err_and(|error| is_unread(&error)) {
        // A reset, or the system would go on holding what the client has not read.
        let _ = socket.set_zero_linger();
        return;
    }
    // Closing on a client that is still sending would reset the connection before it reads its refusal.
    let _ = socket.shutdown().await;
    closing.run_until_cancelled(timeout(SHORT_PATIENCE, io::copy(&mut socket, &mut io::sink()))).await;
}

fn is_unread(error: &hyper::Error) -> bool {
    let cause = std::error::Error::source(error).and_then(|cause| cause.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::TimedOut)
}
