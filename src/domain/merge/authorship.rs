//! Who wrote each part of a text, from the splices that made it.

use serde::{Deserialize, Serialize};

use super::splice::{Mapping, Splice};
use crate::domain::artifact::Author;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub from: usize,
    pub to: usize,
    pub author: Author,
}

/// The spans of the next revision.
pub fn after(spans: &[Span], splices: &[Splice], author: Author) -> Vec<Span> {
    let mapping = Mapping::of(splices);
    let left = |span: &Span| {
        let author = span.author;
        mapping.pieces(span.from..span.to).into_iter().map(move |piece| Span {
            from: piece.start,
            to: piece.end,
            author,
        })
    };
    let mut next: Vec<_> = spans.iter().flat_map(left).collect();
    let (mut added, mut removed) = (0, 0);
    for splice in splices {
        let from = splice.at + added - removed;
        next.extend((!splice.insert.is_empty()).then(|| Span { from, to: from + splice.insert.len(), author }));
        (added, removed) = (added + splice.insert.len(), removed + splice.remove);
    }
    next.sort_by_key(|span| span.from);
    next.dedup_by(|later, earlier| (later.author == earlier.author).then(|| earlier.to = later.to).is_some());
    next
}
