//! Checked citations: as links to their pages in the app, and as footnotes wherever a text leaves it.

use std::borrow::Cow;
use std::collections::HashMap;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node};

use super::Numbers;
use crate::domain::document::splice::{self, Splice};
use crate::domain::ids::ThreadId;
use crate::domain::limits::CHECKED_CITATIONS;
use crate::domain::source::Source;
use crate::domain::source::citation::{self, Check, Citation, InTree, Status};
use crate::domain::text::markdown::{self, Places, literal};
use crate::domain::text::{escape_html, shorten};

const NOT_FOUND: &str = "not found";

#[derive(Clone)]
pub struct Outcome {
    pub check: Check,
    /// Unless the chat lacks it.
    pub source: Option<Source>,
    /// That of the section in which the words are.
    pub heading: String,
    /// Words that the text quotes at the citation, and that are not where its own quote is.
    pub misquoted: Option<String>,
}

impl Outcome {
    pub fn missing(finding: impl Into<String>) -> Self {
        Self { check: Check::missing(finding), source: None, heading: String::new(), misquoted: None }
    }
}

/// The default knows no chat, and shows citations as unchecked.
#[derive(Default)]
pub struct Citations {
    pub thread: Option<ThreadId>,
    pub outcomes: HashMap<Citation, Outcome>,
    /// The cells that the same text cites.
    pub numbers: Numbers,
}

impl Citations {
    pub fn outcome(&self, citation: &Citation) -> Cow<'_, Outcome> {
        // A slide or an export may have set the text before it in another way.
        let is_alike = |other: &Citation| {
            (other.source_id, other.page, &other.quote) == (citation.source_id, citation.page, &citation.quote)
        };
        let alike = || {
            let alike = self.outcomes.iter().filter(|(other, _)| is_alike(other)).map(|(_, outcome)| outcome);
            alike.max_by_key(|outcome| &outcome.misquoted)
        };
        self.outcomes.get(citation).or_else(alike).map(Cow::Borrowed).unwrap_or_else(|| {
            let finding = match self.outcomes.len() >= CHECKED_CITATIONS {
                true => format!("It was not checked: only the first {CHECKED_CITATIONS} citations of a text are."),
                false => "It could not be checked.".into(),
            };
            Cow::Owned(Outcome::missing(finding))
        })
    }

    /// What stands before a citation's words, and after them.
    pub(super) fn tags(&self, thread: ThreadId, citation: &Citation) -> [String; 2] {
        let Outcome { check, source, .. } = &*self.outcome(citation);
        let place = source.as_ref().zip(check.found_page).map(|(source, page)| source.kind.short_place(page));
        let mark = match (check.status, place) {
            (Status::Found, Some(place)) => place,
            (Status::Elsewhere, Some(place)) => format!("found at {place}"),
            _ => NOT_FOUND.into(),
        };
        let json = serde_json::json!(citation).to_string();
        let query = url::form_urlencoded::byte_serialize(json.as_bytes()).collect::<String>().replace('+', "%20");
        let words = (!citation.quote.is_empty()).then(|| format!("“{}”\n", shorten(&citation.quote, 300)));
        let opening = format!(
            "<a class=\"citation {}\" href=\"/c/{thread}?cite={query}\" data-citation=\"{}\" title=\"{}\">",
            <&str>::from(check.status),
            escape_html(&json),
            escape_html(&(words.unwrap_or_default() + &check.finding))
        );
        [opening, format!("<span class=\"citation-mark\">{mark}</span></a>")]
    }

    /// With the page on which the words really are.
    fn note(&self, citation: &Citation, quote_chars: usize) -> String {
        let Outcome { check, source, heading, misquoted } = &*self.outcome(citation);
        let quote = misquoted.as_ref().unwrap_or(&citation.quote);
        let mut note = source.as_ref().map_or("Unknown source".into(), |source| literal(&source.name));
        if let Some((source, page)) = source.as_ref().zip(check.found_page.or(citation.page)) {
            note += &format!(", {}", source.kind.short_place(page));
        }
        if !heading.is_empty() {
            note += &format!(" ({})", literal(heading));
        }
        note +=
            &if quote.is_empty() { ".".into() } else { format!(": “{}”", literal(&shorten(quote, quote_chars))) };
        match (check.status, source) {
            (Status::Missing, Some(_)) if !quote.is_empty() => note + " **These words were not found there.**",
            (Status::Missing, _) => note + " **This could not be checked.**",
            _ => note,
        }
    }

    /// The text as it leaves the app: its live numbers plain, and a footnote for each citation. One that is in a
    /// footnote already is written out there.
    pub fn as_footnotes<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let text = self.numbers.as_plain(text);
        if !text.contains(citation::SCHEME) {
            return text;
        }
        let (body, notes) = self.noted(&text, false, usize::MAX);
        let notes: String = notes.iter().map(|(label, note)| format!("[^{label}]: {note}\n\n")).collect();
        let whole = if notes.is_empty() { body } else { format!("{}\n\n{notes}", markdown::closed(body.trim_end())) };
        (whole.trim_end().to_owned() + "\n").into()
    }

    /// The same for a place that has no footnotes.
    pub(super) fn written_out(&self, text: &str) -> String {
        let (body, notes) = self.noted(&self.numbers.as_plain(text), false, usize::MAX);
        notes.iter().fold(body, |body, (label, note)| body.replace(&format!("[^{label}]"), &format!(" ({note})")))
    }

    /// The text with a footnote's mark after each citation, and each mark's label and note.
    pub(super) fn noted(&self, text: &str, stay_links: bool, quote_chars: usize) -> (String, Vec<(String, String)>) {
        let (text, arena) = (citation::mended(text).into_owned(), Arena::new());
        let (root, places) = (markdown::parse_for_places(&arena, &text), Places::new(&text));
        let prefix = (0..).map(|nth| format!("cite{nth}-")).find(|prefix| !text.contains(prefix)).unwrap_or_default();
        let (mut splices, mut notes) = (Vec::new(), Vec::new());
        let cited = InTree::within(root);
        for (node, citation) in root.descendants().filter_map(|node| Some((node, cited.at(node)?))) {
            let Some((opening, ending)) = marks(node, &places, &text) else { continue };
            let is_missing = self.outcome(citation).check.status == Status::Missing;
            let mut mark = if is_missing { format!(" (quote {NOT_FOUND})") } else { String::new() };
            let (label, note) = (format!("{prefix}{}", notes.len() + 1), self.note(citation, quote_chars));
            if node.ancestors().any(|outer| matches!(outer.data().value, NodeValue::FootnoteDefinition(_))) {
                mark += &format!(" ({note})");
            } else {
                // A bracket or a colon after it would make it a link or a definition.
                let guard = if text[ending.end..].starts_with(['(', ':']) { "\\" } else { "" };
                mark += &format!("[^{label}]{guard}");
                notes.push((label, note));
            }
            match stay_links {
                true => splices.push(Splice::new(ending.end..ending.end, mark)),
                false => splices.extend([Splice::new(opening, ""), Splice::new(ending, mark)]),
            }
        }
        splices.sort_by_key(|splice| splice.at);
        splice::apply(&text, &splices).map_or_else(|| (text.clone(), Vec::new()), |body| (body, notes))
    }
}

