//! A thread's past: who changed what, in which turn.

use crate::domain::project::Person;
use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::branch::Family;
use super::brief::Brief;
use crate::domain::artifact::{ArtifactRef, Author};
use crate::domain::document::Cause;
use crate::domain::document::diff::Piece;

/// Saves by one author with shorter pauses than this are shown as one change.
const BURST: TimeDelta = TimeDelta::minutes(3);
/// A burst that goes on for longer is shown as several.
const LONGEST_BURST: TimeDelta = TimeDelta::minutes(15);
/// In bytes: about a short sentence, or less where that is all that there was.
const LARGE_DELETION: i32 = 30;
const A_WORD: i32 = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(tag = "of", rename_all = "lowercase")]
pub enum Changed {
    /// From revision `from` to `revision`.
    Document {
        from: i32,
        revision: i32,
        cause: Option<Cause>,
    },
    Artifact(ArtifactRef),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Entry {
    pub turn_index: i32,
    pub author: Author,
    /// Who did it, or had the model do it.
    #[cfg_attr(feature = "ssr", sqlx(json(nullable)))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<Person>,
    pub created_at: DateTime<Utc>,
    #[cfg_attr(feature = "ssr", sqlx(json))]
    pub changed: Changed,
}

/// Turn 0, which has no question, is what happened before the first message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct TurnHistory {
    pub turn_index: i32,
    pub question: Option<String>,
    /// The document as of this turn.
    pub revision: i32,
    pub brief_changed: bool,
    pub entries: Vec<Entry>,
}

/// An entry as it is stored, with how many bytes of the document it removed and inserted.
#[cfg_attr(feature = "ssr", derive(sqlx::FromRow))]
pub struct Write {
    #[cfg_attr(feature = "ssr", sqlx(flatten))]
    pub entry: Entry,
    pub removed: i32,
    pub inserted: i32,
}

/// Joins each burst of typing into one entry. A large deletion starts a new one, so that the entry before
/// holds what was deleted. They are oldest first.
pub fn join_bursts(writes: Vec<Write>) -> Vec<Entry> {
    let deletions = starts_of_large_deletions(&writes);
    let (mut entries, mut started) = (Vec::<Entry>::new(), DateTime::<Utc>::MIN_UTC);
    for (nth, Write { entry, .. }) in writes.into_iter().enumerate() {
        let goes_on = |last: &&mut Entry| {
            last.is_typing()
                && entry.is_typing()
                && last.by == entry.by
                && last.turn_index == entry.turn_index
                && entry.created_at - last.created_at < BURST
                && entry.created_at - started < LONGEST_BURST
                && deletions.binary_search(&nth).is_err()
        };
        match (entries.last_mut().filter(goes_on), &entry.changed) {
            (
                Some(Entry { changed: Changed::Document { revision, .. }, created_at, .. }),
                Changed::Document { revision: next, .. },
            ) => (*revision, *created_at) = (*next, entry.created_at),
            _ => {
                started = entry.created_at;
                entries.push(entry);
            }
        }
    }
    entries
}

/// A key that is held down deletes over several saves.
fn starts_of_large_deletions(writes: &[Write]) -> Vec<usize> {
    let only_deletes = |write: &Write| write.removed > 0 && write.inserted == 0;
    let (mut starts, mut nth, mut length) = (Vec::new(), 0, 0);
    for run in writes.chunk_by(|earlier, later| only_deletes(earlier) && later.removed > 0) {
        let removed: i32 = run.iter().map(|write| write.removed).sum();
        starts.extend((removed >= length.clamp(A_WORD, LARGE_DELETION)).then_some(nth));
        length += run.iter().map(|write| write.inserted).sum::<i32>() - removed;
        nth += run.len();
    }
    starts
}

impl Entry {
    fn is_typing(&self) -> bool {
        self.author == Author::User && matches!(self.changed, Changed::Document { cause: None, .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Point {
    /// Just before the next turn started.
    Turn(i32),
    Revision(i32),
}

/// The workspace at a point. The brief and the artifacts are known by turn.
#[derive(Clone, Serialize, Deserialize)]
pub struct Past {
    pub revision: i32,
    pub latest_revision: i32,
    pub html: String,
    /// From another revision to this one, when that was asked for.
    pub difference: Option<Vec<Piece>>,
    pub brief: Option<Brief>,
    pub artifacts: Vec<ArtifactRef>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History {
    pub title: String,
    pub turns: Vec<TurnHistory>,
    pub family: Family,
}
