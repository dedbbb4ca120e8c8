//! What was meant as a citation or a live number and is neither, so that nothing would check it.

use comrak::nodes::NodeValue;
use comrak::{Arena, Node};

use super::plain_text;
use crate::domain::document::embed;
use crate::domain::document::number::Number;
use crate::domain::source::citation;
use crate::domain::text::{one_line, shorten};

/// Quickly. It may be wrong when it says yes.
pub fn may_have_any(text: &str) -> bool {
    text.contains(citation::SCHEME) || text.contains(embed::SCHEME)
}

/// Its words, if the node is one or has one as text.
pub fn at(node: Node<'_>) -> Option<String> {
    let words = match &node.data().value {
        NodeValue::Text(text) => in_text(text)?.to_owned(),
        NodeValue::Math(math) => in_text(&math.literal)?.to_owned(),
        NodeValue::HtmlBlock(html) => in_text(&html.literal)?.to_owned(),
        NodeValue::Link(link) if link.url.starts_with(embed::SCHEME) && Number::at(node).is_none() => {
            let label = plain_text(node);
            let is_name = label.starts_with(|c: char| c.is_alphabetic() || c == '#')
                || label.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
            let is_figure =
                !is_name && label.contains(char::is_numeric) && label.matches(char::is_alphabetic).count() < 2;
            (is_figure || link.url.contains('=')).then(|| format!("[{label}]({})", link.url))?
        }
        _ => return None,
    };
    Some(shorten(&one_line(&words), 80))
}

/// A footnote's mark that is only text, because nothing defines it.
pub fn lone_mark(node: Node<'_>) -> Option<String> {
    let NodeValue::Text(text) = &node.data().value else { return None };
    let (label, _) = text.split_once("[^")?.1.split_once(']')?;
    (!label.is_empty() && label.chars().all(char::is_alphanumeric)).then(|| format!("[^{label}]"))
}

/// From the bracket that opens it to the one that closes it, where it has those.
fn in_text(text: &str) -> Option<&str> {
    let is_address = |(at, scheme): &(usize, &str)| {
        let rest = &text[at + scheme.len()..];
        text[..*at].ends_with("](") || rest.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with("#page=")
    };
    let (at, _) = text.match_indices(citation::SCHEME).chain(text.match_indices(embed::SCHEME)).find(is_address)?;
    Some(&text[text[..at].rfind('[').unwrap_or(at)..text[at..].find(')').map_or(text.len(), |end| at + end + 1)])
}

/// But for those in HTML, which in slides may be a column or the notes.
pub fn all(text: &str) -> Vec<String> {
    let arena = Arena::new();
    let nodes = super::parse(&arena, text).descendants();
    nodes.filter(|node| !matches!(node.data().value, NodeValue::HtmlBlock(_))).filter_map(at).collect()
}

#[test]
fn a_link_that_would_go_unchecked_is_found_and_no_other() {
    for link in [
        "[15%](artifact:4#row=North&column=Growth)",
        "[15%](artifact:sales?row=North)",
        "[15%](artifact:4)",
        r#"[A](source:7, p. 3 "Tin lasts")"#,
        r#"source:7#page=3 "Tin lasts""#,
    ] {
        assert_eq!(all(&format!("It is {link}")), [link]);
    }
    assert_eq!(all("See [A](source:7, p. 3). It lasts."), ["[A](source:7, p. 3)"]);
    let sound = r#"[2025](artifact:4) [Q3 2025](artifact:4) ![Q3](artifact:4) [5](artifact:4?column=n) [A](source:7 "x") `[A](source:7, p. 3)` source:2024"#;
    assert_eq!(all(sound), [""; 0]);
}
