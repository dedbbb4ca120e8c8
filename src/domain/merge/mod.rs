//! Merging two changes to one text: by line, then by word. Where both changed the same words, the
//! user's stand and the other side's are offered.

pub mod authorship;
pub mod diff;
pub mod review;
pub mod splice;

use serde::{Deserialize, Serialize};

use super::search::is_unspaced;
use splice::Splice;

/// `from..to` of the merged text holds `kept`, where the other side had `other`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Conflict {
    pub from: usize,
    pub to: usize,
    pub kept: String,
    pub other: String,
}

#[derive(Debug, Default, PartialEq)]
pub struct Merged {
    pub text: String,
    pub conflicts: Vec<Conflict>,
}

pub fn merge(base: &str, user: &str, other: &str) -> Merged {
    if other == base || user == base || user == other {
        return Merged { text: if user == base { other } else { user }.to_owned(), conflicts: Vec::new() };
    }
    let side = |text, by_user| diff::splices(base, text).into_iter().map(move |splice| (splice, by_user));
    let mut changes: Vec<_> = side(user, true).chain(side(other, false)).collect();
    changes.sort_by_key(|(splice, _)| (splice.at, splice.remove));

    let mut merged = Merged::default();
    let (mut rest, mut copied) = (&changes[..], 0);
    while let Some((group, end)) = overlapping(rest) {
        rest = &rest[group.len()..];
        let start = group[0].0.at;
        let version = |by_user| {
            let own: Vec<_> = (group.iter().filter(|change| change.1 == by_user))
                .map(|(splice, _)| Splice { at: splice.at - start, ..splice.clone() })
                .collect();
            (!own.is_empty()).then(|| splice::apply(&base[start..end], &own)).flatten()
        };
        merged.text.push_str(&base[copied..start]);
        let (text, lost) = match (version(true), version(false)) {
            (Some(user), Some(other)) if start == end => (both(user, other, &merged.text), None),
            (Some(user), Some(other)) if user != other => (user, Some(other)),
            (user, other) => (user.or(other).unwrap_or_default(), None),
        };
        if start == copied && would_join(&merged.text, &text) {
            merged.text.push(' ');
        }
        let from = merged.text.len();
        merged.text.push_str(&text);
        merged.conflicts.extend(lost.map(|other| Conflict { from, to: from + text.len(), kept: text, other }));
        copied = end;
    }
    merged.text.push_str(&base[copied..]);
    merged
}

/// The first change with all that overlap it, and where they end. Changes that only touch do not
/// overlap, except for two insertions at one place.
fn overlapping(changes: &[(Splice, bool)]) -> Option<(&[(Splice, bool)], usize)> {
    let first = &changes.first()?.0;
    let mut end = first.end();
    let joins = |(next, _): &&(Splice, bool)| {
        let joins = next.at < end || next.end() == first.at;
        if joins {
            end = end.max(next.end());
        }
        joins
    };
    let count = 1 + changes[1..].iter().take_while(joins).count();
    Some((&changes[..count], end))
}

fn would_join(before: &str, after: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    before.ends_with(in_word) && after.starts_with(in_word)
}

/// Two insertions after `before`, in the order that keeps each on its own lines.
fn both(user: String, other: String, before: &str) -> String {
    // One holds the other when a save whose answer was lost is sent again.
    for (long, short) in [(&user, &other), (&other, &user)] {
        let starts = long.strip_prefix(&**short).is_some_and(|rest| !would_join(short, rest));
        if starts || long.strip_suffix(&**short).is_some_and(|rest| !would_join(rest, short)) {
            return long.clone();
        }
    }
    let at_line_start = before.is_empty() || before.ends_with('\n');
    let other_first = if at_line_start {
        other.ends_with('\n') && !user.ends_with('\n')
    } else {
        user.starts_with(['\r', '\n']) && !other.starts_with(['\r', '\n'])
    };
    let (first, second) = if other_first { (other, user) } else { (user, other) };
    let gap = match () {
        () if first.ends_with('\n') || second.starts_with(['\r', '\n']) => "",
        () if at_line_start && second.contains('\n') => "\n\n",
        () if would_join(&first, &second) => " ",
        () => "",
    };
    [&*first, gap, &second].concat()
}

#[cfg(test)]
mod tests;
