//! A dataset's cells, in chunks by column.

use serde_json::Value;

use super::dataset::Column;

/// A run of one column's cells. Its type says which list has them.
#[derive(Clone, Default, sqlx::FromRow)]
pub struct Cells {
    pub numbers: Vec<Option<f64>>,
    pub texts: Vec<Option<String>>,
}

impl Cells {
    pub fn count(&self) -> usize {
        self.numbers.len().max(self.texts.len())
    }

    pub fn rows(chunk: &[Self], columns: &[Column]) -> Vec<Vec<Value>> {
        let cell = |cells: &Self, column: &Column, index: usize| match cells.numbers.get(index) {
            Some(number) => number.map_or(Value::Null, |number| column.json(number)),
            None => cells.texts[index].clone().into(),
        };
        let row = |index| chunk.iter().zip(columns).map(|(cells, column)| cell(cells, column, index)).collect();
        (0..chunk.first().map_or(0, Self::count)).map(row).collect()
    }
}

/// Part of the stored format: a row's chunk is found by it.
pub fn chunk_rows(columns: usize) -> usize {
    (200_000 / columns.max(1)).clamp(200, 10_000)
}
