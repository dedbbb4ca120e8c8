//! One page of a source, with a quote marked on it.

use std::ops::Range;

use crate::domain::text::escape_html;
use crate::server::source::pdf::{LaidOut, Placed, Rect};

/// The width of a letter of a monospaced font, as a share of its size.
const ADVANCE: f32 = 0.6;
/// A shorter line is more likely a heading, an item or a row.
const SHORTEST_FULL_LINE: usize = 36;

pub fn as_text(text: &str, marked: Range<usize>) -> String {
    if text.is_empty() {
        return "<p class=\"source-words hint\">This page has no text.</p>".into();
    }
    let [before, quoted, after] =
        [0..marked.start, marked.clone(), marked.end..text.len()].map(|part| escape_html(&text[part]));
    let quoted = if quoted.is_empty() { quoted } else { format!("<mark>{quoted}</mark>") };
    format!("<div class=\"source-words\" dir=\"auto\">{before}{quoted}{after}</div>")
}

/// A PDF's page with spaces for the line ends within its sentences, so that it fits any width. No byte moves.
pub fn reflowed(text: &str) -> String {
    let mut lines = text.split_inclusive('\n').peekable();
    let mut whole = String::with_capacity(text.len());
    while let Some(line) = lines.next() {
        let next = lines.peek().copied().unwrap_or_default();
        let goes_on = |words: &&str| {
            let is_open =
                words.ends_with(|c: char| c.is_lowercase() || c == ',') && next.starts_with(char::is_alphanumeric);
            words.len() >= SHORTEST_FULL_LINE && (is_open || next.starts_with(char::is_lowercase))
        };
        whole.extend(line.strip_suffix('\n').filter(goes_on).map_or([line, ""], |words| [words, " "]));
    }
    whole
}

/// Its picture, under unseen words that can be selected, found and read aloud. Lengths are shares of its width.
pub fn over_picture(
    LaidOut { page, size: (width, height), turn, lines }: &LaidOut,
    picture: &str,
    marked: Range<usize>,
) -> String {
    let scaled = |points: f32| points * 100.0 / width.max(1.0);
    let placed = |rect: Rect| {
        let [left, top, width, height] = [rect.left, rect.top, rect.width(), rect.height()].map(scaled);
        format!("left:{left:.2}cqw;top:{top:.2}cqw;width:{width:.2}cqw;height:{height:.2}cqw")
    };
    let (mut marks, mut words) = (String::new(), String::new());
    for (line, pieces) in lines {
        let quoted = pieces.iter().filter(|piece| piece.bytes.start < marked.end && piece.bytes.end > marked.start);
        if let Some((left, right)) =
            quoted.map(|piece| within(piece, &marked)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        {
            marks += &format!("<mark style=\"{}\"></mark>", placed(Rect { left, right, ..*line }));
        }
        words += &format!("<div style=\"{};font-size:{:.2}cqw\">", placed(*line), scaled(line.height()));
        for Placed { bytes, rect } in pieces {
            let (word, after) = (&page.text[bytes.clone()], page.text[bytes.end..].chars().next());
            let natural =
                word.chars().map(|c| unicode_width::UnicodeWidthChar::width(c).unwrap_or(0)).sum::<usize>().max(1);
            let stretch = rect.width() / (natural as f32 * ADVANCE * line.height().max(1.0));
            let gap = if after.is_none_or(char::is_whitespace) { " " } else { "" };
            let left = scaled(rect.left - line.left);
            words +=
                &format!("<span style=\"left:{left:.2}cqw;scale:{stretch:.2} 1\">{}{gap}</span>", escape_html(word));
        }
        words += "</div>";
    }
    let mut layers = format!("{marks}<div class=\"source-words\">{words}</div>");
    if let degrees @ 1.. = turn.degrees() {
        layers = format!(
            "<div style=\"position:absolute;inset:0;transform-origin:0 0;rotate:{degrees}deg;mix-blend-mode:multiply\">{layers}</div>"
        );
    }
    format!(
        "<div class=\"source-sheet\" style=\"aspect-ratio:{width}/{height}\"><img src=\"{picture}\" alt=\"\">{layers}</div>"
    )
}

/// The left and right of the marked part of a word, which in a script without spaces may be a whole line.
fn within(Placed { bytes, rect }: &Placed, marked: &Range<usize>) -> (f32, f32) {
    let at = |byte: usize| {
        let share = (byte.clamp(bytes.start, bytes.end) - bytes.start) as f32 / bytes.len().max(1) as f32;
        rect.left + rect.width() * share
    };
    (at(marked.start), at(marked.end))
}

#[test]
fn only_lines_that_end_within_a_sentence_are_joined() {
    let prose = "Slate roofs in the north of the county last\nWinters that no tile would, as 412 surveys\nshow.";
    let rest = "\nResults\nin brief\nNorth 1,204 1,311 1,420 1,533 1,610 1,702\nSouth 904\n\nend";
    assert_eq!(reflowed(&format!("{prose}{rest}")), prose.replace('\n', " ") + rest);
}
