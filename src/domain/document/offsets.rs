//! Between our offsets, which are bytes, and the editor's, which count UTF-16 units and CRLF as one.

use serde::{Deserialize, Serialize};

use super::splice::Splice;
use super::typing::Other;
use super::{diff, with_line_feeds};

/// A splice as the editor has it. Its lines end in LF.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub from: usize,
    pub to: usize,
    pub insert: String,
}

/// What was typed in the editor, as splices of the text behind it, with that text's line ends.
pub fn splices_of(changes: Vec<Change>, text: &str) -> Vec<Splice> {
    let mut offset = byte_offsets(text);
    let splice = |Change { from, to, insert }| {
        let has_crlf = insert.contains('\n') && text.contains("\r\n");
        Splice::new(offset(from)..offset(to), if has_crlf { insert.replace('\n', "\r\n") } else { insert })
    };
    changes.into_iter().map(splice).collect()
}

/// What the editor is to do about another's change.
#[derive(Serialize)]
pub struct Update {
    pub changes: Vec<Change>,
    pub selection: Ends,
}

/// Of a selection, in the editor's offsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ends {
    pub anchor: usize,
    pub head: usize,
}

impl Update {
    /// `before` is the text behind the editor. The selection goes with its block if that has moved.
    pub fn of(before: &str, other: &Other, selection: Ends) -> Self {
        if before.contains('\r') || other.text.contains('\r') {
            let other = Other { text: with_line_feeds(&other.text), typed: None };
            return Self::of(&with_line_feeds(before), &other, selection);
        }
        let Ends { anchor, head } = selection;
        let (mapping, mut in_bytes) = (other.mapping(before), byte_offsets(before));
        let (from, to) = (in_bytes(anchor.min(head)), in_bytes(anchor.max(head)));
        let starts_a_line = before[..from].ends_with('\n') && !before[from..].starts_with('\n');
        let range = match from == to {
            true if starts_a_line => mapping.before_next(from)..mapping.before_next(from),
            true => mapping.after_previous(from)..mapping.after_previous(from),
            false => mapping.range(from..to),
        };
        let mut in_new = editor_offsets(&other.text);
        let (from, to) = (in_new(range.start), in_new(range.end));
        let selection = if anchor <= head { Ends { anchor: from, head: to } } else { Ends { anchor: to, head: from } };

        let mut in_old = editor_offsets(before);
        let splices = other.typed.clone().unwrap_or_else(|| diff::splices(before, &other.text));
        let change =
            |splice: Splice| Change { from: in_old(splice.at), to: in_old(splice.end()), insert: splice.insert };
        Self { changes: splices.into_iter().map(change).collect(), selection }
    }
}

/// Quickest for ascending offsets.
pub fn editor_offsets(text: &str) -> impl FnMut(usize) -> usize {
    let (mut bytes, mut units) = (0, 0);
    move |at| {
        let at = text.floor_char_boundary(at);
        if at < bytes {
            units -= units_in(text, at, bytes);
        } else {
            units += units_in(text, bytes, at);
        }
        bytes = at;
        units
    }
}

fn units_in(text: &str, from: usize, to: usize) -> usize {
    (from..to).map(|at| width(text.as_bytes(), at)).sum()
}

/// A character counts at its first byte, and CRLF at its last.
fn width(text: &[u8], at: usize) -> usize {
    match text[at] {
        b'\r' if text.get(at + 1) == Some(&b'\n') => 0,
        0x80..=0xbf => 0,
        0xf0.. => 2,
        _ => 1,
    }
}

/// For ascending offsets.
pub fn byte_offsets(text: &str) -> impl FnMut(usize) -> usize {
    let (mut bytes, mut units) = (0, 0);
    move |wanted| {
        while bytes < text.len() && (units < wanted || !text.is_char_boundary(bytes)) {
            units += width(text.as_bytes(), bytes);
            bytes += 1;
        }
        bytes
    }
}
