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
}

/// The text that the revisions from the first on leave, and who wrote it. `None` if they do not fit each other.
pub fn of(history: &[Written]) -> Option<(String, Vec<Span>)> {
    let last_use: HashMap<_, _> =
        history.iter().filter_map(|written| Some((written.restores?, written.step.revision))).collect();
    let mut kept = HashMap::<i32, (String, Vec<Span>)>::new();
    let (mut text, mut spans) = (String::new(), Vec::new());
    for Written { step, author, by, restores } in history {
        let next = Other::of(&text, step)?;
        let by = by.filter(|_| *author == Author::User);
        let mut new_words = vec![Span { from: 0, to: next.text.len(), author: *author, by }];
        if let Some((earlier, earlier_spans)) = restores.and_then(|revision| kept.get(&revision)) {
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
