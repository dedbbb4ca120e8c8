//! `![Caption](file:12)` draws a picture that the chat holds.

use std::collections::BTreeSet;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node};

use crate::domain::ids::PictureId;
use crate::domain::text::markdown;

pub const SCHEME: &str = "file:";

pub fn target(url: &str) -> Option<PictureId> {
    url.strip_prefix(SCHEME).filter(|id| id.bytes().all(|byte| byte.is_ascii_digit()))?.parse().ok()
}

pub fn at(node: Node<'_>) -> Option<PictureId> {
    let NodeValue::Image(link) = &node.data().value else { return None };
    target(&link.url)
}

/// Whether a reader of the text sees it, which they do not where it is only named in code.
pub fn is_shown(document: &str, id: PictureId) -> bool {
    markdown::parse(&Arena::new(), document).descendants().any(|node| at(node) == Some(id))
}

/// What each link with the scheme points at, found quickly. Some may be in code.
pub fn links(document: &str) -> BTreeSet<PictureId> {
    let id = |(_, rest): (usize, &str)| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    super::embed::after_scheme(document, SCHEME).filter_map(id).collect()
}
