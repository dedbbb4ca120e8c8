//! All SQL, and no policy. Functions here take a [`Tx`], which can only be opened for an [`Actor`], under a role
//! that row-level security binds. The few that have none take the [`Db`] and say why.
//!
//! Locks are taken in one order, so that no two transactions wait for each other:
//!
//! 1. a place in the user's queue for the thread in this process, one in the thread's, and then a connection;
//! 2. the account, which every write shares and its deletion takes alone;
//! 3. stored files;
//! 4. threads' rows, by id where there are several, as a change to a whole project takes all of its threads;
//! 5. the rows within those threads, such as artifacts and datasets;
//! 6. the right to sweep a space's files and cells, which passes over those that are locked;
//! 7. the quota, as the transaction commits.

pub mod archive;
pub mod artifact_list;
pub mod artifacts;
pub mod attachments;
pub mod branches;
pub mod briefs;
pub mod comments;
pub mod datasets;
pub mod document_index;
pub mod documents;
pub mod events;
mod failure;
pub mod files;
pub mod messages;
pub mod models;
pub mod moves;
pub mod nodes;
pub mod notices;
mod paging;
pub mod pictures;
pub mod preview_storage;
pub mod projects;
mod quota;
pub mod revisions;
pub mod roster;
pub mod shares;
pub mod shelves;
pub mod sources;
pub mod takes;
pub mod templates;
mod texts;
pub mod threads;
pub mod timeline;
pub mod turns;
pub mod users;
pub mod waiting;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions, PgRow};
use sqlx::{AssertSqlSafe, Connection, FromRow, PgConnection, PgPool, Postgres, Transaction};
use uuid::Uuid;

use quota::Quota;

use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, SpaceId, ThreadId, UserId};
use crate::server::runtime::permits::{Place, Queues};

static MIGRATIONS: sqlx::migrate::Migrator = sqlx::migrate!();

/// This built-in role has the owner's rights, and policies bind it even for a superuser.
const ROLE: &str = "pg_database_owner";
const BEGIN_AS_SYSTEM: &str = "BEGIN; SET LOCAL tandem.system = on";
pub const OLDEST_POSTGRES: u32 = 15;
/// Of the connection for rounds, which stays open. By it a restore knows that a server is running.
pub const SERVER_NAME: &str = "tandem server";
/// Its migration changes every table of the schema, and would fail half-way through an upgrade at somebody else's.
const SCHEMA_OF_SPACES: i64 = 9;
/// For requests. One more is for the server's own rounds.
const CONNECTIONS: u32 = 15;
const CONNECTIONS_PER_USER: usize = 8;
/// A connection that answered this lately is not asked again whether it is alive.
const TRUSTED_FOR: Duration = Duration::from_millis(100);
const CONNECTION_PATIENCE: Duration = Duration::from_secs(10);

pub fn schema_version() -> i64 {
    MIGRATIONS.iter().map(|migration| migration.version).max().unwrap_or_default()
}

/// Hears of each thread that a commit has changed, with its event if that was only some typing.
type Announce = Arc<dyn Fn(ThreadId, Option<events::Stored>) + Send + Sync>;

/// Whom a transaction is for. The database looks up their spaces, and their role in each.
#[derive(Clone, Copy)]
pub struct Actor {
    pub user: UserId,
    pub reach: Reach,
}

#[derive(Clone, Copy)]
pub enum Reach {
    AllSpaces,
    /// A turn has this, so that nothing of its sender's other spaces can reach the model.
    Only(SpaceId),
    /// The server's own work in one space, as an editor, whether or not the user still is one.
    Upkeep(SpaceId),
}

impl From<UserId> for Actor {
    fn from(user: UserId) -> Self {
        Self { user, reach: Reach::AllSpaces }
    }
}

impl Actor {
    /// For upkeep that is nobody's doing.
    pub fn keeper_of(space: SpaceId) -> Self {
        Self { user: UserId(space.0), reach: Reach::Upkeep(space) }
    }
}

