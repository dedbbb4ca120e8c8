//! A thread's relatives: the branches that share its root.

use serde::{Deserialize, Serialize};

use crate::domain::document::diff::Piece;
use crate::domain::ids::{ArtifactId, ThreadId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Relative {
    pub id: ThreadId,
    pub parent_id: Option<ThreadId>,
    pub branched_at_turn: Option<i32>,
    /// Always false, since takes are not threads.
    #[cfg_attr(feature = "ssr", sqlx(default))]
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

/// What is still there once a chat is deleted.
#[derive(Clone, Serialize, Deserialize)]
pub struct Remains {
    /// The titles of its relatives.
    pub branches: Vec<String>,
    /// How many share links lead to those.
    pub links: usize,
    /// How many lead to the chat itself, and go with it.
    pub lost_links: usize,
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
    fn each_branch_is_listed_under_its_parent() {
        let id = |nth: u128| ThreadId(uuid::Uuid::from_u128(nth));
        let relative = |(nth, parent): (u128, Option<u128>)| Relative {
            id: id(nth),
            parent_id: parent.map(id),
            branched_at_turn: parent.map(|_| 1),
            is_retake: false,
            reworded: false,
            deleted: false,
            title: String::new(),
            opening: None,
        };
        let family = Family([(0, None), (1, Some(0)), (2, Some(0)), (3, Some(1))].map(relative).into());
        let listed: Vec<_> = family.tree().iter().map(|(depth, thread)| (*depth, thread.id)).collect();
        assert_eq!(listed, [(0, id(0)), (1, id(1)), (2, id(3)), (1, id(2))]);
    }
}
