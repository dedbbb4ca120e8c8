//! The server. Inside it, `http` calls `agent`, both call `work`, and all call `store`.

pub mod accounts;
pub mod agent;
mod assets;
mod attempts;
mod backup;
mod cluster;
mod database;
pub mod dataset;
mod doctor;
pub mod example;
pub mod export;
#[cfg(any(test, feature = "fuzz"))]
pub mod fuzzed;
pub mod history;
pub mod http;
mod hub;
pub mod import;
mod logging;
mod maintenance;
mod metrics;
mod permits;
pub mod render;
mod settings;
pub mod shares;
mod sign_ins;
mod spool;
pub mod store;
mod vault;
pub mod views;
pub mod work;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::domain::error::AppResult;
use crate::domain::ids::UserId;
use database::Database;
pub use logging::internal;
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
    sign_ins: sign_ins::SignIns,
    vault: vault::Vault,
    permits: permits::Permits,
    drawings: work::drawings::Drawings,
    imports: import::Imports,
    attempts: attempts::Attempts,
    metrics: metrics::Metrics,
    /// A permit for each that may still be opened.
    connections: Arc<Semaphore>,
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

    /// Runs work on a text that may be long, in its turn. Call it with no transaction open.
    pub async fn compute<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> AppResult<T> {
        self.app.permits.computing.take(self.user).await?.run(work).await
    }
}

/// Runs the app until SIGINT or SIGTERM.
pub async fn serve(settings: Settings) -> anyhow::Result<()> {
    logging::start();
    let agent = agent::Agent::new(&settings)?;
    let listener = listen(settings.addr)
        .with_context(|| format!("cannot listen on {} (set TANDEM_ADDR to another address)", settings.addr))?;
    let stop = stop_signal()?;
    let mut database = Database::start(&settings.storage).await?;

    let served = async {
        let vault = vault::Vault { folder: settings.storage.data_folder()? };
        let app = Arc::new(App {
            db: open(&database, &vault).await?.with_quota(settings.capacity.quota_mb),
            agent,
            setup_token: (!settings.is_local()).then(accounts::new_secret).transpose()?,
            closing: CancellationToken::new(),
            sign_ins: sign_ins::SignIns::default(),
            vault,
            permits: permits::Permits::new(),
            drawings: work::drawings::Drawings::new(),
            imports: import::Imports::default(),
            attempts: attempts::Attempts::default(),
            metrics: metrics::Metrics::new(),
            connections: Arc::new(Semaphore::new(settings.capacity.max_connections.min(Semaphore::MAX_PERMITS))),
            settings,
        });
        // No other node can be on the private cluster.
        let alone = database.is_private();
        if alone {
            agent::upkeep::sweep(&app.db, true).await?;
        }
        announce(&app, listener.local_addr()?).await?;
        tokio::select! {
            () = database.keep_alive() => {}
            () = agent::upkeep::run(&app) => {}
            () = app.sign_ins.watch(&app.db) => {}
            () = agent::relay::run(&app), if !alone => {}
            () = answer_until(stop, &app, listener) => {}
        }
        Ok(())
    }
    .await;
    database.stop().await;
    served
}

/// Connects, and brings what is stored up to this version.
async fn open(database: &Database, vault: &vault::Vault) -> anyhow::Result<Db> {
    let db = Db::open(database.options()?).await?;
    shares::seal_bare(&db, vault).await?;
    Ok(db)
}

/// With a long queue, so that a crowd that connects in one instant does not have to try again.
fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(4_096)
}

/// Neither a database that is away nor a client that has stopped reading may hold the exit for long.
async fn answer_until(stop: impl Future<Output = ()>, app: &Arc<App>, listener: TcpListener) {
    let server = tokio::spawn(http::connections::serve(app.clone(), listener));
    stop.await;
    let _ = timeout(Duration::from_secs(15), app.agent.interrupt_all()).await;
    app.closing.cancel();
    let _ = timeout(Duration::from_secs(3), server).await;
}

async fn announce(app: &App, address: SocketAddr) -> anyhow::Result<()> {
    let url = app.settings.public_origin().unwrap_or_else(|| format!("http://{address}"));
    if !assets::has_browser_half() {
        eprintln!("{}", assets::NO_BROWSER_HALF);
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