#[derive(Clone)]
pub struct Db {
    pool: PgPool,
    /// The pool lends its connections in turn, so looking every few seconds through it would keep all of them open.
    rounds: PgPool,
    announce: Announce,
    /// Tells this node's notices from the others'.
    node: u64,
    quota: Option<Arc<Quota>>,
    connections: Arc<Queues<UserId>>,
    /// Writers wait for a thread here, where that takes no connection. Each user has one place in its queue at most.
    own_writers: Arc<Queues<(UserId, ThreadId)>>,
    writers: Arc<Queues<ThreadId>>,
}

/// The right to be this process's next writer in a thread, until the last copy is dropped.
#[derive(Clone)]
pub struct NextWriter {
    actor: Actor,
    _places: Arc<[Place; 2]>,
}

/// A transaction as one actor. Dropping it rolls back.
pub struct Tx {
    inner: Transaction<'static, Postgres>,
    user: UserId,
    /// Where new rows go: the space of the thread that was entered or locked last.
    space: SpaceId,
    announce: Announce,
    /// The threads whose readers are woken once this is committed.
    changed: Vec<ThreadId>,
    typed: Option<events::Stored>,
    /// The artifacts of hidden takes that it has brought back.
    pub revealed: Vec<ArtifactId>,
    quota: Option<Arc<Quota>>,
    spending: quota::Spending,
    _connection: Place,
    _writer: Option<NextWriter>,
}

impl Db {
    /// Connects and migrates. Of nodes that start together, one migrates while the others wait.
    pub async fn open(options: PgConnectOptions) -> anyhow::Result<Self> {
        let mut connection = Self::inspect(&options).await?;
        MIGRATIONS.run(&mut connection).await.context("cannot migrate the database")?;
        let bound: bool =
            sqlx::query_scalar("SELECT row_security_active('threads')").fetch_one(&mut connection).await?;
        ensure!(bound, "row-level security is not in force on this database");
        connection.close().await?;

        let options = options.options([("role", ROLE), ("jit", "off")]);
        Ok(Self {
            pool: pool(CONNECTIONS, options.clone()),
            rounds: pool(1, options.application_name(SERVER_NAME)),
            announce: Arc::new(|_, _| ()),
            node: getrandom::u64().map_err(crate::server::runtime::internal)?,
            quota: None,
            connections: Arc::new(Queues::new(CONNECTIONS_PER_USER)),
            own_writers: Arc::new(Queues::new(1)),
            writers: Arc::new(Queues::new(1)),
        })
    }

    /// Connects on the system path, without which a migration's UPDATE would see no rows, and checks
    /// that this Tandem can use the database. It changes nothing.
    pub async fn inspect(options: &PgConnectOptions) -> anyhow::Result<PgConnection> {
        // The library's error repeats its cause, with a line of Postgres's source.
        let plain = |error: sqlx::Error| {
            anyhow::Error::msg(error.as_database_error().map_or(error.to_string(), |said| said.message().into()))
        };
        let mut connection =
            PgConnection::connect_with(options).await.map_err(plain).context("cannot connect to Postgres")?;
        let version = connection.server_version_num().unwrap_or(u32::MAX);
        ensure!(version / 10_000 >= OLDEST_POSTGRES, "Tandem needs Postgres {OLDEST_POSTGRES} or later");
        let become_owner = sqlx::raw_sql(AssertSqlSafe(format!("SET ROLE {ROLE}; SET tandem.system = on")));
        become_owner
            .execute(&mut connection)
            .await
            .map_err(plain)
            .context("the role in DATABASE_URL must own its database")?;
        // A new database has no such table.
        let newest = sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(&mut connection).await;
        let (newest, known): (i64, _) = (newest.unwrap_or_default(), schema_version());
        ensure!(
            newest <= known,
            "this database is from a newer Tandem: its schema is version {newest}, and this one knows up to {known}. \
             Run the newer Tandem, or restore a backup from before the upgrade"
        );
        if newest < SCHEMA_OF_SPACES {
            let others = sqlx::query_scalar(
                "SELECT tablename::text FROM pg_tables t WHERE schemaname = current_schema() AND tablename <> '_sqlx_migrations'
                 AND NOT EXISTS (SELECT FROM pg_policies WHERE (schemaname, policyname) = (t.schemaname, t.tablename || '_select_own'))",
            );
            let others: Vec<String> = others.fetch_all(&mut connection).await?;
            ensure!(
                others.is_empty(),
                "this database has tables that are not Tandem's: {}. Move them to another schema first",
                others.join(", ")
            );
        }
        Ok(connection)
    }

