//! Real replies, restructured as a model would, while a person types. Each passage has a name in it, such
//! as `p7x`, which a rewording keeps as it would a figure.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;

use super::reviewing::ids;
use super::{GARDEN, document, seeded};
use crate::domain::document::blocks::{Blocks, Kind, Syntax};
use crate::domain::document::merge::merge;
use crate::domain::document::revert::revert;
use crate::domain::document::splice::{self, Splice};
use crate::domain::document::typing::{Other, Typing};
use crate::domain::document::{Document, Marking};

/// The project's own texts, and the corpus's where there is one.
static TEXTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let own = [GARDEN, include_str!("../../../../docs/editing.md"), include_str!("../../../../CONTRIBUTING.md")];
    let corpus = std::env::var("TANDEM_CORPUS")
        .map(|folder| std::fs::read_to_string(format!("{folder}/replies/replies.jsonl")).unwrap());
    let replies = corpus
        .iter()
        .flat_map(|lines| lines.lines())
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let texts =
        own.map(String::from).into_iter().chain(replies.map(|reply| reply["reply"].as_str().unwrap().to_owned()));
    texts.filter(|text| passages(text).len() >= 3).collect()
});

/// The paragraphs and list items of a text, each on one line and named.
fn passages(text: &str) -> Vec<String> {
    let blocks = Blocks::of(text, Syntax::Markdown);
    let prose = (0..blocks.count()).filter(|nth| matches!(blocks.kind(*nth), Kind::Paragraph | Kind::Item));
    let worded = prose.map(|nth| blocks.block(nth).split_whitespace().map(String::from).collect::<Vec<_>>());
    let named = worded.filter(|words| (12..120).contains(&words.len())).take(12).enumerate().map(|(nth, mut words)| {
        words.insert(2, format!("p{nth}x"));
        words.join(" ")
    });
    named.collect()
}

#[derive(Clone, Debug)]
struct Treatment {
    /// Passages are sorted by it.
    order: Option<u8>,
    heading: bool,
    rewrite: usize,
    typed_at: Option<Index>,
    undone: bool,
}

fn treatments() -> impl Strategy<Value = Vec<Treatment>> {
    let one = (
        prop::option::weighted(0.25, 0..12_u8),
        prop::bool::weighted(0.3),
        0..7_usize,
        prop::option::weighted(0.4, any::<Index>()),
        any::<bool>(),
    );
    prop::collection::vec(
        one.prop_map(|(order, heading, rewrite, typed_at, undone)| Treatment {
            order,
            heading,
            rewrite,
            typed_at,
            undone,
        }),
        12,
    )
}

fn rewritten(passage: &str, nth: usize, how: usize) -> String {
    let words: Vec<_> = passage.split(' ').collect();
    let reworded = |every: usize| {
        let word = |(at, word): (usize, &&str)| {
            if at > 2 && at % every == 0 { format!("new{nth}w{at}") } else { (*word).into() }
        };
        words.iter().enumerate().map(word).collect::<Vec<_>>().join(" ")
    };
    match how {
        0 => words
            .chunks(words.len().div_ceil(3))
            .map(|part| format!("* {}", part.join(" ")))
            .collect::<Vec<_>>()
            .join("\n"),
        1 => words[..words.len() / 2].join(" "),
        2 => reworded(6),
        3 => reworded(2),
        4 => format!("In short: {}", words.iter().rev().copied().collect::<Vec<_>>().join(" ")),
        _ => passage.into(),
    }
}

struct Case {
    base: String,
    rewrite: String,
    typing: Vec<Splice>,
    count: usize,
}

fn case(text: Index, treatments: &[Treatment]) -> Case {
    let passages = passages(text.get::<String>(&TEXTS));
    let (mut typing, mut start, mut new) = (Vec::new(), 0, Vec::new());
    for (nth, (passage, treatment)) in passages.iter().zip(treatments).enumerate() {
        let ends: Vec<_> = passage.match_indices(' ').map(|(at, _)| at).chain([passage.len()]).collect();
        let at = treatment.typed_at.map(|at| start + at.get(&ends[1..]));
        typing.extend(at.map(|at| Splice::new(at..at, format!(" typed{nth}x"))));
        start += passage.len() + 2;
        let heading = if treatment.heading { format!("## Part{nth}\n\n") } else { String::new() };
        new.push((treatment.order.unwrap_or(nth as u8), heading + &rewritten(passage, nth, treatment.rewrite)));
    }
    new.sort_by_key(|(order, _)| *order);
    let rewrite = new.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("\n\n");
    Case { base: passages.join("\n\n"), rewrite, typing, count: passages.len() }
}

impl Case {
    /// Each passage is there once, and has in it what was typed in it. No heading has anything added.
    fn check(&self, text: &str) -> Result<(), TestCaseError> {
        for nth in 0..self.count {
            prop_assert_eq!(text.matches(&format!("p{}x", nth)).count(), 1, "passage {} in:\n{}", nth, text);
            let typed = format!("typed{nth}x");
            let was_typed = self.typing.iter().any(|splice| splice.insert.contains(&typed));
            prop_assert_eq!(text.matches(&typed).count(), usize::from(was_typed), "{} in:\n{}", typed, text);
            // The bullets that a passage became stand together.
            let home = text.split("\n\n").find(|part| part.contains(&typed));
            prop_assert!(home.is_none_or(|home| home.contains(&format!("p{nth}x"))), "{} strayed in:\n{}", typed, text);
        }
        let is_whole = |line: &str| line.strip_prefix("## Part").is_none_or(|rest| rest.parse::<u8>().is_ok());
        prop_assert!(text.lines().all(is_whole), "{}", text);
        Ok(())
    }

    fn check_undos(&self, mut document: Document, treatments: &[Treatment]) -> Result<(), TestCaseError> {
        self.check(&document.content)?;
        for (id, treatment) in ids(&document).into_iter().zip(treatments.iter().cycle()) {
            document.review(Some(id), !treatment.undone);
            self.check(&document.content)?;
        }
        self.check(&revert(&self.base, &self.rewrite, &document.content, Syntax::Markdown).text)
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn typing_that_was_saved_first_stays_with_its_passage(text in any::<Index>(), treatments in treatments()) {
        let case = case(text, &treatments);
        let typed = splice::apply(&case.base, &case.typing).unwrap();
        let merged = merge(&case.base, &typed, &case.rewrite, Syntax::Markdown);
        let mut document = document(&typed);
        document.write(merged.text, Marking::Review);
        document.offer(merged.conflicts);

        let mut all_undone = document.clone();
        all_undone.review(None, false);
        prop_assert_eq!(all_undone.content, typed);
        case.check_undos(document, &treatments)?;
    }

    #[test]
    fn typing_that_arrives_after_the_rewrite_stays_with_its_passage(text in any::<Index>(), treatments in treatments()) {
        let case = case(text, &treatments);
        let mut document = document(&case.base);
        document.write(case.rewrite.clone(), Marking::Review);
        let mut typing = Typing { splices: case.typing.clone(), conflicts: Vec::new() };
        typing.carry_over(&case.base, &Other { text: case.rewrite.clone(), typed: None });
        document.type_in(typing);

        case.check(&revert(&case.base, &case.rewrite, &document.content, Syntax::Markdown).text)?;
        case.check_undos(document, &treatments)?;
    }
}
