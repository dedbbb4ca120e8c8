//! Rows with indented rows under them, as in a pivot table or an official statistic.

use super::sums::Sums;
use crate::server::dataset::read::census::Amount;
use crate::server::dataset::read::row::Row;

const DEEPEST: usize = 10;

#[derive(Default)]
pub struct Parent {
    pub row: usize,
    pub amounts: Vec<Amount>,
    indent: usize,
    /// Of the rows one step further in.
    children: Sums,
    has_children: bool,
}

#[derive(Default)]
pub struct Outline {
    open: Vec<Parent>,
    /// Each that has children, and whether it is their sum.
    parents: Vec<(usize, bool)>,
    /// Of those sums, how many have more than one child.
    proofs: usize,
}

/// That of the label which is furthest in. Numbers are padded for other reasons.
pub fn indent(row: &Row, amounts: &[Amount]) -> usize {
    let labels = row.cells.iter().zip(amounts).filter(|(text, amount)| **amount == [None; 2] && text.len() > 3);
    labels.map(|(text, _)| text.len() - text.trim_start().len()).max().unwrap_or(0).max(row.indent)
}

impl Outline {
    /// Ends the rows that are this far in, or further. Gives those that are the sum of their children.
    pub fn close(&mut self, indent: usize) -> Vec<Parent> {
        let mut sums = Vec::new();
        while let Some(parent) = self.open.pop_if(|parent| parent.indent >= indent) {
            if !parent.has_children {
                continue;
            }
            let agreement = parent.children.compare(&Sums::default(), &parent.amounts, &[]);
            let is_sum = agreement.confirms() && (agreement.proves() || agreement.rounded > 0);
            self.parents.push((parent.row, is_sum));
            self.proofs += usize::from(is_sum && agreement.rows > 1);
            sums.extend(is_sum.then_some(parent));
        }
        sums
    }

    pub fn add(&mut self, row: usize, indent: usize, amounts: &[Amount]) {
        if let Some(parent) = self.open.last_mut() {
            parent.has_children = true;
            parent.children.add(amounts);
        }
        if self.open.len() < DEEPEST {
            self.open.push(Parent { row, amounts: amounts.to_vec(), indent, ..Parent::default() });
        }
    }

    /// All rows with children, if most of them are sums. A withheld figure spoils the others.
    pub fn totals(self) -> Vec<usize> {
        let sums = self.parents.iter().filter(|(_, is_sum)| *is_sum).count();
        let is_outline = self.proofs > 0 && sums * 2 >= self.parents.len();
        self.parents.into_iter().filter(|_| is_outline).map(|(row, _)| row).collect()
    }
}
