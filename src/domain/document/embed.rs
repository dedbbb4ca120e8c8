//! `![Title](artifact:42)` draws an artifact in the document. `artifact:42@3` pins version 3.

use std::collections::HashMap;

use super::splice::{self, Splice};
use crate::domain::artifact::Pick;
use crate::domain::ids::ArtifactId;
use crate::domain::limits::DOCUMENT_FIGURES;
use crate::domain::text::markdown::literal;

pub const SCHEME: &str = "artifact:";

/// What follows the scheme.
pub fn target(text: &str) -> Option<Pick> {
    let (id, version) = text.split_once('@').map_or((text, None), |(id, version)| (id, Some(version)));
    Some(Pick { id: id.parse().ok()?, version: version.map(str::parse).transpose().ok()? })
}

pub fn written(Pick { id, version }: Pick) -> String {
    version.map_or_else(|| id.to_string(), |version| format!("{id}@{version}"))
}

pub fn markdown(title: &str, pick: Pick) -> String {
    format!("![{}]({SCHEME}{})", literal(title), written(pick))
}

/// Of each link with the scheme: where what follows the scheme starts, and the text from there on.
pub(super) fn after_scheme<'a>(document: &'a str, scheme: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    let is_link = |(at, _): &(usize, _)| ["](", "](<", "]: "].iter().any(|opening| document[..*at].ends_with(opening));
    document
        .match_indices(scheme)
        .filter(is_link)
        .map(|(at, scheme)| (at + scheme.len(), &document[at + scheme.len()..]))
}

/// What each link with the scheme points at, and where its id starts.
pub fn links(document: &str) -> impl Iterator<Item = (usize, Pick)> {
    after_scheme(document, SCHEME).filter_map(|(at, rest)| {
        let length = rest.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'@').count();
        Some((at, target(&rest[..length])?))
    })
}

/// Of the text that follows the scheme.
pub(super) fn names_a_cell(rest: &str) -> bool {
    rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '@').starts_with('?')
}

/// The first [`DOCUMENT_FIGURES`] different ones that are drawn whole, or else those `of_cells`.
pub fn picks(document: &str, of_cells: bool) -> Vec<Pick> {
    let mut picks = Vec::new();
    for (at, pick) in links(document) {
        if names_a_cell(&document[at..]) == of_cells && picks.len() < DOCUMENT_FIGURES && !picks.contains(&pick) {
            picks.push(pick);
        }
    }
    picks
}

/// What points each embed at its artifact's copy.
pub fn moves(document: &str, copies: &HashMap<ArtifactId, ArtifactId>) -> Vec<Splice> {
    let moved = |(at, pick): (usize, Pick)| {
        let digits = document[at..].bytes().take_while(u8::is_ascii_digit).count();
        Some(Splice::new(at..at + digits, copies.get(&pick.id)?.to_string()))
    };
    links(document).filter_map(moved).collect()
}

pub fn following(document: &str, copies: &HashMap<ArtifactId, ArtifactId>) -> String {
    splice::apply(document, &moves(document, copies)).unwrap_or_else(|| document.into())
}

/// With each link that follows its artifact tied to one of these versions.
pub fn pinned(document: &str, versions: &HashMap<ArtifactId, i32>) -> String {
    let pin = |(at, pick): (usize, Pick)| {
        let version = versions.get(&pick.id).filter(|_| pick.version.is_none())?;
        let end = at + document[at..].bytes().take_while(u8::is_ascii_digit).count();
        Some(Splice::new(end..end, format!("@{version}")))
    };
    splice::apply(document, &links(document).filter_map(pin).collect::<Vec<_>>()).unwrap_or_else(|| document.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_links_to_copied_artifacts_follow() {
        let copies = HashMap::from([(ArtifactId(4), ArtifactId(42)), (ArtifactId(42), ArtifactId(90))]);
        assert_eq!(
            following("![a](artifact:4) ![b](artifact:42@3) ![c](artifact:420) see artifact:4", &copies),
            "![a](artifact:42) ![b](artifact:90@3) ![c](artifact:420) see artifact:4"
        );
        assert_eq!(markdown("A [b]", Pick::at(ArtifactId(4), 2)), r"![A \[b\]](artifact:4@2)");
    }
}
