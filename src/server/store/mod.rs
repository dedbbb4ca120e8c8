//! All SQL. Functions here take a [`Tx`], which can only be opened for a user, under a role that
//! row-level security binds. The few that have no user take the [`Db`] and say why.

pub mod archive;
pub mod artifact_list;
pub mod artifacts;
pub mod attachments;
pub mod branches;
pub mod briefs;
pub mod datasets;
pub mod documents;
pub mod events;
pub mod members;
pub mod messages;
pub mod models;
mod paging;
pub mod preview_storage;
pub mod revisions;
pub mod shares;
pub mod threads;
pub mod timeline;
pub mod turns;
pub mod users;

use std::time::Duration;

use anyhow::{Context, ensure};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{Connection, PgConnection, PgPool, Postgres, Transaction};

use super::hub::{Hub, Listener};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ThreadId, UserId};

pub static MIGRATIONS: sqlx::migrate::Migrator = sqlx::migrate!();

#[derive(Clone)]
pub struct Db {
    pool: PgPool,
    hub: Hub,
}

/// A transaction as one user. Dropping it rolls back.
pub struct Tx {
    inner: Transaction<'static, Postgres>,
    user: UserId,
    hub: Hub,
    /// The threads whose readers are woken once this is committed.
    changed: Vec<ThreadId>,
}

impl Db {
    /// Connects and migrates.
    pub async fn open(options: PgConnectOptions) -> anyhow::Result<Self> {
        // This built-in role has the owner's rights, and policies bind it even for a superuser.
        let options = options.options([("role", "pg_database_owner"), ("jit", "off")]);

        // Without the system path, a migration's UPDATE would see no rows.
        let mut connection = PgConnection::connect_with(&options.clone().options([("tandem.system", "on")]))
            .await
            .context("cannot connect to Postgres as the owner of the database")?;
        let version = connection.server_version_num().unwrap_or(u32::MAX);
        ensure!(version >= 150_000, "Tandem needs Postgres 15 or later");
        MIGRATIONS.run(&mut connection).await.context("cannot migrate the database")?;
        let bound: bool =
            sqlx::query_scalar("SELECT row_security_active('threads')").fetch_one(&mut connection).await?;
        ensure!(bound, "row-level security is not in force on this database");
        connection.close().await?;

        let pool = PgPoolOptions::new().max_connections(16).acquire_timeout(Duration::from_secs(10));
        Ok(Self { pool: pool.connect_lazy_with(options), hub: Hub::default() })
    }

    pub async fn begin(&self, user: UserId) -> AppResult<Tx> {
        self.bind(self.pool.begin().await?, user).await
    }

    /// For reads that must agree with each other.
    pub async fn snapshot(&self, user: UserId) -> AppResult<Tx> {
        self.bind(self.pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?, user).await
    }

    async fn bind(&self, mut inner: Transaction<'static, Postgres>, user: UserId) -> AppResult<Tx> {
        sqlx::query("SELECT set_config('tandem.user_id', $1::uuid::text, true)")
            .bind(user)
            .execute(&mut *inner)
            .await?;
        Ok(Tx { inner, user, hub: self.hub.clone(), changed: Vec::new() })
    }

    /// The one way to see every user's rows.
    async fn system(&self) -> AppResult<Transaction<'static, Postgres>> {
        let mut inner = self.pool.begin().await?;
        sqlx::query("SELECT set_config('tandem.system', 'on', true)").execute(&mut *inner).await?;
        Ok(inner)
    }

    pub async fn ping(&self) -> AppResult<()> {
        sqlx::query("SELECT 1").execute(&self.pool).await?;
        Ok(())
    }

    pub fn listen(&self, thread: ThreadId) -> Listener {
        self.hub.listen(thread)
    }

    pub fn hub(&self) -> Hub {
        self.hub.clone()
    }
}

impl Tx {
    fn db(&mut self) -> &mut PgConnection {
        &mut self.inner
    }

    /// Commits, then announces. In a task of its own: a caller that hangs up cannot split the two.
    pub async fn commit(self) -> AppResult<()> {
        let commit = async move {
            self.inner.commit().await?;
            self.changed.iter().for_each(|thread| self.hub.committed(*thread));
            Ok(())
        };
        tokio::spawn(commit).await.map_err(super::internal)?
    }

    /// Commits, and passes on what the transaction made.
    pub async fn commit_with<T>(self, made: T) -> AppResult<T> {
        self.commit().await.map(|()| made)
    }
}

impl From<sqlx::Error> for AppError {
    fn from(error: sqlx::Error) -> Self {
        let away = || Self::Unavailable("The database is not answering. Try again shortly.".into());
        let database = match &error {
            sqlx::Error::Database(database) => database,
            sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed => return away(),
            _ => return super::internal(error),
        };
        match (database.constraint(), database.code().as_deref()) {
            (Some("users_email_taken"), _) => Self::Conflict("There is already an account with that email.".into()),
            (Some("models_label_taken"), _) => Self::Conflict("There is already a model with that label.".into()),
            (Some("threads_imported_once"), _) => Self::Conflict("That chat has been imported already.".into()),
            (Some("turns_one_running"), _) => Self::Conflict("A reply is still being written in this chat.".into()),
            (Some("artifact_versions_detected_once"), _) => {
                Self::Conflict("That reply's artifacts are already stored.".into())
            }
            (_, Some("22021" | "22P05")) => Self::invalid("Text cannot hold the NUL character (U+0000)."),
            (_, Some("57P01" | "57P02" | "57P03")) => away(),
            _ => super::internal(error),
        }
    }
}

/// A write that must have met its row.
fn found(result: sqlx::postgres::PgQueryResult, what: &str) -> AppResult<()> {
    if result.rows_affected() == 0 { Err(AppError::not_found(what)) } else { Ok(()) }
}
