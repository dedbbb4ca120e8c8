//! The ways in which a document comes to its next revision. Each gives that revision's splices, and none
//! where the text stays the same.

use super::alignment::Alignment;
use super::anchor::Anchor;
use super::blocks::Syntax;
use super::conflict::{Conflict, Offer, Withdrawn};
use super::mapping::Mapping;
use super::revert::revert;
use super::splice::{self, Splice};
use super::typing::{Other, Typing};
use super::words::{Rewording, rewording};
use super::{Document, notes, reshaping, review, superseding, undo};

/// The oldest give way. What they held is still in a revision, or was told to the agent.
const MAX_OFFERS: usize = 500;

/// What a whole text does to the marks.
pub enum Marking<'a> {
    /// It is the user's, so the marks only move along. In these conflicts it stands against what was there.
    Follow(&'a [Conflict]),
    Clear,
    /// It is the agent's, and awaits review.
    Review,
    /// It takes back the change from `before` to `after`. So does the accepted text, if that has it.
    Revert {
        before: &'a str,
        after: &'a str,
    },
}

impl Document {
    /// Takes a person's next text, and moves the marks along.
    pub(super) fn move_on(&mut self, text: String, mapping: &Mapping) {
        review::remember_written(&mut self.pending, mapping, &self.content);
        self.content = text;
        self.pending = review::follow(&self.pending, mapping, &self.content);
        self.offers.iter_mut().for_each(|offer| offer.conflict.follow(mapping, &self.content));
        self.anchors.iter_mut().for_each(|anchor| anchor.follow(mapping, &self.content));
    }

    /// As a reader does, who is told of a revision.
    pub(super) fn follow(&mut self, other: &Other, revision: i32) {
        let has_marks = !(self.pending.is_empty() && self.offers.is_empty() && self.anchors.is_empty());
        match has_marks {
            true => self.move_on(other.text.clone(), &other.mapping(&self.content)),
            false => self.content.clone_from(&other.text),
        }
        self.revision = revision;
    }

    /// The typing must fit.
    pub fn type_in(&mut self, Typing { mut splices, conflicts }: Typing) -> Vec<Splice> {
        splices.retain(|splice| self.content[splice.at..splice.end()] != splice.insert);
        let mapping = Mapping::of(&splices);
        conflicts.iter().for_each(|conflict| superseding::forget(&mut self.pending, conflict, &mapping));
        superseding::forget_cuts(&mut self.pending, &self.content, &splices);
        if !splices.is_empty() {
            self.move_on(splice::applied(&self.content, &splices), &mapping);
            self.revision += 1;
        }
        // The agent's cuts at the edges of a block went with the rest of its version.
        let standing = |at: usize| {
            let mut stand = conflicts.iter().filter(|conflict| conflict.is_of_blocks() && conflict.from < conflict.to);
            stand.any(|conflict| (conflict.from..=conflict.to).contains(&at))
        };
        self.pending.retain(|piece| piece.blocks.is_some() || !standing(piece.from));
        self.offer(conflicts);
        splices
    }

    pub fn write(&mut self, text: String, marking: Marking) -> Vec<Splice> {
        if text == self.content {
            return Vec::new();
        }
        self.revision += 1;
        let written = Alignment::of(&self.content, &text, Syntax::Markdown);
        let (splices, mapping) = (written.splices(), written.mapping());
        self.pending = match marking {
            Marking::Follow(conflicts) => {
                conflicts.iter().for_each(|conflict| superseding::forget(&mut self.pending, conflict, &mapping));
                review::remember_written(&mut self.pending, &mapping, &self.content);
                review::follow(&self.pending, &mapping, &text)
            }
            Marking::Clear => Vec::new(),
            Marking::Review => review::after_agent(&written, &self.pending, self.revision, |accepted| accepted),
            Marking::Revert { before, after } => {
                review::after_agent(&written, &self.pending, self.revision, |accepted| {
                    if accepted == text { accepted } else { revert(before, after, &accepted, Syntax::Markdown).text }
                })
            }
        };
        reshaping::withdraw_offers(&written, &mut self.offers);
        self.offers.retain_mut(|offer| offer.conflict.outlives(&written, &mapping));
        self.content = text;
        self.anchors.iter_mut().for_each(|anchor| anchor.follow(&mapping, &self.content));
        splices
    }

