//! Who is in a project, and in what role.

use super::projects::{lock, lock_and_tell};
use super::turns::stop;
use crate::domain::artifact::Author;
use crate::domain::chat::event::Event;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{SpaceId, UserId};
use crate::domain::inbox::NoticeKind;
use crate::domain::project::{Member, Project, Role};
use crate::domain::text::listed;
use crate::domain::{account, limits};
use crate::server::app::Caller;
use crate::server::store::{Tx, events, notices, projects, shares};

/// Adds the account with that email, or changes its role.
pub async fn put(caller: &Caller, id: SpaceId, email: &str, role: Role) -> AppResult<Member> {
    let (mut tx, email) = (caller.begin().await?, account::address(email));
    let project = lock_and_tell(&mut tx, id, Role::Owner).await?;
    let known = project.members.iter().find(|member| member.email == email).map(Member::person);
    let person = match known {
        Some(person) => person,
        None => projects::person_with(&mut tx, &email).await?.ok_or_else(|| {
            AppError::Invalid(format!("There is no account with the email {email}. The admin can invite them."))
        })?,
    };
    projects::put_member(&mut tx, &person, &email, role).await?;
    if project.member(person.id).is_none() {
        limits::MEMBERS.check(project.members.len() + 1)?;
        notices::add(&mut tx, &[person.id], NoticeKind::Added, None, Author::User).await?;
    }
    let member = Member { user_id: person.id, name: person.name, email, role };
    if role == Role::Commenter && project.member(person.id).is_some_and(|before| before.role > role) {
        shares::revoke_all_of(&mut tx, person.id).await?;
        return end_editing(caller, tx, id, person.id).await.map(|()| member);
    }
    tx.commit_with(member).await
}

/// Anyone can leave, and an owner can remove anyone. Their work stays, and their links go.
pub async fn remove(caller: &Caller, project: SpaceId, user: UserId) -> AppResult<()> {
    let mut tx = caller.begin().await?;
    lock_and_tell(&mut tx, project, if user == caller.user { Role::Commenter } else { Role::Owner }).await?;
    projects::remove_member(&mut tx, user).await?;
    end_editing(caller, tx, project, user).await
}

/// Commits, and stops their turns.
async fn end_editing(caller: &Caller, mut tx: Tx, project: SpaceId, user: UserId) -> AppResult<()> {
    let shelf = lock(&mut tx, project, Role::Commenter).await?;
    for event in [Event::Shares, Event::Waiting] {
        events::tell_all(&mut tx, shelf, &event).await?;
    }
    tx.commit().await?;
    stop::all_that(&caller.app, |turn| (turn.space_id, turn.user_id) == (project, user)).await
}

pub(super) async fn in_order_of_locks(tx: &mut Tx) -> AppResult<Vec<Project>> {
    let mut all = projects::list(tx).await?;
    all.sort_by_key(|project| project.id);
    Ok(all)
}

pub(super) fn check_none_is_left_unowned(all: &[Project], leaver: UserId) -> AppResult<()> {
    let has_other_owner =
        |project: &Project| project.members.iter().any(|member| member.role == Role::Owner && member.user_id != leaver);
    let unowned = all.iter().filter(|project| project.is_shared() && !has_other_owner(project));
    match &unowned.map(|project| format!("“{}”", project.name)).collect::<Vec<_>>()[..] {
        [] => Ok(()),
        names => Err(AppError::Conflict(format!(
            "You are the only owner of {}, which others are in. Make one of them an owner first.",
            listed(names)
        ))),
    }
}

/// For an account that is being deleted. A project goes with it only if nobody else is in it.
pub(super) async fn leave_all(tx: &mut Tx, leaver: UserId) -> AppResult<()> {
    for project in in_order_of_locks(tx).await? {
        let project = lock_and_tell(tx, project.id, Role::Commenter).await?;
        check_none_is_left_unowned(std::slice::from_ref(&project), leaver)?;
        if !project.is_shared() {
            projects::delete(tx).await?;
        }
    }
    Ok(())
}
