//! What whoever runs the server deals with: settings, the database's process, backups, logs and figures. It knows
//! no use cases.

pub mod assets;
pub mod backup;
pub mod cluster;
pub mod database;
pub mod logging;
pub mod metrics;
pub mod settings;

use std::io::{IsTerminal, stderr, stdout};

use futures::future::select_all;
use tokio::signal::unix::{SignalKind, signal};

/// Listens from this call on, so that a signal during start-up still stops the cluster. A closed terminal counts too,
/// but not under `nohup`, which writes to none.
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let hangup = (stdout().is_terminal() || stderr().is_terminal()).then(SignalKind::hangup);
    let kinds = [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(hangup);
    let mut signals = kinds.map(signal).collect::<Result<Vec<_>, _>>()?;
    Ok(async move { _ = select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await })
}
