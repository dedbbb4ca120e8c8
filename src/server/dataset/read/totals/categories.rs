//! Totals that stand among their parts as one more category, as `World` does in a table by country and year.

use super::sums::Sums;
use crate::server::dataset::read::census::Amount;

const MOST_LABELS: usize = 8;

struct Category {
    label: String,
    rows: Vec<usize>,
    sums: Sums,
}

#[derive(Default)]
pub struct Categories(Vec<Category>);

impl Categories {
    /// For a row whose label may name a total, and that is summed like any other.
    pub fn add(&mut self, label: &str, row: usize, amounts: &[Amount]) {
        if self.0.len() < MOST_LABELS && self.0.iter().all(|known| known.label != label) {
            self.0.push(Category { label: label.into(), rows: Vec::new(), sums: Sums::default() });
        }
        if let Some(category) = self.0.iter_mut().find(|known| known.label == label) {
            category.rows.push(row);
            category.sums.add(amounts);
        }
    }

    /// The rows of the one that adds up to all the others. `all` has them too.
    pub fn total(self, all: &Sums) -> Vec<usize> {
        let is_total = |category: &Category| category.rows.len() > 1 && category.sums.is_half_of(all);
        self.0.into_iter().find(is_total).map(|category| category.rows).unwrap_or_default()
    }
}
