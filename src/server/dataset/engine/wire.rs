//! Cells on their way to the engine. A chunk is its table's place, its number of rows and its size in bytes, and then
//! its cells by row: a number as eight bytes, with NaN for none, and a text after its length, which is `u32::MAX` for none.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::io::BufRead;
use std::ops::Range;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use crate::domain::data::cells::Cells;

/// A column with no more different texts than this is sorted by counting.
const FEW: usize = 1 << 16;

#[derive(Clone, Serialize, Deserialize)]
pub struct Table {
    /// It is called `d` and this number.
    pub dataset: usize,
    /// Each is called `c` and its number, and says whether it is text. There is at least one.
    pub columns: Vec<(usize, bool)>,
}

/// `chunk` has an entry for each of the dataset's columns.
pub fn packed(place: usize, table: &Table, chunk: &[Cells]) -> Vec<u8> {
    let (rows, mut bytes) = (chunk.iter().map(Cells::count).max().unwrap_or(0), vec![0; 12]);
    for row in 0..rows {
        for &(column, is_text) in &table.columns {
            if is_text {
                let text = chunk[column].texts.get(row).and_then(Option::as_deref);
                bytes.extend(text.map_or(u32::MAX, |text| text.len() as u32).to_le_bytes());
                bytes.extend(text.unwrap_or_default().as_bytes());
            } else {
                bytes.extend(chunk[column].numbers.get(row).copied().flatten().unwrap_or(f64::NAN).to_le_bytes());
            }
        }
    }
    let head = [place, rows, bytes.len() - 12].map(|count| (count as u32).to_le_bytes());
    bytes[..12].copy_from_slice(head.as_flattened());
    bytes
}

fn take<const N: usize>(bytes: &mut &[u8]) -> anyhow::Result<[u8; N]> {
    Ok(bytes.split_off(..N).context("a chunk is cut off")?.try_into()?)
}

/// In SQLite's order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Cell<'a> {
    Empty,
    Number(f64),
    Text(&'a [u8]),
}

impl Cell<'_> {
    pub fn order(self, other: Self) -> Ordering {
        self.partial_cmp(&other).unwrap_or(Ordering::Equal)
    }
}

pub(super) enum Column {
    Numbers(Vec<f64>),
    Texts { bytes: Vec<u8>, places: Vec<Option<Range<u32>>> },
}

impl Column {
    pub fn count(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts { places, .. } => places.len(),
        }
    }

    pub fn cell(&self, row: u32) -> Cell<'_> {
        match self {
            Self::Numbers(numbers) if numbers[row as usize].is_nan() => Cell::Empty,
            Self::Numbers(numbers) => Cell::Number(numbers[row as usize]),
            Self::Texts { bytes, places } => match &places[row as usize] {
                Some(place) => Cell::Text(&bytes[place.start as usize..place.end as usize]),
                None => Cell::Empty,
            },
        }
    }

    /// Rows with equal cells keep their order.
    pub fn sorted(&self, rows: &[u32]) -> Vec<u32> {
        self.grouped(rows).unwrap_or_else(|| {
            let mut cells: Vec<_> = rows.iter().map(|row| (self.cell(*row), *row)).collect();
            cells.sort_by(|one, other| one.0.order(other.0));
            cells.into_iter().map(|(_, row)| row).collect()
        })
    }

    fn grouped(&self, rows: &[u32]) -> Option<Vec<u32>> {
        let mut groups: HashMap<Option<&[u8]>, Vec<u32>> = HashMap::new();
        for row in rows {
            let text = match self.cell(*row) {
                Cell::Text(text) if groups.len() < FEW => Some(text),
                Cell::Empty => None,
                _ => return None,
            };
            groups.entry(text).or_default().push(*row);
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_unstable_by_key(|(text, _)| *text);
        Some(groups.into_iter().flat_map(|(_, rows)| rows).collect())
    }

    fn read_cell(&mut self, chunk: &mut &[u8]) -> anyhow::Result<()> {
        match self {
            Self::Numbers(numbers) => numbers.push(f64::from_le_bytes(take(chunk)?)),
            Self::Texts { bytes, places } => match u32::from_le_bytes(take(chunk)?) {
                u32::MAX => places.push(None),
                size => {
                    let start = u32::try_from(bytes.len())?;
                    bytes.extend(chunk.split_off(..size as usize).context("a text is cut off")?);
                    places.push(Some(start..start + size));
                }
            },
        }
        Ok(())
    }
}

/// Each table's columns.
pub(super) fn read(tables: &[Table], input: &mut impl BufRead) -> anyhow::Result<Vec<Vec<Column>>> {
    let empty = |(_, is_text): &(usize, bool)| match is_text {
        true => Column::Texts { bytes: Vec::new(), places: Vec::new() },
        false => Column::Numbers(Vec::new()),
    };
    let mut read: Vec<Vec<_>> = tables.iter().map(|table| table.columns.iter().map(empty).collect()).collect();
    let (mut head, mut chunk) = ([[0; 4]; 3], Vec::new());
    while !input.fill_buf()?.is_empty() {
        input.read_exact(head.as_flattened_mut())?;
        let [place, rows, size] = head.map(|count| u32::from_le_bytes(count) as usize);
        chunk.resize(size, 0);
        input.read_exact(&mut chunk)?;
        let mut bytes = &chunk[..];
        for _ in 0..rows {
            read[place].iter_mut().try_for_each(|column| column.read_cell(&mut bytes))?;
        }
    }
    for column in read.iter_mut().flatten() {
        // Room that is never used would count against the limit on memory.
        if let Column::Texts { bytes, .. } = column {
            bytes.shrink_to_fit();
        }
    }
    Ok(read)
}
