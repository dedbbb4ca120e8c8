//! Reading what the model has said about comments, in the ways that models really write it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use unicode_segmentation::UnicodeSegmentation;

use crate::domain::document::with_endings_of;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::{self, COMMENT_CHARS};
use crate::domain::source::quote;
use crate::domain::text::search::is_unspaced;
use crate::domain::text::{one_line, shorten};
use crate::server::work::comments::errands::Finding;

const MOST_FINDINGS: usize = 100;

/// A text, and the bytes that it is to replace.
type Suggestion = (String, Range<usize>);

/// Its words, and what it suggests for the passage, or for the sentence around that.
pub fn answer(said: &str, text: &str, passage: Option<Range<usize>>) -> AppResult<(String, Option<Suggestion>)> {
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
            let written = with_endings_of(text, inner.trim());
            let passage = meant_by(&fitted(&written, text, passage.clone()), text, passage);
            let suggestion = fitted(&written, text, passage.clone());
            (words, (suggestion != text[passage.clone()]).then_some((suggestion, passage)))
        }
        (inner, _) => {
            ([words, inner.unwrap_or_default()].map(|part| part.trim().to_owned()).join("\n\n").trim().into(), None)
        }
    };
    if words.is_empty() && suggestion.is_none() {
        return Err(AppError::invalid("The model sent an empty answer."));
    }
    limits::check_chars("The model's suggestion", suggestion.as_ref().map_or("", |new| &new.0), COMMENT_CHARS)?;
    Ok((shorten(&words, COMMENT_CHARS), suggestion))
}

/// The passage, widened to each end of its sentence that the suggestion has reworded too.
fn meant_by(suggestion: &str, text: &str, passage: Range<usize>) -> Range<usize> {
    let start = text[..passage.start].rfind(['\n', '|']).map_or(0, |at| at + 1);
    let line = &text[start..text[passage.end..].find(['\r', '\n', '|']).map_or(text.len(), |at| passage.end + at)];
    let bounds =
        || line.split_sentence_bound_indices().map(|(at, sentence)| start + at..start + at + sentence.trim_end().len());
    let from = bounds().map(|bounds| bounds.start).take_while(|at| *at <= passage.start).last().unwrap_or(start);
    let to = bounds().map(|bounds| bounds.end).find(|at| *at >= passage.end).unwrap_or(passage.end);
    // A full stop inside a link ends no sentence.
    let is_cut = [['[', ']'], ['(', ')']]
        .iter()
        .any(|[opens, closes]| text[from..to].matches(*opens).count() != text[from..to].matches(*closes).count());
    let (from, to) = if is_cut { (start, start + line.trim_end().len()) } else { (from, to) };
    let (lead, old, rest, new) = (
        &text[from..passage.start],
        text[passage.clone()].trim(),
        &text[passage.end..to.max(passage.end)],
        suggestion.trim(),
    );
    let stops = |text: &str| text.trim_end_matches(['*', '_', '"', '”']).ends_with(['.', '!', '?', '。', '؟']);
    let repeats = |word: fn(&str) -> Option<&str>, around| {
        word(around).is_some() && word(new) == word(around) && word(old) != word(new)
    };
    let takes_rest = rest.unicode_words().next().is_some()
        && (stops(new) && !stops(old) || repeats(|text| text.unicode_words().next_back(), rest));
    let begins =
        new.starts_with(char::is_uppercase) && !old.starts_with(char::is_uppercase) && (takes_rest || stops(new));
    let takes_lead =
        lead.unicode_words().next().is_some() && (begins || repeats(|text| text.unicode_words().next(), lead));
    // Its bullet stays, whether or not the suggestion has one.
    let from = from + lead.len() - lead.trim_start_matches(['-', '+', '>', '#', ' ']).len();
    (if takes_lead { from } else { passage.start })..(if takes_rest { to } else { passage.end })
}

