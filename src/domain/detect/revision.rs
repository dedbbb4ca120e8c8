//! Decides whether something found in a reply is the next version of an earlier artifact.

use std::collections::HashSet;

use super::{Found, page};
use crate::domain::artifact::Artifact;
use crate::domain::kind::Kind;
use crate::domain::language;

/// The share of word triples in common that makes two texts "mostly the same".
const MOSTLY_THE_SAME: f64 = 0.5;
/// The same, where the reply gave it another name.
const THE_SAME_DESPITE_ITS_NAME: f64 = 0.75;

/// For each found artifact, the index of the earlier one that it revises. None is revised twice.
/// `earlier` is newest first, and the newest wins a tie.
pub fn match_revisions(found: &[Found], earlier: &[Artifact]) -> Vec<Option<usize>> {
    let old_triples: Vec<_> = earlier.iter().map(|old| triples(old.content().unwrap_or_default())).collect();
    let mut scored = Vec::new();
    for (new_index, new) in found.iter().enumerate() {
        let new_triples = triples(&new.text.content);
        for (old_index, old) in earlier.iter().enumerate().filter(|(_, old)| can_revise(new, old)) {
            let old_triples = &old_triples[old_index];
            let shared = new_triples.intersection(old_triples).count();
            let likeness = 2.0 * shared as f64 / (new_triples.len() + old_triples.len()).max(1) as f64;
            scored.extend(score(new, old, likeness).map(|score| (score, new_index, old_index)));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut matches = vec![None; found.len()];
    for (_, new, old) in scored {
        if matches[new].is_none() && !matches.contains(&Some(old)) {
            matches[new] = Some(old);
        }
    }
    matches
}

fn can_revise(new: &Found, old: &Artifact) -> bool {
    let (Some(kind), Some(content)) = (old.kind(), old.content()) else { return false };
    match (kind, new.kind) {
        (Kind::Code, Kind::Code) => old.language == new.text.language,
        // The switch may be off for a follow-up. A fragment or an empty shell never replaces a page.
        (Kind::Html | Kind::Design, Kind::Html | Kind::Design) => {
            let keeps = |quality: fn(&str) -> bool| quality(&new.text.content) || !quality(content);
            keeps(page::is_document) && keeps(page::shows_something)
        }
        (Kind::Document, Kind::Markdown) => true,
        (old, new) => old == new,
    }
}

fn score(new: &Found, old: &Artifact, likeness: f64) -> Option<f64> {
    let old_title = old.title.as_deref().unwrap_or_default();
    let is_file = |title: &str| {
        title.rsplit_once('.').is_some_and(|(_, end)| language::extensions(old.source_language()).contains(&end))
    };
    let needed = match new.title.is_name {
        true if new.title.text.eq_ignore_ascii_case(old_title) => return Some(1.0 + likeness),
        true if is_file(&new.title.text) && is_file(old_title) => return None,
        true => THE_SAME_DESPITE_ITS_NAME,
        false => MOSTLY_THE_SAME,
    };
    (likeness >= needed).then_some(likeness)
}

fn triples(text: &str) -> HashSet<[&str; 3]> {
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.windows(3).map(|words| [words[0], words[1], words[2]]).collect()
}