    pub fn announcing(self, announce: impl Fn(ThreadId, Option<events::Stored>) + Send + Sync + 'static) -> Self {
        Self { announce: Arc::new(announce), ..self }
    }

    pub fn with_quota(self, megabytes: Option<u32>) -> Self {
        Self { quota: megabytes.map(Quota::new).map(Arc::new), ..self }
    }

    pub async fn begin(&self, actor: impl Into<Actor>) -> AppResult<Tx> {
        let actor = actor.into();
        self.bind(format!("BEGIN; SELECT pg_advisory_xact_lock_shared({})", lock_key(Lock::Account(actor.user))), actor)
            .await
    }

    /// Once the user's other writes have ended. None begins until it has.
    pub async fn begin_alone(&self, user: UserId) -> AppResult<Tx> {
        self.bind(format!("BEGIN; SELECT pg_advisory_xact_lock({})", lock_key(Lock::Account(user))), user.into()).await
    }

    pub async fn next_writer(&self, actor: Actor, thread: ThreadId) -> AppResult<NextWriter> {
        let own = self.own_writers.enter((actor.user, thread)).await?;
        Ok(NextWriter { actor, _places: Arc::new([own, self.writers.enter(thread).await?]) })
    }

    pub async fn begin_as(&self, writer: NextWriter) -> AppResult<Tx> {
        let tx = self.begin(writer.actor).await?;
        Ok(Tx { _writer: Some(writer), ..tx })
    }

    /// For a transaction that will lock this thread.
    pub async fn begin_in(&self, actor: Actor, thread: ThreadId) -> AppResult<Tx> {
        self.begin_as(self.next_writer(actor, thread).await?).await
    }

    /// For reads that must agree with each other.
    pub async fn snapshot(&self, actor: Actor) -> AppResult<Tx> {
        self.bind("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY".into(), actor).await
    }

    /// One round trip. The ids are UUIDs, so they are safe in the statement.
    async fn bind(&self, begin: String, Actor { user, reach }: Actor) -> AppResult<Tx> {
        let place = tokio::time::timeout(CONNECTION_PATIENCE, self.connections.enter(user)).await;
        let place = place.map_err(|_| sqlx::Error::PoolTimedOut)??;
        let (entry, space) = match reach {
            Reach::AllSpaces => (format!("enter('{user}', NULL)"), user.own_space()),
            Reach::Only(space) => (format!("enter('{user}', '{space}')"), space),
            Reach::Upkeep(space) => (format!("enter_for_upkeep('{user}', '{space}')"), space),
        };
        Ok(Tx {
            inner: self.pool.begin_with(AssertSqlSafe(format!("{begin}; SELECT {entry}"))).await?,
            user,
            space,
            typed: None,
            revealed: Vec::new(),
            announce: self.announce.clone(),
            changed: Vec::new(),
            quota: self.quota.clone(),
            spending: quota::Spending::default(),
            _connection: place,
            _writer: None,
        })
    }

    /// The way to see every user's rows.
    async fn system(&self) -> AppResult<Transaction<'static, Postgres>> {
        Ok(self.pool.begin_with(BEGIN_AS_SYSTEM).await?)
    }

    /// The same in one round trip, for what every request or turn reads. It takes no parameters.
    async fn read_as_system<T: for<'r> FromRow<'r, PgRow>>(&self, select: &str) -> AppResult<Vec<T>> {
        // Statements that are sent together are one transaction.
        let both = sqlx::raw_sql(AssertSqlSafe(format!("SET LOCAL tandem.system = on; {select}")));
        Ok(both.fetch_all(&self.pool).await?.iter().map(T::from_row).collect::<Result<_, _>>()?)
    }

    /// The same for what the server looks for by the clock. Leases are thus renewed however many requests wait.
    async fn round(&self) -> AppResult<Transaction<'static, Postgres>> {
        Ok(self.rounds.begin_with(BEGIN_AS_SYSTEM).await?)
    }

    pub fn connections_in_use(&self) -> usize {
        (self.pool.size() as usize).saturating_sub(self.pool.num_idle())
    }

    /// On the connection for rounds, since a monitor asks by the clock.
    pub async fn ping(&self) -> AppResult<()> {
        sqlx::query("SELECT 1").execute(&self.rounds).await?;
        Ok(())
    }
}

