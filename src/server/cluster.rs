//! The private Postgres cluster: made on first start, reached by a Unix socket only, stopped on exit.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, User, geteuid};
use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, PgConnection};
use tokio::process::{Child, Command};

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

/// Debian keeps each major version off `PATH`: take the one asked for, or else the newest.
pub fn folder_with(program: &str, major: Option<&str>) -> Option<PathBuf> {
    let mut debian: Vec<_> = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten().collect();
    debian.sort_by_key(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        std::cmp::Reverse((Some(&*name) == major, name.parse::<u32>().ok()))
    });
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut folders = debian.iter().map(|entry| entry.path().join("bin")).chain(std::env::split_paths(&path));
    folders.find(|bin| bin.join(program).is_file())
}

/// The folder of the programs that would run this data folder's cluster.
pub async fn check(data: &Path) -> Result<PathBuf> {
    Ok(Postgres::for_data(data).await?.bin)
}

/// The installed binaries, and the account that runs them when we are root.
struct Postgres {
    bin: PathBuf,
    account: Option<User>,
}

impl Cluster {
    pub async fn start(data: &Path) -> Result<Self> {
        fs::create_dir_all(data).with_context(|| format!("cannot make the data folder {}", data.display()))?;
        let data = data.canonicalize()?;
        let lock = File::create(data.join("lock")).with_context(|| format!("cannot write in {}", data.display()))?;
        ensure!(lock.try_lock().is_ok(), "another Tandem is using {}", data.display());

        let folder = data.join("postgres");
        let postgres = Postgres::for_data(&data).await?;
        postgres.let_through(&data)?;
        if !folder.join("PG_VERSION").exists() {
            postgres.init(&folder).await?;
        }
        stop_orphan(&folder).await?;

        let sockets = if folder.join(SOCKET_FILE).as_os_str().len() <= MAX_SOCKET_PATH {
            Sockets::InCluster(folder.clone())
        } else {
            let temporary = tempfile::tempdir_in("/tmp")?;
            postgres.give(temporary.path())?;
            Sockets::Temporary(temporary)
        };
        let process = postgres.run(&data, &sockets).await?;
        Ok(Self { process, postgres, data, sockets, _lock: lock })
    }

    /// Never returns. Starts Postgres again whenever it ends, as it does after a kill or on a full disk.
    pub async fn keep_alive(&mut self) {
        loop {
            let _ = self.process.wait().await;
            let _ = fs::copy(self.data.join("postgres.log"), self.data.join("postgres-ended.log"));
            tracing::warn!("the private Postgres has ended, and is being started again. See postgres-ended.log");
            let again = async {
                stop_orphan(&self.data.join("postgres")).await?;
                self.postgres.run(&self.data, &self.sockets).await
            };
            match again.await {
                Ok(process) => self.process = process,
                Err(error) => {
                    tracing::error!(cause = format!("{error:#}"), "the private Postgres is down");
                    tokio::time::sleep(Duration::from_secs(2)).await;
                }
            }
        }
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

impl Postgres {
    async fn for_data(data: &Path) -> Result<Self> {
        let version = fs::read_to_string(data.join("postgres/PG_VERSION")).ok();
        let version = version.as_deref().map(str::trim);
        let bin = folder_with("initdb", version).context(
            "Postgres is not installed. Install it (on Debian: apt install postgresql), or set DATABASE_URL",
        )?;
        let account = if geteuid().is_root() {
            Some(User::from_name("nobody")?.context("Postgres will not run as root, and there is no user `nobody`")?)
        } else {
            None
        };
        let postgres = Self { bin, account };
        if let Some(version) = version {
            postgres.check_major(version, data).await?;
        }
        Ok(postgres)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.bin.join(program));
        // In a group of its own, so that Ctrl-C reaches us first and running turns can be stored.
        command.current_dir("/").stdin(Stdio::null()).process_group(0).env_clear();
        if let Some(account) = &self.account {
            command.uid(account.uid.as_raw()).gid(account.gid.as_raw());
        }
        command
    }

    async fn check_major(&self, wanted: &str, data: &Path) -> Result<()> {
        let said = self.command("postgres").arg("--version").output().await.context("cannot run postgres")?.stdout;
        let said = String::from_utf8_lossy(&said);
        let installed = said.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty()).unwrap_or("?");
        ensure!(
            installed == wanted,
            "the data in {} is from Postgres {wanted}, and Postgres {installed} cannot open another major version's. \
             Install Postgres {wanted} (on Debian: apt install postgresql-{wanted}). To move on from it, run \
             `tandem backup FILE` with it, then `tandem restore FILE` with a new TANDEM_DATA",
            data.display()
        );
        Ok(())
    }

