//! What a dataset's columns hold: the range of their numbers and dates, and their common values.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::json;

use crate::domain::data::cells::Cells;
use crate::domain::data::dataset::{Column, Shape};
use crate::domain::error::AppResult;
use crate::domain::text::shorten;
use crate::server::app::Caller;
use crate::server::store::datasets::CellsId;
use crate::server::work::queries::Scan;

/// Beyond this many, new values are not counted.
const DIFFERENT: usize = 2_000;
const NAMED: usize = 10;
const VALUE_CHARS: usize = 40;

/// A sentence for each column. Stored cells never change, so they are gone through once. The sentences are blank if
/// the cells go meanwhile.
pub async fn of(caller: &Caller, cells: CellsId, shape: &Shape, most_columns: usize) -> AppResult<Arc<[String]>> {
    let count = shape.columns.len().min(most_columns);
    let add = |tallies: &mut Vec<Tally>, chunk: Vec<Cells>| {
        tallies.iter_mut().zip(chunk).for_each(|(tally, cells)| tally.add(cells));
        Ok(())
    };
    let go_through = async {
        let permit = caller.app.permits.queries.take(caller.user).await?;
        let scan = Scan { cells, shape, wanted: (0..count).collect() };
        let tallies = scan.fold(caller, &permit, vec![Tally::default(); count], add).await?;
        let tallies = tallies.unwrap_or_else(|| vec![Tally::default(); count]);
        Ok(tallies.into_iter().zip(&shape.columns).map(|(tally, column)| tally.told(column)).collect())
    };
    caller.app.caches.profiles.get_or_make(&cells, go_through).await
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
