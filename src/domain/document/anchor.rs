//! A passage that was chosen in one text, and where it is in a later one.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::alignment::Alignment;
use super::blocks::Syntax;
use super::mapping::Mapping;
use super::splice::{Splice, placed};
use super::typing::{Other, Step};
use super::words::is_in_word;
use crate::domain::ids::CommentId;
use crate::domain::source::citation;

/// Where a comment's passage is. It is empty once that has gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Anchor {
    pub id: CommentId,
    pub from: usize,
    pub to: usize,
}

impl Anchor {
    pub fn is_lost(&self) -> bool {
        self.from == self.to
    }

    /// It goes over to a text that has replaced it, but not to one that has replaced more.
    pub fn follow(&mut self, mapping: &Mapping, text: &str) {
        let is_left = |range: Range<usize>| mapping.pieces(range).iter().any(|piece| !piece.is_empty());
        let has_neighbours = (self.from == 0 || is_left(self.from - 1..self.from))
            && (mapping.ends_at(self.to) || is_left(self.to..self.to + 1));
        let holds = !self.is_lost() && (is_left(self.from..self.to) || has_neighbours);
        let Range { start, end } = mapping.range(self.from..self.to);
        let [from, to] = [start, end].map(|at| text.floor_char_boundary(at));
        (self.from, self.to) = (from, if holds && !text[from..to].trim().is_empty() { to } else { from });
    }
}

/// Where splices have just brought a quote into the text, as a paste or an undo does. It must be there
/// once, and as whole words.
pub fn brought_back(quote: &str, text: &str, splices: &[Splice]) -> Option<Range<usize>> {
    placed(splices).find_map(|(start, splice)| {
        let margin = quote.len().checked_sub(1).filter(|_| !splice.insert.is_empty())?;
        let from = text.ceil_char_boundary(start.saturating_sub(margin));
        let around = text.get(from..text.floor_char_boundary(start + splice.insert.len() + margin))?;
        let is_cut = |at: usize| text[..at].ends_with(is_in_word) && text[at..].starts_with(is_in_word);
        let places = around.match_indices(quote).map(|(at, _)| from + at..from + at + quote.len());
        let mut whole =
            places.filter(|place| !is_cut(place.start) && !is_cut(place.end) && !is_in_citation(text, place.start));
        whole.next().filter(|_| whole.next().is_none())
    })
}

/// In its target, which repeats the words of a quotation where nobody sees them.
fn is_in_citation(text: &str, at: usize) -> bool {
    let before = &text[text.floor_char_boundary(at.saturating_sub(citation::LONGEST_BYTES))..at];
    before.rsplit_once(citation::OPENING).is_some_and(|(_, target)| {
        target.split_once('"').is_some_and(|(address, quote)| !address.contains(')') && !quote.contains("\")"))
    })
}

/// With whatever was changed inside it, and `None` once nothing is left of it. `steps` lead from `then` to
/// `now`, or are empty where they are not known.
pub fn follow(range: Range<usize>, then: &str, steps: &[Step], now: &str, syntax: Syntax) -> Option<Range<usize>> {
    let is_unchanged = |found: &Range<usize>| now.get(found.clone()) == then.get(range.clone());
    let stepwise = step_by_step(range.clone(), then, steps);
    if stepwise.as_ref().is_some_and(is_unchanged) {
        return stepwise;
    }
    // It may have been cut and pasted, or replaced and put back, which only the two ends show.
    let direct = Alignment::of(then, now, syntax).mapping().range(range.clone());
    let found = if is_unchanged(&direct) { direct } else { stepwise.unwrap_or(direct) };
    now.get(found.clone()).is_some_and(|text| !text.trim().is_empty()).then_some(found)
}

fn step_by_step(mut range: Range<usize>, then: &str, steps: &[Step]) -> Option<Range<usize>> {
    let mut text = then.to_owned();
    for step in steps {
        let next = Other::of(&text, step)?;
        range = next.mapping(&text).range(range);
        text = next.text;
    }
    (!steps.is_empty()).then_some(range)
}
