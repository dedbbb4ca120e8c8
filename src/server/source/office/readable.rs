//! A copy of a Word file without what pandoc would misread.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use regex::Captures;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::clauses::{self, Numbered};
use super::hidden;
use super::package::Package;
use super::pictures::with_crops_as_titles;
use crate::domain::limits;

const TEXTS: [&str; 3] = ["word/document.xml", "word/footnotes.xml", "word/endnotes.xml"];

macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("it is valid"));
        &*PATTERN
    }};
}
pub(super) use pattern;

/// Says what the copy lacks. It has the numbers of headings only `with_headings`.
pub fn copy(from: &Path, to: &Path, with_headings: bool) -> ZipResult<BTreeSet<&'static str>> {
    let (mut original, mut copy) = (ZipArchive::new(File::open(from)?)?, ZipWriter::new(File::create(to)?));
    let [styles, numbering] = ["word/styles.xml", "word/numbering.xml"].map(|name| Package::open(from).text(name));
    let (hiding, mut lacks) = (hidden::styles(&styles), BTreeSet::new());
    for nth in 0..original.len() {
        let part = original.by_index(nth)?;
        let name = part.name()?.into_owned();
        if TEXTS.contains(&&*name) && part.size() <= limits::SOURCE.bytes as u64 {
            let (size, mut xml) = (part.size(), String::new());
            part.take(size).read_to_string(&mut xml)?;
            let steps = [as_it_is_seen, as_accepted, with_signs, with_answers, with_late_rows, with_crops_as_titles];
            let xml = without_earlier_looks(&xml);
            let seen = hidden::left_out(&xml, &hiding);
            lacks.extend((seen.len() < xml.len()).then_some("Hidden text was left out."));
            let xml = steps.iter().fold(seen, |xml, step| step(&xml));
            let Numbered { xml, lacks_headings } = clauses::written(&xml, &styles, &numbering, with_headings)
                .unwrap_or(Numbered { xml, lacks_headings: false });
            lacks.extend(lacks_headings.then_some("The numbers of headings were left out."));
            copy.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
            copy.write_all(xml.as_bytes())?;
        } else {
            copy.raw_copy_file(part)?;
        }
    }
    copy.finish().map(|_| lacks)
}

/// Less the innermost elements with this tag that are `gone`.
pub fn without(xml: &str, tag: &str, is_gone: impl Fn(&str) -> bool) -> String {
    let (bare, longer, end) = (format!("<{tag}>"), format!("<{tag} "), format!("</{tag}>"));
    let left = xml.split_inclusive(&end).map(|piece| {
        let start = piece.rfind(&bare).max(piece.rfind(&longer)).filter(|_| piece.ends_with(&end));
        start.filter(|start| is_gone(&piece[*start..])).map_or(piece, |start| &piece[..start])
    });
    left.collect()
}

/// A tracked change keeps the style that the text had before, which may have hidden it.
fn without_earlier_looks(xml: &str) -> String {
    without(&without(xml, "w:pPrChange", |_| true), "w:rPrChange", |_| true)
}

/// Pandoc drops the words of a simple field, such as a caption's number. It also hands the captions that
/// count tables to the tables in turn, whichever they stand beside.
fn as_it_is_seen(xml: &str) -> String {
    pattern!(r"</?w:fldSimple\b[^>]*>").replace_all(xml, "").replace("SEQ Table", "SEQ T")
}

/// Pandoc counts a list's item that was deleted, and knows no tracked changes in a formula.
fn as_accepted(xml: &str) -> String {
    let removed = pattern!(r"(?s)<w:del [^>]*[^/]>.*?</w:del>|<w:moveFrom [^>]*[^/]>.*?</w:moveFrom>");
    let is_deleted = |paragraph: &str| {
        pattern!(r"<w:(del|moveFrom) [^>]*/>").is_match(paragraph)
            && !pattern!("</w:t>|</m:t>|<w:(drawing|pict|object|fldChar|sym)")
                .is_match(&removed.replace_all(paragraph, ""))
    };
    let formula = |found: &Captures| {
        pattern!("</?w:ins( [^>]*)?>").replace_all(&removed.replace_all(&found[0], ""), "").into_owned()
    };
    pattern!(r"(?s)<m:oMath>.*?</m:oMath>").replace_all(&without(xml, "w:p", is_deleted), formula).into()
}

/// Pandoc drops ticks and arrows of the Wingdings fonts, Word's emoji, and a word that has its reading above it.
fn with_signs(xml: &str) -> String {
    let sign = |found: &Captures| match (&found[1], &found[2]) {
        ("Wingdings", "FC") | ("Wingdings 2", "50") => "<w:t>✓</w:t>",
        ("Wingdings", "FB") | ("Wingdings 2", "4F") => "<w:t>✗</w:t>",
        ("Wingdings", "FE") | ("Wingdings 2", "52") => "<w:t>☑</w:t>",
        ("Wingdings", "FD") => "<w:t>☒</w:t>",
        ("Wingdings", "A8" | "6F" | "71") | ("Wingdings 2", "A3") => "<w:t>☐</w:t>",
        ("Wingdings", "E0" | "E8") => "<w:t>→</w:t>",
        ("Wingdings", "DF" | "E7") => "<w:t>←</w:t>",
        ("Wingdings", "4A") => "<w:t>☺</w:t>",
        _ => "<w:t>\u{fffd}</w:t>",
    };
    let xml = pattern!(r#"<w:sym w:font="(W(?:ing|eb)dings[^"]*)" w:char="[F0]0(..)" ?/>"#).replace_all(xml, sign);
    let emoji = pattern!(concat!(
        r#"<mc:AlternateContent[^>]*><mc:Choice Requires="w16se"><w16se:symEx [^>]*/></mc:Choice>"#,
        "<mc:Fallback>(<w:t>[^<]*</w:t>)</mc:Fallback></mc:AlternateContent>"
    ));
    let ruby = pattern!(r"(?s)<w:ruby>.*?<w:rubyBase>(.*?)</w:rubyBase></w:ruby>");
    ruby.replace_all(&emoji.replace_all(&xml, "$1"), "</w:r>${1}<w:r>").into()
}

/// What is ticked or chosen in a form is not among the file's words.
fn with_answers(xml: &str) -> String {
    let answered = |found: &Captures| {
        let field = &found[0];
        let values = |tag: &str| -> Vec<&str> {
            field.split(&format!("<w:{tag} w:val=\"")).skip(1).filter_map(|rest| rest.split('"').next()).collect()
        };
        let chosen = ["checked", "result", "default"].into_iter().flat_map(values).next().unwrap_or("0");
        let shown = match field.contains("<w:checkBox") {
            true if field.contains("<w:checked/>") || matches!(chosen, "1" | "true") => "☒",
            true => "☐",
            false => values("listEntry").get(chosen.parse::<usize>().unwrap_or(0)).copied().unwrap_or_default(),
        };
        format!("<w:t>{shown}</w:t></w:r><w:r>{field}")
    };
    pattern!(r"(?s)<w:fldChar [^>]*[^/]><w:ffData>.*?</w:ffData>").replace_all(xml, answered).into()
}

/// A row that starts at a later column would slide to the left.
fn with_late_rows(xml: &str) -> String {
    let empty_cell = r#"${2}<w:tc><w:tcPr><w:gridSpan w:val="${1}"/></w:tcPr><w:p/></w:tc>"#;
    pattern!(r#"(?s)<w:gridBefore w:val="([1-9][0-9]?)" ?/>(.*?</w:trPr>)"#).replace_all(xml, empty_cell).into()
}
