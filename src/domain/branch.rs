//! A thread's relatives. A retake (an edited message or a regenerated reply) is a branch that
//! stays inside its chat.

use serde::{Deserialize, Serialize};

use super::ids::{ArtifactId, ThreadId};
use super::merge::diff::Piece;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Relative {
    pub id: ThreadId,
    pub parent_id: Option<ThreadId>,
    pub branched_at_turn: Option<i32>,
    pub is_retake: bool,
    /// Its first message after the fork is not its parent's.
    pub reworded: bool,
    /// Only the history that its branches read is left.
    pub deleted: bool,
    pub title: String,
    /// The start of the first message after the fork.
    pub opening: Option<String>,
}

/// All the threads that share a root, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Family(pub Vec<Relative>);

impl Family {
    /// Up from a thread through the retakes that forked at `turn` or later.
    fn above(&self, mut id: ThreadId, turn: i32) -> ThreadId {
        let forked = |id| {
            self.0.iter().find(|thread| thread.id == id && thread.is_retake && thread.branched_at_turn >= Some(turn))
        };
        while let Some(parent) = forked(id).and_then(|thread| thread.parent_id) {
            id = parent;
        }
        id
    }

    /// The thread that this one is listed as.
    pub fn chat_of(&self, thread: ThreadId) -> ThreadId {
        self.above(thread, 0)
    }

    /// Whether the takes on a turn differ in their question, and not only in their reply.
    pub fn any_reworded(&self, takes: &[ThreadId]) -> bool {
        self.0.iter().any(|thread| thread.reworded && takes.iter().skip(1).any(|take| *take == thread.id))
    }

    /// The threads that each have their own take on a turn, and which of them this one shows.
    pub fn takes(&self, thread: ThreadId, turn_index: i32) -> Option<(Vec<ThreadId>, usize)> {
        let first = self.above(thread, turn_index - 1);
        let is_take = |other: &&Relative| {
            let forks_here = other.is_retake && other.branched_at_turn == Some(turn_index - 1);
            !other.deleted && (other.id == first || (forks_here && self.above(other.id, turn_index - 1) == first))
        };
        let takes: Vec<_> = self.0.iter().filter(is_take).map(|take| take.id).collect();
        let own = self.above(thread, turn_index);
        let shown = takes.iter().position(|take| *take == own)?;
        (takes.len() > 1).then_some((takes, shown))
    }

    /// Each thread under its parent, with its depth.
    pub fn tree(&self) -> Vec<(usize, &Relative)> {
        let children = |parent, depth| {
            self.0.iter().rev().filter(move |thread| thread.parent_id == parent).map(move |thread| (depth, thread))
        };
        let (mut tree, mut to_visit) = (Vec::new(), children(None, 0).collect::<Vec<_>>());
        while let Some((depth, thread)) = to_visit.pop() {
            tree.push((depth, thread));
            to_visit.extend(children(Some(thread.id), depth + 1));
        }
        tree
    }
}

/// Two threads side by side.
#[derive(Clone, Serialize, Deserialize)]
pub struct Comparison {
    /// From the first one's document to the second's.
    pub difference: Vec<Piece>,
    /// Each artifact beside its copy, if the other thread has one.
    pub artifacts: Vec<[Option<Side>; 2]>,
    pub family: Family,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Side {
    pub id: ArtifactId,
    pub version: i32,
    pub artifact_type: String,
    pub name: String,
    /// `None` when both sides have the same version.
    pub thumbnail: Option<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retakes_of_one_turn_are_siblings_wherever_they_were_made_from() {
        let id = |nth: u128| ThreadId(uuid::Uuid::from_u128(nth));
        let relative = |nth, fork: Option<(u128, i32)>, is_retake| Relative {
            id: id(nth),
            parent_id: fork.map(|fork| id(fork.0)),
            branched_at_turn: fork.map(|fork| fork.1),
            is_retake,
            reworded: false,
            deleted: false,
            title: String::new(),
            opening: None,
        };
        // 1 and 2 retake turn 2; 3 retakes turn 3 of 2; 4 is a chat of its own; 5 retakes turn 2 from within 3.
        let family = Family(vec![
            relative(0, None, false),
            relative(1, Some((0, 1)), true),
            relative(2, Some((1, 1)), true),
            relative(3, Some((2, 2)), true),
            relative(4, Some((0, 1)), false),
            relative(5, Some((3, 1)), true),
        ]);
        assert_eq!(family.takes(id(3), 2), Some(([0, 1, 2, 5].map(id).into(), 2)));
        assert_eq!(family.takes(id(3), 3), Some(([2, 3].map(id).into(), 1)));
        assert_eq!([family.takes(id(0), 1), family.takes(id(0), 3), family.takes(id(4), 2)], [None, None, None]);
        assert_eq!(family.tree().iter().map(|(depth, _)| *depth).collect::<Vec<_>>(), [0, 1, 2, 3, 4, 1]);
    }
}
