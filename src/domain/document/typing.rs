//! A person's typing on its way to the server, and how it is carried over what others saved meanwhile.
//! The server and the browser both do that with this code.

use serde::{Deserialize, Serialize};

use super::alignment::Alignment;
use super::blocks::Syntax;
use super::carry::carry;
use super::conflict::Conflict;
use super::mapping::Mapping;
use super::splice::{self, Splice};

/// Each costs a pass over the text, so what lies further back is compared with the present as a whole.
pub const MOST_STEPS: i32 = 200;

/// What leads from the revision before to this one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(sqlx::FromRow))]
#[serde(default)]
pub struct Step {
    pub revision: i32,
    #[cfg_attr(feature = "ssr", sqlx(json))]
    pub splices: Vec<Splice>,
    /// Whether these are the writer's own splices, and not worked out from a whole text.
    pub typed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub save_id: Option<String>,
}

/// Someone else's change, by the text that it leaves.
pub struct Other {
    pub text: String,
    /// If it was typed. Typing maps by position, and a whole text by block.
    pub typed: Option<Vec<Splice>>,
}

impl Other {
    /// `None` when the step was not made from this text.
    pub fn of(before: &str, step: &Step) -> Option<Self> {
        Some(Self { text: splice::apply(before, &step.splices)?, typed: step.typed.then(|| step.splices.clone()) })
    }

    pub fn mapping(&self, before: &str) -> Mapping {
        match &self.typed {
            Some(splices) => Mapping::of(splices),
            None => Alignment::of(before, &self.text, Syntax::Markdown).mapping(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Typing {
    pub splices: Vec<Splice>,
    /// Those that it has met on its way, in the text that it leaves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<Conflict>,
}

impl Typing {
    /// Whether it was made from this text.
    pub fn fits(&self, text: &str) -> bool {
        splice::fit(text, &self.splices) && self.conflicts.iter().all(|conflict| conflict.from <= conflict.to)
    }

    /// It was made from `before`, and is now made from the other's text. Gives the other's change as it
    /// is made after this typing.
    pub fn carry_over(&mut self, before: &str, other: &Other) -> Other {
        let (splices, met, typed) = match &other.typed {
            Some(theirs) => {
                let (mine, theirs) = splice::transform(&self.splices, theirs);
                (mine, Vec::new(), Some(theirs))
            }
            None => {
                let carried = carry(&self.splices, &Alignment::of(before, &other.text, Syntax::Markdown));
                (carried.splices, carried.conflicts, None)
            }
        };
        let after = Other { text: splice::applied(&other.text, &splices), typed };
        if !self.conflicts.is_empty() {
            let mapping = after.mapping(&splice::applied(before, &self.splices));
            self.conflicts.iter_mut().for_each(|conflict| conflict.follow(&mapping, &after.text));
        }
        self.conflicts
            .retain(|earlier| met.iter().all(|conflict| (conflict.from, conflict.to) != (earlier.from, earlier.to)));
        self.conflicts.extend(met);
        self.splices = splices;
        after
    }

    /// Over each step in turn, from the text `before` them. `None` when they do not fit it.
    pub fn carry_through(mut self, mut before: String, steps: &[Step]) -> Option<Self> {
        for step in steps {
            let other = Other::of(&before, step)?;
            self.carry_over(&before, &other);
            before = other.text;
        }
        Some(self)
    }

    /// The same over steps that were all typed, which needs only the text that they leave. `None` where that is not
    /// enough, or the typing does not fit.
    pub fn carried_by_position(&self, steps: &[Step], text: &str) -> Option<Self> {
        let before = |length: usize, step: &Step| {
            let (removed, inserted) = splice::sizes(&step.splices);
            (length + removed).checked_sub(inserted).filter(|_| step.typed)
        };
        let length = steps.iter().rev().try_fold(text.len(), before)?;
        let bounds = self.splices.iter().flat_map(|splice| [splice.at, splice.end()]).chain([length]);
        (self.conflicts.is_empty() && bounds.is_sorted()).then_some(())?;
        let splices = steps.iter().fold(self.splices.clone(), |mine, step| splice::transform(&mine, &step.splices).0);
        splice::fit(text, &splices).then_some(Self { splices, conflicts: Vec::new() })
    }

    /// Adds what was typed next, which left `text`.
    pub fn extend(&mut self, splices: &[Splice], text: &str) {
        self.splices = splice::compose(&self.splices, splices);
        let mapping = Mapping::of(splices);
        self.conflicts.iter_mut().for_each(|conflict| conflict.follow(&mapping, text));
    }
}