    /// Makes a folder private to the account that runs Postgres.
    fn give(&self, folder: &Path) -> Result<()> {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
        if let Some(account) = &self.account {
            chown(folder, Some(account.uid.as_raw()), Some(account.gid.as_raw()))?;
        }
        Ok(())
    }

    /// Lets that account pass through the data folder, without listing it.
    fn let_through(&self, data: &Path) -> Result<()> {
        if self.account.is_some() {
            let mode = fs::metadata(data)?.permissions().mode();
            fs::set_permissions(data, fs::Permissions::from_mode(mode | 0o001))?;
        }
        Ok(())
    }

    /// In a folder beside the real one, so that a kill half-way leaves no broken cluster.
    async fn init(&self, folder: &Path) -> Result<()> {
        let unfinished = folder.with_extension("new");
        if unfinished.exists() {
            fs::remove_dir_all(&unfinished)?;
        }
        fs::create_dir(&unfinished)?;
        self.give(&unfinished)?;
        let mut initdb = self.command("initdb");
        initdb.args(["--username=tandem", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]).arg(&unfinished);
        let output = initdb.output().await.context("cannot run initdb")?;
        if !output.status.success() {
            let hint = if self.account.is_some() {
                "\nUnder root, Postgres runs as `nobody`, who must be able to reach TANDEM_DATA."
            } else {
                ""
            };
            bail!("{}{hint}", String::from_utf8_lossy(&output.stderr).trim());
        }
        Ok(fs::rename(unfinished, folder)?)
    }

    async fn run(&self, data: &Path, sockets: &Sockets) -> Result<Child> {
        let (folder, log) = (&data.join("postgres"), &data.join("postgres.log"));
        let deadline = Instant::now() + PATIENCE;
        loop {
            let mut child = (self.command("postgres").arg("-D").arg(folder))
                .arg(format!("--unix_socket_directories=\"{}\"", sockets.path().display()))
                .args(["--listen_addresses=", "--port=5432", "--shared_buffers=32MB", "--max_connections=30"])
                .args(["--max_logical_replication_workers=0", "--default_toast_compression=lz4"])
                // Statements and their errors would put users' text in the log.
                .args(["--log_min_error_statement=panic", "--log_error_verbosity=terse"])
                .stdout(Stdio::null())
                .stderr(File::create(log)?)
                .kill_on_drop(true)
                .spawn()
                .context("cannot run postgres")?;
            while child.try_wait()?.is_none() {
                if let Ok(connection) = PgConnection::connect_with(&connect_options(sockets.path())).await {
                    connection.close().await?;
                    return Ok(child);
                }
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            // After a kill, a busy backend can linger for a moment.
            let said = fs::read_to_string(log)?;
            ensure!(
                said.contains("still in use") && Instant::now() < deadline,
                "Postgres did not start:\n{}",
                said.trim()
            );
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    }
}

/// Postgres outlives a killed Tandem. The recorded pid is signalled only if it is still that
/// Postgres, which runs in the cluster's folder; by now it may be any other process.
async fn stop_orphan(folder: &Path) -> Result<()> {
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
