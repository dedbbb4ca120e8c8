//! Text columns that change what the amounts beside them mean: debit or credit, and the currency.

use super::census::Census;
use super::number;
use super::rule::{self, Rule};
use crate::domain::data::dataset::{ColumnType, Doubt, Reading};

const MOST_WORDS: usize = 12;
const WORD_BYTES: usize = 12;
/// Debit first.
const SIDES: [[&str; 2]; 8] = [
    ["dr", "cr"],
    ["db", "cr"],
    ["d", "c"],
    ["debit", "credit"],
    ["débit", "crédit"],
    ["s", "h"],
    ["soll", "haben"],
    ["af", "bij"],
];
const CURRENCY_NAMES: [&str; 8] = ["currency", "ccy", "wkz", "währung", "devise", "moneda", "moeda", "valuta"];
const RATE_NAMES: [&str; 4] = ["wechselkurs", "umrechnungskurs", "fxrate", "exchangerate"];
const WITHIN_ONE: &str = "A sum holds only within one, unless its query converts them.";

/// Whether a note is about currencies, and a query has dealt with those by reading a rate among its `columns`.
pub fn is_converted<'a>(note: &str, mut columns: impl Iterator<Item = &'a String>) -> bool {
    let is_rate = |name: &String| {
        rule::says(name, &RATE_NAMES) || (rule::says(name, &["fx", "exchange"]) && rule::says(name, &["rate"]))
    };
    note.ends_with(WITHIN_ONE) && columns.any(is_rate)
}

/// A column's different values, while they are few and short.
#[derive(Clone, Default)]
pub struct Words {
    found: Vec<String>,
    has_others: bool,
}

impl Words {
    pub fn add(&mut self, text: &str) {
        if !self.has_others && !self.found.iter().any(|known| known.eq_ignore_ascii_case(text)) {
            self.has_others = self.found.len() == MOST_WORDS || text.len() > WORD_BYTES;
            self.found.push(text.into());
        }
    }

    fn all(&self) -> &[String] {
        if self.has_others { &[] } else { &self.found }
    }

    /// The word for debits alone counts only where the question `is_answered`, as it was for last month's file.
    fn debit(&self, is_answered: bool) -> Option<&String> {
        let lower = |word: &str| word.trim_end_matches('.').to_lowercase();
        if let [only] = self.all() {
            return (is_answered && SIDES.iter().any(|[debit, _]| lower(only) == *debit)).then_some(only);
        }
        let [one, other] = self.all() else { return None };
        let is_debit = |(debit, credit): &(&String, &String)| SIDES.contains(&[&*lower(debit), &*lower(credit)]);
        [(one, other), (other, one)].into_iter().find(is_debit).map(|(debit, _)| debit)
    }

    fn are_currencies(&self, name: &str) -> bool {
        let is_named_so = CURRENCY_NAMES.contains(&&*name.to_lowercase());
        let is_code = |word: &String| word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        let has_codes =
            CURRENCY_NAMES.iter().any(|own| name.to_lowercase().contains(own)) && self.found.iter().all(is_code);
        (has_codes && self.found.len() > 1)
            || (self.all().len() > 1 && (is_named_so || self.all().iter().all(|word| number::is_unit(word))))
    }
}

/// `columns` have their places in a row, and their names.
pub fn settle(columns: &mut [(usize, String, Rule)], censuses: &[Census], chosen: &Reading) {
    let has_both_sides = columns.iter().any(|(place, ..)| censuses[*place].words.debit(false).is_some());
    let is_answered = !has_both_sides && chosen.signed.values().any(|signed| *signed);
    for nth in 0..columns.len() {
        let (place, name) = (columns[nth].0, columns[nth].1.clone());
        let words = &censuses[place].words;
        if words.are_currencies(&name) {
            let text = format!(
                "“{name}” has several currencies ({}). {WITHIN_ONE}",
                words.found.join(", ") + if words.has_others { ", …" } else { "" }
            );
            let amounts = columns
                .iter_mut()
                .filter(|(place, name, rule)| is_amount(rule, &censuses[*place]) && !rule::names_a_code(name));
            amounts.for_each(|(_, amount, rule)| rule.doubts.push(Doubt::on(amount, text.clone())));
        }
        let Some(debit) = words.debit(is_answered) else { continue };
        // Banks put the mark after its amount, and some before it.
        let beside = [nth.wrapping_sub(1), nth + 1].into_iter().chain(0..columns.len());
        let mut amounts = beside
            .filter(|other| columns.get(*other).is_some_and(|(place, _, rule)| is_amount(rule, &censuses[*place])));
        let Some(amount) = amounts.next() else { continue };
        // A word that is in every row may be a card's type, so it counts only beside the amount.
        if words.all().len() == 1 && amount.abs_diff(nth) > 1 {
            continue;
        }
        let (its_place, amount, rule) = &mut columns[amount];
        let choice = |signed| Reading { signed: [(amount.clone(), signed)].into(), ..Reading::default() };
        match (chosen.signed.get(amount), censuses[*its_place].has_negatives) {
            (Some(true), true) => {
                let text = format!("“{amount}” has signs of its own here, so {debit} in “{name}” changed none.");
                rule.doubts.push(Doubt::on(amount, text));
            }
            (_, true) => {}
            (Some(signed), false) => rule.debits = signed.then(|| (place, debit.clone())),
            (None, false) => {
                let text = format!(
                    "“{amount}” has no signs, so debits and credits add up. Should the rows with {debit} in “{name}” count below zero?"
                );
                let question = Doubt::on(amount, text).answer("No, as they are", choice(false));
                rule.doubts.push(question.answer("Yes, below zero", choice(true)));
            }
        }
    }
}

pub(super) fn is_amount(rule: &Rule, census: &Census) -> bool {
    rule.format.column_type() == ColumnType::Number && census.years < census.values
}
