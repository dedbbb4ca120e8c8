//! A footnote stays for as long as a block that stands against an undo refers to it.

use super::blocks;
use super::conflict::Conflict;

/// `text` was made of `earlier`, and has these conflicts. The notes that they have lost go at its end.
pub fn kept(mut text: String, conflicts: &[Conflict], earlier: &str) -> String {
    let standing: String = conflicts.iter().map(|conflict| &text[conflict.range(&text)]).collect();
    if !standing.contains("[^") {
        return text;
    }
    let line_end = blocks::line_end(earlier);
    let mut lines = earlier.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((label, _)) = line.split_once("]:").filter(|_| line.starts_with("[^")) else { continue };
        let more = std::iter::from_fn(|| lines.next_if(|next| next.is_empty() || next.starts_with([' ', '\t'])));
        let note = [line].into_iter().chain(more).collect::<Vec<_>>().join(line_end);
        if standing.contains(&format!("{label}]")) && !text.contains(&format!("{label}]: ")) {
            let gap = 2_usize.saturating_sub(text[text.trim_end().len()..].matches('\n').count());
            text.extend([&line_end.repeat(gap), note.trim_end()]);
        }
    }
    text
}
