//! Exports with a row for each line of an order, which say what holds for the whole order only on its first.

use super::census::Census;
use super::companions::is_amount;
use super::row::Row;
use super::rule::Rule;
use crate::domain::data::dataset::{Doubt, Reading, Shape};
use crate::domain::text::listed;

const MOST_NAMED: usize = 3;

/// Of the runs of rows that have the same first cell.
#[derive(Default)]
pub struct Heads {
    key: String,
    /// How many rows start a run, and how many go on with one.
    rows: [usize; 2],
    /// The same for each column, of the rows in which it is filled.
    filled: Vec<[usize; 2]>,
}

impl Heads {
    pub fn add(&mut self, row: &Row) {
        let key = row.cell(0).text;
        let goes_on = usize::from(!key.is_empty() && key == self.key);
        key.clone_into(&mut self.key);
        self.rows[goes_on] += 1;
        self.filled.resize(self.filled.len().max(row.cells.len()), [0; 2]);
        self.filled
            .iter_mut()
            .zip(row.texts())
            .for_each(|(filled, text)| filled[goes_on] += usize::from(!text.is_empty()));
    }

    /// One question is about all such columns. Amounts are not among them, since they would count more than once.
    pub fn settle(&self, columns: &[(usize, String, Rule)], censuses: &[Census], shape: &mut Shape) {
        let filled = |place: usize| self.filled.get(place).copied().unwrap_or_default();
        let key = columns.first().map(|(_, name, _)| name.clone()).unwrap_or_default();
        let is_of_heads = |(place, _, rule): &&(usize, String, Rule)| {
            matches!(filled(*place), [(1..), 0]) && !is_amount(rule, &censuses[*place]) && censuses[*place].copies == 0
        };
        let of_heads: Vec<_> = columns.iter().filter(is_of_heads).collect();
        if self.rows.iter().any(|rows| *rows < 2) || of_heads.iter().all(|(place, ..)| filled(*place)[0] < self.rows[0])
        {
            return;
        }
        let names: Vec<_> = of_heads.into_iter().map(|(_, name, _)| name.clone()).collect();
        if names.iter().any(|name| shape.chosen.repeats.contains_key(name)) {
            return;
        }
        let more = (names.len() > MOST_NAMED).then(|| format!("{} more", names.len() - MOST_NAMED));
        let named: Vec<_> = names.iter().take(MOST_NAMED).map(|name| format!("“{name}”")).chain(more).collect();
        let text = format!(
            "Only the first row of each “{key}” has {}, so a filter or a grouping by that misses the other rows. Does it hold for them too?",
            listed(&named)
        );
        let choice = |repeats| Reading {
            repeats: names.iter().map(|name| (name.clone(), repeats)).collect(),
            ..Reading::default()
        };
        shape.doubt(Doubt::new(text).answer("No", choice(false)).answer("Yes, repeat it", choice(true)));
    }
}
