//! What changed between two texts, to store and to read.

use serde::{Deserialize, Serialize};

use super::alignment::Alignment;
use super::blocks::Syntax;
use super::splice::Splice;

pub fn splices(old: &str, new: &str) -> Vec<Splice> {
    Alignment::of(old, new, Syntax::Markdown).splices()
}

/// A part of a difference, for reading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Same(String),
    Removed(String),
    Added(String),
    /// A long stretch with no change, left out.
    Skipped,
}

/// Every change, with about `context` bytes on each side of it.
pub fn pieces(old: &str, new: &str, context: usize) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let same = |pieces: &mut Vec<Piece>, text: &str, after_change: bool, before_change: bool| {
        let head = text.floor_char_boundary(if after_change { context } else { 0 });
        let tail = text.floor_char_boundary(text.len().saturating_sub(if before_change { context } else { 0 }));
        if tail > head + context {
            // At a line's end if there is one, and otherwise between words, with a sign.
            let (before, after) = (&text[..head], &text[tail..]);
            let before = (before.rsplit_once('\n').map(|(lines, _)| lines.into()))
                .or_else(|| before.rsplit_once(' ').map(|(words, _)| format!("{words} …")))
                .unwrap_or_else(|| before.into());
            let after = (after.split_once('\n').map(|(_, lines)| lines.into()))
                .or_else(|| after.split_once(' ').map(|(_, words)| format!("… {words}")))
                .unwrap_or_else(|| after.into());
            pieces.extend([Piece::Same(before), Piece::Skipped, Piece::Same(after)]);
        } else {
            pieces.push(Piece::Same(text.into()));
        }
    };
    let mut copied = None;
    for splice in splices(old, new) {
        same(&mut pieces, &old[copied.unwrap_or(0)..splice.at], copied.is_some(), true);
        copied = Some(splice.end());
        pieces.extend([Piece::Removed(old[splice.at..splice.end()].into()), Piece::Added(splice.insert)]);
    }
    copied.inspect(|copied| same(&mut pieces, &old[*copied..], true, false));
    pieces.retain(
        |piece| !matches!(piece, Piece::Same(text) | Piece::Removed(text) | Piece::Added(text) if text.is_empty()),
    );
    pieces
}