/// The bytes of a link before its words, and after them.
fn marks(link: Node<'_>, places: &Places, text: &str) -> Option<(std::ops::Range<usize>, std::ops::Range<usize>)> {
    let whole = places.of(link);
    let written =
        text.get(whole.clone()).filter(|written| written.starts_with('[') && written.ends_with([')', ']']))?;
    let words_end = link.last_child().map_or(whole.start + 1, |last| places.of(last).end);
    let ending = words_end + written.get(words_end.checked_sub(whole.start)?..)?.find(']')?;
    Some((whole.start..whole.start + 1, ending..whole.end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::ids::SourceId;
    use crate::domain::source::SourceKind;

    fn footnoted(text: &str) -> String {
        let source = Source {
            id: SourceId(7),
            name: "A.pdf".into(),
            kind: SourceKind::Pdf,
            pages: 9,
            warnings: Vec::new(),
            of_project: false,
        };
        let outcome = |citation: Citation| {
            let check = Check::of(&citation, &source, (citation.quote != "made up").then_some(3));
            (citation, Outcome { check, source: Some(source.clone()), heading: String::new(), misquoted: None })
        };
        let outcomes = citation::all(text).into_iter().map(outcome).collect();
        Citations { outcomes, ..Citations::default() }.as_footnotes(text).into()
    }

    #[test]
    fn a_citation_becomes_a_footnote_wherever_it_stands() {
        let link = r#"[Ü **b**](source:7#page=2 "x | "y" [z]")"#;
        for around in [
            "é @.",
            "# @",
            "> - é\n>   é @ é",
            "| é | k |\n|---|---|\n| a \\| b @ | c |",
            "1. a\r\n\r\n   b\r\n     @ é",
            "**é @** `[a](source:7 \"code\")`",
        ] {
            let expected =
                around.replace('@', "Ü **b**[^cite0-1]") + "\n\n[^cite0-1]: A.pdf, p. 3: “x \\| \"y\" \\[z\\]”\n";
            assert_eq!(footnoted(&around.replace('@', link)), expected);
        }
        assert_eq!(
            footnoted("> [a\n> b](source:7 \"x\n> y\") c"),
            "> a\n> b[^cite0-1] c\n\n[^cite0-1]: A.pdf, p. 3: “x y”\n"
        );
    }

    #[test]
    fn one_that_is_missing_says_so_and_one_in_a_footnote_stays_there() {
        assert_eq!(
            footnoted("[A](source:7#page=2 \"made up\"): so.[^n]\n\n[^n]: See [B](source:7 \"x\")."),
            "A (quote not found)[^cite0-1]\\: so.[^n]\n\n[^n]: See B (A.pdf, p. 3: “x”).\n\n\
             [^cite0-1]: A.pdf, p. 2: “made up” **These words were not found there.**\n"
        );
    }
}
