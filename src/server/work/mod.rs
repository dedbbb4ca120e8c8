//! What a person can do, a function for each. Those that take a [`Caller`] open and commit their transaction.
//! Those that take a [`Tx`] are steps of others.

pub mod accounts;
pub mod admin;
pub mod anchors;
pub mod artifacts;
pub mod brief;
pub mod changes;
pub mod comments;
pub mod concerns;
pub mod datasets;
pub mod derived;
pub mod documents;
pub mod drawings;
pub mod embeds;
pub mod events;
pub mod example;
pub mod exports;
pub mod figures;
pub mod gallery;
pub mod hand_edits;
pub mod history;
pub mod imports;
pub mod inbox;
pub mod members;
pub mod messages;
pub mod models;
pub mod moves;
pub mod numbers;
pub mod opening;
pub mod pictures;
pub mod previews;
pub mod projects;
pub mod queries;
pub mod refresh;
mod reversal;
pub mod rewrite;
pub mod search;
pub mod shares;
pub mod shelves;
pub mod sources;
pub mod takes;
pub mod templates;
pub mod threads;
pub mod turns;
mod versions;
pub mod visits;
pub mod working;

use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::project::Role;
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
    let mut tx = caller.begin_in(thread).await?;
    let thread = store::threads::lock(&mut tx, thread).await?;
    Ok((tx, thread))
}

/// To refuse before any heavy work is done, or any upload is read.
async fn check_may_edit(caller: &Caller, holder: ThreadId) -> AppResult<()> {
    store::threads::enter(&mut caller.snapshot().await?, holder, Role::Editor).await.map(drop)
}

/// For a write that stores files before it locks the chat or the shelf that is to hold them.
async fn entering(mut tx: Tx, holder: ThreadId) -> AppResult<Tx> {
    store::threads::enter(&mut tx, holder, Role::Editor).await.map(|_| tx)
}