fn pool(size: u32, options: PgConnectOptions) -> PgPool {
    (PgPoolOptions::new().max_connections(size))
        .acquire_timeout(CONNECTION_PATIENCE)
        .idle_timeout(Duration::from_secs(60))
        .test_before_acquire(false)
        .before_acquire(|connection, seen| {
            Box::pin(async move { Ok(seen.idle_for < TRUSTED_FOR || connection.ping().await.is_ok()) })
        })
        .connect_lazy_with(options)
}

impl Tx {
    fn db(&mut self) -> &mut PgConnection {
        &mut self.inner
    }

    pub fn space(&self) -> SpaceId {
        self.space
    }

    /// The actor as an author. In their own space, their work names none.
    pub fn author_id(&self) -> Option<UserId> {
        (self.space != self.user.own_space()).then_some(self.user)
    }

    /// The spaces that the actor can read.
    async fn spaces(&mut self) -> AppResult<Vec<Uuid>> {
        Ok(sqlx::query_scalar("SELECT reach('commenter')").fetch_one(self.db()).await?)
    }

    /// Takes the system path within this transaction, or leaves it.
    async fn see_all(&mut self, is_on: bool) -> AppResult<()> {
        let set = sqlx::query("SELECT set_config('tandem.system', $1, true)").bind(if is_on { "on" } else { "off" });
        Ok(set.execute(self.db()).await.map(drop)?)
    }

    /// Waits for it, and has it alone until the transaction ends.
    async fn hold(&mut self, lock: Lock) -> AppResult<()> {
        let lock = format!("SELECT pg_advisory_xact_lock({})", lock_key(lock));
        Ok(sqlx::raw_sql(AssertSqlSafe(lock)).execute(self.db()).await.map(drop)?)
    }

    /// Commits, then announces. In a task of its own: a caller that hangs up cannot split the two.
    pub async fn commit(mut self) -> AppResult<()> {
        quota::settle(&mut self).await?;
        let commit = async move {
            // All of it, so that its places are kept until the commit is done.
            let tx = self;
            tx.inner.commit().await?;
            let mut typed = tx.typed.filter(|_| tx.changed.len() == 1);
            tx.changed.iter().for_each(|thread| (tx.announce)(*thread, typed.take()));
            Ok(())
        };
        tokio::spawn(commit).await.map_err(crate::server::runtime::internal)?
    }

    /// Commits, and passes on what the transaction made.
    pub async fn commit_with<T>(self, made: T) -> AppResult<T> {
        self.commit().await.map(|()| made)
    }
}

enum Lock {
    Account(UserId),
    Quota(UserId),
    /// Without it, two deletes at once would each see the other's reference to a file, and neither would sweep it.
    Sweep(SpaceId),
}

/// The arguments of an advisory lock. Two users may share one, which only makes them wait.
fn lock_key(lock: Lock) -> String {
    let (kind, id) = match lock {
        Lock::Account(user) => (1, user.0),
        Lock::Quota(payer) => (2, payer.0),
        Lock::Sweep(space) => (3, space.0),
    };
    format!("{kind}, {}", id.as_fields().0 >> 1)
}

/// Runs a `SELECT count(*)` that takes one key.
async fn count<K>(tx: &mut Tx, query: &'static str, key: K) -> AppResult<usize>
where
    K: for<'q> sqlx::Encode<'q, Postgres> + sqlx::Type<Postgres>,
{
    let count: i64 = sqlx::query_scalar(query).bind(key).fetch_one(tx.db()).await?;
    Ok(count as usize)
}

/// A write that must have met its row.
fn found(result: sqlx::postgres::PgQueryResult, what: &str) -> AppResult<()> {
    if result.rows_affected() == 0 { Err(AppError::not_found(what)) } else { Ok(()) }
}
