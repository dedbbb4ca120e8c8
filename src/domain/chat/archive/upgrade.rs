//! Brings an archive of version 1 up to the present one. It had one line of turns, and did not say which
//! writes were theirs.

use super::{Archive, Place, Revision, VERSION};
use crate::domain::artifact::{Author, Pick};
use crate::domain::chat::takes::Effect;

impl Archive {
    pub fn upgraded(mut self) -> Self {
        if self.version >= 2 {
            return self;
        }
        self.version = VERSION;
        for (number, turn) in (1..).zip(&mut self.turns) {
            turn.place = Place { turn: number, parent: number - 1, chosen: true, reworded: false };
        }
        let nth = |turn_index: i32| usize::try_from(turn_index).ok()?.checked_sub(1);
        // A script's writes were stored as the agent's too, so go by when they were made.
        for (number, Revision { author, cause, turn_index, created_at, .. }) in (1..).zip(&self.revisions) {
            if let Some(turn) = nth(*turn_index).and_then(|nth| self.turns.get_mut(nth))
                && (*author, *cause) == (Author::Agent, None)
                && !turn.reply.steps.is_empty()
                && turn.finished_at.is_none_or(|end| *created_at <= end)
            {
                turn.effects.revisions.push(number);
            }
        }
        for artifact in &mut self.artifacts {
            for (number, version) in (1..).zip(&mut artifact.versions) {
                let Some(turn) = nth(version.turn_index).and_then(|nth| self.turns.get(nth)) else { continue };
                let is_of_a_step =
                    turn.reply.steps.iter().any(|step| step.artifact == Some(Pick::at(artifact.id, number)));
                if is_of_a_step || version.ordinal.is_some() {
                    (version.turn, version.effect) = (Some(version.turn_index), Some(Effect::Done));
                }
            }
        }
        self
    }
}
