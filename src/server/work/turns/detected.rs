//! Stores what detection finds in a reply, as new artifacts or as next versions.

use crate::domain::artifact::Artifact;
use crate::domain::artifact::derived::Request;
use crate::domain::artifact::detect::revision::{self, Revision};
use crate::domain::artifact::detect::{Found, Title, detect};
use crate::domain::error::{AppError, AppResult};
use crate::server::runtime::off_thread;
use crate::server::store::Db;
use crate::server::store::artifacts::{self, Detected};
use crate::server::store::threads::{self, Locked};
use crate::server::store::turns::{self, Turn};
use crate::server::work::artifacts::HandEdits;
use crate::server::work::derived;
use crate::server::work::versions::{self, Origin};

/// All of a reply's artifacts are stored together, so a second run meets the unique constraint at
/// its first write and stores nothing. Gives the number of places in which a hand edit stood against the reply.
pub async fn store(db: &Db, turn: Turn, reply: String) -> AppResult<usize> {
    let mut found = off_thread(move || detect(&reply, turn.design)).await?;
    if found.is_empty() {
        return Ok(0);
    }
    let mut tx = db.begin(turn.keeper()).await?;
    // While a selection stands, nothing but that range may change.
    let is_fenced = turns::selection(&mut tx, turn).await?.is_some_and(|selection| !selection.pointed);
    let earlier = if is_fenced {
        Vec::new()
    } else {
        artifacts::revisable(&mut tx, turn.thread_id, crate::domain::limits::REVISABLE_ARTIFACTS).await?
    };
    // An update is of the artifact that was asked for, whatever the reply calls it.
    if let Some(Request::Update(name)) = derived::request(&mut tx, turn.thread_id, Some(turn.turn)).await?
        && let Some((_, Some(written))) = earlier.iter().find(|(artifact, _)| artifact.name() == name)
        && let [only] = &mut found[..]
    {
        only.title = Title { text: written.clone(), is_name: true };
    }
    drop(tx);
    // The model knows an artifact by the title that it wrote, not by one that the user gave since.
    let (earlier, current_titles): (Vec<_>, Vec<_>) = earlier
        .into_iter()
        .map(|(artifact, written)| {
            let current = artifact.title.clone();
            (Artifact { title: written, ..artifact }, current)
        })
        .unzip();
    let (revises, found, earlier) =
        off_thread(move || (revision::match_revisions(&found, &earlier, turn.turn_index), found, earlier)).await?;

    let mut tx = db.begin_in(turn.keeper(), turn.thread_id).await?;
    let thread = Locked { turn: Some(turn.turn), ..threads::lock(&mut tx, turn.thread_id).await? };
    let mut conflicts = 0;
    for ((ordinal, mut found), revision) in (0..).zip(found).zip(revises) {
        let revises = revision.as_ref().map(|revision| earlier[revision.index].id);
        let mut title = None;
        if let Some(Revision { index, content }) = revision {
            title = kept_title(&found, &earlier[index], current_titles[index].clone());
            let edits = HandEdits::load(&mut tx, thread.id, thread.turn, earlier[index].id).await?;
            let merged = off_thread(move || edits.merged_into(content)).await?;
            conflicts += merged.conflicts.len();
            found.text.content = merged.text;
        }
        let draft = found.draft(title.unwrap_or_else(|| found.title.text.clone()));
        let origin = Origin::Detected(Detected { message: turn.message_id, ordinal, body_key: found.body_key });
        match versions::write(&mut tx, thread, revises, draft, origin).await {
            Err(AppError::Conflict(_)) => return Ok(0),
            written => written?,
        };
    }
    tx.commit_with(conflicts).await
}

/// A revision keeps its title, unless the reply gives it a new name and the user never has.
fn kept_title(found: &Found, as_written: &Artifact, current: Option<String>) -> Option<String> {
    current.filter(|current| !found.title.is_name || Some(current) != as_written.title.as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::chat::message::Role;
    use crate::domain::chat::thread::TurnRequest;
    use crate::server::ops::cluster::{self, Cluster};
    use crate::server::store::roster::Roster;
    use crate::server::store::{artifact_list, events, messages};

    #[tokio::test(flavor = "multi_thread")]
    async fn detecting_again_or_at_once_stores_nothing_new() {
        let data = tempfile::tempdir().unwrap();
        let cluster = Cluster::start(data.path()).await.unwrap();
        let db = Db::open(cluster::connect_options(cluster.sockets())).await.unwrap();
        let mut roster = Roster::lock(&db).await.unwrap();
        let user = roster.add("race@example.com", "", true).await.unwrap();
        roster.commit().await.unwrap();
        let mut tx = db.begin(user).await.unwrap();
        let thread = threads::create(&mut tx, None).await.unwrap().id;
        let locked = threads::lock(&mut tx, thread).await.unwrap();
        turns::add(&mut tx, locked, &TurnRequest::default(), "none").await.unwrap();
        let message_id = messages::add(&mut tx, thread, 1, Role::Assistant, "").await.unwrap();
        let turn = Turn {
            user_id: user,
            space_id: user.own_space(),
            thread_id: thread,
            turn: 1,
            turn_index: 1,
            message_id,
            design: false,
        };
        tx.commit().await.unwrap();

        let reply = "```mermaid\ngraph TD; A-->B\n```\n\n```mermaid\npie\n```\n";
        let racers = (0..8).map(|_| {
            let db = db.clone();
            tokio::spawn(async move { store(&db, turn, reply.into()).await })
        });
        let mut results = futures::future::try_join_all(racers).await.unwrap();
        results.push(store(&db, turn, reply.into()).await);

        let mut tx = db.begin(user).await.unwrap();
        let stored = artifact_list::of_thread(&mut tx, thread).await.unwrap();
        let events = events::after(&mut tx, thread, 0).await.unwrap();
        drop(tx);
        cluster.stop().await;
        assert_eq!(results, vec![Ok(0); 9]);
        assert_eq!(stored.iter().map(|artifact| artifact.version).collect::<Vec<_>>(), [1, 1]);
        assert_eq!(
            events.iter().map(|stored| stored.event.name().text()).collect::<Vec<_>>(),
            ["artifact", "artifact"]
        );
    }
}
