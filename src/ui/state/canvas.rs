//! What the canvas shows, and when it may change that by itself: once a turn, and never against the user.
//! A turn that shows a chart or a table and then writes the document ends on the document.

use std::collections::HashSet;
use std::ops::Range;

use leptos::prelude::*;

use super::layout::{Layout, Pane};
use super::viewer::{Choice, Viewer};
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::{ArtifactView, Author};
use crate::domain::ids::ArtifactId;
use crate::domain::text::markdown::streaming::LongFence;
use crate::ui::browser;

/// Markdown that is to go into the document, at its cursor.
#[derive(Clone)]
pub enum Insertion {
    Block(String),
    Words(String),
}

#[derive(Clone, Copy)]
pub struct Canvas {
    viewer: Viewer,
    layout: Layout,
    /// The running reply's last long fence, or what its tool call is writing.
    pub draft: RwSignal<Option<LongFence>>,
    pub on_draft: RwSignal<bool>,
    pub unseen: RwSignal<HashSet<ArtifactId>>,
    pub document_unseen: RwSignal<bool>,
    /// The bytes of the document that are to be scrolled to.
    pub sought: RwSignal<Option<Range<usize>>>,
    pub to_insert: RwSignal<Option<Insertion>>,
    /// Ask has been pressed on the editor's selection.
    pub is_asking: RwSignal<bool>,
    may_show: StoredValue<MayShow>,
}

/// What the running turn may still switch to.
#[derive(Clone, Copy, PartialEq)]
enum MayShow {
    Anything,
    /// It has switched to a chart or a table.
    TheDocument,
    /// It has switched to something else, or the user has chosen.
    Nothing,
}

impl Canvas {
    pub fn new(viewer: Viewer, layout: Layout) -> Self {
        let canvas = Self {
            viewer,
            layout,
            draft: RwSignal::new(None),
            on_draft: RwSignal::new(false),
            unseen: RwSignal::default(),
            document_unseen: RwSignal::new(false),
            sought: RwSignal::new(None),
            to_insert: RwSignal::new(None),
            is_asking: RwSignal::new(false),
            // An artifact in the URL was someone's choice.
            may_show: StoredValue::new(viewer.pick.get_untracked().map_or(MayShow::Anything, |_| MayShow::Nothing)),
        };
        let opened_from = StoredValue::new(Pane::Canvas);
        viewer.on_choice(move |choice| {
            canvas.may_show.set_value(MayShow::Nothing);
            canvas.on_draft.set(false);
            match choice {
                Choice::Opened(id) => {
                    canvas.unseen.write().remove(&id);
                    opened_from.set_value(layout.tab());
                    layout.go_to(Pane::Canvas);
                }
                Choice::Dismissed => layout.go_to(opened_from.get_value()),
                Choice::Left => {}
            }
        });
        Effect::new(move |_| canvas.is_on_document().then(|| canvas.document_unseen.set(false)));
        canvas
    }

    pub fn is_on_document(self) -> bool {
        self.viewer.pick.read().is_none() && !self.on_draft.get()
    }

    pub fn show_document(self) {
        self.viewer.close(Choice::Left);
    }

    pub fn ask(self) {
        self.is_asking.set(true);
        browser::focus_soon(document().document_element(), ".ask-bar input");
    }

    /// Choosing the draft is choosing what it will become.
    pub fn show_draft(self) {
        if self.draft.read_untracked().is_some() && !self.viewer.editing.get_untracked() {
            self.may_show.set_value(MayShow::Anything);
            self.on_draft.set(true);
            self.layout.go_to(Pane::Canvas);
        }
    }

    fn may_switch(self) -> bool {
        let is_reading_a_source = self.layout.is_aside(Pane::Canvas);
        self.may_show.get_value() == MayShow::Anything && !self.is_at_work_in(".editor *") && !is_reading_a_source
    }

    fn is_at_work_in(self, selector: &str) -> bool {
        self.viewer.editing.get_untracked()
            || browser::focused().is_some_and(|focused| focused.matches(selector).unwrap_or(false))
    }

    /// A colleague's turn leaves the canvas where it is.
    pub fn turn_started(self, is_own: bool) {
        self.may_show.set_value(if is_own { MayShow::Anything } else { MayShow::Nothing });
    }

    pub fn draft_ended(self) {
        self.draft.set(None);
        self.on_draft.set(false);
    }

    pub fn draft_grew(self, fence: LongFence) {
        if self.draft.read_untracked().is_none() && self.may_switch() {
            self.on_draft.set(true);
            self.layout.canvas_changed();
        }
        self.draft.set(Some(fence));
    }

    pub fn artifact_arrived(self, view: ArtifactView) {
        let id = view.artifact.id;
        let by_agent = view
            .versions
            .iter()
            .any(|version| version.version == view.artifact.version && version.author == Author::Agent);
        self.layout.canvas_changed();
        if by_agent && self.may_switch() {
            let is_figure = view.artifact.kind().is_some_and(Kind::is_data);
            self.may_show.set_value(if is_figure { MayShow::TheDocument } else { MayShow::Nothing });
            self.on_draft.set(false);
            self.unseen.write().remove(&id);
            self.viewer.show(view);
        } else if !self.viewer.follow(view) && by_agent {
            self.unseen.write().insert(id);
        }
    }

    pub fn document_written(self) {
        self.layout.canvas_changed();
        if self.may_switch() || (self.may_show.get_value() == MayShow::TheDocument && !self.is_at_work_in(".panel *")) {
            self.on_draft.set(false);
            self.viewer.hide();
        } else if !untrack(|| self.is_on_document()) {
            self.document_unseen.set(true);
        }
    }
}
