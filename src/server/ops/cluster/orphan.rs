//! Postgres outlives a killed Tandem, and is stopped by the next one.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{PATIENCE, SOCKET_FILE};

/// The recorded pid is signalled only if it is still that Postgres, which runs in the cluster's
/// folder; by now it may be any other process.
pub async fn stop(folder: &Path) -> Result<()> {
    let pid_file = folder.join("postmaster.pid");
    let Ok(recorded) = fs::read_to_string(&pid_file) else { return Ok(()) };
    // With no /proc to ask, Postgres's own check decides.
    if !Path::new("/proc/self").exists() {
        return Ok(());
    }
    let pid: i32 = recorded.lines().next().and_then(|line| line.parse().ok()).unwrap_or(0);
    let is_ours = || {
        let link = |name| fs::read_link(format!("/proc/{pid}/{name}"));
        link("cwd").is_ok_and(|cwd| cwd == folder)
            && link("exe").is_ok_and(|exe| exe.to_string_lossy().contains("postgres"))
    };
    if is_ours() {
        kill(Pid::from_raw(pid), Signal::SIGINT)?;
        let deadline = Instant::now() + PATIENCE;
        while is_ours() {
            ensure!(Instant::now() < deadline, "the Postgres of an earlier run (pid {pid}) does not stop");
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
    for stale in [pid_file, folder.join(format!("{SOCKET_FILE}.lock"))] {
        if stale.exists() {
            fs::remove_file(stale)?;
        }
    }
    Ok(())
}
