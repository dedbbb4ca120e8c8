//! Finds what a reply holds that is meant to be kept, edited or run.
//! A pure function of the reply and the Design-mode flag; `docs/artifacts.md` has the rules.

mod app;
pub mod cards;
mod fence;
mod page;
pub mod revision;
mod title;

use std::ops::RangeInclusive;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node};

pub use fence::Fence;
pub use title::{Title, component};

use revision::Revision;

use super::kind::{Kind, Text};
use super::{Artifact, Draft};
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
    /// Its own, then those that were joined to it. None for an article.
    pub fences: Vec<Placed>,
}

/// A fence in the repaired reply.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    pub lines: RangeInclusive<usize>,
    pub body_key: String,
    /// Of its file.
    pub name: Option<String>,
}

impl Placed {
    fn of(fence: &Fence) -> Self {
        Self { lines: fence.lines.clone(), body_key: body_key(&fence.code), name: title::file_name(fence) }
    }
}

/// What a reply holds, before it is compared with what its chat has.
pub struct Findings {
    pub found: Vec<Found>,
    files: Vec<app::Offered>,
    /// The fences that say that they are only a part of a file.
    parts: Vec<Placed>,
}

pub struct Matched {
    /// Each with the earlier artifact that it revises, in the order of the reply.
    pub found: Vec<(Found, Option<Revision>)>,
    /// The files of an earlier app that the reply has only in part, and so does not change.
    pub excerpts: Vec<String>,
}

impl Findings {
    pub fn is_empty(&self) -> bool {
        self.found.is_empty() && self.files.is_empty() && self.parts.is_empty()
    }

    /// Whether it may give something that runs in the frame.
    pub fn may_run(&self) -> bool {
        !self.files.is_empty() || self.found.iter().any(|found| found.kind.is_framed())
    }

    /// `earlier` is newest first.
    pub fn against(mut self, earlier: &[Artifact], turn_index: i32) -> Matched {
        let updates = app::updates(&mut self.found, self.files, earlier);
        self.parts.retain(|part| updates.iter().all(|(update, _)| !update.fences.contains(part)));
        let mut excerpts = app::excerpts(&mut self.found, &self.parts, earlier);
        let is_free = |revision: &Revision| updates.iter().all(|(_, update)| update.index != revision.index);
        let revisions = revision::match_revisions(&self.found, earlier, turn_index);
        let mut all: Vec<_> =
            self.found.into_iter().zip(revisions.into_iter().map(|one| one.filter(is_free))).collect();
        for (found, revision) in all.iter_mut().filter_map(|(found, revision)| Some((found, revision.as_mut()?))) {
            let whole = app::mend_excerpts(found, revision, &earlier[revision.index], &self.parts);
            excerpts.retain(|path| !whole.contains(path));
        }
        all.extend(updates.into_iter().map(|(found, revision)| (found, Some(revision))));
        all.sort_by_key(|(found, _)| found.fences.first().map(|first| *first.lines.start()));
        Matched { found: all, excerpts }
    }
}

impl Found {
    pub fn draft(&self, title: String) -> Draft {
        Draft::text(self.kind, title, &self.text)
    }
}

/// In the order of the reply.
pub fn detect(reply: &str, design: bool) -> Vec<Found> {
    findings(reply, design).found
}

pub fn findings(reply: &str, design: bool) -> Findings {
    let answer = think::answer(reply);
    let arena = Arena::new();
    let source = repair(answer).text;
    let root = markdown::parse(&arena, &source);
    let fences = fence::collect(root, &source);
    let mut kinds: Vec<_> = fences.iter().map(kind_of).collect();
    page::promote_lone_fragment(&fences, &mut kinds);
    let files = app::offered(&fences, &kinds);
    let apps = app::joined(&files, &kinds);
    let in_mode = |kind| if design && kind == Kind::Html { Kind::Design } else { kind };
    let mut found: Vec<_> =
        apps.iter().filter_map(|app| from_files(app, &fences, |nth| kinds[nth].map(in_mode))).collect();

    let mut is_taken = vec![false; fences.len()];
    apps.iter().flatten().for_each(|file| (is_taken[file.fence], kinds[file.fence]) = (true, None));
    let parts = page::assign_parts(&fences, &kinds);
    parts.iter().flatten().for_each(|index| is_taken[*index] = true);
    let alone = (0..fences.len()).filter(|index| !is_taken[*index]).filter_map(|index| Some((index, kinds[index]?)));
    found.extend(alone.take(ARTIFACTS_PER_REPLY).map(|(index, kind)| {
        from_fence(in_mode(kind), &fences[index], &parts[index].iter().map(|part| &fences[*part]).collect::<Vec<_>>())
    }));
    found.sort_by_key(|found| *found.fences[0].lines.start());
    found.truncate(ARTIFACTS_PER_REPLY);
    found.extend(found.is_empty().then(|| article(root, answer)).flatten());
    let is_part = |fence: &&Fence| {
        (title::is_addition(fence) && !page::is_document(&fence.code)) || revision::elisions(&fence.code) > 0
    };
    let parts = fences.iter().filter(is_part).map(Placed::of).filter(|part| part.name.is_some());
    Findings { found, files, parts: parts.take(ARTIFACTS_PER_REPLY).collect() }
}

/// It goes by its page or its first component, and not by a script that only mounts that.
fn from_files(app: &[&app::Offered], fences: &[Fence], kind_of: impl Fn(usize) -> Option<Kind>) -> Option<Found> {
    let of_an_app = |file: &&app::Offered| Some((file.fence, kind_of(file.fence).filter(|kind| kind.is_app())?));
    let (main, kind) = app.iter().find_map(of_an_app)?;
    let mut found = from_fence(kind, &fences[main], &[]);
    found.fences.extend(app.iter().filter(|file| file.fence != main).map(|file| file.placed.clone()));
    if kind == Kind::React {
        found.title = title::of_app(app.iter().map(|file| &*file.file.text));
    }
    Some(Found { text: app::text(app, found.text.language), ..found })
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
        fences: all().map(Placed::of).collect(),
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
