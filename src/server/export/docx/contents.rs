//! Headings, and their table of contents. Its entries are written out, and the reader's program fills in their pages.

use comrak::Node;
use serde_json::{Value, json};

use super::comments::unmarked;
use super::{Tree, direction, gap, paragraph, raw, styled};
use crate::domain::error::AppResult;
use crate::domain::text::markdown::plain_text;
use crate::server::export::package::for_office;
use crate::server::export::pandoc::{no_attributes, tag, words};

const LEVELS: u8 = 3;

impl<'a> Tree<'a> {
    pub(super) fn heading(&mut self, node: Node<'a>, level: u8, depth: usize) -> AppResult<Value> {
        let mut inlines = self.inlines(node, depth)?;
        if !self.in_note {
            // Above the ids that pandoc gives.
            let id = 1_000_000 + self.headings.len();
            self.headings.push((level, unmarked(&plain_text(node))));
            let bookmark =
                format!("<w:bookmarkStart w:id=\"{id}\" w:name=\"_Toc{id}\"/><w:bookmarkEnd w:id=\"{id}\"/>");
            inlines.insert(0, raw("RawInline", &bookmark));
        }
        Ok(tag("Header", json!([level, no_attributes(), inlines])))
    }

    /// Whether the first heading is the only one of its level, and above all others.
    pub(super) fn has_title(&self) -> bool {
        self.headings.split_first().is_some_and(|(first, others)| others.iter().all(|other| other.0 > first.0))
    }

    pub(super) fn contents(&self, below_title: bool) -> Vec<Value> {
        let mut listed: Vec<_> = (1_000_000..).zip(&self.headings).skip(usize::from(below_title)).collect();
        let top = listed.iter().map(|(_, heading)| heading.0).min().unwrap_or(1);
        listed.retain(|(_, heading)| heading.0 < top + LEVELS);
        let mark = |kind: &str| format!("<w:r><w:fldChar w:fldCharType=\"{kind}\"/></w:r>");
        let field = |code: &str| {
            let begin = "<w:r><w:fldChar w:fldCharType=\"begin\" w:dirty=\"true\"/></w:r>";
            format!("{begin}<w:r><w:instrText xml:space=\"preserve\"> {code} </w:instrText></w:r>{}", mark("separate"))
        };
        let entry = |(nth, (id, (level, text))): (usize, &(usize, &(u8, String)))| {
            let opening = if nth == 0 {
                for_word(&field(&format!("TOC \\o \"{top}-{}\" \\h \\z", top + LEVELS - 1)))
            } else {
                String::new()
            };
            let page = format!("<w:r><w:tab/></w:r>{}{}", field(&format!("PAGEREF _Toc{id} \\h")), mark("end"));
            let closing = if nth + 1 == listed.len() { for_word(&mark("end")) } else { String::new() };
            let inlines = [raw("RawInline", &format!("{opening}<w:hyperlink w:anchor=\"_Toc{id}\">"))].into_iter();
            let inlines =
                inlines.chain(words(text)).chain([raw("RawInline", &format!("{page}</w:hyperlink>{closing}"))]);
            let line = styled(&format!("toc {}", level - top + 1), vec![paragraph(inlines.collect())]);
            direction::running("Div", direction::is_rtl(text), vec![line])
        };
        let name = Some(self.language.contents).filter(|name| !name.is_empty() && !listed.is_empty());
        let name = name.map(|name| {
            direction::running(
                "Div",
                direction::is_rtl(name),
                vec![styled("TOC Heading", vec![paragraph(words(name))])],
            )
        });
        name.into_iter().chain(listed.iter().enumerate().map(entry)).chain((!listed.is_empty()).then(gap)).collect()
    }
}

/// LibreOffice leaves the page numbers within a table of contents empty, so it is shown the entries alone.
fn for_word(runs: &str) -> String {
    for_office("xmlns:w15=\"http://schemas.microsoft.com/office/word/2012/wordml\" Requires=\"w15\"", runs, "")
}
