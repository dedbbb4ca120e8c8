//! What the caller of a tool has seen, so that it overwrites nothing that it has not.

use std::ops::Range;

use crate::domain::artifact::Pick;
use crate::domain::brief::Brief;
use crate::domain::edits::{self, Edit};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::domain::selection::Selection;
use crate::server::off_thread;
use crate::server::store::{Tx, artifacts, documents};

/// The default is a script's: it takes whatever is latest as its base.
#[derive(Default)]
pub struct Sight {
    /// The document as the model believes it to be: what it was shown, with its own changes.
    pub document: Option<String>,
    pub only_outline: bool,
    /// The turn was sent in Design mode.
    pub design: bool,
    pub brief: Option<Brief>,
    pub selected: Option<Selected>,
    /// How many bytes one read may give, for the model's window to hold it.
    pub read_limit: Option<usize>,
}

/// The turn's selection, pinned to the text in which it was made.
#[derive(Clone)]
pub struct Selected {
    pub artifact: Option<ArtifactId>,
    pub within: String,
    pub range: Range<usize>,
}

impl Selected {
    pub async fn pin(tx: &mut Tx, thread: ThreadId, selection: Selection) -> AppResult<Self> {
        let within = match selection.artifact_id {
            None => documents::get(tx, thread).await?.content,
            Some(id) => {
                let artifact =
                    artifacts::find(tx, Pick::latest(id)).await?.filter(|artifact| artifact.thread_id == thread);
                artifact
                    .as_ref()
                    .and_then(|artifact| artifact.content())
                    .ok_or_else(|| AppError::not_found("text artifact"))?
                    .to_owned()
            }
        };
        off_thread(move || Ok(Self { artifact: selection.artifact_id, range: selection.locate(&within)?, within }))
            .await?
    }

    /// The selected text after edits, which may not reach outside it.
    pub fn edited(&self, edits: &[Edit]) -> AppResult<String> {
        let outside = |error| AppError::Invalid(format!("{error} Only the selected text is searched in this turn."));
        edits::apply(&self.within[self.range.clone()], edits).map_err(outside)
    }
}

impl Sight {
    /// The selection, if it is in this artifact (or with none, in the document).
    pub fn selected_in(&self, artifact: Option<ArtifactId>) -> Option<&Selected> {
        self.selected.as_ref().filter(|selected| selected.artifact == artifact)
    }
}
