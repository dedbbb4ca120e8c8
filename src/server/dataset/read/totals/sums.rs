//! Running sums of a table's columns, and how well a row agrees with a stretch of them.

use crate::server::dataset::read::census::Amount;

#[derive(Clone, Copy, Default)]
struct Sum {
    /// In each notation.
    of: [f64; 2],
    count: isize,
}

#[derive(Default)]
pub struct Sums(Vec<Sum>);

/// The sums as they were before a row.
#[derive(Default)]
pub struct Mark {
    pub row: usize,
    pub sums: Sums,
}

impl Mark {
    pub fn at(row: usize, sums: &Sums) -> Self {
        Self { row, sums: Sums(sums.0.clone()) }
    }

    pub fn move_to(&mut self, row: usize, sums: &Sums) {
        self.row = row;
        self.sums.0.clone_from(&sums.0);
    }
}

/// How many of a row's numbers stand in each relation to the rows of a stretch.
#[derive(Clone, Copy, Default)]
pub struct Agreement {
    pub rows: isize,
    pub exact: usize,
    /// As nearly as rounding allows.
    pub rounded: usize,
    pub zeros: usize,
    pub averaged: usize,
    pub failed: usize,
    /// Of those that fail, whether one is between half and twice the sum.
    pub is_near: bool,
    /// The digits of the exact ones, without zeros at the end. With more, chance is a worse explanation.
    pub digits: usize,
}

impl Agreement {
    /// Enough for a row that says that it is a total.
    pub fn confirms(self) -> bool {
        let adding = self.exact + self.rounded;
        match self.rows {
            ..=0 => false,
            1 => self.failed == 0 && adding + self.zeros > 0,
            _ if adding == 0 => self.failed == 0 && self.zeros > 0,
            _ => adding * 3 >= self.failed || self.digits >= 3,
        }
    }

    /// Enough for a row that only looks like one.
    pub fn proves(self) -> bool {
        self.exact > 0 && (self.failed == 0 || (self.rows > 1 && self.digits >= 4))
    }
}

fn is_same(one: f64, other: f64, slack: f64) -> bool {
    (one - other).abs() <= slack + one.abs() * 1e-9
}

impl Sums {
    pub fn add(&mut self, amounts: &[Amount]) {
        self.change(amounts, 1);
    }

    pub fn take_back(&mut self, amounts: &[Amount]) {
        self.change(amounts, -1);
    }

    fn change(&mut self, amounts: &[Amount], sign: isize) {
        self.0.resize(self.0.len().max(amounts.len()), Sum::default());
        for (sum, amount) in self.0.iter_mut().zip(amounts).filter(|(_, amount)| **amount != [None; 2]) {
            sum.count += sign;
            for (of, value) in sum.of.iter_mut().zip(amount) {
                *of += value.unwrap_or(0.0) * sign as f64;
            }
        }
    }

    /// In some column, with at least twice as many other rows.
    pub fn is_half_of(&self, all: &Self) -> bool {
        self.0.iter().zip(&all.0).any(|(own, all)| {
            let is_half = |nth: usize| own.of[nth] != 0.0 && is_same(own.of[nth] * 2.0, all.of[nth], 1e-9);
            all.count >= own.count * 3 && (is_half(0) || is_half(1))
        })
    }

    /// A number that is the same as in the `neighbour` row may be a key, such as a year, and counts for nothing.
    pub fn compare(&self, since: &Self, amounts: &[Amount], neighbour: &[Amount]) -> Agreement {
        let mut found = Agreement::default();
        for (column, (now, amount)) in self.0.iter().zip(amounts).enumerate() {
            let then = since.0.get(column).copied().unwrap_or_default();
            let count = now.count - then.count;
            let Some(written) = amount[0].or(amount[1]).filter(|_| count > 0) else { continue };
            let any = |holds: &dyn Fn(f64, f64) -> bool| {
                (0..2).any(|nth| amount[nth].is_some_and(|value| holds(value, now.of[nth] - then.of[nth])))
            };
            // What the subtraction of two large sums can lose.
            let noise = now.of[0].abs().max(now.of[1].abs()) * 1e-13 + 1e-9;
            let rounding = |value: f64| (count as f64 / 2.0).min(value.abs() * 0.02).max(value.abs() * 0.002);
            let is_mean = |value: f64, sum: f64| is_same(value, sum / count as f64, value.abs() * 0.005);
            found.rows = found.rows.max(count);
            if any(&|value, sum| is_same(value, sum, noise)) {
                found.zeros += usize::from(written == 0.0);
                found.exact += usize::from(written != 0.0);
                found.digits += format!("{:.2}", written.abs()).replace('.', "").trim_matches('0').len();
            } else if any(&|value, sum| is_same(value, sum, rounding(value))) {
                found.rounded += 1;
            } else if count > 1 && any(&is_mean) {
                found.averaged += 1;
            } else if neighbour.get(column) != Some(amount) {
                found.failed += 1;
                found.is_near |= any(&|value, sum| (0.5..=2.0).contains(&(value / sum)));
            }
        }
        found
    }
}

/// Whether each of a row's numbers is the one row's less the other's.
pub fn is_difference(amounts: &[Amount], from: &[Amount], less: &[Amount]) -> bool {
    let holds = |nth: usize| {
        let columns = amounts.iter().zip(from).zip(less);
        let mut triples =
            columns.filter_map(|((own, from), less)| Some((own[nth]?, from[nth]?, less[nth]?))).peekable();
        triples.peek().is_some() && triples.all(|(own, from, less)| is_same(own, from - less, 1e-9))
    };
    holds(0) || holds(1)
}
