//! Who has a chat open, and where their cursor is. None of it is stored.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::domain::document::mapping::Mapping;
use crate::domain::document::splice;
use crate::domain::document::typing::Step;
use crate::domain::ids::UserId;

/// A page says again that it is there this often, and counts as gone when two of those are missed.
pub const HEARTBEAT: Duration = Duration::from_secs(20);
pub const LASTS: Duration = Duration::from_secs(45);

/// A selection, in the bytes of a revision.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Caret {
    pub revision: i32,
    pub anchor: usize,
    pub head: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    pub user_id: UserId,
    pub is_here: bool,
    pub caret: Option<Caret>,
}

/// Enough for a caret that was sent a few seconds ago.
const STEPS_KEPT: usize = 256;

/// Other people's carets, which move with the text.
#[derive(Default)]
pub struct Carets {
    pub placed: BTreeMap<UserId, Caret>,
    /// Each with the revision that it leads to.
    recent: VecDeque<(i32, Mapping)>,
}

impl Caret {
    fn follow(&mut self, (revision, mapping): &(i32, Mapping)) {
        if self.revision + 1 == *revision {
            *self = Self {
                revision: *revision,
                anchor: mapping.after_previous(self.anchor),
                head: mapping.after_previous(self.head),
            };
        }
    }
}

impl Carets {
    pub fn set(&mut self, user: UserId, caret: Option<Caret>) {
        let Some(mut caret) = caret.filter(|caret| caret.revision < i32::MAX) else {
            self.placed.remove(&user);
            return;
        };
        self.recent.iter().for_each(|step| caret.follow(step));
        self.placed.insert(user, caret);
    }

    /// A `typist` is where their typing ends, so they need not say so after each key.
    pub fn follow(&mut self, step: &Step, typist: Option<UserId>) {
        let moved = (step.revision, Mapping::of(&step.splices));
        self.placed.values_mut().for_each(|caret| caret.follow(&moved));
        if let Some((typist, last)) = typist.zip(step.splices.last()) {
            let (removed, inserted) = splice::sizes(&step.splices);
            let at = last.end() + inserted - removed;
            self.placed.insert(typist, Caret { revision: step.revision, anchor: at, head: at });
        }
        self.recent.push_back(moved);
        self.recent.drain(..self.recent.len().saturating_sub(STEPS_KEPT));
    }
}
