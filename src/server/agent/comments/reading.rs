//! Reading what the model has said about comments, in the ways that models really write it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::domain::document::with_endings_of;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::{self, COMMENT_CHARS};
use crate::domain::source::quote;
use crate::domain::text::{one_line, shorten};
use crate::server::work::comments::errands::Finding;

const MOST_FINDINGS: usize = 100;

/// Its words, and the text that it suggests for the passage.
pub fn answer(said: &str, text: &str, passage: Option<Range<usize>>) -> AppResult<(String, Option<String>)> {
    static SUGGESTION: LazyLock<Regex> = LazyLock::new(|| {
        let tagged = r"(?:```\w*\s*)?<suggestion>(.*?)</suggestion>(?:\s*```\s*\z)?";
        Regex::new(&format!(r"(?is){tagged}|```+ ?suggestion[ \t]*\n(.*)```+|<suggestion>(.+)\z")).expect("it is valid")
    });
    // Of several, the last is what it has settled on.
    let found = SUGGESTION.captures_iter(said).last();
    let inner = found.as_ref().and_then(|found| found.iter().skip(1).flatten().next()).map(|inner| inner.as_str());
    let inner = inner.map(|inner| inner.replace("<passage>", "").replace("</passage>", ""));
    let words = SUGGESTION.replace_all(said, "").trim().to_owned();
    let (words, suggestion) = match (inner, passage) {
        (Some(inner), Some(passage)) => {
            let suggestion = fitted(&with_endings_of(text, inner.trim()), text, passage.clone());
            (words, Some(suggestion).filter(|suggestion| *suggestion != text[passage]))
        }
        (inner, _) => {
            ([words, inner.unwrap_or_default()].map(|part| part.trim().to_owned()).join("\n\n").trim().into(), None)
        }
    };
    if words.is_empty() && suggestion.is_none() {
        return Err(AppError::invalid("The model sent an empty answer."));
    }
    limits::check_chars("The model's suggestion", suggestion.as_deref().unwrap_or_default(), COMMENT_CHARS)?;
    Ok((shorten(&words, COMMENT_CHARS), suggestion))
}

/// Models often give the whole sentence or document where a part was asked for. What it repeats of the passage's
/// surroundings is cut off, and the white space at the passage's edges is kept.
fn fitted(mut suggestion: &str, text: &str, passage: Range<usize>) -> String {
    let old = text[passage.clone()].trim();
    let start = passage.start + text[passage.clone()].find(old).unwrap_or(0);
    let (before, after) = (&text[..start], &text[start + old.len()..]);
    let is_gap = |text: &str, at: usize| {
        text.is_char_boundary(at)
            && !(text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
                && text[at..].starts_with(|c: char| c.is_ascii_alphanumeric()))
    };
    let repeats_before = |length: &usize| {
        let lead = suggestion.get(..*length).filter(|lead| before.ends_with(lead) && !old.starts_with(lead));
        lead.is_some() && is_gap(suggestion, *length) && is_gap(before, before.len() - length)
    };
    suggestion = &suggestion[(1..=suggestion.len().min(before.len())).rev().find(repeats_before).unwrap_or(0)..];
    let repeats_after = |length: &usize| {
        let at = suggestion.len() - length;
        let tail = suggestion.get(at..).filter(|tail| after.starts_with(tail) && !old.ends_with(tail));
        tail.is_some() && is_gap(suggestion, at) && is_gap(after, *length)
    };
    let repeated = (1..=suggestion.len().min(after.len())).rev().find(repeats_after).unwrap_or(0);
    [&text[passage.start..start], &suggestion[..suggestion.len() - repeated], &text[start + old.len()..passage.end]]
        .concat()
}

/// Each finding with its quote. `None` if the answer is no list.
pub struct Review(Option<Vec<(String, Finding)>>);

