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
    let edit = BriefEdit::of(briefs::get(&mut tx, thread.id).await?, changes)?;
    store(&mut tx, thread, &edit).await?;
    tx.commit_with(edit.after).await
}

pub async fn store(tx: &mut Tx, thread: Locked, edit: &BriefEdit) -> AppResult<()> {
    briefs::put(tx, thread, &edit.after).await?;
    takes::note(tx, thread, |effects| effects.briefs.push(edit.clone())).await
}
