//! An archive comes from anywhere, and must keep the rules that a thread keeps as it grows.

use super::{Archive, damaged};
use crate::domain::error::AppResult;
use crate::domain::limits;
use crate::domain::message::Status;

fn require(holds: bool, otherwise: &str) -> AppResult<()> {
    if holds { Ok(()) } else { Err(damaged(otherwise)) }
}

/// Whether they never fall, and stay from 0 to `last`.
fn in_order(numbers: impl Iterator<Item = i32>, last: usize) -> bool {
    [0].into_iter().chain(numbers).chain([last as i32]).is_sorted()
}

impl Archive {
    /// All but the document, which [`Archive::replay`] checks.
    pub fn check(&self) -> AppResult<()> {
        let turns = self.turns.len();
        limits::optional_title(self.title.as_deref())?;
        require(
            in_order(self.revisions.iter().map(|revision| revision.turn_index), turns),
            "a revision is in no turn",
        )?;
        require(
            in_order(self.turns.iter().map(|turn| turn.revision_before), self.revisions.len()),
            "a turn starts at no revision",
        )?;
        for turn in &self.turns {
            require(turn.status != Status::Running, "a turn is still running")?;
            limits::MESSAGE.check(turn.question.text.len())?;
            limits::REPLY.check(turn.reply.text.len().max(turn.reply.reasoning.len()))?;
        }
        require(self.artifacts.is_sorted_by(|a, b| a.id < b.id), "its artifacts are out of order")?;
        for artifact in &self.artifacts {
            limits::optional_title(artifact.title.as_deref())?;
            limits::optional_title(artifact.written_title.as_deref())?;
            require(!artifact.versions.is_empty(), "an artifact has no version")?;
            require(
                in_order(artifact.versions.iter().map(|version| version.turn_index), turns),
                "a version is in no turn",
            )?;
            for version in &artifact.versions {
                version.draft().checked()?;
                require(version.ordinal.is_none() || version.turn_index > 0, "an artifact was found in no reply")?;
            }
        }
        require(
            self.datasets.iter().all(|dataset| in_order([dataset.turn_index].into_iter(), turns)),
            "a dataset is in no turn",
        )
    }
}
