//! The private Postgres cluster: made on first start, reached by a Unix socket only, stopped on exit.

mod installed;
mod orphan;
mod programs;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sqlx::postgres::PgConnectOptions;
use tokio::process::Child;

pub use installed::installed;
use programs::Postgres;
pub use programs::check;

const PATIENCE: Duration = Duration::from_secs(60);
const SOCKET_FILE: &str = ".s.PGSQL.5432";
const MAX_SOCKET_PATH: usize = 103;

pub struct Cluster {
    process: Child,
    postgres: Postgres,
    data: PathBuf,
    sockets: Sockets,
    /// Held while we run, so that a second Tandem does not take the cluster for an orphan.
    _lock: File,
}

/// The socket's folder: the cluster's own, unless that path is too long for a socket.
enum Sockets {
    InCluster(PathBuf),
    Temporary(tempfile::TempDir),
}

impl Sockets {
    fn path(&self) -> &Path {
        match self {
            Self::InCluster(path) => path,
            Self::Temporary(folder) => folder.path(),
        }
    }
}

pub fn connect_options(sockets: &Path) -> PgConnectOptions {
    PgConnectOptions::new_without_pgpass().socket(sockets).port(5432).username("tandem").database("postgres")
}

/// The socket's folder, if another Tandem is running the cluster in this data folder.
pub fn in_use(data: &Path) -> Option<PathBuf> {
    File::open(data.join("lock")).ok()?.try_lock_shared().err()?;
    Some(fs::read_to_string(data.join("postgres/postmaster.pid")).ok()?.lines().nth(4)?.into())
}

impl Cluster {
    pub async fn start(data: &Path) -> Result<Self> {
        // First, so that nothing is made for a Postgres that cannot be used.
        let postgres = Postgres::for_data(data)?;
        fs::create_dir_all(data).with_context(|| format!("cannot make the data folder {}", data.display()))?;
        let data = data.canonicalize()?;
        let lock = File::create(data.join("lock")).with_context(|| format!("cannot write in {}", data.display()))?;
        ensure!(lock.try_lock().is_ok(), "another Tandem is using {}", data.display());

        let folder = data.join("postgres");
        postgres.let_through(&data)?;
        if programs::major_of(&folder).is_none() {
            postgres.init(&folder).await?;
        }
        orphan::stop(&folder).await?;

        let sockets = if folder.join(SOCKET_FILE).as_os_str().len() <= MAX_SOCKET_PATH {
            Sockets::InCluster(folder.clone())
        } else {
            let temporary = tempfile::tempdir_in("/tmp")?;
            postgres.give(temporary.path())?;
            Sockets::Temporary(temporary)
        };
        let process = postgres.run(&data, sockets.path()).await?;
        Ok(Self { process, postgres, data, sockets, _lock: lock })
    }

    /// Never returns. Starts Postgres again whenever it ends, as it does after a kill or on a full disk.
    pub async fn keep_alive(&mut self) {
        loop {
            let _ = self.process.wait().await;
            let _ = fs::copy(self.data.join("postgres.log"), self.data.join("postgres-ended.log"));
            tracing::warn!("the private Postgres has ended, and is being started again. See postgres-ended.log");
            while let Err(error) = self.start_again().await {
                tracing::error!(cause = format!("{error:#}"), "the private Postgres is down");
                tokio::time::sleep(Duration::from_secs(2)).await;
            }
        }
    }

    async fn start_again(&mut self) -> Result<()> {
        orphan::stop(&self.data.join("postgres")).await?;
        self.process = self.postgres.run(&self.data, self.sockets.path()).await?;
        Ok(())
    }

    pub fn sockets(&self) -> &Path {
        self.sockets.path()
    }

    pub async fn stop(mut self) {
        // SIGTERM would wait for every connection to close.
        if let Some(pid) = self.process.id() {
            let _ = kill(Pid::from_raw(pid.cast_signed()), Signal::SIGINT);
        }
        let _ = self.process.wait().await;
    }
}
