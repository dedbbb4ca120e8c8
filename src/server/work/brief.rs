//! Changing a chat's brief, and the preferences that stand for all chats.

use super::writing_in;
use crate::domain::chat::brief::{Brief, BriefChange};
use crate::domain::chat::takes::BriefEdit;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::server::app::Caller;
use crate::server::store::threads::Locked;
use crate::server::store::{Tx, briefs, projects, takes};

pub async fn change(caller: &Caller, thread: ThreadId, changes: Vec<BriefChange>) -> AppResult<Brief> {
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let edit = BriefEdit::of(briefs::get(&mut tx, thread.id).await?, changes)?;
    store(&mut tx, thread, &edit).await?;
    tx.commit_with(edit.after).await
}

pub async fn change_standing(caller: &Caller, change: BriefChange) -> AppResult<Brief> {
    if matches!(change, BriefChange::SetObjective { .. } | BriefChange::AddTodo { .. }) {
        return Err(AppError::invalid("Only preferences can stand for all chats."));
    }
    let mut tx = caller.begin().await?;
    let mut standing = briefs::lock_standing(&mut tx).await?;
    standing.apply(change)?;
    briefs::put_standing(&mut tx, &standing).await?;
    tx.commit_with(standing).await
}

pub async fn store(tx: &mut Tx, thread: Locked, edit: &BriefEdit) -> AppResult<()> {
    briefs::put(tx, thread, &edit.after).await?;
    takes::note(tx, thread, |effects| effects.briefs.push(edit.clone())).await
}

/// What holds for every chat of the space that was entered, as the model is told it: a project's instructions, or else the
/// person's own preferences. A move takes these lines out of what the model saw.
pub async fn standing_lines(tx: &mut Tx) -> AppResult<Vec<String>> {
    Ok(match projects::entered(tx).await? {
        Some(project) => {
            let lines = project.instructions.lines().filter(|line| !line.trim().is_empty());
            lines.map(|line| format!("In this project: {line}")).collect()
        }
        None => {
            let standing = briefs::standing(tx).await?.preferences;
            standing.iter().map(|item| format!("{}, in all chats: {}", item.kind(), item.text)).collect()
        }
    })
}
