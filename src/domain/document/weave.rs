//! A person's edit of a block, merged by word into a light rewording of it.

use std::ops::Range;

use super::splice::{self, Splice};
use super::words::is_in_word;

/// A longer block, such as a fence or a text with no empty line, is too much to stand whole for one phrase.
const LONGEST_TO_STAND: usize = 2_000;
/// Typing right after this much was cut is about words that are gone.
const A_CUT_SENTENCE: usize = 25;

/// A change to the reworded block.
pub struct Woven {
    pub splice: Splice,
    /// The other side's words, where the splice overrules them.
    pub overruled: Option<String>,
}

struct Change<'a> {
    splice: &'a Splice,
    /// What it is about. For the person's, whole words.
    span: Range<usize>,
    is_mine: bool,
}

/// Both lists are made from `old`. `None` where the person typed among words that are gone, so that
/// their block must stand whole.
pub fn weave(old: &str, mine: &[Splice], theirs: &[Splice]) -> Option<Vec<Woven>> {
    let may_stand = old.len() <= LONGEST_TO_STAND;
    if may_stand && mine.iter().any(|splice| follows_a_cut(splice, theirs)) {
        return None;
    }
    let my_changes = mine.iter().map(|splice| Change { splice, span: whole_words(old, splice), is_mine: true });
    let their_changes = theirs.iter().map(|splice| Change { splice, span: splice.at..splice.end(), is_mine: false });
    let mut changes: Vec<_> = my_changes.chain(their_changes).collect();
    changes.sort_by_key(|change| (change.span.start, !change.span.is_empty()));

    let mut woven = Vec::new();
    let (mut rest, mut old_at, mut new_at) = (&changes[..], 0, 0);
    while let Some((group, span)) = overlapping(rest) {
        rest = &rest[group.len()..];
        let own = |is_mine| -> Vec<_> {
            let own = group.iter().filter(|change| change.is_mine == is_mine);
            let mut own: Vec<_> = own.map(|change| change.splice.shifted(span.start, 0)).collect();
            own.sort_by_key(|splice| (splice.at, splice.remove));
            own
        };
        let (mine, theirs) = (own(true), own(false));
        let [my_words, their_words] = [&mine, &theirs].map(|splices| splice::applied(&old[span.clone()], splices));
        let start = new_at + span.start - old_at;
        let range = start..start + their_words.len();
        (old_at, new_at) = (span.end, range.end);

        if mine.is_empty() || my_words == their_words {
            continue;
        }
        let plain = |splice| Woven { splice, overruled: None };
        if theirs.is_empty() {
            woven.extend(mine.iter().map(|splice| plain(splice.shifted(0, start))));
        } else if span.is_empty() {
            woven.push(plain(beside(my_words, &their_words, range, span.start == 0)));
        } else if may_stand && group.iter().any(|change| change.is_mine && change.span.is_empty()) {
            return None;
        } else {
            woven.push(Woven { splice: Splice::new(range, my_words), overruled: Some(their_words) });
        }
    }
    Some(woven)
}

fn follows_a_cut(mine: &Splice, theirs: &[Splice]) -> bool {
    let adds_to_the_line = !mine.insert.trim().is_empty() && !mine.insert.starts_with(['\r', '\n']);
    let above = theirs[..theirs.partition_point(|splice| splice.end() <= mine.at)].last();
    // A full stop may stand between the two.
    let is_cut =
        |cut: &Splice| cut.end() + 2 >= mine.at && cut.remove >= A_CUT_SENTENCE && cut.insert.len() * 4 < cut.remove;
    adds_to_the_line && above.is_some_and(is_cut)
}

fn whole_words(old: &str, splice: &Splice) -> Range<usize> {
    let (before, removed, after) = (&old[..splice.at], &old[splice.at..splice.end()], &old[splice.end()..]);
    let in_word = |at: usize| old[..at].ends_with(is_in_word) && old[at..].starts_with(is_in_word);
    let joins_before = in_word(splice.at) || splice.insert.starts_with(is_in_word);
    let joins_after = in_word(splice.end()) || splice.insert.ends_with(is_in_word);
    let joins_two = !removed.is_empty()
        && splice.insert.is_empty()
        && before.ends_with(is_in_word)
        && after.starts_with(is_in_word);
    let start = if joins_before || joins_two { before.trim_end_matches(is_in_word).len() } else { splice.at };
    let end =
        if joins_after || joins_two { old.len() - after.trim_start_matches(is_in_word).len() } else { splice.end() };
    start..end
}

/// The first change with all that overlap it, and what they span. Changes that only touch do not
/// overlap, except for two insertions at one place.
fn overlapping<'a>(changes: &'a [Change<'a>]) -> Option<(&'a [Change<'a>], Range<usize>)> {
    let mut span = changes.first()?.span.clone();
    let joins = |next: &&Change| {
        let joins = next.span.start < span.end || next.span.end == span.start;
        if joins {
            span.end = span.end.max(next.span.end);
        }
        joins
    };
    let count = 1 + changes[1..].iter().take_while(joins).count();
    Some((&changes[..count], span))
}

/// The person's insertion, next to the other side's at `range`, in the order that keeps each on its line.
fn beside(mine: String, theirs: &str, range: Range<usize>, at_the_start: bool) -> Splice {
    let breaks = ['\r', '\n'];
    let mine_first =
        if at_the_start { mine.ends_with(breaks) } else { !mine.starts_with(breaks) || theirs.starts_with(breaks) };
    let would_join = |first: &str, second: &str| first.ends_with(is_in_word) && second.starts_with(is_in_word);
    if mine_first {
        Splice::new(range.start..range.start, if would_join(&mine, theirs) { mine + " " } else { mine })
    } else {
        Splice::new(range.end..range.end, if would_join(theirs, &mine) { format!(" {mine}") } else { mine })
    }
}
