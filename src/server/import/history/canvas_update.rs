//! An update to one of ChatGPT's canvases.

use regex::{Captures, NoExpand, Regex, RegexBuilder};
use serde_json::Value;

use crate::domain::limits;

/// Python takes a brace that is no quantifier, `\<` and `\>` as themselves.
fn from_python(pattern: &str) -> Option<String> {
    let plain = |found: &Captures| match &found[0] {
        "{" => r"\{".to_owned(),
        r"\<" | r"\>" => found[0][1..].to_owned(),
        r"\Z" => r"\z".to_owned(),
        same => same.to_owned(),
    };
    Some(Regex::new(r"\\.|\{\d+,?\d*\}|\{").ok()?.replace_all(pattern, plain).into())
}

/// The pattern and its replacement are Python's. `.*` rewrites everything, and its replacement is plain text.
pub fn apply(content: String, update: &Value) -> Option<String> {
    let (pattern, replacement) = (update["pattern"].as_str()?, update["replacement"].as_str()?);
    let regex = RegexBuilder::new(&from_python(pattern)?)
        .dot_matches_new_line(true)
        .build()
        .ok()
        .filter(|regex| regex.is_match(&content))?;
    if pattern == ".*" {
        return Some(regex.replace(&content, NoExpand(replacement)).into());
    }
    let group = Regex::new(r"\\(\d)|\\g<(\d+)>").ok()?;
    let mut room = limits::PAYLOAD.bytes;
    let expand = |found: &Captures| {
        let captured = |named: &Captures| {
            found.get(named.get(1).or(named.get(2))?.as_str().parse().ok()?).map(|text| text.as_str().to_owned())
        };
        let expanded = if room == 0 {
            "".into()
        } else {
            group.replace_all(replacement, |named: &Captures| captured(named).unwrap_or_else(|| named[0].into()))
        };
        room = room.saturating_sub(expanded.len());
        expanded.into_owned()
    };
    let next = regex.replacen(&content, usize::from(update["multiple"] != true), expand).into_owned();
    (room > 0).then_some(next)
}
