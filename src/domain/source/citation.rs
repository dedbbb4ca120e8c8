//! `[Smith 2020](source:7#page=3 "exact words")` cites a source.

use std::borrow::Cow;
use std::collections::HashMap;

use comrak::nodes::{NodeLink, NodeValue};
use comrak::{Arena, Node};
use serde::{Deserialize, Serialize};

use super::{Source, shown};
use crate::domain::ids::SourceId;
use crate::domain::text::{markdown, one_line};

pub const SCHEME: &str = "source:";
pub const OPENING: &str = "](source:";
const QUOTE_MARKS: [char; 7] = ['"', '“', '”', '„', '«', '»', '\''];
/// How far the end of a citation is looked for.
pub const LONGEST_BYTES: usize = 4_000;

pub const WHAT_FOUND_MEANS: &str = "Tandem checks that the quoted words are there. That does not prove the claim.";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Citation {
    /// 0 where it is no number.
    pub source_id: SourceId,
    pub page: Option<i32>,
    pub quote: String,
    /// Words in quotation marks at it that `quote` lacks. They must be in the source too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shown: Vec<String>,
    /// The parts of that quotation that have gaps, which must hide no negation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gapped: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Found,
    /// In that source, on another page.
    Elsewhere,
    Missing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Check {
    pub status: Status,
    /// Where the words are.
    pub found_page: Option<i32>,
    /// The outcome, as a sentence.
    pub finding: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Checked {
    #[serde(flatten)]
    pub citation: Citation,
    #[serde(flatten)]
    pub check: Check,
}

impl Check {
    pub fn missing(finding: impl Into<String>) -> Self {
        Self { status: Status::Missing, found_page: None, finding: finding.into() }
    }

    pub fn of(citation: &Citation, source: &Source, found_page: Option<i32>) -> Self {
        let (name, unit) = (&source.name, source.kind.unit());
        let on = |page: i32| format!("{} {unit} {page}", if unit == "page" { "on" } else { "in" });
        let (status, finding) = match (found_page, citation.page) {
            _ if citation.quote.is_empty() => return Self::missing("It quotes no words, so nothing could be checked."),
            (None, _) => return Self::missing(format!("These words were not found in {name}.")),
            (Some(found), Some(cited)) if found != cited => {
                (Status::Elsewhere, format!("These words are {} of {name}, and not {}.", on(found), on(cited)))
            }
            (Some(found), _) => (Status::Found, format!("These words are {} of {name}.", on(found))),
        };
        Self { status, found_page, finding }
    }
}

impl Citation {
    pub fn new(source_id: SourceId, page: Option<i32>, quote: String) -> Self {
        Self { source_id, page, quote, shown: Vec::new(), gapped: Vec::new() }
    }

    fn of(link: &NodeLink) -> Option<Self> {
        let target = link.url.strip_prefix(SCHEME)?;
        let (id, place) = target.split_once(['#', '?']).unwrap_or((target, ""));
        // Of a range, such as `page=3-4`, the first.
        let page = place.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok());
        Some(Self::new(id.parse().unwrap_or(SourceId(0)), page, one_line(&link.title)))
    }

    fn at(node: Node<'_>) -> Option<Self> {
        let NodeValue::Link(link) = &node.data().value else { return None };
        let mut cited = Self::of(link)?;
        cited.answer_for(node);
        Some(cited)
    }

    /// For the quotation that a reader sees at this node.
    fn answer_for(&mut self, node: Node<'_>) {
        let shown::Beyond { runs, gapped } = shown::beyond(node, &self.quote);
        self.shown.extend(runs);
        self.gapped.extend(gapped);
    }

    pub fn markdown(&self, label: &str) -> String {
        let escaped = |c: char| "\"\\&|$".contains(c).then_some('\\').into_iter().chain([c]);
        let quote: String = self.quote.chars().flat_map(escaped).collect();
        // Or a citation among the quoted words would be mended as one.
        let quote = quote.replace(OPENING, &OPENING.replace('(', "\\("));
        let page = self.page.map(|page| format!("#page={page}")).unwrap_or_default();
        let label = markdown::literal(&label.replace('[', "(").replace(']', ")"));
        format!("[{label}]({SCHEME}{}{page} \"{quote}\")", self.source_id)
    }
}

/// The citations of a tree, by their nodes.
#[derive(Default)]
pub struct InTree(HashMap<usize, Citation>);

impl InTree {
    /// A footnote's only citation also answers for the quotations before that footnote's marks.
    pub fn within(root: Node<'_>) -> Self {
        let (mut cited, mut marks) = (Self::default(), HashMap::<String, Vec<Node>>::new());
        let is_mark = |node: Node| matches!(node.data().value, NodeValue::FootnoteReference(_));
        let mut footnotes = Vec::new();
        for node in root.descendants() {
            match &node.data().value {
                NodeValue::FootnoteReference(mark) if !node.previous_sibling().is_some_and(is_mark) => {
                    marks.entry(mark.name.clone()).or_default().push(node);
                }
                NodeValue::FootnoteDefinition(footnote) => footnotes.push((footnote.name.clone(), node)),
                _ => cited.0.extend(Citation::at(node).map(|citation| (Self::key(node), citation))),
            }
        }
        for (name, footnote) in footnotes {
            let keys: Vec<_> = footnote.descendants().map(Self::key).filter(|key| cited.0.contains_key(key)).collect();
            if let [only] = keys[..]
                && let Some(citation) = cited.0.get_mut(&only)
            {
                marks.get(&name).into_iter().flatten().for_each(|mark| citation.answer_for(mark));
            }
        }
        cited
    }

    pub fn at(&self, node: Node<'_>) -> Option<&Citation> {
        self.0.get(&Self::key(node))
    }

    fn key(node: Node<'_>) -> usize {
        std::ptr::from_ref(node).addr()
    }
}

/// Those that a reader of the text sees, in order.
pub fn all(text: &str) -> Vec<Citation> {
    if !text.contains(SCHEME) {
        return Vec::new();
    }
    let arena = Arena::new();
    let root = markdown::parse(&arena, text);
    let cited = InTree::within(root);
    root.descendants().filter_map(|node| cited.at(node).cloned()).collect()
}

/// With those in its fences of markdown, which become artifacts.
pub fn in_reply(text: &str) -> Vec<Citation> {
    if !text.contains(SCHEME) {
        return Vec::new();
    }
    let arena = Arena::new();
    let root = markdown::parse(&arena, text);
    let cited = InTree::within(root);
    let within = |node: Node| match &node.data().value {
        NodeValue::CodeBlock(code) if matches!(code.info.split(' ').next(), Some("md" | "markdown")) => {
            all(&code.literal)
        }
        _ => Vec::from_iter(cited.at(node).cloned()),
    };
    root.descendants().flat_map(within).collect()
}

/// Models leave quotation marks and bars bare inside the quote, curl the marks around it, or leave out the space.
/// The citation would then be no link, and go unchecked. One that is well formed stays as it is.
pub fn mended(text: &str) -> Cow<'_, str> {
    let Some(first) = text.find(OPENING) else { return text.into() };
    let mut whole = text[..first].to_owned();
    for part in text[first..].split(OPENING).skip(1) {
        whole += OPENING;
        match mended_end(part) {
            Some((end, rest)) => whole.extend([&end, rest]),
            None => whole += part,
        }
    }
    whole.into()
}

