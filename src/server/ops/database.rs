//! The database that the settings name: the one at `DATABASE_URL`, or the private cluster.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use sqlx::postgres::PgConnectOptions;
use url::Url;

use super::cluster::{self, Cluster};
use super::settings::Storage;

const NOT_A_URL: &str = "DATABASE_URL is not a Postgres URL";

pub enum Database {
    At(String),
    Started(Box<Cluster>),
    /// The private cluster of a running app, by its socket's folder.
    Joined(PathBuf),
}

impl Database {
    pub async fn start(storage: &Storage) -> Result<Self> {
        Ok(match &storage.database_url {
            Some(url) => Self::At(url.clone()),
            None => Self::Started(Cluster::start(&storage.data_folder()?).await?.into()),
        })
    }

    /// One that is there already, whether or not the app is running.
    pub async fn reach(storage: &Storage) -> Result<Self> {
        if storage.database_url.is_none() {
            let data = storage.data_folder()?;
            ensure!(
                data.join("postgres").exists(),
                "there is no data in {}. Set TANDEM_DATA or DATABASE_URL",
                data.display()
            );
            if let Some(sockets) = cluster::in_use(&data) {
                return Ok(Self::Joined(sockets));
            }
        }
        Self::start(storage).await
    }

    pub fn is_private(&self) -> bool {
        !matches!(self, Self::At(_))
    }

    pub fn options(&self) -> Result<PgConnectOptions> {
        match self {
            Self::At(url) => url.parse().context(NOT_A_URL),
            Self::Started(cluster) => Ok(cluster::connect_options(cluster.sockets())),
            Self::Joined(sockets) => Ok(cluster::connect_options(sockets)),
        }
    }

    /// For Postgres's own programs.
    pub fn url(&self) -> Result<Url> {
        let sockets = match self {
            Self::At(url) => return url.parse().context(NOT_A_URL),
            Self::Started(cluster) => cluster.sockets(),
            Self::Joined(sockets) => sockets,
        };
        Ok(Url::parse_with_params("postgres://tandem@localhost:5432/postgres", [("host", sockets.to_string_lossy())])?)
    }

    /// Never returns.
    pub async fn keep_alive(&mut self) {
        match self {
            Self::Started(cluster) => cluster.keep_alive().await,
            _ => std::future::pending().await,
        }
    }

    /// Does one job, and then stops what was started for it.
    pub async fn once<T>(self, job: impl AsyncFnOnce(&Self) -> Result<T>) -> Result<T> {
        let stop = super::stop_signal()?;
        // Dropping the job ends its programs and deletes its unfinished files.
        let outcome = tokio::select! {
            outcome = job(&self) => outcome,
            () = stop => Err(anyhow!("it was interrupted")),
        };
        self.stop().await;
        outcome
    }

    pub async fn stop(self) {
        if let Self::Started(cluster) = self {
            cluster.stop().await;
        }
    }
}
