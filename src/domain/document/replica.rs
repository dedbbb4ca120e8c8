//! The document in one editor: what the server has, and the typing that it has yet to confirm.

use serde::{Deserialize, Serialize};

use super::Document;
use super::mapping::Mapping;
use super::splice::{self, Splice};
use super::typing::{Other, Step, Typing};

/// Typing under the id by which the server knows it, however often and from whichever tab it is sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    pub save_id: String,
    #[serde(flatten)]
    pub typing: Typing,
}

/// What the server has that an editor lacks.
#[derive(Serialize, Deserialize)]
pub struct News {
    pub steps: Vec<Step>,
    /// The document without its text, where the marks have done more than move along.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks: Option<Document>,
}

/// The step does not follow the revision that is here.
#[derive(Debug)]
pub struct OutOfStep;

#[derive(Clone, Default)]
pub struct Replica {
    stored: Document,
    /// Each is made from the text that the one before leaves.
    saves: Vec<Save>,
    /// Whether the last may have reached the server, so that nothing can be added to it.
    is_sealed: bool,
    text: String,
}

impl Replica {
    pub fn new(stored: Document) -> Self {
        Self { text: stored.content.clone(), stored, ..Self::default() }
    }

    /// `None` when the saves were not made from this document.
    pub fn with_saves(stored: Document, saves: Vec<Save>) -> Option<Self> {
        let next =
            |text: String, save: &Save| save.typing.fits(&text).then(|| splice::applied(&text, &save.typing.splices));
        let text = saves.iter().try_fold(stored.content.clone(), next)?;
        Some(Self { stored, saves, is_sealed: true, text })
    }

    /// What the editor shows.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn stored(&self) -> &Document {
        &self.stored
    }

    pub fn is_saved(&self) -> bool {
        self.saves.is_empty()
    }

    /// False, with nothing changed, when the splices were not made from the text.
    pub fn type_in(&mut self, splices: &[Splice], new_id: impl FnOnce() -> String) -> bool {
        let Some(text) = splice::apply(&self.text, splices) else { return false };
        if std::mem::take(&mut self.is_sealed) || self.saves.is_empty() {
            self.saves.push(Save { save_id: new_id(), typing: Typing::default() });
        }
        self.saves.last_mut().into_iter().for_each(|open| open.typing.extend(splices, &text));
        self.text = text;
        true
    }

    /// The one that is made from the stored text, and so the next to send.
    pub fn first(&self) -> Option<&Save> {
        self.saves.first()
    }

    /// All that is unsaved, to be sent or kept. Later typing goes in a new save.
    pub fn seal(&mut self) -> &[Save] {
        self.is_sealed = true;
        &self.saves
    }

    /// The server has refused the first save for what it holds, so it is joined with the later typing, which
    /// may have put that right.
    pub fn refused(&mut self) {
        let mut text = self.stored.content.clone();
        let mut joined = None::<Save>;
        for save in self.saves.drain(..) {
            text = splice::applied(&text, &save.typing.splices);
            match &mut joined {
                None => joined = Some(save),
                Some(first) => {
                    first.typing.extend(&save.typing.splices, &text);
                    first.typing.conflicts.extend(save.typing.conflicts);
                }
            }
        }
        self.saves.extend(joined);
        self.is_sealed = false;
    }

    /// The server has answered a save with all the steps so far. If none was its own, it changed nothing.
    pub fn answered(&mut self, save_id: &str) -> Option<Other> {
        self.saves.first().filter(|first| first.save_id == save_id)?;
        self.confirm_first()
    }

    /// Takes in the next revision. Gives how the editor's text has changed, if it has.
    pub fn take(&mut self, step: &Step) -> Result<Option<Other>, OutOfStep> {
        if step.revision <= self.stored.revision {
            return Ok(None);
        }
        let other = Other::of(&self.stored.content, step)
            .filter(|_| step.revision == self.stored.revision + 1)
            .ok_or(OutOfStep)?;
        let before = self.stored.content.clone();
        self.stored.follow(&other, step.revision);
        match self.saves.first_mut().filter(|first| step.save_id.as_ref() == Some(&first.save_id)) {
            Some(own) => {
                let expected = splice::applied(&before, &own.typing.splices);
                self.saves.remove(0);
                Ok(self.rest_on(expected))
            }
            None => Ok(Some(self.carry_saves(before, other))),
        }
    }

    fn confirm_first(&mut self) -> Option<Other> {
        let expected = splice::applied(&self.stored.content, &self.saves.remove(0).typing.splices);
        self.rest_on(expected)
    }

    /// The saves that are left were made from `expected`, which is what the server has unless its rules differ from ours.
    fn rest_on(&mut self, expected: String) -> Option<Other> {
        self.is_sealed &= !self.saves.is_empty();
        (expected != self.stored.content)
            .then(|| self.carry_saves(expected, Other { text: self.stored.content.clone(), typed: None }))
    }

    fn carry_saves(&mut self, mut before: String, mut other: Other) -> Other {
        for Save { typing, .. } in &mut self.saves {
            let typed = splice::applied(&before, &typing.splices);
            other = typing.carry_over(&before, &other);
            before = typed;
        }
        self.text.clone_from(&other.text);
        other
    }

    /// The server's marks and offers. False if they are not of the revision that is here.
    pub fn take_marks(&mut self, marks: Document) -> bool {
        let are_current = marks.revision == self.stored.revision;
        if are_current {
            self.stored = Document { content: std::mem::take(&mut self.stored.content), ..marks };
        }
        are_current
    }

    /// Where a place in the stored text is in the editor's.
    pub fn shown_at(&self, at: usize) -> usize {
        self.saves.iter().fold(at, |at, save| Mapping::of(&save.typing.splices).after_previous(at))
    }

    /// The stored marks and offers, in the editor's text.
    pub fn shown(&self) -> Document {
        let mut shown = self.stored.clone();
        for Save { typing, .. } in &self.saves {
            shown.move_on(splice::applied(&shown.content, &typing.splices), &Mapping::of(&typing.splices));
        }
        shown
    }
}
