//! The order in which a page is read. Most files draw it in that order, tables too, so only columns of prose are
//! sorted. The running head, the notes and the foot are set apart, because a sentence goes on past them.

use std::collections::BTreeMap;

use super::lines::{Line, Rect, Word};

/// A column has at least this many full lines, of at least this many words.
const FULL_LINES: usize = 5;
const PROSE_WORDS: usize = 4;
/// The search for notes compares every line with every other.
const MOST_LINES: usize = 400;

#[derive(Default)]
pub struct Ordered {
    pub head: Vec<Line>,
    pub body: Vec<Line>,
    pub foot: Vec<Line>,
}

pub fn in_reading_order(lines: Vec<Line>) -> Ordered {
    let mut heights: Vec<_> = lines.iter().flat_map(|line| line.words.iter().map(|_| line.rect.height())).collect();
    heights.sort_by(f32::total_cmp);
    let usual = heights.get(heights.len() / 2).copied().unwrap_or_default();
    let (head, lines) = set_apart(lines, usual, |rect| (rect.top, rect.bottom));
    let (foot, lines) = set_apart(lines, usual, |rect| (-rect.bottom, -rect.top));
    let (notes, body) = notes_and_body(by_columns(lines, 0), usual);
    Ordered { head, body, foot: [notes, foot].concat() }
}

/// The line or two at one edge that a gap parts from the rest. `span` measures inward from that edge.
fn set_apart(lines: Vec<Line>, usual: f32, span: fn(Rect) -> (f32, f32)) -> (Vec<Line>, Vec<Line>) {
    let mut spans: Vec<_> = lines.iter().map(|line| span(line.rect)).collect();
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let near_the_edge = spans.windows(2).take_while(|pair| pair[0].0 - spans[0].0 < 1.8 * usual);
    let gap = near_the_edge.filter(|_| spans.len() > 3).find(|pair| pair[1].0 - pair[0].1 > 1.1 * usual);
    let inner_edge = gap.map_or(f32::MIN, |pair| pair[1].0);
    lines.into_iter().partition(|line| span(line.rect).0 < inner_edge)
}

/// Notes are in small letters, with nothing larger under them but the page's number.
fn notes_and_body(lines: Vec<Line>, usual: f32) -> (Vec<Line>, Vec<Line>) {
    let is_in_small_letters = |rect: Rect| rect.height() < 0.92 * usual;
    let is_a_number = |line: &Line| matches!(&line.words[..], [only] if only.text.parse::<u16>().is_ok());
    let page_number = match &lines[..] {
        [.., above, last] if is_in_small_letters(above.rect) && is_a_number(last) => Some(last.rect.top),
        _ => None,
    };
    let is_small = |rect: Rect| is_in_small_letters(rect) || page_number == Some(rect.top);
    let large: Vec<_> = lines.iter().map(|line| line.rect).filter(|rect| !is_small(*rect)).collect();
    let is_under = |note: Rect, other: &Rect| {
        other.bottom > note.top && other.left < note.right + 4.0 * usual && other.right > note.left
    };
    let is_note =
        |rect: Rect| is_small(rect) && large.len() <= MOST_LINES && !large.iter().any(|other| is_under(rect, other));
    lines.into_iter().partition(|line| is_note(line.rect))
}

/// Where a line's words start after a gap, the first word too.
fn starts(line: &Line) -> impl Iterator<Item = usize> {
    let is_after_gap =
        |nth: &usize| line.words[*nth].rect.left - line.words[nth - 1].rect.right > 0.8 * line.rect.height();
    [0].into_iter().chain((1..line.words.len()).filter(is_after_gap))
}

/// The left edge that most lines share in the middle of the page.
fn second_edge(lines: &[Line]) -> Option<f32> {
    let left = lines.iter().map(|line| line.rect.left).reduce(f32::min)?;
    let width = lines.iter().map(|line| line.rect.right).reduce(f32::max)? - left;
    let mut counts = BTreeMap::<i32, usize>::new();
    for line in lines {
        let edges = starts(line).map(|nth| line.words[nth].rect.left);
        for edge in edges.filter(|edge| (0.25..0.75).contains(&((edge - left) / width))) {
            *counts.entry(edge.round() as i32).or_default() += 1;
        }
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(edge, _)| edge as f32 - 2.0)
}

/// A line that was drawn across both columns is two, unless it is a row of a table.
fn parted(line: &Line, edge: f32) -> Vec<Line> {
    let is_at_edge = |nth: &usize| {
        let indent = line.words[*nth].rect.left - edge;
        line.words[nth - 1].rect.right < edge && (0.0..3.0 * line.rect.height()).contains(&indent)
    };
    let has_cells =
        |words: &[Word]| words.windows(2).any(|pair| pair[1].rect.left - pair[0].rect.right > 1.6 * line.rect.height());
    let is_a_row = |nth: usize| {
        let halves = [&line.words[..nth], &line.words[nth..]];
        halves.into_iter().any(has_cells) && halves.into_iter().all(|half| has_cells(half) || half.len() < PROSE_WORDS)
    };
    match starts(line).skip(1).find(is_at_edge).filter(|nth| !is_a_row(*nth)) {
        Some(nth) => vec![Line::new(line.words[..nth].into()), Line::new(line.words[nth..].into())],
        None => vec![line.clone()],
    }
}

/// Most of its lines fill it, which those of a table do not.
fn is_prose(column: &[&Line]) -> bool {
    let widest = column.iter().map(|line| line.rect.width()).fold(0.0, f32::max);
    let is_wordy = |line: &Line| line.words.len() >= PROSE_WORDS || line.words.iter().any(|word| word.text.len() > 24);
    let is_full = |line: &&&Line| {
        line.rect.width() > 0.8 * widest && is_wordy(line) && starts(line).count() < line.words.len() / 2 + 2
    };
    let full = column.iter().filter(is_full).count();
    full >= FULL_LINES && full * 5 >= column.len() * 3
}

/// A line across the columns, such as a title, ends those above it.
fn by_columns(lines: Vec<Line>, depth: usize) -> Vec<Line> {
    let Some(edge) = second_edge(&lines).filter(|_| depth < 2) else { return lines };
    let parts: Vec<_> = lines.iter().flat_map(|line| parted(line, edge)).collect();
    let side = |line: &Line| if line.rect.right <= edge { Some(0) } else { (line.rect.left >= edge).then_some(1) };
    let column = |nth| parts.iter().filter(|line| side(line) == Some(nth)).collect::<Vec<_>>();
    if !is_prose(&column(0)) || !is_prose(&column(1)) {
        return lines;
    }
    let is_leftward = parts.iter().filter(|line| line.runs_leftward()).count() * 2 > parts.len();
    let mut across: Vec<_> = parts.iter().filter(|line| side(line).is_none()).map(|line| line.rect.top).collect();
    across.sort_by(f32::total_cmp);
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for line in parts {
        let band = across.partition_point(|top| *top < line.rect.top);
        groups.entry((band, side(&line).map_or(2, |side| side ^ usize::from(is_leftward)))).or_default().push(line);
    }
    groups.into_values().flat_map(|column| by_columns(column, depth + 1)).collect()
}
