//! Shaping text for titles, labels and sentences.

pub mod markdown;
pub mod search;

use unicode_segmentation::UnicodeSegmentation;

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `max` characters, cut at a word where one is near, with an ellipsis.
pub fn shorten(text: &str, max: usize) -> String {
    let Some((limit, _)) = text.char_indices().nth(max) else {
        return text.to_owned();
    };
    let starts = text.grapheme_indices(true).map(|(at, _)| at);
    let end = starts.take_while(|at| *at < limit).last().unwrap_or(0);
    let end = text[..end].rfind(' ').filter(|space| *space > end * 2 / 3).unwrap_or(end);
    format!("{}…", text[..end].trim_end_matches([' ', ',', ';', ':', '.']))
}

/// Its first `bytes`, and an ellipsis if it has more. For budgets, where [`shorten`] is for readers.
pub fn cut(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(bytes)]) }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// With commas between the thousands.
pub fn grouped(digits: &str) -> String {
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

/// `1 line`, `2 lines`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// `1,200 rows`.
pub fn counted_large(count: usize, noun: &str) -> String {
    let digits = count.to_string();
    counted(count, noun).replacen(&digits, &grouped(&digits), 1)
}

/// For element content and double-quoted attributes.
pub fn escape_html(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    // Writing to a `String` cannot fail.
    let _ = comrak::html::escape(&mut escaped, text);
    escaped
}

/// Postgres cannot hold NUL, and a model cannot be asked to type again.
pub fn without_nul(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

/// The encoding that a file's text is most likely in. A byte order mark overrules it when it is decoded.
#[cfg(feature = "ssr")]
pub fn likeliest_encoding(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let end = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + super::limits::MB);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortening_keeps_words_and_graphemes_whole() {
        assert_eq!(shorten("short", 5), "short");
        assert_eq!(shorten("a plan for the spring launch", 18), "a plan for the…");
        assert_eq!(shorten("四半期ごとの売上", 5), "四半期ご…");
        assert_eq!(shorten("ab👩‍👩‍👧 cd", 4), "ab…");
    }
}
