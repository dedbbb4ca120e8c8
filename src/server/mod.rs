//! The server. Inside it, `http` calls `agent`, and both call `store`.

pub mod accounts;
pub mod agent;
mod backup;
mod cluster;
mod database;
pub mod dataset;
pub mod edit;
pub mod export;
pub mod history;
pub mod http;
mod hub;
pub mod import;
mod maintenance;
pub mod render;
mod settings;
pub mod shares;
pub mod store;
mod vault;

use std::sync::Arc;

use anyhow::Context;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::UserId;
use database::Database;
pub use maintenance::Maintenance;
pub use settings::Settings;
use store::{Db, Tx};

/// What every request shares.
pub struct App {
    pub settings: Settings,
    pub db: Db,
    pub agent: agent::Agent,
    /// Set where the first account needs the link that is printed at start.
    setup_token: Option<String>,
    /// Ends the streams that would otherwise stay open.
    closing: CancellationToken,
    /// Users whose open streams must show again that they are signed in.
    rechecks: broadcast::Sender<UserId>,
    imports: import::Imports,
}

impl App {
    fn recheck(&self, user: UserId) {
        // It fails only when no stream is open.
        let _ = self.rechecks.send(user);
    }
}

/// A signed-in user, at whichever door.
#[derive(Clone)]
pub struct Caller {
    pub app: Arc<App>,
    pub user: UserId,
}

impl Caller {
    pub async fn begin(&self) -> AppResult<Tx> {
        self.app.db.begin(self.user).await
    }

    pub async fn snapshot(&self) -> AppResult<Tx> {
        self.app.db.snapshot(self.user).await
    }
}

/// Runs the app until SIGINT or SIGTERM.
pub async fn serve(settings: Settings) -> anyhow::Result<()> {
    let agent = agent::Agent::new(&settings)?;
    let listener = TcpListener::bind(settings.addr)
        .await
        .with_context(|| format!("cannot listen on {} (set TANDEM_ADDR to another address)", settings.addr))?;
    let stop = stop_signal()?;
    let database = Database::start(&settings.storage).await?;

    let served = async {
        let app = Arc::new(App {
            db: Db::open(database.options()?).await?,
            agent,
            setup_token: (!settings.is_local()).then(accounts::new_secret).transpose()?,
            closing: CancellationToken::new(),
            rechecks: broadcast::Sender::new(64),
            imports: import::Imports::default(),
            settings,
        });
        // Nobody else can be running a turn on the private cluster.
        agent::upkeep::sweep(&app.db, database.is_private()).await?;
        run(app, listener, stop).await
    }
    .await;
    database.stop().await;
    served
}

async fn run(app: Arc<App>, listener: TcpListener, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
    let router = http::router(app.clone());
    announce(&app, listener.local_addr()?).await?;
    let listener = axum::serve::ListenerExt::tap_io(listener, |socket| {
        // Tokens are small writes that should not wait for each other.
        let _ = socket.set_nodelay(true);
    });
    let server = axum::serve(listener, router).with_graceful_shutdown(app.closing.clone().cancelled_owned());
    let server = tokio::spawn(server.into_future());
    tokio::select! {
        () = agent::upkeep::run(&app) => {}
        () = stop => {}
    }
    let wind_down = async {
        app.agent.interrupt_all().await;
        app.closing.cancel();
        let _ = server.await;
    };
    // A client that has stopped reading must not hold the exit.
    let _ = tokio::time::timeout(std::time::Duration::from_secs(5), wind_down).await;
    Ok(())
}

async fn announce(app: &App, address: std::net::SocketAddr) -> anyhow::Result<()> {
    let url = app.settings.public_origin().unwrap_or_else(|| format!("http://{address}"));
    if !http::assets::has_browser_half() {
        eprintln!("{}", http::assets::NO_BROWSER_HALF);
    }
    if let Some(token) = &app.setup_token
        && !store::users::any_exist(&app.db).await?
    {
        println!("Make the first account at {url}/login?setup={token}");
    }
    if app.settings.public_url.is_some() {
        println!("Listening on {address}");
    }
    println!("Tandem is running at {url}");
    Ok(())
}

/// Listens from this call on, so that a signal during start-up still stops the cluster.
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Runs work that would stall other users' streams on the blocking pool.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> AppResult<T> {
    tokio::task::spawn_blocking(work).await.map_err(internal)
}

/// Logs a fault of ours, and gives the caller an error that does not expose it.
pub fn internal(cause: impl std::fmt::Display) -> AppError {
    tracing::error!(%cause, "internal error");
    AppError::Internal("Something went wrong on the server. Its log has the cause.".into())
}
