//! What changed between two texts: the lines first, then the words in them. Time is bounded; past
//! the bound the result is coarser, and still exact.

use std::hash::Hash;
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use unicode_segmentation::UnicodeSegmentation;
use web_time::Instant;

use super::splice::Splice;

const TIME_LIMIT: Duration = Duration::from_millis(if cfg!(debug_assertions) { 2_000 } else { 100 });
/// A longer run of changed lines is replaced whole.
const MAX_REFINED_BYTES: usize = 200_000;
/// A passage this long that keeps under a third of its text is a rewrite. The little words that
/// both versions happen to have would only cut it into confetti.
const REWRITE_BYTES: usize = 60;

/// A stretch of the old text, and the stretch of the new one in its place.
type Hunk = (Range<usize>, Range<usize>);

pub fn splices(old: &str, new: &str) -> Vec<Splice> {
    let deadline = Instant::now() + TIME_LIMIT;
    let (head, tail) = shared_ends(old, new);
    let head = old[..head].rfind('\n').map_or(0, |at| at + 1);
    let tail = old[old.len() - tail..].find('\n').map_or(0, |at| tail - at - 1);
    let middle = (head..old.len() - tail, head..new.len() - tail);
    let lines = hunks(old, new, &middle, |text| text.split_inclusive('\n').collect(), deadline);
    let words = lines.into_iter().flat_map(|lines| refine(old, new, &lines, deadline));
    words.map(|(before, after)| Splice::new(before, &new[after])).collect()
}

/// How many bytes two texts share at their start, and then at their end.
fn shared_ends(a: &str, b: &str) -> (usize, usize) {
    let head = a.floor_char_boundary(a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count());
    let tail = a[head..].bytes().rev().zip(b[head..].bytes().rev()).take_while(|(a, b)| a == b).count();
    (head, a.len() - a.ceil_char_boundary(a.len() - tail))
}

fn hunks<'a, T>(old: &'a str, new: &'a str, within: &Hunk, split: fn(&'a str) -> Vec<T>, deadline: Instant) -> Vec<Hunk>
where
    T: Eq + Hash + AsRef<str>,
{
    let cut = |text: &'a str, range: &Range<usize>| {
        let tokens = split(&text[range.clone()]);
        let mut starts = vec![range.start];
        tokens.iter().for_each(|token| starts.push(starts[starts.len() - 1] + token.as_ref().len()));
        (tokens, starts)
    };
    let ((old_tokens, old_starts), (new_tokens, new_starts)) = (cut(old, &within.0), cut(new, &within.1));
    let mut hunks: Vec<Hunk> = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    for op in capture_diff_slices_deadline(Algorithm::Myers, &old_tokens, &new_tokens, Some(deadline)) {
        let (old_end, new_end) = (old_at + op.old_range().len(), new_at + op.new_range().len());
        let hunk = (old_starts[old_at]..old_starts[old_end], new_starts[new_at]..new_starts[new_end]);
        (old_at, new_at) = (old_end, new_end);
        // Changed words with only a space between them are one change.
        match hunks.last_mut() {
            _ if op.tag() == DiffTag::Equal => {}
            Some(last) if matches!(&old[last.0.end..hunk.0.start], "" | " ") => {
                (last.0.end, last.1.end) = (hunk.0.end, hunk.1.end)
            }
            _ => hunks.push(hunk),
        }
    }
    hunks
}

fn refine(old: &str, new: &str, (before, after): &Hunk, deadline: Instant) -> Vec<Hunk> {
    // A line may be a whole text, so its shared ends are left out, but for room to find word bounds.
    let text = &old[before.clone()];
    let (head, tail) = shared_ends(text, &new[after.clone()]);
    let head = text.floor_char_boundary(head.saturating_sub(64));
    let tail = text.len() - text.ceil_char_boundary(text.len() - tail.saturating_sub(64));
    let middle = (before.start + head..before.end - tail, after.start + head..after.end - tail);
    let sizes = [middle.0.len(), middle.1.len()];
    if sizes.contains(&0) || sizes[0] + sizes[1] > MAX_REFINED_BYTES || Instant::now() > deadline {
        return vec![middle];
    }

    let words = hunks(old, new, &middle, |text| text.split_word_bounds().collect(), deadline);
    let [first, .., last] = &words[..] else { return words };
    let whole = (first.0.start..last.0.end, first.1.start..last.1.end);
    let kept = whole.0.len() - words.iter().map(|(before, _)| before.len()).sum::<usize>();
    let shorter = whole.0.len().min(whole.1.len());
    if shorter >= REWRITE_BYTES && kept * 3 < shorter { vec![whole] } else { words }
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
