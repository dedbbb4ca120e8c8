//! Word works out no direction by itself, so each paragraph and each run of words is told its own.

use serde_json::{Value, json};
use unicode_bidi::{BidiClass, bidi_class};

use crate::server::export::pandoc::tag;
pub use crate::server::render::measure::is_rtl;

/// Whether a letter runs from right to left. `None` for what takes the direction of its neighbours.
pub fn of(c: char) -> Option<bool> {
    match bidi_class(c) {
        BidiClass::L if c < super::comments::FIRST_MARK => Some(false),
        BidiClass::R | BidiClass::AL => Some(true),
        _ => None,
    }
}

/// `kind` is `Div` for blocks, and `Span` for inlines.
pub fn running(kind: &str, is_rtl: bool, inner: Vec<Value>) -> Value {
    tag(kind, json!([["", [], [["dir", if is_rtl { "rtl" } else { "ltr" }]]], inner]))
}

/// What lies between two directions, or at an end, runs as its paragraph does.
pub fn spans(text: &str) -> Option<Vec<Value>> {
    let mut runs: Vec<(bool, std::ops::Range<usize>)> = Vec::new();
    for (at, c) in text.char_indices() {
        let goes_on = c.is_numeric() || bidi_class(c) == BidiClass::NSM;
        match (of(c), runs.last_mut()) {
            (Some(own), Some((is_rtl, run))) if own == *is_rtl => run.end = at + c.len_utf8(),
            (Some(own), _) => runs.push((own, at..at + c.len_utf8())),
            (None, Some((_, run))) if goes_on => run.end = at + c.len_utf8(),
            (None, _) => {}
        }
    }
    let (mut pieces, mut reached, words) = (Vec::new(), 0, |text: &str| tag("Str", text.into()));
    for (is_rtl, run) in runs {
        pieces.extend([words(&text[reached..run.start]), running("Span", is_rtl, vec![words(&text[run.clone()])])]);
        reached = run.end;
    }
    pieces.push(words(&text[reached..]));
    pieces.retain(|piece| piece["c"] != "");
    Some(pieces)
}
