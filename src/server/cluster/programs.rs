//! Finding and running PostgreSQL's installed programs.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use nix::unistd::{User, geteuid};
use sqlx::{Connection, PgConnection};
use tokio::process::{Child, Command};

use super::{PATIENCE, connect_options};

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
pub struct Postgres {
    bin: PathBuf,
    account: Option<User>,
}

impl Postgres {
    pub async fn for_data(data: &Path) -> Result<Self> {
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
    pub fn give(&self, folder: &Path) -> Result<()> {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
        if let Some(account) = &self.account {
            chown(folder, Some(account.uid.as_raw()), Some(account.gid.as_raw()))?;
        }
        Ok(())
    }

    /// Lets that account pass through the data folder, without listing it.
    pub fn let_through(&self, data: &Path) -> Result<()> {
        if self.account.is_some() {
            let mode = fs::metadata(data)?.permissions().mode();
            fs::set_permissions(data, fs::Permissions::from_mode(mode | 0o001))?;
        }
        Ok(())
    }

    /// In a folder beside the real one, so that a kill half-way leaves no broken cluster.
    pub async fn init(&self, folder: &Path) -> Result<()> {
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

    pub async fn run(&self, data: &Path, sockets: &Path) -> Result<Child> {
        let (folder, log) = (&data.join("postgres"), &data.join("postgres.log"));
        let deadline = Instant::now() + PATIENCE;
        loop {
            let mut child = (self.command("postgres").arg("-D").arg(folder))
                .arg(format!("--unix_socket_directories=\"{}\"", sockets.display()))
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
                if let Ok(connection) = PgConnection::connect_with(&connect_options(sockets)).await {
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
