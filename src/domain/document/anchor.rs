//! A passage that was chosen in one text, and where it is in a later one.

use std::ops::Range;

use super::alignment::Alignment;
use super::blocks::Syntax;
use super::typing::{Other, Step};

/// With whatever was changed inside it, and `None` once nothing is left of it. `steps` lead from `then` to
/// `now`, or are empty where they are not known.
pub fn follow(range: Range<usize>, then: &str, steps: &[Step], now: &str, syntax: Syntax) -> Option<Range<usize>> {
    let is_unchanged = |found: &Range<usize>| now.get(found.clone()) == then.get(range.clone());
    let stepwise = step_by_step(range.clone(), then, steps);
    if stepwise.as_ref().is_some_and(is_unchanged) {
        return stepwise;
    }
    // It may have been cut and pasted, or replaced and put back, which only the two ends show.
    let direct = Alignment::of(then, now, syntax).mapping().range(range.clone());
    let found = if is_unchanged(&direct) { direct } else { stepwise.unwrap_or(direct) };
    now.get(found.clone()).is_some_and(|text| !text.trim().is_empty()).then_some(found)
}

fn step_by_step(mut range: Range<usize>, then: &str, steps: &[Step]) -> Option<Range<usize>> {
    let mut text = then.to_owned();
    for step in steps {
        let next = Other::of(&text, step)?;
        range = next.mapping(&text).range(range);
        text = next.text;
    }
    (!steps.is_empty()).then_some(range)
}
