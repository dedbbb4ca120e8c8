//! An embed, as the formats that do not take it as HTML need it.

use comrak::Node;
use comrak::nodes::NodeValue;

use super::{Drawing, Shown, Tally};
use crate::domain::artifact::Pick;
use crate::domain::document::embed;
use crate::domain::text::counted_large;
use crate::domain::text::markdown::plain_text;

pub struct Placed<'a> {
    pub title: String,
    /// Its source and what is left out, or why it is not drawn.
    pub note: String,
    pub drawing: Option<&'a Drawing>,
}

impl<'a> Placed<'a> {
    /// What a node embeds.
    pub fn pick(node: Node<'_>) -> Option<Pick> {
        let NodeValue::Image(link) = &node.data().value else { return None };
        embed::target(link.url.strip_prefix(embed::SCHEME)?)
    }

    /// `None` for a node that is no embed.
    pub fn at(node: Node<'_>, tally: &mut Tally<'a>) -> Option<Self> {
        Self::at_most(node, tally, usize::MAX)
    }

    /// For a place that has room for so many rows of a table.
    pub fn at_most(node: Node<'_>, tally: &mut Tally<'a>, most_rows: usize) -> Option<Self> {
        let shown = tally.next(Self::pick(node)?);
        let title = match (plain_text(node), &shown) {
            (title, _) if !title.is_empty() => title,
            (_, Shown::Figure(head, _)) => head.name(),
            _ => "Untitled".into(),
        };
        let undrawn = |title, note| Some(Self { title, note, drawing: None });
        let figure = match shown {
            Shown::Figure(_, figure) => figure,
            Shown::PastLimit(limit) => return undrawn(title, limit),
            Shown::Other(_) | Shown::Missing => return undrawn(title, CANNOT.into()),
        };
        let left_out = match &figure.drawing {
            Drawing::Chart { .. } => 0,
            Drawing::Table { first, rows } if !first.columns.is_empty() => rows - first.rows.len().min(most_rows),
            Drawing::Table { .. } | Drawing::Unfit(_) => return undrawn(title, CANNOT.into()),
        };
        let left_out = (left_out > 0).then(|| format!("{} left out", counted_large(left_out, "more row")));
        let notes: Vec<_> = figure.caption.iter().cloned().chain(left_out).collect();
        Some(Self { title, note: notes.join(" · "), drawing: Some(&figure.drawing) })
    }
}

const CANNOT: &str = "This cannot be shown.";
