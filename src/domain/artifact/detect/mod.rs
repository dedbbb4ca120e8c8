//! Finds what a reply holds that is meant to be kept, edited or run.
//! A pure function of the reply and the Design-mode flag; `docs/artifacts.md` has the rules.

pub mod cards;
mod fence;
mod page;
pub mod revision;
mod title;

use std::ops::RangeInclusive;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node};

pub use fence::Fence;
pub use title::Title;

use super::Draft;
use super::kind::{Kind, Text};
use crate::domain::chat::think;
use crate::domain::limits::ARTIFACTS_PER_REPLY;
use crate::domain::text::markdown;
use crate::domain::text::markdown::repair::repair;

const ARTICLE_CHARS: usize = 1200;
const BODY_KEY_CHARS: usize = 200;

#[derive(Debug)]
pub struct Found {
    pub kind: Kind,
    pub title: Title,
    pub text: Text,
    /// The start of its fence, by which a card finds its place in the reply.
    pub body_key: String,
    /// The lines of its fence in the repaired reply, then of those folded into it. None for an article.
    pub fences: Vec<RangeInclusive<usize>>,
}

impl Found {
    pub fn draft(&self, title: String) -> Draft {
        Draft::text(self.kind, title, &self.text)
    }
}

/// In the order of the reply.
pub fn detect(reply: &str, design: bool) -> Vec<Found> {
    let answer = think::answer(reply);
    let arena = Arena::new();
    let source = repair(answer).text;
    let root = markdown::parse(&arena, &source);
    let fences = fence::collect(root, &source);
    let mut kinds: Vec<_> = fences.iter().map(kind_of).collect();
    page::promote_lone_fragment(&fences, &mut kinds);
    let parts = page::assign_parts(&fences, &kinds);

    let mut folded = vec![false; fences.len()];
    parts.iter().flatten().for_each(|index| folded[*index] = true);
    let found: Vec<_> = (0..fences.len())
        .filter(|index| !folded[*index])
        .filter_map(|index| Some((index, kinds[index]?)))
        .take(ARTIFACTS_PER_REPLY)
        .map(|(index, kind)| {
            let kind = if design && kind == Kind::Html { Kind::Design } else { kind };
            from_fence(kind, &fences[index], &parts[index].iter().map(|part| &fences[*part]).collect::<Vec<_>>())
        })
        .collect();
    if found.is_empty() { article(root, answer).into_iter().collect() } else { found }
}

fn kind_of(fence: &Fence) -> Option<Kind> {
    let language = fence.language.as_deref();
    let markup = matches!(language, None | Some("html" | "xml" | "svg" | "text"));
    let long = fence.is_long();
    Some(match language {
        _ if fence.code.trim().is_empty() => return None,
        Some("design") => Kind::Design,
        _ if markup && page::is_document(&fence.code) => Kind::Html,
        _ if markup && page::is_svg(&fence.code, fence.closed) => Kind::Svg,
        Some("html") if long && page::shows_something(&fence.code) => Kind::Html,
        Some("mermaid") => Kind::Mermaid,
        Some("jsx" | "tsx") if title::component(&fence.code).is_some() => Kind::React,
        Some("javascript" | "typescript") if title::is_react(&fence.code) => Kind::React,
        Some("slides" | "marp") => Kind::Slides,
        Some("markdown") if long && fence.code.contains("\nmarp: true") => Kind::Slides,
        Some("markdown") if long => Kind::Markdown,
        _ if long && !fence.is_output() => Kind::Code,
        _ => return None,
    })
}

fn from_fence(kind: Kind, fence: &Fence, parts: &[&Fence]) -> Found {
    let all = || [fence].into_iter().chain(parts.iter().copied());
    Found {
        kind,
        title: title::of(kind, fence),
        text: Text {
            content: page::fold(&fence.code, parts),
            language: match kind {
                Kind::React if fence.is("typescript") => Some("tsx".into()),
                Kind::React if fence.is("javascript") => Some("jsx".into()),
                Kind::Code | Kind::React => fence.language.clone(),
                _ => Some(kind.facts().language.into()),
            },
            cut_off: all().any(|fence| !fence.closed),
        },
        body_key: body_key(&fence.code),
        fences: all().map(|fence| fence.lines.clone()).collect(),
    }
}

/// A long answer that opens like a document.
fn article(root: Node<'_>, answer: &str) -> Option<Found> {
    answer.chars().nth(ARTICLE_CHARS - 1)?;
    let is_title = |node: &Node| matches!(&node.data().value, NodeValue::Heading(heading) if heading.level <= 2);
    let is_rule = |node: &Node| matches!(node.data().value, NodeValue::ThematicBreak(_));
    let heading = root.children().filter(|node| !is_rule(node)).take(2).find(is_title)?;
    Some(Found {
        kind: Kind::Markdown,
        title: Title::given(&markdown::plain_text(heading)).unwrap_or_else(|| Title::guessed("Document")),
        text: Text { content: answer.to_owned(), language: Some("markdown".into()), cut_off: false },
        body_key: body_key(answer),
        fences: Vec::new(),
    })
}

fn body_key(body: &str) -> String {
    body.chars().take(BODY_KEY_CHARS).collect::<String>().trim().to_owned()
}

#[cfg(test)]
mod tests;
