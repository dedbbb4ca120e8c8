//! Changing the brief.

use super::writing_in;
use crate::domain::brief::{Brief, BriefChange};
use crate::domain::chat::takes::BriefEdit;
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::server::Caller;
use crate::server::store::threads::Locked;
use crate::server::store::{Tx, briefs, takes};

pub async fn change(caller: &Caller, thread: ThreadId, changes: Vec<BriefChange>) -> AppResult<Brief> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let brief = apply(&mut tx, thread, changes).await?;
    tx.commit_with(brief).await
}

pub async fn apply(tx: &mut Tx, thread: Locked, changes: Vec<BriefChange>) -> AppResult<Brief> {
    let before = briefs::get(tx, thread.id).await?;
    let mut after = before.clone();
    changes.into_iter().try_for_each(|change| after.apply(change))?;
    briefs::put(tx, thread, &after).await?;
    takes::note(tx, thread, |effects| effects.briefs.push(BriefEdit { before, after: after.clone() })).await?;
    Ok(after)
}
