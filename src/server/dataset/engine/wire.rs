//! Cells on their way to the engine. A chunk is its table's place, its number of rows and its size in bytes, and then
//! its cells by row: a number as eight bytes, with NaN for none, and a text after its length, which is `u32::MAX` for none.

use std::io::BufRead;

use anyhow::Context;
use rusqlite::Connection;
use rusqlite::types::Null;
use serde::{Deserialize, Serialize};

use crate::domain::data::cells::Cells;

/// One statement inserts about this many cells, which is several times quicker than a row at a time.
const CELLS_AT_ONCE: usize = 600;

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

pub(super) fn load(db: &Connection, tables: &[Table], input: &mut impl BufRead) -> anyhow::Result<()> {
    db.execute_batch("BEGIN")?;
    for Table { dataset, columns } in tables {
        let columns: Vec<_> =
            columns.iter().map(|(nth, is_text)| format!("c{nth} {}", if *is_text { "TEXT" } else { "REAL" })).collect();
        db.execute_batch(&format!("CREATE TABLE d{dataset} ({})", columns.join(", ")))?;
    }
    let (mut head, mut chunk) = ([[0; 4]; 3], Vec::new());
    while !input.fill_buf()?.is_empty() {
        input.read_exact(head.as_flattened_mut())?;
        let [place, rows, size] = head.map(|count| u32::from_le_bytes(count) as usize);
        chunk.resize(size, 0);
        input.read_exact(&mut chunk)?;
        insert(db, &tables[place], rows, &chunk)?;
    }
    Ok(db.execute_batch("COMMIT")?)
}

fn insert(
    db: &Connection,
    Table { dataset, columns }: &Table,
    mut rows: usize,
    mut bytes: &[u8],
) -> anyhow::Result<()> {
    while rows > 0 {
        let at_once = (CELLS_AT_ONCE / columns.len()).clamp(1, rows);
        let row = format!("({})", vec!["?"; columns.len()].join(","));
        let mut statement = db.prepare(&format!("INSERT INTO d{dataset} VALUES {}", vec![row; at_once].join(",")))?;
        for _ in 0..rows / at_once {
            for (slot, (_, is_text)) in (1_usize..).zip(columns.iter().cycle().take(at_once * columns.len())) {
                if !is_text {
                    // SQLite stores NaN as NULL.
                    statement.raw_bind_parameter(slot, f64::from_le_bytes(take(&mut bytes)?))?;
                    continue;
                }
                match u32::from_le_bytes(take(&mut bytes)?) {
                    u32::MAX => statement.raw_bind_parameter(slot, Null)?,
                    size => statement.raw_bind_parameter(
                        slot,
                        str::from_utf8(bytes.split_off(..size as usize).context("a text is cut off")?)?,
                    )?,
                }
            }
            statement.raw_execute()?;
        }
        rows %= at_once;
    }
    Ok(())
}
