//! Who wrote each part of a text, from the splices that made it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::mapping::Mapping;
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

/// How many of the model's last removals an undo's words are looked for in.
const REMOVALS: usize = 12;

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
    let (mut text, mut spans) = (String::new(), Vec::new());
    for Written { step, author, by, .. } in history {
        let next = Other::of(&text, step)?;
        let by = by.filter(|_| *author == Author::User);
        let mut new_words = vec![Span { from: 0, to: next.text.len(), author: *author, by }];
        let mut earlier: Vec<_> =
            origins.get(&step.revision).into_iter().flatten().flat_map(|at| kept.get(at)).collect();
        let has_all = |text: &str| step.splices.iter().all(|splice| text.contains(splice.insert.trim()));
        earlier.truncate(earlier.iter().position(|(text, _)| has_all(text)).map_or(REMOVALS, |nth| nth + 1));
        for (earlier, earlier_spans) in earlier.into_iter().rev() {
            let mapping = Other { text: next.text.clone(), typed: None }.mapping(earlier);
            new_words = laid_over(earlier_spans, &mapping, &new_words);
        }
        // One splice cannot be a move, which is all that the costlier mapping would add.
        let mapping = if step.splices.len() == 1 { Mapping::of(&step.splices) } else { next.mapping(&text) };
        (text, spans) = (next.text, laid_over(&spans, &mapping, &new_words));
        kept.retain(|revision, _| last_use[revision] > step.revision);
        if last_use.contains_key(&step.revision) {
            kept.insert(step.revision, (text.clone(), spans.clone()));
        }
    }
    Some((text, spans))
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
