//! Accepts connections, up to the limit, and lets go of those that say nothing.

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
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::domain::error::AppError;
use crate::server::App;

/// Within a request, and between two. Longer than nginx keeps an idle connection to us.
pub(super) const PATIENCE: Duration = Duration::from_secs(75);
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
        tasks.spawn(answer(socket, router.clone(), place, app.closing.child_token()));
    }
    drop(listener);
    tasks.close();
    tasks.wait().await;
}

async fn answer(
    mut socket: TcpStream,
    router: Router,
    place: Option<OwnedSemaphorePermit>,
    closing: CancellationToken,
) {
    let admitted = place.is_some();
    // Tokens are small writes that should not wait for each other.
    let _ = socket.set_nodelay(true);
    {
        let connection = (http1::Builder::new().timer(TokioTimer::new()))
            .header_read_timeout(if admitted { PATIENCE } else { SHORT_PATIENCE })
            .keep_alive(admitted)
            .serve_connection(TokioIo::new(&mut socket), TowerToHyperService::new(router));
        let mut connection = std::pin::pin!(connection);
        if closing.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
    // Closing on a client that is still sending would reset the connection before it reads its refusal.
    let _ = socket.shutdown().await;
    closing.run_until_cancelled(timeout(SHORT_PATIENCE, io::copy(&mut socket, &mut io::sink()))).await;
}