/// From its target to its closing bracket, and the text after that.
fn mended_end(part: &str) -> Option<(String, &str)> {
    let line = part[..part.floor_char_boundary(LONGEST_BYTES)].lines().next()?;
    let (target, rest) = line.split_at(line.find(|c: char| c == ' ' || c == ')' || QUOTE_MARKS.contains(&c))?);
    let opener = rest.trim_start().chars().next().filter(|c| QUOTE_MARKS.contains(c))?;
    let inside = &rest.trim_start()[opener.len_utf8()..];
    let closers: &[char] = if opener == '\'' { &['\''] } else { &QUOTE_MARKS[..6] };
    let is_closer = |&(at, mark): &(usize, &str)| {
        !is_escaped(&inside[..at]) && inside[at + mark.len()..].trim_start().starts_with(')')
    };
    let mut ends = inside.match_indices(closers).filter(is_closer);
    // In `the Company ("Acme") shall`, the first end closes an inner mark.
    let is_paired =
        |end: usize| inside[..end].match_indices('"').filter(|(at, _)| !is_escaped(&inside[..*at])).count() % 2 == 0;
    let mut own = ends.clone().filter(|(_, mark)| mark.starts_with(opener));
    let (at, closer) =
        own.clone().take(8).find(|(at, _)| is_paired(*at)).or_else(|| own.next()).or_else(|| ends.next())?;
    let quote = &inside[..at];
    let is_bare = |mark: char, at: usize| quote[at..].starts_with(mark) && !is_escaped(&quote[..at]);
    let is_sound = opener.is_ascii() && closer.starts_with(opener) && rest.starts_with(' ');
    // A bar would end a table's cell, and a dollar sign a formula that a price before the citation opens.
    let would_end = |at| is_bare('|', at) || is_bare('$', at);
    if is_sound && !quote.char_indices().any(|(at, _)| is_bare(opener, at) || would_end(at)) {
        return None;
    }
    let escaped = |(at, c): (usize, char)| (is_bare('"', at) || would_end(at)).then_some('\\').into_iter().chain([c]);
    let quote: String = quote.char_indices().flat_map(escaped).collect();
    let after = inside[at + closer.len()..].trim_start();
    Some((format!("{target} \"{quote}\""), &part[line.len() - after.len()..]))
}

