//! A table's rows mean what its header says. Where its columns have changed, a row is not a block by itself.

use std::collections::HashSet;
use std::ops::Range;

use super::blocks::{Block, Blocks, Kind, Syntax};
use super::splice::{self, Splice};

/// How many tables with a changed header are compared.
const MOST_CHANGED: usize = 30;
/// How many rows tell a column that was renamed from one that was replaced.
const ROWS_COMPARED: usize = 100;

fn cells<'a>(blocks: &Blocks<'a>, nth: usize) -> Vec<&'a str> {
    cells_of(blocks.block(nth))
}

fn between_bars(row: &str) -> impl Iterator<Item = &str> {
    row.lines().next().unwrap_or_default().trim().trim_matches('|').split('|')
}

pub fn cells_of(row: &str) -> Vec<&str> {
    between_bars(row).map(|cell| cell.trim_matches([' ', '*'])).collect()
}

/// For reading: each row of a table becomes a line of its cells, with `after` at its end.
pub fn in_words(text: &str, after: &str) -> String {
    let plain = |block: &Block| {
        let row = text[block.range.clone()].replace("\\|", "¦");
        let cells: Vec<_> = between_bars(&row).map(str::trim).collect();
        Splice::new(block.range.clone(), cells.join(" · ") + after)
    };
    let blocks = Blocks::of(text, Syntax::Markdown).list;
    let rows = blocks.iter().filter(|block| matches!(block.kind, Kind::TableHead | Kind::Row));
    splice::applied(text, &rows.map(plain).collect::<Vec<_>>())
}

/// The table that a block is in, from its header on.
pub fn around(blocks: &Blocks, nth: usize) -> Option<Range<usize>> {
    let head = (0..=nth)
        .rev()
        .find(|above| blocks.kind(*above) != Kind::Row)
        .filter(|above| blocks.kind(*above) == Kind::TableHead)?;
    Some(head..(nth + 1..blocks.count()).find(|below| blocks.kind(*below) != Kind::Row).unwrap_or(blocks.count()))
}

pub fn all(blocks: &Blocks) -> Vec<Range<usize>> {
    let heads = (0..blocks.count()).filter(|nth| blocks.kind(*nth) == Kind::TableHead);
    heads.filter_map(|head| around(blocks, head)).collect()
}

/// Whether a row of the one fits under the other's header. A column may have another name, if most rows kept their cell.
pub fn have_same_columns(old: &Blocks, old_head: usize, new: &Blocks, new_head: usize) -> bool {
    let (before, after) = (cells(old, old_head), cells(new, new_head));
    let key = before.iter().zip(&after).position(|(was, is)| was == is);
    let is_renamed = |nth: usize| {
        let [were, are] = [(old, old_head), (new, new_head)].map(|(blocks, head)| column(blocks, head, key, nth));
        !after.contains(&before[nth]) && (were.is_empty() || were.intersection(&are).count() * 2 > were.len())
    };
    before.len() == after.len() && (0..before.len()).all(|nth| before[nth] == after[nth] || is_renamed(nth))
}

/// Its cells, each with the one in the column `key` that tells its row.
fn column<'a>(blocks: &Blocks<'a>, head: usize, key: Option<usize>, nth: usize) -> HashSet<(Option<&'a str>, &'a str)> {
    let rows = (head + 1..blocks.count()).take_while(|row| blocks.kind(*row) == Kind::Row).take(ROWS_COMPARED);
    let keyed = |row: Vec<&'a str>| Some((key.and_then(|key| row.get(key).copied()), *row.get(nth)?));
    rows.filter_map(|row| keyed(cells(blocks, row))).filter(|(_, cell)| !cell.is_empty()).collect()
}

/// The tables that have mostly the same cells, with columns in another order or turned into rows.
pub fn rearranged(old: &Blocks, new: &Blocks) -> Vec<(Range<usize>, Range<usize>)> {
    let (before, mut after) = (changed(old, new), changed(new, old));
    let all_cells = |blocks: &Blocks<'_>, table: &Range<usize>| -> HashSet<String> {
        table.clone().flat_map(|nth| cells(blocks, nth)).map(str::to_owned).collect()
    };
    let mut found = Vec::new();
    for table in before {
        let header = cells(old, table.start);
        let is_rearranged = |other: &Range<usize>| {
            let other_header = cells(new, other.start);
            let places = header
                .iter()
                .filter(|name| !name.is_empty())
                .filter_map(|name| other_header.iter().position(|own| own == name));
            let is_turned =
                other.len() > 1 && header.get(1).is_some_and(|name| cells(new, other.start + 1).first() == Some(name));
            is_turned || !places.is_sorted()
        };
        let has_its_cells = |other: &Range<usize>| {
            let own = all_cells(old, &table);
            own.intersection(&all_cells(new, other)).count() * 3 >= own.len() * 2
        };
        if let Some(nth) = after.iter().position(|other| is_rearranged(other) && has_its_cells(other)) {
            found.push((table, after.remove(nth)));
        }
    }
    found
}

/// Those whose header the other text lacks.
fn changed(own: &Blocks, other: &Blocks) -> Vec<Range<usize>> {
    let kept: HashSet<_> = all(other).into_iter().map(|table| cells(other, table.start)).collect();
    all(own).into_iter().filter(|table| !kept.contains(&cells(own, table.start))).take(MOST_CHANGED).collect()
}
