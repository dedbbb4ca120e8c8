//! Whose inbox hears of a comment.

use crate::domain::artifact::Author;
use crate::domain::chat::comment::{self, Comment, Decision, Remark};
use crate::domain::error::AppResult;
use crate::domain::ids::UserId;
use crate::domain::inbox::NoticeKind;
use crate::server::store::threads::Locked;
use crate::server::store::{Tx, notices, projects};

fn person_behind(remark: &Remark) -> Option<UserId> {
    remark.by.as_ref().filter(|_| remark.author == Author::User).map(|person| person.id)
}

/// Those whom it mentions. Of a new comment also the chat's writers hear, and of a reply those who have taken part or been
/// mentioned. The model's words mention nobody.
pub async fn of_remark(tx: &mut Tx, thread: Locked, comment: &Comment, remark: &Remark) -> AppResult<()> {
    let Some(project) = projects::entered(tx).await? else { return Ok(()) };
    let named = |remark: &Remark| match remark.author {
        Author::User => comment::mentioned(&remark.text, &project.members),
        Author::Agent => Vec::new(),
    };
    let mentioned = named(remark);
    let (kind, mut others) = match (remark.id == comment.id(), remark.suggestion.is_some()) {
        (true, true) => (NoticeKind::Suggestion, notices::writers(tx, thread.id).await?),
        (true, false) => (NoticeKind::Comment, notices::writers(tx, thread.id).await?),
        (false, _) => {
            let involved =
                comment.remarks().flat_map(|earlier| named(earlier).into_iter().chain(person_behind(earlier)));
            (NoticeKind::Reply, involved.collect())
        }
    };
    others.retain(|user| !mentioned.contains(user));
    notices::add(tx, &mentioned, NoticeKind::Mention, Some(remark.id), remark.author).await?;
    notices::add(tx, &others, kind, Some(remark.id), remark.author).await
}

pub async fn of_new_mentions(tx: &mut Tx, remark: &Remark, text: &str) -> AppResult<()> {
    let Some(project) = projects::entered(tx).await? else { return Ok(()) };
    let [before, mut now] = [&remark.text, text].map(|text| comment::mentioned(text, &project.members));
    now.retain(|user| !before.contains(user));
    notices::add(tx, &now, NoticeKind::Mention, Some(remark.id), Author::User).await
}

pub async fn of_decision(tx: &mut Tx, remark: &Remark, outcome: Decision) -> AppResult<()> {
    let kind = if outcome == Decision::Accepted { NoticeKind::Accepted } else { NoticeKind::Rejected };
    notices::add(tx, person_behind(remark).as_slice(), kind, Some(remark.id), Author::User).await
}