fn is_escaped(before: &str) -> bool {
    before.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str) -> Vec<(i64, Option<i32>, String)> {
        all(text).into_iter().map(|cited| (cited.source_id.0, cited.page, cited.quote)).collect()
    }

    #[test]
    fn citations_are_read_as_models_write_them() {
        for (written, page, quote) in [
            (r#"[a](source:7#page=3 "plain words")"#, Some(3), "plain words"),
            (r#"[a](source:7#page=3 "he said "no" to it")"#, Some(3), r#"he said "no" to it"#),
            (r#"[a](source:7#page=3 "the “Act” (“Law”) says")"#, Some(3), "the “Act” (“Law”) says"),
            (r#"[a](source:7#page=3 "the Company ("Acme") shall pay")"#, Some(3), r#"the Company ("Acme") shall pay"#),
            ("[a](source:7#page=3 “curly”)", Some(3), "curly"),
            (r#"[a](source:7#page=3"no space")"#, Some(3), "no space"),
            ("[a](source:7#page=3-4 'it's so')", Some(3), "it's so"),
            (r#"[a](source:7 "from $5 to $6")"#, None, "from $5 to $6"),
            ("[a](source:7#p=3)", Some(3), ""),
            ("[a][1]\n\n[1]: source:7#page=3 \"defined\"", Some(3), "defined"),
            ("| k |\n|---|\n| [a](source:7#page=3 \"x | y\") |", Some(3), "x | y"),
        ] {
            assert_eq!(read(written), [(7, page, quote.into())], "{written}");
        }
        assert_eq!(read(r#"`[a](source:7 "in code")` [b](source:paper "x")"#), [(0, None, "x".into())]);
    }

    proptest! {
        #![proptest_config(crate::domain::testing::seeded(200))]

        #[test]
        fn any_quote_comes_back_as_it_was_written(quote in r#"[a-c"'“”()\[\]\\&|*$; ]{1,24}"#) {
            let citation = Citation::new(SourceId(7), Some(2), one_line(&quote));
            let text = format!("Before {} after.", citation.markdown("A [b]"));
            prop_assert_eq!(mended(&text), &*text);
            prop_assert_eq!(all(&text), [citation]);
        }
    }
}
