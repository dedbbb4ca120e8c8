//! What the caller of a tool has seen, so that it overwrites nothing that it has not.

use crate::domain::chat::brief::Brief;
use crate::domain::document::edits::{self, Edit};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ArtifactId;
use crate::server::work::anchors::Selected;

/// The default is a script's: it takes whatever is latest as its base.
#[derive(Clone, Default)]
pub struct Sight {
    /// The number of the turn that is calling.
    pub turn: Option<i32>,
    /// The document as the model believes it to be: what it was shown, with its own changes.
    pub document: Option<String>,
    pub only_outline: bool,
    /// The turn was sent in Design mode.
    pub design: bool,
    pub brief: Option<Brief>,
    pub selected: Option<Selected>,
    /// How many bytes one read may give, for the model's window to hold it.
    pub read_limit: Option<usize>,
    /// How far the model has read each artifact that takes several reads.
    pub read_to: std::collections::HashMap<ArtifactId, usize>,
}

impl Sight {
    /// The selection, if there is one that nothing may be written outside of.
    fn fence(&self) -> Option<&Selected> {
        self.selected.as_ref().filter(|selected| !selected.pointed)
    }

    /// Before a write to all of a text.
    pub fn refuse_while_fenced(&self) -> AppResult<()> {
        match self.fence() {
            Some(_) => {
                Err(AppError::invalid("Only the selected text may change in this turn. Call replace_selection."))
            }
            None => Ok(()),
        }
    }

    /// For edits to this artifact, or with none to the document: what they make of the selected text, if
    /// they may not reach outside it.
    pub fn fenced_edits(&self, artifact: Option<ArtifactId>, edits: &[Edit]) -> AppResult<Option<String>> {
        let Some(selected) = self.fence().filter(|selected| selected.artifact == artifact) else {
            return self.refuse_while_fenced().map(|()| None);
        };
        let outside = |error| AppError::Invalid(format!("{error} Only the selected text is searched in this turn."));
        edits::apply(selected.text(), edits).map(Some).map_err(outside)
    }

    pub fn pointed_at(&self) -> Option<&Selected> {
        self.selected.as_ref().filter(|selected| selected.pointed)
    }
}
