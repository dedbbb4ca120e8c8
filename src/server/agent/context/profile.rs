//! What a dataset's columns hold: the range of their numbers and dates, and their common values.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::json;

use crate::domain::dataset::{Column, Dataset};
use crate::domain::error::AppResult;
use crate::domain::text::shorten;
use crate::server::off_thread;
use crate::server::store::Tx;
use crate::server::store::datasets::{self, Cells, CellsId};

/// Beyond this many, new values are not counted.
const DIFFERENT: usize = 2_000;
const NAMED: usize = 10;
const VALUE_CHARS: usize = 40;
const REMEMBERED: usize = 200;

/// A sentence for each column. Stored cells never change, so they are gone through once.
#[derive(Default)]
pub struct Profiles(Mutex<HashMap<CellsId, Arc<[String]>>>);

impl Profiles {
    /// `tx` is a snapshot.
    pub async fn of(&self, tx: &mut Tx, dataset: &Dataset, most_columns: usize) -> AppResult<Arc<[String]>> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cells = datasets::cells_of(tx, dataset.id).await?;
        if let Some(profile) = known().get(&cells) {
            return Ok(profile.clone());
        }
        let columns = &dataset.shape.columns;
        let wanted: Vec<_> = (0..columns.len().min(most_columns)).collect();
        let mut tallies = vec![Tally::default(); wanted.len()];
        for nth in 0..dataset.shape.row_count.div_ceil(datasets::chunk_rows(columns.len())) {
            let chunk = datasets::chunk(tx, dataset, nth, &wanted).await?;
            let add = move || {
                tallies.iter_mut().zip(chunk).for_each(|(tally, cells)| tally.add(cells));
                tallies
            };
            tallies = off_thread(add).await?;
        }
        let profile: Arc<[_]> = tallies.into_iter().zip(columns).map(|(tally, column)| tally.told(column)).collect();
        let mut known = known();
        if known.len() >= REMEMBERED {
            known.clear();
        }
        known.insert(cells, profile.clone());
        Ok(profile)
    }
}

#[derive(Clone, Default)]
struct Tally {
    range: Option<(f64, f64)>,
    counts: HashMap<String, usize>,
    empty: usize,
}

impl Tally {
    fn add(&mut self, cells: Cells) {
        self.empty += cells.count() - cells.numbers.iter().flatten().count() - cells.texts.iter().flatten().count();
        for number in cells.numbers.into_iter().flatten() {
            let (least, most) = self.range.unwrap_or((number, number));
            self.range = Some((least.min(number), most.max(number)));
        }
        for text in cells.texts.into_iter().flatten() {
            if let Some(count) = self.counts.get_mut(&text) {
                *count += 1;
            } else if self.counts.len() < DIFFERENT {
                self.counts.insert(text, 1);
            }
        }
    }

    fn told(self, column: &Column) -> String {
        let mut parts =
            Vec::from_iter(self.range.map(|(least, most)| format!("{} to {}", column.json(least), column.json(most))));
        let different = self.counts.len();
        let mut common: Vec<_> =
            self.counts.into_iter().filter(|(_, count)| *count > 1 || different <= NAMED).collect();
        common.sort_unstable_by(|one, other| other.1.cmp(&one.1).then_with(|| one.0.cmp(&other.0)));
        let named =
            common.iter().take(NAMED).map(|(text, count)| format!("{} ×{count}", json!(shorten(text, VALUE_CHARS))));
        let named = named.collect::<Vec<_>>().join(", ");
        parts.extend(match different {
            0 => None,
            1..=NAMED => Some(named),
            DIFFERENT if named.is_empty() => Some(format!("{DIFFERENT} or more different values")),
            DIFFERENT => Some(format!("{DIFFERENT} or more different values, such as {named}")),
            _ if named.is_empty() => Some("no value twice".into()),
            _ => Some(format!("{different} different values, most often {named}")),
        });
        parts.extend((self.empty > 0).then(|| format!("{} empty", self.empty)));
        parts.join("; ")
    }
}
