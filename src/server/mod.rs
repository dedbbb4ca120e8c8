//! Starts the server. `docs/architecture.md` has the map of its folders, and a test keeps to it.

pub mod agent;
pub mod app;
mod auth;
mod commands;
pub mod dataset;
pub mod export;
pub mod http;
pub mod import;
mod ops;
pub mod render;
pub mod runtime;
mod source;
mod store;
mod stream;
pub mod work;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use tokio::net::{TcpListener, TcpSocket};
use tokio::time::timeout;

use app::App;
use auth::vault::Vault;
pub use commands::Maintenance;
pub use dataset::engine::{COMMAND as ENGINE_COMMAND, serve as answer_query};
pub use ops::assets::Assets;
use ops::database::Database;
pub use ops::settings::Settings;
use work::turns::{stop, upkeep};

/// Runs the app until it is told to stop.
pub async fn serve(settings: Settings, assets: Assets) -> anyhow::Result<()> {
    ops::logging::start();
    agent::check(&settings)?;
    let listener = listen(settings.addr)
        .with_context(|| format!("cannot listen on {} (set TANDEM_ADDR to another address)", settings.addr))?;
    let stop = ops::stop_signal()?;
    let mut database = Database::start(&settings.storage).await?;

    let served = async {
        let vault = Vault { folder: settings.storage.data_folder()? };
        // Now, so that it is there to be copied. If it cannot be made, whatever first needs it says why.
        let _ = vault.create_key();
        let db = work::open_database(&database, &vault).await?;
        let app = Arc::new(App::new(settings, assets, db, vault)?);
        // No other node can be on the private cluster.
        let alone = database.is_private();
        if alone {
            upkeep::sweep(&app.db, true).await?;
        }
        announce(&app, listener.local_addr()?).await?;
        tokio::select! {
            () = database.keep_alive() => {}
            () = upkeep::run(&app) => {}
            () = work::search::keep_up(&app) => {}
            () = agent::keep_sending(&app) => {}
            () = app.sign_ins.watch(&app.db) => {}
            () = stream::relay::run(&app.db, &app.hub, &app.replies), if !alone => {}
            () = answer_until(stop, &app, listener) => {}
        }
        Ok(())
    }
    .await;
    database.stop().await;
    served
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
    let _ = timeout(Duration::from_secs(15), stop::interrupt_all(app)).await;
    app.closing.cancel();
    let _ = timeout(Duration::from_secs(3), server).await;
}

async fn announce(app: &App, address: SocketAddr) -> anyhow::Result<()> {
    let url = app.settings.public_origin().unwrap_or_else(|| format!("http://{address}"));
    if !app.assets.has_browser_half() {
        eprintln!("{}", ops::assets::NO_BROWSER_HALF);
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
