//! `![Title](artifact:42)` draws an artifact in the document. `artifact:42@3` pins version 3.

use std::collections::HashMap;

use super::artifact::Pick;
use super::ids::ArtifactId;
use super::text::one_line;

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
    let escaped = |c: char| r"\[]<`*_&$".contains(c).then_some('\\').into_iter().chain([c]);
    format!("![{}]({SCHEME}{})", one_line(title).chars().flat_map(escaped).collect::<String>(), written(pick))
}

/// The document with each embed pointing at its artifact's copy.
pub fn following(document: &str, copies: &HashMap<ArtifactId, ArtifactId>) -> String {
    let mut parts = document.split(SCHEME);
    let mut followed = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (id, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        let is_link = ["](", "](<", "]: "].iter().any(|opening| followed.ends_with(opening));
        let copy = id.parse().ok().filter(|_| is_link).and_then(|id| copies.get(&id));
        followed.extend([SCHEME, &copy.map_or_else(|| id.to_owned(), ArtifactId::to_string), rest]);
    }
    followed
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
