//! Storing what a tool has worked out with no lock, if what it was made from is still there.

use super::rewrite::Rewrite;
use super::turns::has_ended;
use super::versions::{self, Origin};
use crate::domain::artifact::{Artifact, Author, Draft, Pick};
use crate::domain::chat::takes::BriefEdit;
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::server::app::Caller;
use crate::server::store::threads::{self, Locked};
use crate::server::store::{NextWriter, Tx, artifacts, briefs, turns};

pub struct Changes {
    pub document: Option<Rewrite>,
    pub brief: Option<BriefEdit>,
    pub artifact: Option<Draft>,
    pub revises: Option<Revised>,
}

/// The artifact of which a draft is the next version.
pub struct Revised {
    pub id: ArtifactId,
    /// The version and title that it was made from, if it depends on them.
    pub made_from: Option<(i32, Option<String>)>,
}

impl Revised {
    pub fn from(latest: &Artifact) -> Option<Self> {
        Some(Self { id: latest.id, made_from: Some((latest.version, latest.title.clone())) })
    }
}

pub enum Stored {
    /// With the artifact, if there was one.
    Yes(Option<Artifact>),
    /// They were made from something that has changed since.
    Outdated,
}

/// `turn` is the one that is writing, if any. A caller that is `ahead` has the thread's queue to itself already.
pub async fn store(
    caller: &Caller,
    thread: ThreadId,
    turn: Option<i32>,
    ahead: Option<NextWriter>,
    changes: Changes,
) -> AppResult<Stored> {
    if changes.document.is_none() && changes.brief.is_none() && changes.artifact.is_none() {
        return Ok(Stored::Yes(None));
    }
    let mut tx = match ahead {
        Some(writer) => caller.app.db.begin_as(writer).await?,
        None => caller.begin_in(thread).await?,
    };
    let thread = Locked { turn, ..threads::lock(&mut tx, thread).await? };
    if turn.is_some() && turns::running(&mut tx, thread.id).await?.map(|running| running.turn) != turn {
        return Err(has_ended());
    } else if !is_current(&mut tx, thread, &changes).await? {
        return Ok(Stored::Outdated);
    }
    if let Some(rewrite) = changes.document {
        rewrite.store(&mut tx, thread).await?;
    }
    if let Some(edit) = &changes.brief {
        super::brief::store(&mut tx, thread, edit).await?;
    }
    let mut artifact = None;
    if let Some(draft) = changes.artifact {
        let revises = changes.revises.map(|earlier| earlier.id);
        artifact = Some(versions::write(&mut tx, thread, revises, draft, Origin::By(Author::Agent)).await?);
    }
    tx.commit_with(Stored::Yes(artifact)).await
}

async fn is_current(tx: &mut Tx, thread: Locked, changes: &Changes) -> AppResult<bool> {
    let mut is_current = true;
    if let Some(rewrite) = &changes.document {
        is_current &= rewrite.is_current(tx, thread).await?;
    }
    if let Some(edit) = &changes.brief {
        is_current &= briefs::get(tx, thread.id).await? == edit.before;
    }
    if let Some(Revised { id, made_from: Some((version, title)) }) = &changes.revises {
        let latest = artifacts::head(tx, Pick::latest(*id)).await?;
        is_current &= (latest.version, &latest.title) == (*version, title);
    }
    Ok(is_current)
}
