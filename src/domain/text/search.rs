//! Splitting text into the words that search matches.
//!
//! Postgres's own parser drops script bodies and keeps `src/main.rs` whole, so the split is ours.

use std::collections::HashSet;

const MAX_WORD_CHARS: usize = 64;
/// A tsvector holds under 1 MB.
const MAX_WORDS_BYTES: usize = 400_000;
const MAX_QUERY_WORDS: usize = 32;

/// The distinct words of a text, in order of first use.
pub fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let mut seen = HashSet::new();
    let mut bytes = 0;
    split(&text)
        .filter(|word| seen.insert(*word))
        .take_while(|word| {
            bytes += word.len() + 4;
            bytes < MAX_WORDS_BYTES
        })
        .map(str::to_owned)
        .collect()
}

/// A tsquery for texts with a word that starts with each word typed. `None` when nothing was typed.
pub fn query(typed: &str) -> Option<String> {
    let terms: Vec<_> = words(typed).iter().take(MAX_QUERY_WORDS).map(|word| format!("'{word}':*")).collect();
    // Punctuation alone gives the empty query, which matches nothing.
    (!typed.trim().is_empty()).then(|| terms.join(" & "))
}

/// Runs of letters and digits. In scripts without spaces, each character with the one after it.
fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = rest.chars().next()?;
        let unspaced = is_unspaced(first);
        let run = rest.chars().take_while(|c| c.is_alphanumeric() && is_unspaced(*c) == unspaced);
        let bytes = |chars| run.clone().take(chars).map(char::len_utf8).sum::<usize>();
        let (length, step) =
            if unspaced { (bytes(2), first.len_utf8()) } else { (bytes(MAX_WORD_CHARS), bytes(usize::MAX)) };
        let word = &rest[..length];
        rest = &rest[step..];
        Some(word)
    })
}

/// Thai, Lao, Myanmar, Khmer, kana, Han and Hangul (whose particles join the word).
pub fn is_unspaced(c: char) -> bool {
    matches!(u32::from(c), 0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1780..=0x17FF | 0x3040..=0x9FFF
        | 0xAC00..=0xD7AF | 0xF900..=0xFAFF | 0x20000..=0x3FFFF)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_at_punctuation_and_between_scripts() {
        assert_eq!(words("src/Main.rs <script>draw_all(main)"), ["src", "main", "rs", "script", "draw", "all"]);
        assert_eq!(words("Q3の売上"), ["q3", "の売", "売上", "上"]);
    }

    #[test]
    fn a_query_holds_no_operator_that_was_typed() {
        assert_eq!(query("it's !a|b").unwrap(), "'it':* & 's':* & 'a':* & 'b':*");
        assert_eq!(query("  "), None);
        assert_eq!(query("&").unwrap(), "");
    }
}