/// `part` is what the model was shown of the text.
pub fn review(said: &str, text: &str, part: Range<usize>) -> Review {
    let value_at = |(at, _)| serde_json::Deserializer::from_str(&said[at..]).into_iter::<Value>().next()?.ok();
    let is_list = |items: &Vec<Value>| items.iter().all(Value::is_object);
    let as_list = |value| match value {
        Value::Array(items) => Some(items).filter(is_list),
        Value::Object(fields) if fields.contains_key("comment") => None,
        Value::Object(fields) => fields.into_iter().find_map(|(_, field)| field.as_array().cloned().filter(is_list)),
        _ => None,
    };
    let values = || said.match_indices(['[', '{']).take(4 * MOST_FINDINGS).filter_map(value_at);
    let loose = || {
        Some(values().filter(|value| value.get("comment").is_some()).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    };
    let items = values().find_map(as_list).or_else(loose);

    let mut taken = Vec::new();
    let mut finding = |item: &Value| {
        let field =
            |names: &[&str]| names.iter().find_map(|name| item[name].as_str()).unwrap_or_default().trim().to_owned();
        let (quote, comment) = (field(&["quote", "passage"]), field(&["comment", "text", "issue", "reason"]));
        let place =
            places(&quote, &text[part.clone()]).into_iter().map(|own| part.start + own.start..part.start + own.end);
        let places: Vec<_> = place.collect();
        // The same words at fault twice are two places.
        let place = places.iter().find(|place| !taken.contains(*place)).or(places.first()).cloned();
        taken.extend(place.clone());
        (!comment.is_empty()).then(|| (quote, Finding { text: shorten(&comment, COMMENT_CHARS / 2), place }))
    };
    Review(items.and_then(|items| items.iter().take(MOST_FINDINGS).map(&mut finding).collect()))
}

fn places(quote: &str, text: &str) -> Vec<Range<usize>> {
    if quote.is_empty() || quote.chars().count() > COMMENT_CHARS / 2 {
        return Vec::new();
    }
    let written = if text.contains(quote) { Some(quote) } else { quote::whole_words(text, quote) };
    written
        .iter()
        .flat_map(|written| text.match_indices(*written))
        .map(|(at, words)| at..at + words.len())
        .take(MOST_FINDINGS)
        .collect()
}

impl Review {
    /// What to tell the model, if it should try again.
    pub fn complaint(&self) -> Option<String> {
        let Some(findings) = &self.0 else {
            return Some(
                "Answer with the JSON list of `quote` and `comment` alone, or with [] if nothing misses the brief."
                    .into(),
            );
        };
        let lost = findings.iter().filter(|(quote, finding)| !quote.is_empty() && finding.place.is_none());
        let lost: Vec<_> = lost.map(|(quote, _)| format!("“{}”", shorten(quote, 100))).collect();
        (!lost.is_empty()).then(|| {
            format!("These are not in the document: {}. Give the whole list again, with exact quotes.", lost.join(", "))
        })
    }

    pub fn has_no_fewer_than(&self, other: &Self) -> bool {
        self.0.as_ref().map(Vec::len) >= other.0.as_ref().map(Vec::len)
    }

    /// One whose quote is not there says so.
    pub fn findings(self) -> AppResult<Vec<Finding>> {
        let unread =
            || AppError::invalid("The model's review was not a list of comments. Try again, or pick another model.");
        let told = |(quote, finding): (String, Finding)| match finding.place {
            None if !quote.is_empty() => {
                let quote = shorten(&one_line(&quote), 200);
                Finding {
                    text: format!("{}\n\nIt quotes “{quote}”, which is not in the document.", finding.text),
                    place: None,
                }
            }
            _ => finding,
        };
        Ok(self.0.ok_or_else(unread)?.into_iter().map(told).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "# Plan\n\nWe ship very fast, and test later. Then we rest.\n";

    #[test]
    fn a_suggestion_replaces_the_passage_and_repeats_nothing_around_it() {
        let passage = TEXT.find("very").unwrap()..TEXT.find(", and").unwrap();
        for (said, words, suggestion) in [
            ("Done. <suggestion>quickly</suggestion>", "Done.", Some("quickly")),
            ("Done.\n```suggestion\nquickly\n```", "Done.", Some("quickly")),
            ("Done.\n```xml\n<suggestion>\nquickly\n</suggestion>\n```", "Done.", Some("quickly")),
            ("<suggestion>We ship quickly, and test later.</suggestion>", "", Some("quickly")),
            ("<suggestion># Plan\n\nWe ship quickly, and test later. Then we rest.", "", Some("quickly")),
            ("Cut it. <suggestion></suggestion>", "Cut it.", Some("")),
            ("It is fine. <suggestion>very fast</suggestion>", "It is fine.", None),
            ("It is fine.", "It is fine.", None),
        ] {
            let read = answer(said, TEXT, Some(passage.clone())).unwrap();
            assert_eq!((&*read.0, read.1.as_deref()), (words, suggestion), "{said}");
        }
        assert_eq!(answer("Try <suggestion>this</suggestion>", TEXT, None).unwrap(), ("Try\n\nthis".into(), None));
        assert!(answer(" ", TEXT, None).is_err());
    }

    #[test]
    fn a_review_is_read_however_its_list_is_wrapped() {
        let item = r#"{"quote": "Very  FAST", "comment": "Vague."}"#;
        for said in [
            format!("[{item}]"),
            format!("See [1]:\n```json\n[{item}]\n```"),
            format!(r#"{{"comments": [{item}]}}"#),
            item.into(),
        ] {
            let findings = review(&said, TEXT, 0..TEXT.len()).findings().unwrap();
            assert_eq!(
                findings.iter().map(|found| &TEXT[found.place.clone().unwrap()]).collect::<Vec<_>>(),
                ["very fast"],
                "{said}"
            );
        }
        assert!(review("[]", TEXT, 0..TEXT.len()).findings().unwrap().is_empty());
        for unread in ["It looks fine.", r#"[{"quote": "fast"}]"#] {
            assert!(review(unread, TEXT, 0..TEXT.len()).findings().is_err(), "{unread}");
        }
        let invented = review(r#"[{"quote": "We sleep", "comment": "Lazy."}]"#, TEXT, 0..TEXT.len());
        assert!(invented.complaint().unwrap().contains("“We sleep”"));
    }
}
