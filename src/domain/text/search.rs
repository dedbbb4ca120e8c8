//! Splitting text into the words that search matches.
//!
//! Postgres's own parser drops script bodies and keeps `src/main.rs` whole, so the split is ours.

use std::collections::HashSet;
use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, is_nfkc};

const MAX_WORD_CHARS: usize = 64;
/// A tsvector holds under 1 MB.
const MAX_WORDS_BYTES: usize = 400_000;
const MAX_QUERY_WORDS: usize = 32;

/// Accents, and the vowel points of Hebrew and Arabic.
pub fn is_mark(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}' | '\u{5b0}'..='\u{5bd}' | '\u{64b}'..='\u{65f}')
}

/// With no case and no accents.
pub fn folded(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let mut plain = String::new();
    for letter in word.to_lowercase().nfd().filter(|c| !is_mark(*c)) {
        match letter {
            'ß' => plain += "ss",
            'æ' => plain += "ae",
            'œ' => plain += "oe",
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' => plain.push('d'),
            'ı' => plain.push('i'),
            'ς' => plain.push('σ'),
            _ => plain.push(letter),
        }
    }
    plain.nfc().collect()
}

/// A folded word as it is typed on any keyboard, where that differs: `co2` for `co₂`, and a ligature as its letters.
fn as_typed(word: &str) -> Option<String> {
    let typed = || word.nfkc().collect::<String>().to_lowercase();
    (!word.is_ascii() && !is_nfkc(word))
        .then(typed)
        .filter(|typed| typed != word && typed.chars().all(char::is_alphanumeric))
}

/// The distinct words of a text, in order of first use.
pub fn words(text: &str) -> Vec<String> {
    let (mut written, mut seen, mut bytes) = (HashSet::new(), HashSet::new(), 0);
    // `NO<sub>2</sub>` is looked for as `no2`.
    let joined = if text.contains("<su") { text.replace("<sub>", "").replace("<sup>", "") } else { String::new() };
    let distinct = split(text)
        .chain(split(&joined))
        .filter(|word| written.insert(*word))
        .map(folded)
        .flat_map(|word| [as_typed(&word), Some(word)])
        .flatten();
    let has_room = |word: &String| {
        bytes += word.len() + 4;
        bytes < MAX_WORDS_BYTES
    };
    distinct.filter(|word| !word.is_empty() && seen.insert(word.clone())).take_while(has_room).collect()
}

/// Where the first word is that starts with one of the `wanted` words, and how many of them the text has.
pub fn find(text: &str, wanted: &[String]) -> Option<(Range<usize>, usize)> {
    let (mut first, mut found) = (None, HashSet::new());
    for word in split(text) {
        let plain = folded(word);
        let forms = [as_typed(&plain), Some(plain)];
        found.extend(wanted.iter().filter(|start| forms.iter().flatten().any(|form| form.starts_with(*start))));
        let at = word.as_ptr().addr() - text.as_ptr().addr();
        first = first.or((!found.is_empty()).then_some(at..at + word.len()));
    }
    Some((first?, found.len()))
}

/// A tsquery for texts with a word that starts with each word typed. `None` when nothing was typed.
pub fn query(typed: &str) -> Option<String> {
    let all = words(typed);
    let term = |word: &String| match as_typed(word) {
        Some(other) => format!("('{word}':* | '{other}':*)"),
        None => format!("'{word}':*"),
    };
    let others: HashSet<_> = all.iter().filter_map(|word| as_typed(word)).collect();
    let terms: Vec<_> = all.iter().filter(|word| !others.contains(*word)).take(MAX_QUERY_WORDS).map(term).collect();
    // Punctuation alone gives the empty query, which matches nothing.
    (!typed.trim().is_empty()).then(|| terms.join(" & "))
}

/// Runs of letters and digits. In scripts without spaces, each character with the one after it.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = rest.chars().next()?;
        let unspaced = is_unspaced(first);
        let run = rest.chars().take_while(|c| is_mark(*c) || (c.is_alphanumeric() && is_unspaced(*c) == unspaced));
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
    fn a_lowered_digit_or_a_ligature_is_found_as_it_is_typed() {
        assert_eq!(words("CO₂ ofﬁce"), ["co2", "co₂", "office", "ofﬁce"]);
        assert_eq!(find("Less CO₂", &["co2".into()]), Some((5..10, 1)));
        assert_eq!(query("CO₂ tax").unwrap(), "('co₂':* | 'co2':*) & 'tax':*");
    }

    #[test]
    fn case_and_accents_make_no_other_word() {
        assert_eq!(words("Umsätze UMSATZE Umsa\u{308}tze Straße İzmir ŁÓDŹ"), ["umsatze", "strasse", "izmir", "lodz"]);
        assert_eq!(words("ΟΔΌΣ οδος 한글 が"), ["οδοσ", "한글", "글", "が"]);
    }

    #[test]
    fn a_query_holds_no_operator_that_was_typed() {
        assert_eq!(query("it's !a|b").unwrap(), "'it':* & 's':* & 'a':* & 'b':*");
        assert_eq!(query("  "), None);
        assert_eq!(query("&").unwrap(), "");
    }
}

#[test]
fn a_word_with_a_lowered_digit_is_found_as_it_is_typed() {
    assert!(words("NO<sub>2</sub> fell").contains(&"no2".into()));
}
