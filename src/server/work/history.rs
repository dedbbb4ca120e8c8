//! Looking back: the workspace at a point, who wrote what, and two branches side by side.

use std::collections::HashMap;

use chrono::{DateTime, Utc};

use super::{drawings, numbers};
use crate::domain::artifact::{Head, Pick};
use crate::domain::chat::branch::{Comparison, Side};
use crate::domain::chat::history::{History, Past, Point, TurnHistory};
use crate::domain::document::authorship::{self, Authors, Span, Written};
use crate::domain::document::offsets::editor_offsets;
use crate::domain::document::{Cause, embed};
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::domain::project::Role;
use crate::server::app::Caller;
use crate::server::render;
use crate::server::runtime::internal;
use crate::server::store::revisions::{self, Revision};
use crate::server::store::{artifact_list, artifacts, branches, documents, projects, threads, timeline};

/// How much unchanged text is shown around a change.
const CONTEXT_BYTES: usize = 400;

pub async fn turns(caller: &Caller, thread: ThreadId) -> AppResult<Vec<TurnHistory>> {
    timeline::of(&mut caller.snapshot().await?, thread).await
}

pub async fn of(caller: &Caller, thread: ThreadId) -> AppResult<History> {
    let mut tx = caller.snapshot().await?;
    Ok(History {
        title: threads::get(&mut tx, thread).await?.title,
        turns: timeline::of(&mut tx, thread).await?,
        family: branches::family(&mut tx, thread).await?,
    })
}

/// With `against`, also how the document differs from that revision.
pub async fn past(caller: &Caller, thread: ThreadId, point: Point, against: Option<i32>) -> AppResult<Past> {
    let mut tx = caller.snapshot().await?;
    let latest_revision = documents::revision(&mut tx, thread).await?;
    let (revision, brief, artifacts) = match point {
        Point::Revision(revision) => (revision, None, Vec::new()),
        Point::Turn(turn_index) => {
            let snapshot = revisions::as_of(&mut tx, thread, turn_index).await?;
            (snapshot.revision, Some(snapshot.brief), timeline::artifacts_as_of(&mut tx, thread, turn_index).await?)
        }
    };
    let text = revisions::text(&mut tx, thread, revision).await?;
    let copies = artifacts::inherited(&mut tx, thread).await?;
    let versions = artifacts.iter().map(|shown| (shown.artifact_id, shown.version)).collect();
    let (html, difference) = match against {
        Some(against) => {
            let other = revisions::text(&mut tx, thread, against).await?;
            let then = revisions::made_at(&mut tx, thread, against).await?;
            let now = match point {
                Point::Revision(_) if revision < latest_revision => {
                    revisions::made_at(&mut tx, thread, revision).await?
                }
                _ => None,
            };
            drop(tx);
            let [old, new] = caller.compute(move || [other, text].map(|text| embed::following(&text, &copies))).await?;
            let old = with_figures(caller, thread, old, HashMap::new(), then).await?;
            let new = with_figures(caller, thread, new, versions, now).await?;
            (String::new(), Some(caller.compute(move || render::diff::of_documents(&old, &new, CONTEXT_BYTES)).await?))
        }
        None => {
            drop(tx);
            let as_then = caller.compute(move || embed::pinned(&embed::following(&text, &copies), &versions)).await?;
            (super::embeds::rendered(caller, Some(thread), as_then, "past-".into()).await?, None)
        }
    };
    Ok(Past { revision, latest_revision, html, difference, brief, artifacts })
}

/// With each live number as it read in these `versions`, or else `as_of` a time. Where its table is gone, it stays as written.
async fn with_figures(
    caller: &Caller,
    thread: ThreadId,
    text: String,
    versions: HashMap<ArtifactId, i32>,
    as_of: Option<DateTime<Utc>>,
) -> AppResult<String> {
    let mut named = numbers::named(&mut caller.snapshot().await?, thread, &text, as_of).await?;
    for head in named.iter_mut().filter(|(pick, _)| pick.version.is_none()).filter_map(|(_, head)| head.as_mut()) {
        head.version = versions.get(&head.id).copied().unwrap_or(head.version);
    }
    let mut read = numbers::read(caller, &text, named).await?;
    for (number, cited) in read.0.iter_mut().filter(|(_, cited)| cited.origin.is_none()) {
        cited.reading.shown.clone_from(&number.written);
    }
    caller.compute(move || read.as_shown(&text).into_owned()).await
}

/// Of one revision, in the editor's offsets.
pub async fn authors(caller: &Caller, thread: ThreadId, revision: i32) -> AppResult<Authors> {
    let mut tx = caller.snapshot().await?;
    threads::enter(&mut tx, thread, Role::Commenter).await?;
    let mut people = projects::people(&mut tx).await?;
    let history = revisions::between(&mut tx, thread, 0, revision).await?;
    drop(tx);
    caller
        .compute(move || {
            let written = |Revision { author, author_id, restores, step, cause }| Written {
                step,
                author,
                by: author_id,
                restores,
                is_undo: cause == Some(Cause::Undo),
            };
            let (text, spans) = authorship::of(&history.into_iter().map(written).collect::<Vec<_>>())
                .ok_or_else(|| internal("the revisions do not follow each other"))?;
            let mut offset = editor_offsets(&text);
            people.retain(|person| spans.iter().any(|span| span.by == Some(person.id)));
            let spans = spans.into_iter().map(|span| Span { from: offset(span.from), to: offset(span.to), ..span });
            Ok(Authors { spans: spans.collect(), people })
        })
        .await?
}

pub async fn compare(caller: &Caller, threads: [ThreadId; 2]) -> AppResult<Comparison> {
    let mut tx = caller.snapshot().await?;
    let family = branches::family(&mut tx, threads[0]).await?;
    let mut texts = Vec::new();
    for thread in threads {
        texts.push(documents::get(&mut tx, thread).await?.content);
    }
    let (mut found, mut counterparts) = (Vec::new(), HashMap::new());
    for (ids, same) in artifact_list::paired(&mut tx, threads).await? {
        counterparts.extend(ids[1].zip(ids[0]));
        let mut heads = [None, None];
        for (head, id) in heads.iter_mut().zip(ids) {
            if let Some(id) = id {
                *head = Some(artifacts::head(&mut tx, Pick::latest(id)).await?);
            }
        }
        found.push((heads, same));
    }
    drop(tx);
    let mut pairs = Vec::new();
    for ([one, other], same) in found {
        pairs.push([side(caller, one, same).await?, side(caller, other, same).await?]);
    }
    let numbers = [
        numbers::in_text(caller, threads[0], &texts[0]).await?,
        numbers::in_text(caller, threads[1], &texts[1]).await?,
    ];
    // Each branch embeds its own copy of an artifact, which is no difference in the text.
    let difference = caller
        .compute(move || {
            let [one, other] = [0, 1].map(|nth| numbers[nth].as_shown(&texts[nth]));
            render::diff::of_documents(&one, &embed::following(&other, &counterparts), CONTEXT_BYTES)
        })
        .await?;
    Ok(Comparison { difference, artifacts: pairs, family })
}

/// It has a thumbnail only where the two differ.
async fn side(caller: &Caller, head: Option<Head>, same: bool) -> AppResult<Option<Side>> {
    let Some(head) = head else { return Ok(None) };
    let thumbnail = if same { None } else { Some(drawings::thumbnail(caller, &head).await?) };
    Ok(Some(Side {
        id: head.id,
        version: head.version,
        name: head.name(),
        artifact_type: head.artifact_type,
        thumbnail,
    }))
}
