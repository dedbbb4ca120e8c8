//! Comments in a Word file's margin. Each end of a passage goes through the markdown as a character of its own.

use std::ops::Range;

use chrono::{DateTime, SecondsFormat, Utc};
use comrak::nodes::NodeValue;
use comrak::{Arena, Node};
use serde_json::{Value, json};

use crate::domain::chat::comment::{Comment, Remark};
use crate::domain::document::Document;
use crate::domain::document::splice::{self, Splice};
use crate::domain::text::markdown::{self, Places};
use crate::server::export::package::clean;
use crate::server::export::pandoc::{tag, words};

/// Of the last plane for private use. Comment n starts at the character 2n after it, and ends at the next.
pub const FIRST_MARK: char = '\u{10e000}';
/// Above every footnote's. LibreOffice 7.4 mixes the two kinds of id up, and would give a claim another's source.
const FIRST_ID: usize = 1_000_000;

pub struct Margin {
    author: String,
    made_at: DateTime<Utc>,
    /// With its suggestions and replies.
    text: String,
    passage: Range<usize>,
}

impl Margin {
    /// `own_name` is for the remarks that name nobody.
    pub fn of(comment: &Comment, document: &Document, own_name: &str) -> Self {
        let name = |remark: &Remark| match (remark.author_name(), &remark.by) {
            ("You", None) => own_name.to_owned(),
            (name, _) => name.into(),
        };
        let said = |remark: &Remark| {
            let suggestion =
                remark.suggestion.iter().filter(|_| remark.is_undecided()).map(|new| format!("Suggests: “{new}”"));
            [remark.text.clone()].into_iter().chain(suggestion).collect::<Vec<_>>().join(" ").trim().to_owned()
        };
        let is_gone = comment.passage(document).is_none() && !comment.quote.is_empty();
        let replies = comment.replies.iter().filter(|reply| !said(reply).is_empty());
        let lines = (is_gone.then(|| format!("On “{}”, which is no longer in the text:", comment.quote)).into_iter())
            .chain([said(&comment.first)])
            .chain(replies.map(|reply| format!("{}: {}", name(reply), said(reply))));
        Self {
            author: name(&comment.first),
            made_at: comment.first.created_at,
            text: lines.collect::<Vec<_>>().join("\n"),
            passage: document.anchor(comment.id()).unwrap_or(0..0),
        }
    }
}

/// A mark goes among plain words, or beside a link or the like, where it changes nothing of how the text is read.
/// A comment whose passage has no such place, as a footnote or a code block, then quotes it.
pub fn marked(text: &str, comments: &mut [Margin]) -> String {
    if comments.is_empty() {
        return text.into();
    }
    let (arena, places) = (Arena::new(), Places::new(text));
    let is_whole = |node: &Node| {
        use NodeValue::{FootnoteDefinition, Image, Link};
        matches!(node.data().value, Link(_) | Image(_) | FootnoteDefinition(_))
    };
    let is_address = |node: Node| {
        matches!(node.data().value, NodeValue::Link(_))
            && !text.get(places.of(node)).is_some_and(|link| link.starts_with(['[', '<']))
    };
    // Each with whether a mark can go inside it.
    let stretch = |node: Node| match (&node.data().value, places.of(node)) {
        (NodeValue::Text(words), place) => {
            let written = text.get(place.clone())?;
            // A mark that touches a bare address would become a part of it.
            let follows_address = node.previous_sibling().is_some_and(is_address);
            let rest = match follows_address {
                true => written.trim_start_matches(|c: char| !c.is_whitespace()).trim_start(),
                false => written,
            };
            // Between `:**` and the space after it, a mark would keep the bold from closing.
            let (start, rest) = (place.end - rest.trim_start().len(), rest.trim());
            (!rest.is_empty()).then(|| (written == words, start..start + rest.len()))
        }
        (NodeValue::Link(_), place) if text.get(place.clone())?.starts_with('[') => Some((false, place)),
        (NodeValue::Code(_), place) => Some((false, place)),
        _ => None,
    };
    let nodes = markdown::parse_in_place(&arena, text, true).descendants();
    let mut stretches: Vec<_> =
        nodes.filter(|node| !node.ancestors().skip(1).any(|outer| is_whole(&outer))).filter_map(stretch).collect();
    stretches.sort_by_key(|(_, place)| place.start);
    let mark = |nth: usize| String::from_iter(char::from_u32(FIRST_MARK as u32 + nth as u32));
    let Some(last) = stretches.len().checked_sub(1) else {
        return format!("{}\n\n{text}", (0..2 * comments.len()).map(mark).collect::<String>());
    };
    // What stands beside a dollar sign decides whether that is a price or a formula's end.
    let is_clear = |at: &usize| {
        text.split_at_checked(*at).is_some_and(|(before, after)| !before.ends_with('$') && !after.starts_with('$'))
    };
    let mut splices = Vec::new();
    for (nth, Margin { passage, text: said, .. }) in comments.iter_mut().enumerate() {
        let first = stretches.partition_point(|(_, place)| place.end <= passage.start).min(last);
        let closing = stretches.partition_point(|(_, place)| place.start < passage.end).saturating_sub(1).max(first);
        let within = |(is_plain, place): &(bool, Range<usize>), at: usize| {
            (*is_plain && passage.start < passage.end && place.contains(&at)).then_some(at)
        };
        let [start, end] = [stretches[first].1.start, stretches[closing].1.end];
        let from =
            within(&stretches[first], passage.start).and_then(|at| (start..=at).rfind(is_clear)).unwrap_or(start);
        let to = within(&stretches[closing], passage.end).and_then(|at| (at..=end).find(is_clear)).unwrap_or(end);
        if let Some(quote) = text.get(passage.clone()).filter(|quote| !quote.is_empty())
            && (passage.end <= from || to <= passage.start)
        {
            *said = format!("On “{quote}”:\n{said}");
        }
        splices.extend([Splice::new(from..from, mark(2 * nth)), Splice::new(to..to, mark(2 * nth + 1))]);
    }
    splices.sort_by_key(|splice| splice.at);
    let joined = splices.chunk_by(|a, b| a.at == b.at);
    let joined =
        joined.map(|all| Splice::new(all[0].at..all[0].at, all.iter().map(|one| &*one.insert).collect::<String>()));
    splice::apply(text, &joined.collect::<Vec<_>>()).unwrap_or_else(|| text.into())
}

pub fn unmarked(text: &str) -> String {
    text.replace(|c| c >= FIRST_MARK, "")
}

/// `None` for words with no mark among them.
pub fn spans(text: &str, comments: &[Margin]) -> Option<Vec<Value>> {
    let span = |mark: char| {
        let nth = (mark as u32).checked_sub(FIRST_MARK as u32)? as usize;
        let (Margin { author, made_at, text, .. }, id) = (comments.get(nth / 2)?, (FIRST_ID + nth / 2).to_string());
        let date = made_at.to_rfc3339_opts(SecondsFormat::Secs, true);
        Some(tag(
            "Span",
            match nth % 2 {
                0 => json!([
                    ["", ["comment-start"], [["id", id], ["author", clean(author)], ["date", date]]],
                    words(text)
                ]),
                _ => json!([["", ["comment-end"], [["id", id]]], []]),
            },
        ))
    };
    text.chars().find_map(span)?;
    let piece = |piece: &str| {
        let span = piece.chars().next_back().and_then(span);
        words(&if span.is_some() { unmarked(piece) } else { piece.into() }).into_iter().chain(span)
    };
    Some(text.split_inclusive(|c| c >= FIRST_MARK).flat_map(piece).collect())
}
