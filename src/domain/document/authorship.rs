//! Who wrote each part of a text, from the splices that made it.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::mapping::Mapping;
use super::splice::{self, Splice, placed};
use super::typing::{Other, Step};
use crate::domain::artifact::Author;
use crate::domain::ids::UserId;
use crate::domain::project::Person;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub from: usize,
    pub to: usize,
    pub author: Author,
    /// Which person, unless it is the model or the one whose chat it is.
    pub by: Option<UserId>,
}

/// The spans of a text, and the people that they name.
#[derive(Clone, Serialize, Deserialize)]
pub struct Authors {
    pub spans: Vec<Span>,
    pub people: Vec<Person>,
}

/// A revision, and who made it.
pub struct Written {
    pub step: Step,
    pub author: Author,
    pub by: Option<UserId>,
    /// The revision whose words it brings back, with their authors.
    pub restores: Option<i32>,
    /// It undoes changes of the model's, so its words are those that the model removed.
    pub is_undo: bool,
}

/// How many of the last removals the words of an undo or a paste are looked for in.
const REMOVALS: usize = 12;
/// In bytes. Fewer may well have been typed anew.
const SHORTEST_PASTE: usize = 20;

/// A revision of the model's with more is not looked through for moved sentences, which takes the square of their number.
const MOST_SPLICES: usize = 200;

/// What a person has removed by hand, or the model, and may paste or bring back.
struct Cut {
    /// Where it was, as its spans count.
    at: usize,
    text: String,
    spans: Vec<Span>,
}

impl Cut {
    fn of(text: &str, spans: &[Span], splice: &Splice) -> Option<Self> {
        let words = Some(text[splice.at..splice.end()].trim()).filter(|words| words.len() >= SHORTEST_PASTE)?;
        let reached = spans.iter().filter(|span| span.from < splice.end() && splice.at < span.to);
        let at = splice.end() - text[splice.at..splice.end()].trim_start().len();
        Some(Self { at, text: words.into(), spans: reached.copied().collect() })
    }

    /// Without the signs at its ends, which a comparison may have left in place around a sentence that moved.
    fn bared(mut self) -> Self {
        let is_sign = |c: char| !c.is_alphanumeric();
        self.at += self.text.len() - self.text.trim_start_matches(is_sign).len();
        Self { text: self.text.trim_matches(is_sign).into(), ..self }
    }

    /// Where it is now, if it is in what was inserted at `start`, or that is a part of it.
    fn pasted(&self, start: usize, inserted: &str) -> Option<Mapping> {
        let words = Some(inserted.trim()).filter(|words| words.len() >= SHORTEST_PASTE)?;
        let (from, to) = words.find(&self.text).map(|to| (0, to)).or_else(|| Some((self.text.find(words)?, 0)))?;
        let (from, mut mapping) = (self.at + from, Mapping::default());
        let to = start + inserted.len() - inserted.trim_start().len() + to;
        mapping.add_kept(from..from + words.len().min(self.text.len()), to);
        Some(mapping)
    }
}

/// Whether these pieces of the new text hold most of what each splice inserts.
fn brings_back(mut pieces: Vec<Range<usize>>, splices: &[Splice]) -> bool {
    pieces.sort_by_key(|piece| piece.start);
    placed(splices).all(|(start, splice)| {
        let (end, reached) =
            (start + splice.insert.len(), &pieces[pieces.partition_point(|piece| piece.end <= start)..]);
        let shared = reached
            .iter()
            .take_while(|piece| piece.start < end)
            .map(|piece| piece.end.min(end) - piece.start.max(start));
        shared.sum::<usize>() * 10 >= splice.insert.trim().len() * 9
    })
}

/// For each revision that brings words back, the revisions that may have them, newest first.
fn origins(history: &[Written]) -> HashMap<i32, Vec<i32>> {
    let (mut origins, mut removals) = (HashMap::new(), Vec::new());
    for Written { step, author, restores, is_undo, .. } in history {
        if let Some(revision) = restores {
            origins.insert(step.revision, vec![*revision]);
        } else if *is_undo {
            origins.insert(step.revision, removals.iter().rev().take(REMOVALS).copied().collect());
        }
        if *author == Author::Agent && step.splices.iter().any(|splice| splice.end() > splice.at) {
            removals.push(step.revision - 1);
        }
    }
    origins
}

