//! Moving a chat into a project, out of one, or to another. `None` stands for the caller's own chats.

use crate::domain::chat::comment::Comment;
use crate::domain::chat::event::Event;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ShareId, SpaceId, ThreadId};
use crate::domain::project::{Move, Role};
use crate::server::app::Caller;
use crate::server::store::{Tx, branches, comments, events, moves, projects, shares, threads, turns, waiting};

/// With the links that it would end. It leaves the transaction in the chat's present space.
async fn plan(caller: &Caller, tx: &mut Tx, thread: ThreadId, to: Option<SpaceId>) -> AppResult<(Move, Vec<ShareId>)> {
    threads::enter(tx, thread, Role::Owner).await?;
    let to = match to {
        Some(to) => Some(projects::get(tx, to).await?),
        None => None,
    };
    to.iter().try_for_each(|to| to.role.require(Role::Editor))?;
    let editors = to.iter().flat_map(|to| &to.members).filter(|member| member.role >= Role::Editor);
    let may_share: Vec<_> = editors.map(|member| member.user_id).chain([caller.user]).collect();
    let lost = shares::made_by_others(tx, thread, &may_share).await?;
    let kept_links = shares::made_by_others(tx, thread, &[]).await?.len() - lost.len();
    let other_branches =
        branches::family(tx, thread).await?.0.iter().filter(|other| !other.deleted && other.id != thread).count();
    let senders = waiting::of_thread(tx, thread).await?.into_iter().filter_map(|waiting| Some(waiting.by?.id));
    let lost_messages = senders.filter(|id| *id != caller.user && to.iter().all(|to| to.member(*id).is_none())).count();
    Ok((
        Move {
            mover: caller.user,
            from: projects::entered(tx).await?,
            to,
            lost_links: lost.len(),
            kept_links,
            lost_messages,
            other_branches,
        },
        lost,
    ))
}

/// Who would see what, in sentences.
pub async fn statement(caller: &Caller, thread: ThreadId, to: Option<SpaceId>) -> AppResult<Vec<String>> {
    Ok(plan(caller, &mut caller.snapshot().await?, thread, to).await?.0.statement())
}

pub(super) async fn carry_out(caller: &Caller, thread: ThreadId, to: Option<SpaceId>) -> AppResult<()> {
    // Its files are copied, so it is heavy work.
    let _permit = caller.app.permits.exports.take(caller.user).await?;
    let (mut tx, space) = (caller.begin_in(thread).await?, to.unwrap_or(caller.user.own_space()));
    threads::enter(&mut tx, thread, Role::Editor).await?;
    if tx.space() == space {
        return Ok(());
    }
    let family = branches::lock_family(&mut tx, thread, Role::Owner).await?;
    let (_, lost) = plan(caller, &mut tx, thread, to).await?;
    if turns::running(&mut tx, thread).await?.is_some() {
        return Err(AppError::Conflict("A reply is still being written. Stop it, or wait for it to end.".into()));
    }
    if comments::of_thread(&mut tx, thread).await?.iter().flat_map(Comment::remarks).any(|remark| remark.awaited) {
        return Err(AppError::Conflict("The model is still answering a comment. Wait for it to end.".into()));
    }
    for link in lost {
        shares::revoke(&mut tx, link).await?;
    }
    let thread = threads::lock(&mut tx, thread).await?;
    moves::carry(&mut tx, thread, family, space).await?;
    for event in [Event::Project, Event::Sources, Event::Datasets, Event::Shares, Event::Comments, Event::Waiting] {
        events::append(&mut tx, thread, &event).await?;
    }
    tx.commit().await
}
