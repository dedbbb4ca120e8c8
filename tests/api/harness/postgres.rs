//! The one Postgres that most tests share. Each gets a database of its own, copied from a migrated one.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use nix::sys::signal::Signal;
use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tokio::sync::OnceCell;

use super::{TestApp, eventually};

/// No destructor runs when the tests end, so a shell waits for its input to close, and clears up.
const KEEPER: &str = r#""$1" -D "$2" -k "$2" -h '' -p 5432 -N 400 -F -c default_toast_compression=lz4 &
read -r _; kill -QUIT $!; wait; rm -rf "$2""#;

struct Shared {
    cluster: PathBuf,
    _keeper: Child,
}

static SHARED: OnceCell<Shared> = OnceCell::const_new();

/// The app makes and migrates the cluster. It is then started again, with room for many apps.
async fn start() -> Shared {
    let mut maker = TestApp::alone(&[]).await;
    maker.end(Signal::SIGTERM);
    let cluster = std::env::temp_dir().join(format!("tandem-tests-{}", std::process::id()));
    std::fs::rename(maker.cluster(), &cluster).unwrap();
    let (owner, started_as) =
        (cluster.metadata().unwrap(), std::fs::read_to_string(cluster.join("postmaster.opts")).unwrap());
    let mut keeper = Command::new("sh");
    keeper.args(["-c", KEEPER, "sh", started_as.split(" \"").next().unwrap()]).arg(&cluster).current_dir("/");
    keeper.uid(owner.uid()).gid(owner.gid()).process_group(0);
    let _keeper = keeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually(async || PgConnection::connect_with(&options(&cluster, "template1")).await.is_ok()).await;
    Shared { cluster, _keeper }
}

pub fn options(cluster: &Path, database: &str) -> PgConnectOptions {
    PgConnectOptions::new_without_pgpass().socket(cluster).port(5432).username("tandem").database(database)
}

/// Gives its URL.
pub async fn new_database() -> String {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    let (Shared { cluster, .. }, nth) = (SHARED.get_or_init(start).await, MADE.fetch_add(1, Ordering::Relaxed));
    let mut superuser = PgConnection::connect_with(&options(cluster, "template1")).await.unwrap();
    let copy = format!("CREATE DATABASE test_{nth} TEMPLATE postgres STRATEGY FILE_COPY");
    sqlx::query(AssertSqlSafe(copy)).execute(&mut superuser).await.unwrap();
    format!("postgres://tandem@localhost:5432/test_{nth}?host={}", cluster.display())
}
