//! Which cell of a table is which, after its columns were reordered or turned into rows.

use std::collections::HashMap;
use std::ops::Range;

use super::blocks::Blocks;
use super::tables;

/// One that is not empty.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub text: &'a str,
    /// Its first byte in the whole text.
    pub at: usize,
    /// The header is row 0.
    pub row: usize,
    pub column: usize,
    heading: &'a str,
}

impl Cell<'_> {
    pub fn range(&self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }
}

pub fn of<'a>(blocks: &Blocks<'a>, table: &Range<usize>) -> Vec<Cell<'a>> {
    let (header, mut all) = (tables::cells_of(blocks.block(table.start)), Vec::new());
    for (row, nth) in table.clone().enumerate() {
        for (column, (heading, text)) in header.iter().zip(tables::cells_of(blocks.block(nth))).enumerate() {
            let at = || text.as_ptr().addr() - blocks.text.as_ptr().addr();
            all.extend((!text.is_empty()).then(|| Cell { text, at: at(), row, column, heading }));
        }
    }
    all
}

/// The old cells that are still there, each with its new one. A cell that was reworded is found by the rest of its row.
pub fn paired<'a>(old: &[Cell<'a>], new: &[Cell<'a>]) -> Vec<[Cell<'a>; 2]> {
    let (mut by_heading, mut by_text) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
    for cell in new.iter().rev() {
        by_heading.entry((cell.heading, cell.text)).or_default().push(*cell);
        by_text.entry(cell.text).and_modify(|only| *only = None).or_insert(Some(*cell));
    }
    let by_place: HashMap<_, _> = new.iter().map(|cell| ((cell.row, cell.heading), *cell)).collect();
    let mut pairs = Vec::new();
    for row in old.chunk_by(|one, next| one.row == next.row) {
        let same: Vec<_> = row.iter().map(|cell| by_heading.get_mut(&(cell.heading, cell.text))?.pop()).collect();
        let new_row = same.iter().flatten().next().map(|cell| cell.row);
        let own = |cell: &Cell<'a>| {
            let in_place = new_row.and_then(|row| by_place.get(&(row, cell.heading)).copied());
            Some([*cell, in_place.or_else(|| *by_text.get(cell.text)?)?])
        };
        pairs.extend(row.iter().filter_map(own));
    }
    pairs
}
