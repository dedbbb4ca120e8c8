//! Running PostgreSQL's installed programs.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use nix::unistd::{User, geteuid};
use sqlx::{Connection, PgConnection};
use tokio::process::{Child, Command};

use super::installed::installed;
use super::{PATIENCE, connect_options};
use crate::server::store::OLDEST_POSTGRES;

/// The folder of the programs that would run this data folder's cluster.
pub fn check(data: &Path) -> Result<PathBuf> {
    Ok(Postgres::for_data(data)?.bin)
}

/// Of the cluster in this folder, if there is one to go on with. One that is too old for Tandem, and has no
/// table, was made by a start that failed.
pub fn major_of(cluster: &Path) -> Option<u32> {
    let major = fs::read_to_string(cluster.join("PG_VERSION")).ok()?.trim().split('.').next()?.parse().ok()?;
    (major >= OLDEST_POSTGRES || has_tables(cluster)).then_some(major)
}

fn has_tables(cluster: &Path) -> bool {
    // A table's file is named by a number, and those below this are Postgres's own.
    const FIRST_OF_USERS: u32 = 16_384;
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files = entries(cluster.join("base")).flat_map(|database| entries(database.path()));
    files.any(|file| file.file_name().to_string_lossy().parse().is_ok_and(|number: u32| number >= FIRST_OF_USERS))
}

fn for_cluster(major: u32, data: &Path) -> Result<PathBuf> {
    let programs = installed("initdb").find(|programs| programs.major == major).with_context(|| {
        format!(
            "the data in {} is from Postgres {major}, which is not installed, and no other major version can open it. \
             Install Postgres {major} (on Debian: apt install postgresql-{major}). To move on from it, run \
             `tandem backup FILE` with it, then `tandem restore FILE` with a new TANDEM_DATA",
            data.display()
        )
    })?;
    Ok(programs.folder)
}

fn for_new_cluster() -> Result<PathBuf> {
    if let Some(programs) = installed("initdb").find(|programs| programs.major >= OLDEST_POSTGRES) {
        return Ok(programs.folder);
    }
    match installed("initdb").next() {
        Some(old) => bail!(
            "Tandem needs Postgres {OLDEST_POSTGRES} or later, and only {} is installed. Install a newer one, or set DATABASE_URL",
            old.major
        ),
        None => bail!("Postgres is not installed. Install it (on Debian: apt install postgresql), or set DATABASE_URL"),
    }
}

/// The installed binaries, and the account that runs them when we are root.
pub struct Postgres {
    bin: PathBuf,
    account: Option<User>,
}

impl Postgres {
    pub fn for_data(data: &Path) -> Result<Self> {
        let bin = match major_of(&data.join("postgres")) {
            Some(major) => for_cluster(major, data)?,
            None => for_new_cluster()?,
        };
        let account = if geteuid().is_root() {
            Some(User::from_name("nobody")?.context("Postgres will not run as root, and there is no user `nobody`")?)
        } else {
            None
        };
        Ok(Self { bin, account })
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
        if folder.join("PG_VERSION").exists() {
            fs::rename(folder, folder.with_extension("unused"))?;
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
                tokio::time::sleep(Duration::from_millis(3)).await;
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
