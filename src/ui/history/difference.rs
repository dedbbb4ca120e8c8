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

/// For a line that is a heading in both texts, and all of its row.
fn without_heading_marks(row: &[Piece]) -> Option<Vec<Piece>> {
    let [Piece::Same(first), rest @ ..] = row else { return None };
    let words = first.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
    let has_more_lines =
        |piece: &Piece| matches!(piece, Piece::Removed(text) | Piece::Added(text) if text.contains('\n'));
    (!rest.iter().any(has_more_lines)).then(|| [&[Piece::Same(words.into())], rest].concat())
}

/// Cut at each line break that both texts have, so that the two sides stay level.
fn rows(pieces: Vec<Piece>) -> Vec<Vec<Piece>> {
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    for piece in pieces {
        match piece {
            Piece::Skipped => rows.extend([std::mem::take(&mut row), vec![Piece::Skipped]]),
            Piece::Same(text) => {
                for (nth, line) in text.split('\n').enumerate() {
                    rows.extend((nth > 0).then(|| std::mem::take(&mut row)));
                    row.extend((!line.is_empty()).then(|| Piece::Same(line.into())));
                }
            }
            change => row.push(change),
        }
    }
    rows.push(row);
    rows.retain(|row| !row.is_empty());
    rows
}
