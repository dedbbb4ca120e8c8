//! What a person can do, a function for each. Those that take a [`Caller`] open and commit their
//! transaction. Those that take a [`Tx`] are steps that the model's tools share.

pub mod anchors;
pub mod artifacts;
pub mod brief;
pub mod datasets;
pub mod documents;
pub mod drawings;
pub mod figures;
pub mod queries;
mod reversal;
pub mod takes;
pub mod threads;

use super::Caller;
use super::store::threads::Locked;
use super::store::{self, Tx};
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;

pub async fn writing_in(caller: &Caller, thread: ThreadId) -> AppResult<(Tx, Locked)> {
    let mut tx = caller.app.db.begin_in(caller.user, thread).await?;
    let thread = store::threads::lock(&mut tx, thread).await?;
    Ok((tx, thread))
}
