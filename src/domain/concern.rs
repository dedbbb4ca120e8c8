//! What someone would want to know before a piece of work leaves. None of it keeps the work from leaving.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::artifact::Pick;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Concern {
    pub text: String,
    pub lead: Lead,
}

/// Where to look.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lead {
    /// These bytes of the document.
    Document(Range<usize>),
    Artifact(Pick),
    /// The nth of the elements that match a selector, in the artifact's own panel.
    Drawn(String, usize),
}
