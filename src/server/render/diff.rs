//! The lines that differ between two texts, in hunks with some context.

use std::time::Duration;

use similar::TextDiff;

use crate::domain::artifact::DiffLine;

const CONTEXT_LINES: usize = 3;

/// Past its deadline the diff is coarser, and still right.
pub fn hunks(old: &str, new: &str) -> Vec<Vec<DiffLine>> {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let line = |change: similar::Change<&str>| DiffLine {
        old: change.old_index().map(|index| index + 1),
        new: change.new_index().map(|index| index + 1),
        text: change.value().trim_end_matches(['\r', '\n']).to_owned(),
    };
    let hunk = |ops: &Vec<_>| ops.iter().flat_map(|op| diff.iter_changes(op)).map(line).collect();
    diff.grouped_ops(CONTEXT_LINES).iter().map(hunk).collect()
}
