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

/// A text under this share of an earlier one's size is an excerpt of it, whatever it is called.
const SMALLEST_WHOLE: f64 = 0.4;
/// What a comment says in place of code that was left out.
const ELISIONS: [&str; 8] = [
    "rest of ",
    "unchanged",
    "as before",
    "existing code",
    "previous code",
    "remains the same",
    "remain the same",
    "stays the same",
];

pub struct Revision {
    /// Among the earlier artifacts.
    pub index: usize,
    pub content: String,
}

/// For each found artifact, the earlier one that it revises. None is revised twice, and one of the
/// same turn only by its own text. `earlier` is newest first, and the newest wins a tie.
pub fn match_revisions(found: &[Found], earlier: &[Artifact], turn_index: i32) -> Vec<Option<Revision>> {
    let old_triples: Vec<_> = earlier.iter().map(|old| triples(old.content().unwrap_or_default())).collect();
    let mut scored = Vec::new();
    for (new_index, new) in found.iter().enumerate() {
        let own_triples = triples(&new.text.content);
        for (index, old) in earlier.iter().enumerate().filter(|(_, old)| can_revise(new, old)) {
            let old_content = old.content().unwrap_or_default();
            let carried = new.kind.is_page().then(|| page::with_parts_of(&new.text.content, old_content)).flatten();
            let content = carried.as_ref().unwrap_or(&new.text.content);
            let is_new_too = old.turn_index == turn_index && content.trim() != old_content.trim();
            if is_new_too || !is_whole(content, old_content) {
                continue;
            }
            let carried_triples = carried.as_deref().map(triples);
            let (new_triples, old_triples) = (carried_triples.as_ref().unwrap_or(&own_triples), &old_triples[index]);
            let shared = new_triples.intersection(old_triples).count();
            let likeness = 2.0 * shared as f64 / (new_triples.len() + old_triples.len()).max(1) as f64;
            let score = if old.turn_index == turn_index { Some(1.0) } else { score(new, old, likeness) };
            scored.extend(score.map(|score| (score, new_index, index, carried.clone())));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut matches: Vec<Option<Revision>> = found.iter().map(|_| None).collect();
    for (_, new, index, carried) in scored {
        if matches[new].is_none() && matches.iter().flatten().all(|taken| taken.index != index) {
            matches[new] =
                Some(Revision { index, content: carried.unwrap_or_else(|| found[new].text.content.clone()) });
        }
    }
    matches
}

/// Whether it can stand in the old text's place, and is no excerpt or abridgement of it.
fn is_whole(new: &str, old: &str) -> bool {
    let elides = |line: &&str| {
        let line = line.trim().to_lowercase();
        let is_comment = ["#", "//", "/*", "<!--", "--", "{/*", "..."].iter().any(|mark| line.starts_with(mark));
        is_comment && line.len() < 100 && ELISIONS.iter().any(|words| line.contains(words))
    };
    let shrank = new.len() < old.len();
    new.len() as f64 >= old.len() as f64 * SMALLEST_WHOLE
        && !(shrank && new.lines().filter(elides).count() > old.lines().filter(elides).count())
}

fn can_revise(new: &Found, old: &Artifact) -> bool {
    let (Some(kind), Some(content)) = (old.kind(), old.content()) else { return false };
    match (kind, new.kind) {
        _ if new.text.cut_off && old.payload["cut_off"] != true => false,
        // An artifact keeps its type, and Design mode promises a design.
        (Kind::Html, Kind::Design) => false,
        (Kind::Code, Kind::Code) => old.language == new.text.language,
        // The switch may be off for a follow-up. A fragment or an empty shell never replaces a page.
        (Kind::Html, Kind::Html) | (Kind::Design, Kind::Html | Kind::Design) => {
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