/// The text that the revisions from the first on leave, and who wrote it. `None` if they do not fit each other.
pub fn of(history: &[Written]) -> Option<(String, Vec<Span>)> {
    let (origins, mut last_use) = (origins(history), HashMap::new());
    for Written { step, .. } in history {
        last_use.extend(origins.get(&step.revision).into_iter().flatten().map(|origin| (*origin, step.revision)));
    }
    let mut kept = HashMap::<i32, (String, Vec<Span>)>::new();
    let (mut text, mut spans, mut cuts) = (String::new(), Vec::new(), Vec::<Cut>::new());
    for Written { step, author, by, .. } in history {
        splice::fit(&text, &step.splices).then_some(())?;
        let own = Span { from: 0, to: 0, author: *author, by: by.filter(|_| *author == Author::User) };
        let (removed, known) = (|| step.splices.iter().filter_map(|splice| Cut::of(&text, &spans, splice)), cuts.len());
        let is_rewrite = *author == Author::Agent && (2..=MOST_SPLICES).contains(&step.splices.len());
        if is_rewrite {
            cuts.extend(removed().map(Cut::bared).filter(|cut| cut.text.len() >= SHORTEST_PASTE));
        }
        if step.typed || is_rewrite || (*author == Author::Agent && step.splices.len() == 1) {
            cuts.extend(removed());
        }
        match (&step.splices[..], origins.get(&step.revision)) {
            // Most revisions are a key, which must not cost a copy of the text.
            ([only], None) if only.insert.len() < SHORTEST_PASTE => {
                spans = spliced(&spans, only, &own);
                splice::apply_to(&mut text, &step.splices)?;
            }
            (splices, origins) => {
                let next = Other::of(&text, step)?;
                let earlier = origins.into_iter().flatten().flat_map(|at| kept.get(at));
                let new_words = new_words(&next, step, own, earlier, &cuts);
                // One splice cannot be a move, which is all that the costlier mapping would add.
                let mapping = if splices.len() == 1 { Mapping::of(splices) } else { next.mapping(&text) };
                (text, spans) = (next.text, laid_over(&spans, &mapping, &new_words));
            }
        }
        // They would push out what a person is about to paste.
        cuts.truncate(if is_rewrite { known } else { cuts.len() });
        cuts.drain(..cuts.len().saturating_sub(REMOVALS));
        kept.retain(|revision, _| last_use[revision] > step.revision);
        if last_use.contains_key(&step.revision) {
            kept.insert(step.revision, (text.clone(), spans.clone()));
        }
    }
    Some((text, spans))
}

/// Spans over all of the `next` text, for the words that a step inserts. They are its author's `own`, unless it brings
/// them back from an `earlier` text or pastes them.
fn new_words<'a>(
    next: &Other,
    step: &Step,
    own: Span,
    earlier: impl Iterator<Item = &'a (String, Vec<Span>)>,
    cuts: &[Cut],
) -> Vec<Span> {
    let (mut words, mut found) = (vec![Span { to: next.text.len(), ..own }], Vec::new());
    for (earlier, earlier_spans) in earlier {
        let mapping = Other { text: next.text.clone(), typed: None }.mapping(earlier);
        let has_all = brings_back(mapping.pieces(0..earlier.len()), &step.splices);
        found.push((earlier_spans, mapping));
        if has_all {
            break;
        }
    }
    for (earlier_spans, mapping) in found.into_iter().rev() {
        words = laid_over(earlier_spans, &mapping, &words);
    }
    for (start, splice) in placed(&step.splices).filter(|_| step.typed || own.author == Author::Agent) {
        // The latest goes on top.
        for (cut, mapping) in cuts.iter().filter_map(|cut| Some((cut, cut.pasted(start, &splice.insert)?))) {
            words = laid_over(&cut.spans, &mapping, &words);
        }
    }
    words
}

fn spliced(spans: &[Span], splice: &Splice, own: &Span) -> Vec<Span> {
    let mut next = Vec::with_capacity(spans.len() + 2);
    for span in spans.iter().take_while(|span| span.from < splice.at) {
        extend(&mut next, span.to.min(splice.at), span);
    }
    extend(&mut next, splice.at + splice.insert.len(), own);
    for span in &spans[spans.partition_point(|span| span.to <= splice.end())..] {
        extend(&mut next, span.to - splice.remove + splice.insert.len(), span);
    }
    next
}

/// What the mapping brings of `spans`, and between that the spans of `ground`, which cover the new text.
fn laid_over(spans: &[Span], mapping: &Mapping, ground: &[Span]) -> Vec<Span> {
    let left = |&span: &Span| {
        mapping.pieces(span.from..span.to).into_iter().map(move |piece| Span {
            from: piece.start,
            to: piece.end,
            ..span
        })
    };
    let mut kept: Vec<_> = spans.iter().flat_map(left).collect();
    kept.sort_by_key(|span| span.from);
    let mut next = Vec::new();
    let fill = |next: &mut Vec<Span>, to: usize| {
        let reached = next.last().map_or(0, |last| last.to);
        let rest = &ground[ground.partition_point(|span| span.to <= reached)..];
        rest.iter().take_while(|span| span.from < to).for_each(|span| extend(next, span.to.min(to), span));
    };
    for span in kept {
        fill(&mut next, span.from);
        extend(&mut next, span.to, &span);
    }
    fill(&mut next, usize::MAX);
    next
}

fn extend(spans: &mut Vec<Span>, to: usize, like: &Span) {
    let from = spans.last().map_or(0, |last| last.to);
    match spans.last_mut() {
        _ if to <= from => {}
        Some(last) if (last.author, last.by) == (like.author, like.by) => last.to = to,
        _ => spans.push(Span { from, to, ..*like }),
    }
}
