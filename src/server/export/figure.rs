//! An embed, as the formats that have no HTML need it.

use comrak::Node;
use comrak::nodes::NodeValue;

use crate::domain::chart::Chart;
use crate::domain::embed;
use crate::domain::kind::Kind;
use crate::domain::markdown::plain_text;
use crate::domain::query::Source;
use crate::domain::table::Table;
use crate::domain::text::counted_large;
use crate::server::render::{Embeds, outside_rows};

pub enum Drawing {
    Chart(Box<Chart>),
    Table(Table),
    /// It is gone, or is neither.
    None,
}

pub struct Figure {
    pub title: String,
    /// Its source, and what is left out.
    pub note: String,
    pub drawing: Drawing,
}

impl Figure {
    /// `None` for a node that is no embed.
    pub fn at(node: Node<'_>, embeds: &Embeds) -> Option<Self> {
        let NodeValue::Image(link) = &node.data().value else { return None };
        let artifact = embeds.get(embed::target(link.url.strip_prefix(embed::SCHEME)?)?);
        let mut notes = Vec::from_iter(
            artifact.and_then(|artifact| Source::of(&artifact.payload)).map(|source| source.caption_with_notes()),
        );
        let table = artifact
            .filter(|artifact| artifact.kind() == Some(Kind::Table))
            .and_then(|artifact| Table::read(&artifact.payload).ok());
        let drawing = match (artifact.and_then(|artifact| Chart::of(artifact).ok()), table) {
            (Some(chart), _) => Drawing::Chart(chart.into()),
            (_, Some(mut table)) if !table.columns.is_empty() => {
                let most = outside_rows(&table);
                if table.rows.len() > most {
                    notes.push(format!("{} left out", counted_large(table.rows.len() - most, "more row")));
                    table.rows.truncate(most);
                }
                Drawing::Table(table)
            }
            _ => {
                notes = vec!["This cannot be shown.".into()];
                Drawing::None
            }
        };
        let title =
            Some(plain_text(node)).filter(|title| !title.is_empty()).or(artifact.map(|artifact| artifact.name()));
        Some(Self { title: title.unwrap_or_else(|| "Untitled".into()), note: notes.join(" · "), drawing })
    }
}
