//! The live document, and how one revision is stored as a change to the last.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(sqlx::FromRow))]
pub struct Document {
    pub content: String,
    pub revision: i32,
}

/// `remove` bytes at `at` give way to `insert`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Splice {
    at: usize,
    remove: usize,
    insert: String,
}

impl Splice {
    pub fn between(old: &str, new: &str) -> Self {
        let at = shared_bytes(old.chars(), new.chars());
        let tail = shared_bytes(old[at..].chars().rev(), new[at..].chars().rev());
        Self { at, remove: old.len() - tail - at, insert: new[at..new.len() - tail].to_owned() }
    }

    /// `None` when the splice was not made from this text.
    pub fn apply(&self, text: &str) -> Option<String> {
        Some([text.get(..self.at)?, &self.insert, text.get(self.at + self.remove..)?].concat())
    }
}

fn shared_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

/// `addition` as a new block after `content`.
pub fn append(content: &str, addition: &str) -> String {
    let newlines = content.bytes().rev().take_while(|byte| *byte == b'\n').count()
        + addition.bytes().take_while(|byte| *byte == b'\n').count();
    let gap = if content.is_empty() { 0 } else { 2_usize.saturating_sub(newlines) };
    [content, &"\n".repeat(gap), addition].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_splice_rebuilds_the_new_text() {
        let mut rng = fastrand::Rng::with_seed(7);
        let pieces = ["a", "b", " ", "\r\n", "é", "è", "e\u{301}", "😀", "😁", "語"];
        let mut text = || (0..rng.usize(..12)).map(|_| pieces[rng.usize(..pieces.len())]).collect::<String>();
        for _ in 0..2000 {
            let (old, new) = (text(), text());
            assert_eq!(Splice::between(&old, &new).apply(&old), Some(new));
        }
    }

    #[test]
    fn an_addition_starts_its_own_block() {
        assert_eq!(append("", "b"), "b");
        for (content, addition) in [("a", "b"), ("a\n", "b"), ("a\n\n", "b"), ("a\n", "\nb")] {
            assert_eq!(append(content, addition), "a\n\nb");
        }
    }
}
