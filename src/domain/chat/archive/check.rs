//! An archive comes from anywhere, and must keep the rules that a thread keeps as it grows.

use std::collections::{BTreeMap, BTreeSet};

use super::{Archive, Place, damaged};
use crate::domain::chat::message::Status;
use crate::domain::error::AppResult;
use crate::domain::limits;

fn require(holds: bool, otherwise: &str) -> AppResult<()> {
    if holds { Ok(()) } else { Err(damaged(otherwise)) }
}

/// Whether they never fall, and stay from 0 to `last`.
fn in_order(numbers: impl Iterator<Item = i32>, last: usize) -> bool {
    [0].into_iter().chain(numbers).chain([last as i32]).is_sorted()
}

impl Archive {
    fn check_comments(&self) -> AppResult<()> {
        limits::COMMENTS_PER_CHAT.check(self.comments.len())?;
        require(self.comments.is_sorted_by(|a, b| a.id < b.id), "its comments are out of order")?;
        let firsts: BTreeSet<_> =
            self.comments.iter().filter(|own| own.parent_id.is_none()).map(|own| own.id).collect();
        for comment in &self.comments {
            require(
                comment.parent_id.is_none_or(|id| firsts.contains(&id) && id < comment.id),
                "a reply has no comment",
            )?;
            require(comment.suggestion.is_some() == comment.replaces.is_some(), "a suggestion has no passage")?;
            for text in [&comment.text, &comment.quote].into_iter().chain(&comment.suggestion).chain(&comment.replaces)
            {
                // Renumbered embeds may have made it a little longer than it was typed.
                limits::check_chars("A comment", text, 2 * limits::COMMENT_CHARS)?;
            }
        }
        let have_comments = self.anchors.iter().all(|anchor| firsts.contains(&anchor.id));
        require(have_comments && self.anchors.is_sorted_by(|a, b| a.id < b.id), "a passage has no comment")?;
        self.people.iter().try_for_each(|person| limits::title(&person.name).map(drop))
    }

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
        let indexes = self.turn_indexes()?;
        for turn in self.all_turns() {
            let (revisions, last) = (&turn.effects.revisions, self.revisions.len());
            require(in_order([turn.revision_before].into_iter(), last), "a turn starts at no revision")?;
            require(
                in_order(revisions.iter().copied(), last) && !revisions.contains(&0),
                "a turn wrote no such revision",
            )?;
            require(turn.status != Status::Running, "a turn is still running")?;
            limits::MESSAGE.check(turn.question.text.len())?;
            limits::REPLY.check(turn.reply.text.len().max(turn.reply.reasoning.len()))?;
        }
        require(
            self.sources.iter().map(|source| source.id).collect::<BTreeSet<_>>().len() == self.sources.len(),
            "two sources have one id",
        )?;
        self.check_comments()?;
        limits::PICTURES_PER_CHAT.check(self.pictures.len())?;
        require(self.pictures.is_sorted_by(|a, b| a.id < b.id), "its pictures are out of order")?;
        require(self.artifacts.is_sorted_by(|a, b| a.id < b.id), "its artifacts are out of order")?;
        for artifact in &self.artifacts {
            limits::optional_title(artifact.title.as_deref())?;
            limits::optional_title(artifact.written_title.as_deref())?;
            require(!artifact.versions.is_empty(), "an artifact has no version")?;
            require(
                in_order(
                    artifact.versions.iter().map(|version| version.turn_index),
                    if artifact.hidden { indexes.len() } else { turns },
                ),
                "a version is in no turn",
            )?;
            for version in &artifact.versions {
                version.draft().checked()?;
                require(version.ordinal.is_none() || version.turn.is_some(), "an artifact was found in no reply")?;
                require(version.turn.is_none_or(|turn| indexes.contains_key(&turn)), "a version is in no turn")?;
            }
        }
        require(
            self.datasets.iter().all(|dataset| in_order([dataset.turn_index].into_iter(), turns)),
            "a dataset is in no turn",
        )
    }

    /// Each turn's place in its line, by its number.
    pub fn turn_indexes(&self) -> AppResult<BTreeMap<i32, i32>> {
        let (mut indexes, mut parents, mut with_a_choice) = (BTreeMap::new(), BTreeSet::new(), BTreeSet::new());
        for Place { turn, parent, chosen, .. } in self.all_turns().into_iter().map(|turn| turn.place) {
            let above = indexes.get(&parent).copied().or((parent == 0).then_some(0));
            let index = above.ok_or_else(|| damaged("a turn follows no turn"))? + 1;
            require(
                (1..i32::MAX / 2).contains(&turn) && indexes.insert(turn, index).is_none(),
                "a turn has no number of its own",
            )?;
            require(!chosen || with_a_choice.insert(parent), "two takes of one turn are chosen")?;
            parents.insert(parent);
        }
        require(parents == with_a_choice, "no take of a turn is chosen")?;
        let mut last = 0;
        for Place { turn, parent, chosen, .. } in self.turns.iter().map(|turn| turn.place) {
            require(chosen && parent == std::mem::replace(&mut last, turn), "its turns are not one line")?;
        }
        require(!parents.contains(&last), "its turns are not one line").map(|()| indexes)
    }
}