/// Models often give the whole sentence or document where a part was asked for. What it repeats of the passage's
/// surroundings is cut off, and the white space at the passage's edges is kept.
fn fitted(mut suggestion: &str, text: &str, passage: Range<usize>) -> String {
    let old = text[passage.clone()].trim();
    let start = passage.start + text[passage.clone()].find(old).unwrap_or(0);
    let (before, after) = (&text[..start], &text[start + old.len()..]);
    let is_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    let is_gap = |text: &str, at: usize| {
        text.is_char_boundary(at) && !(text[..at].ends_with(is_letter) && text[at..].starts_with(is_letter))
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
    // The box of a task, `[ ]`, reads as an empty list.
    let lists = || values().filter_map(as_list);
    let items = lists().find(|items| !items.is_empty()).or_else(loose).or_else(|| lists().next());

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
    let written = if text.contains(quote) {
        Some(quote)
    } else {
        quote::whole_words(text, quote).or_else(|| as_shown(quote, text))
    };
    written
        .iter()
        .flat_map(|written| text.match_indices(*written))
        .map(|(at, words)| at..at + words.len())
        .take(MOST_FINDINGS)
        .collect()
}

/// For a quote of the words that a reader sees, which lack the addresses of links.
fn as_shown<'a>(quote: &str, text: &'a str) -> Option<&'a str> {
    const ADDRESS: &str = r#"\]\((?:[^()"]|"[^"]*")*\)"#;
    let words: Vec<_> = quote.unicode_words().take(60).map(regex::escape).collect();
    let words = Some(words.join(&format!("(?:{ADDRESS}|[^[:alnum:]\n])*?"))).filter(|words| !words.is_empty())?;
    Some(Regex::new(&format!(r"\[?{words}(?:{ADDRESS})?")).ok()?.find(text)?.as_str())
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
            let expected = suggestion.map(|new| (new.to_owned(), passage.clone()));
            assert_eq!((&*read.0, read.1), (words, expected), "{said}");
        }
        assert_eq!(answer("Try <suggestion>this</suggestion>", TEXT, None).unwrap(), ("Try\n\nthis".into(), None));
        assert!(answer(" ", TEXT, None).is_err());
    }

    #[test]
    fn a_sentence_that_is_reworded_beyond_the_passage_is_replaced_whole() {
        for (text, passage, said, result) in [
            (
                "A. Coal fell sharply in those years. B.",
                "fell sharply",
                "Coal dropped by 30% over that period.",
                "A. Coal dropped by 30% over that period. B.",
            ),
            (
                "In 2017, gas was cheap compared with oil.",
                "was cheap",
                "Gas cost $3 in 2017, half of oil.",
                "Gas cost $3 in 2017, half of oil.",
            ),
            (
                "- Hydro is old and small\n- B",
                "old",
                "- Hydro dates from 1913 and is small",
                "- Hydro dates from 1913 and is small\n- B",
            ),
            ("Отзывы клиентов неплохие", "неплохие", "в целом хорошие", "Отзывы клиентов в целом хорошие"),
            ("We met in the capital last year.", "the capital", "Paris", "We met in Paris last year."),
            ("It rose a lot, see [A](source:1 \"Up. Far\") here.", "a lot", "It doubled.", "It doubled."),
        ] {
            let at = text.find(passage).unwrap();
            let (new, place) = answer(&format!("<suggestion>{said}</suggestion>"), text, Some(at..at + passage.len()))
                .unwrap()
                .1
                .unwrap();
            assert_eq!([&text[..place.start], &new, &text[place.end..]].concat(), result);
        }
    }

    #[test]
    fn a_quote_is_found_without_the_addresses_of_its_links() {
        let text = r#"We keep it plain [Zen](source:7#page=1 "Simple (really)"). Then more."#;
        assert_eq!(places("We keep it plain Zen.", text), Vec::from_iter(text.find(". Then").map(|end| 0..end)));
    }

    #[test]
    fn a_review_is_read_however_its_list_is_wrapped() {
        let item = r#"{"quote": "Very  FAST", "comment": "Vague."}"#;
        for said in [
            format!("[{item}]"),
            format!("See [1]:\n```json\n[{item}]\n```"),
            format!(r#"{{"comments": [{item}]}}"#),
            format!("On the task - [ ] too:\n[{item}]"),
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
