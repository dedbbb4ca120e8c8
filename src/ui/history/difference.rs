//! How one text differs from another, word by word.

use leptos::prelude::*;

use crate::domain::document::diff::Piece;

/// More than anyone reads, and few enough to draw at once.
const MAX_ROWS: usize = 3_000;

/// In one column, or with `split` the old text beside the new.
#[component]
pub fn Difference(pieces: Vec<Piece>, #[prop(optional)] split: bool) -> impl IntoView {
    if pieces.is_empty() {
        return view! { <p class="hint">"The two documents are the same."</p> }.into_any();
    }
    let side = |row: &[Piece], removed: bool, added: bool| {
        let piece = |piece: &Piece| match piece.clone() {
            Piece::Same(text) => text.into_any(),
            Piece::Removed(text) if removed => view! { <del>{text}</del> }.into_any(),
            Piece::Added(text) if added => view! { <ins>{text}</ins> }.into_any(),
            _ => ().into_any(),
        };
        let heading = without_heading_marks(row);
        view! { <p dir="auto" class:heading=heading.is_some()>{heading.as_deref().unwrap_or(row).iter().map(piece).collect_view()}</p> }
    };
    let row = |row: &Vec<Piece>| match row[..] {
        [Piece::Skipped] => view! { <p class="skipped">"Unchanged text"</p> }.into_any(),
        _ if split => (side(row, true, false), side(row, false, true)).into_any(),
        _ => side(row, true, true).into_any(),
    };
    let rows = rows(pieces);
    let cut = (rows.len() > MAX_ROWS).then(|| view! { <p class="skipped">"More changes follow"</p> });
    let rows = rows.iter().take(MAX_ROWS).map(row).collect_view();
    view! {
        <div class="difference" class:split=split role="group" aria-label="Differences">
            {rows}
            {cut}
        </div>
    }
    .into_any()
}

/// For a row that is one heading: in both texts, or added or removed whole.
fn without_heading_marks(row: &[Piece]) -> Option<Vec<Piece>> {
    let words = |line: &str| Some(line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?.to_owned());
    let has_more_lines =
        |piece: &Piece| matches!(piece, Piece::Removed(text) | Piece::Added(text) if text.contains('\n'));
    let first = match row {
        _ if row.iter().any(has_more_lines) => return None,
        [Piece::Same(line), ..] => Piece::Same(words(line)?),
        [Piece::Removed(line)] => Piece::Removed(words(line)?),
        [Piece::Added(line)] => Piece::Added(words(line)?),
        _ => return None,
    };
    Some([&[first], &row[1..]].concat())
}

/// Cut at each line break that both texts have, so that the two sides stay level, and between lines that only one has.
fn rows(pieces: Vec<Piece>) -> Vec<Vec<Piece>> {
    let (mut rows, mut row, mut pieces) = (Vec::new(), Vec::new(), pieces.into_iter().peekable());
    while let Some(piece) = pieces.next() {
        let (text, of_line): (_, fn(String) -> Piece) = match piece {
            Piece::Skipped => {
                rows.extend([std::mem::take(&mut row), vec![Piece::Skipped]]);
                continue;
            }
            Piece::Same(text) => (text, Piece::Same),
            Piece::Removed(text) if is_whole_lines(&text, &row, pieces.peek()) => (text, Piece::Removed),
            Piece::Added(text) if is_whole_lines(&text, &row, pieces.peek()) => (text, Piece::Added),
            change => {
                row.push(change);
                continue;
            }
        };
        for (nth, line) in text.split('\n').enumerate() {
            rows.extend((nth > 0).then(|| std::mem::take(&mut row)));
            row.extend((!line.is_empty()).then(|| of_line(line.into())));
        }
    }
    rows.push(row);
    rows.retain(|row| !row.is_empty());
    rows
}

/// Of a change that replaces nothing, given its row so far and the piece after it.
fn is_whole_lines(change: &str, row: &[Piece], next: Option<&Piece>) -> bool {
    let starts = row.last().is_none_or(|last| matches!(last, Piece::Same(_)) && change.starts_with('\n'));
    let ends = match next {
        Some(Piece::Same(text)) => text.starts_with('\n') || (row.is_empty() && change.ends_with('\n')),
        Some(Piece::Removed(_) | Piece::Added(_)) => false,
        Some(Piece::Skipped) | None => true,
    };
    starts && ends && !change.trim().is_empty()
}

#[test]
fn a_section_that_was_added_or_removed_has_its_heading_as_one() {
    let [short, long] = ["One.\n\nThree.", "One.\n\n## Two\n\nMore words.\n\nThree."];
    for (old, new, heading) in [(short, long, Piece::Added("Two".into())), (long, short, Piece::Removed("Two".into()))]
    {
        let rows = rows(crate::domain::document::diff::pieces(old, new, 400));
        assert_eq!((rows.len(), without_heading_marks(&rows[1])), (4, Some(vec![heading])));
    }
}
