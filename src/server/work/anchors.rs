//! Finds a selection in the text as that is now.

use std::ops::Range;

use crate::domain::artifact::Pick;
use crate::domain::document::anchor;
use crate::domain::document::blocks::Syntax;
use crate::domain::document::selection::Selection;
use crate::domain::document::typing::MOST_STEPS;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::server::runtime::off_thread;
use crate::server::store::{Tx, artifacts, documents, revisions};

/// A selection, pinned to one revision of the document or one version of an artifact.
#[derive(Clone)]
pub struct Selected {
    pub artifact: Option<ArtifactId>,
    pub revision: i32,
    pub within: String,
    pub range: Range<usize>,
    pub pointed: bool,
    /// Whether its words are those that were selected.
    pub is_unchanged: bool,
}

impl Selected {
    pub fn text(&self) -> &str {
        &self.within[self.range.clone()]
    }

    pub fn selection(&self) -> Selection {
        Selection {
            artifact_id: self.artifact,
            revision: Some(self.revision),
            pointed: self.pointed,
            ..Selection::of(&self.within, self.range.clone())
        }
    }
}

struct Text {
    content: String,
    revision: i32,
    syntax: Syntax,
}

/// With no revision, the latest.
async fn text(tx: &mut Tx, thread: ThreadId, artifact: Option<ArtifactId>, revision: Option<i32>) -> AppResult<Text> {
    match (artifact, revision) {
        (None, None) => {
            let document = documents::get(tx, thread).await?;
            Ok(Text { content: document.content, revision: document.revision, syntax: Syntax::Markdown })
        }
        (None, Some(revision)) => {
            Ok(Text { content: revisions::text(tx, thread, revision).await?, revision, syntax: Syntax::Markdown })
        }
        (Some(id), version) => {
            let artifact = artifacts::shown_in(tx, thread, Pick { id, version }).await?;
            let text = artifact.and_then(|artifact| {
                Some(Text {
                    content: artifact.content()?.into(),
                    revision: artifact.version,
                    syntax: artifact.syntax(),
                })
            });
            text.ok_or_else(|| AppError::not_found("text artifact"))
        }
    }
}

pub async fn pin(tx: &mut Tx, thread: ThreadId, selection: Selection) -> AppResult<Selected> {
    let (artifact, pointed) = (selection.artifact_id, selection.pointed);
    let Text { content: within, revision, syntax } = text(tx, thread, artifact, None).await?;
    let Some(made_in) = selection.revision.filter(|made_in| *made_in != revision) else {
        return off_thread(move || {
            Ok(Selected { artifact, revision, range: selection.locate(&within)?, within, pointed, is_unchanged: true })
        })
        .await?;
    };
    let then = text(tx, thread, artifact, Some(made_in)).await?.content;
    let has_steps = artifact.is_none() && revision - made_in <= MOST_STEPS;
    let steps = if has_steps { revisions::steps(tx, thread, made_in, revision).await? } else { Vec::new() };
    off_thread(move || {
        let selected = selection.locate(&then)?;
        let range = anchor::follow(selected.clone(), &then, &steps, &within, syntax)
            .ok_or_else(|| AppError::Conflict("The selected text has been removed since. Select it again.".into()))?;
        let is_unchanged = within[range.clone()] == then[selected];
        Ok(Selected { artifact, revision, within, range, pointed, is_unchanged })
    })
    .await?
}
