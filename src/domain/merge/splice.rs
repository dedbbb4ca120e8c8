//! A change to a text, and where the rest of the text is after it. Offsets are in bytes.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// `remove` bytes at `at` give way to `insert`. A list of them is sorted, and all are in the old text's offsets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Splice {
    pub at: usize,
    pub remove: usize,
    pub insert: String,
}

impl Splice {
    pub fn new(range: Range<usize>, insert: impl Into<String>) -> Self {
        Self { at: range.start, remove: range.len(), insert: insert.into() }
    }

    pub fn end(&self) -> usize {
        self.at + self.remove
    }
}

/// `None` when the splices were not made from this text.
pub fn apply(text: &str, splices: &[Splice]) -> Option<String> {
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for splice in splices {
        out.extend([text.get(copied..splice.at)?, &splice.insert]);
        copied = splice.end();
    }
    Some(out + text.get(copied..)?)
}

/// The stretches of the old text that a list of splices leaves, each with its start in the new one.
pub struct Mapping(Vec<(Range<usize>, usize)>);

impl Mapping {
    pub fn of(splices: &[Splice]) -> Self {
        let (mut kept, mut old, mut new) = (Vec::new(), 0, 0);
        for splice in splices {
            kept.push((old..splice.at, new));
            new += splice.at - old + splice.insert.len();
            old = splice.end();
        }
        kept.push((old..usize::MAX, new));
        Self(kept)
    }

    fn from(&self, at: usize) -> &[(Range<usize>, usize)] {
        &self.0[self.0.partition_point(|(kept, _)| kept.end < at)..]
    }

    /// A place inside what was replaced moves to after its replacement.
    pub fn place(&self, at: usize) -> usize {
        self.from(at).first().map_or(0, |(kept, new)| new + at.saturating_sub(kept.start))
    }

    /// What is left of a range. An empty one is left unless the text on both its sides is gone.
    pub fn pieces(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let reached = self.from(range.start).iter().take_while(|(kept, _)| kept.start <= range.end);
        let pieces = reached.map(|(kept, new)| {
            new + range.start.max(kept.start) - kept.start..new + range.end.min(kept.end) - kept.start
        });
        if range.is_empty() { pieces.take(1).collect() } else { pieces.filter(|piece| !piece.is_empty()).collect() }
    }
}

/// Turns ascending byte offsets into the editor's, which count UTF-16 units and CRLF as one.
pub fn editor_offsets(text: &str) -> impl FnMut(usize) -> usize {
    let (mut bytes, mut units) = (0, 0);
    move |at| {
        let at = text.floor_char_boundary(at).max(bytes);
        let passed = &text[bytes..at];
        let split_pair = usize::from(passed.ends_with('\r') && text[at..].starts_with('\n'));
        units += passed.encode_utf16().count() - passed.matches("\r\n").count() - split_pair;
        bytes = at;
        units
    }
}
