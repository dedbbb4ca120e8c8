//! What a person can do, a function for each. Those that take a [`Caller`] open and commit their transaction.
//! Those that take a [`Tx`] are steps of others.

pub mod accounts;
pub mod admin;
pub mod anchors;
pub mod artifacts;
pub mod brief;
pub mod changes;
pub mod datasets;
pub mod documents;
pub mod drawings;
pub mod embeds;
pub mod events;
pub mod example;
pub mod exports;
pub mod figures;
pub mod gallery;
pub mod history;
pub mod imports;
pub mod messages;
pub mod models;
pub mod numbers;
pub mod opening;
pub mod pictures;
pub mod previews;
pub mod queries;
pub mod refresh;
mod reversal;
pub mod rewrite;
pub mod search;
pub mod shares;
pub mod sources;
pub mod takes;
pub mod threads;
pub mod turns;
mod versions;
pub mod visits;
pub mod working;

use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::server::app::Caller;
use crate::server::auth::vault::Vault;
use crate::server::ops::database::Database;
use crate::server::store::threads::Locked;
use crate::server::store::{self, Db, Tx};

/// Connects, and brings what is stored up to this version.
pub async fn open_database(database: &Database, vault: &Vault) -> anyhow::Result<Db> {
    let db = Db::open(database.options()?).await?;
    shares::seal_bare(&db, vault).await?;
    Ok(db)
}

async fn writing_in(caller: &Caller, thread: ThreadId) -> AppResult<(Tx, Locked)> {
    let mut tx = caller.app.db.begin_in(caller.user, thread).await?;
    let thread = store::threads::lock(&mut tx, thread).await?;
    Ok((tx, thread))
}