    /// Keeps or undoes one of the agent's changes, or with no id all of them.
    pub fn review(&mut self, id: Option<i64>, keep: bool) -> Vec<Splice> {
        let is_chosen = |own| id.is_none_or(|id| own == id);
        if keep {
            self.pending.retain(|piece| !is_chosen(piece.id));
            return Vec::new();
        }
        let undone = undo::undo(&self.content, &self.pending, Syntax::Markdown, is_chosen);
        let splices = self.write(notes::kept(undone.text, &undone.conflicts, &self.content), Marking::Clear);
        self.pending = undone.pending;
        self.offer(undone.conflicts);
        splices
    }

    /// Takes or dismisses the other side of a conflict.
    pub fn settle(&mut self, id: i64, take: bool) -> Vec<Splice> {
        let offer = self.offers.extract_if(.., |offer| offer.id == id).next();
        let taken = offer.filter(|_| take).map(|offer| offer.conflict.taking(&self.content));
        // The words that both sides have keep their authors and their comments.
        let narrowed = |whole: Splice| {
            let Rewording { splices, is_light } = rewording(&self.content[whole.at..whole.end()], &whole.insert);
            let shifted = splices.into_iter().map(|splice| Splice { at: whole.at + splice.at, ..splice }).collect();
            if is_light { shifted } else { vec![whole] }
        };
        let splices = taken.map(narrowed).unwrap_or_default();
        self.type_in(Typing { splices, conflicts: Vec::new() })
    }

    /// Offers that were withdrawn, where the text that stood against them is still there.
    pub fn offer_again(&mut self, withdrawn: &[Withdrawn]) {
        for Withdrawn { conflict, is_agents } in withdrawn {
            let places = self.content.match_indices(&conflict.kept).map(|(at, _)| at);
            if let Some(from) = places.min_by_key(|at| at.abs_diff(conflict.from)) {
                self.offer_as(vec![Conflict { from, to: from + conflict.kept.len(), ..conflict.clone() }], *is_agents);
            }
        }
    }

    /// Of these anchors in an earlier text, those that are lost and whose words are here again.
    pub fn anchor_again(&mut self, earlier: &[Anchor], then: &str) {
        let mapping = Alignment::of(then, &self.content, Syntax::Markdown).mapping();
        for anchor in self.anchors.iter_mut().filter(|anchor| anchor.is_lost()) {
            let Some(was) = earlier.iter().find(|was| was.id == anchor.id) else { continue };
            let now = mapping.range(was.from..was.to);
            if then.get(was.from..was.to).is_some_and(|words| self.content.get(now.clone()) == Some(words)) {
                (anchor.from, anchor.to) = (now.start, now.end);
            }
        }
    }

    pub fn offer(&mut self, conflicts: Vec<Conflict>) {
        self.offer_as(conflicts, false);
    }

    /// An older offer for the same text stays, behind the new one, since it may hold what somebody else had typed.
    pub fn offer_as(&mut self, conflicts: Vec<Conflict>, is_agents: bool) {
        for mut conflict in conflicts {
            let range = conflict.range(&self.content);
            (conflict.from, conflict.to, conflict.kept) = (range.start, range.end, self.content[range.clone()].into());
            let id =
                self.offers.iter().map(|offer| offer.id + 1).max().unwrap_or(0).max(i64::from(self.revision) << 22);
            let is_repeated = |older: &Conflict| (older.from..older.to) == range && older.other == conflict.other;
            self.offers.retain(|offer| !is_repeated(&offer.conflict));
            let older =
                self.offers.iter().position(|offer| !range.is_empty() && offer.conflict.range(&self.content) == range);
            self.offers.insert(older.unwrap_or(self.offers.len()), Offer { id, conflict, is_agents });
        }
        self.offers.drain(..self.offers.len().saturating_sub(MAX_OFFERS));
    }
}
