//! Computes the plain formulas of one sheet: arithmetic, and sums and their like over ranges. Any other has no
//! value here, and neither has one that depends on it.

use std::collections::BTreeMap;

use super::Place;

/// Of brackets, and of formulas that wait for others.
const DEEPEST: usize = 100;
/// Cells that all of a sheet's formulas may look at. Running sums take the square of their number.
const MOST_STEPS: usize = 20_000_000;

pub enum Entry {
    Number(f64),
    Text,
    Formula(String),
    /// Other subtotals pass over it.
    Subtotal(f64),
    Unknown,
}

#[derive(Default)]
pub struct Reckoner {
    /// By column first, since that is how ranges mostly run.
    cells: BTreeMap<(u32, u32), Entry>,
    steps: usize,
    depth: usize,
}

/// Of `B7` or `$B$7`.
pub fn place(reference: &str) -> Option<Place> {
    let bare = reference.replace('$', "");
    let (letters, digits) =
        bare.split_at(bare.find(|c: char| !c.is_ascii_uppercase()).filter(|at| (1..=3).contains(at))?);
    let column = letters.bytes().fold(0, |column, letter| column * 26 + u32::from(letter - b'A') + 1);
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column - 1))
}

pub fn name((row, column): Place) -> String {
    let columns = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
    let letters: Vec<_> = columns.map(|column| char::from(b'A' + (column % 26) as u8)).collect();
    format!("{}{}", letters.iter().rev().collect::<String>(), u64::from(row) + 1)
}

fn skip(rest: &mut &str, token: char) -> bool {
    rest.trim_start().strip_prefix(token).map(|after| *rest = after).is_some()
}

/// A number, a reference or a function's name.
fn word<'a>(rest: &mut &'a str) -> &'a str {
    let text = rest.trim_start();
    let (word, after) =
        text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '$' && c != '.').unwrap_or(text.len()));
    *rest = after;
    word
}

impl Reckoner {
    pub fn put(&mut self, (row, column): Place, entry: Entry) {
        self.cells.insert((column, row), entry);
    }

    /// An empty cell is 0.
    pub fn value(&mut self, (row, column): Place) -> Option<f64> {
        let formula = match self.cells.get_mut(&(column, row)) {
            None => return Some(0.0),
            Some(Entry::Number(number) | Entry::Subtotal(number)) => return Some(*number),
            Some(Entry::Text | Entry::Unknown) => return None,
            Some(Entry::Formula(formula)) => formula.to_uppercase(),
        };
        // One that comes back to itself finds this.
        self.put((row, column), Entry::Unknown);
        let rest = &mut formula.trim_start_matches('=');
        let exact = self.sum(rest).filter(|value| value.is_finite() && rest.trim().is_empty())?;
        let value = format!("{exact:.14e}").parse().ok()?;
        self.put(
            (row, column),
            if formula.contains("SUBTOTAL(") { Entry::Subtotal(value) } else { Entry::Number(value) },
        );
        Some(value)
    }

    fn sum(&mut self, rest: &mut &str) -> Option<f64> {
        self.depth += 1;
        let value = if self.depth > DEEPEST { None } else { self.terms(rest) };
        self.depth -= 1;
        value
    }

    fn terms(&mut self, rest: &mut &str) -> Option<f64> {
        let mut value = self.product(rest)?;
        loop {
            if skip(rest, '+') {
                value += self.product(rest)?;
            } else if skip(rest, '-') {
                value -= self.product(rest)?;
            } else {
                return Some(value);
            }
        }
    }

    fn product(&mut self, rest: &mut &str) -> Option<f64> {
        let mut value = self.power(rest)?;
        loop {
            if skip(rest, '*') {
                value *= self.power(rest)?;
            } else if skip(rest, '/') {
                value /= self.power(rest).filter(|divisor| *divisor != 0.0)?;
            } else {
                return Some(value);
            }
        }
    }

    /// In a spreadsheet a sign binds tighter than `^`, which goes from left to right.
    fn power(&mut self, rest: &mut &str) -> Option<f64> {
        let mut value = self.signed(rest)?;
        while skip(rest, '^') {
            value = value.powf(self.signed(rest)?);
        }
        Some(value)
    }

    fn signed(&mut self, rest: &mut &str) -> Option<f64> {
        let sign = if !skip(rest, '+') && skip(rest, '-') { -1.0 } else { 1.0 };
        let value = sign * self.operand(rest)?;
        Some(if skip(rest, '%') { value / 100.0 } else { value })
    }

    fn operand(&mut self, rest: &mut &str) -> Option<f64> {
        if skip(rest, '(') {
            return self.sum(rest).filter(|_| skip(rest, ')'));
        }
        let word = word(rest);
        match place(word) {
            _ if skip(rest, '(') => self.call(word, rest),
            Some(place) => self.value(place),
            None => word.parse().ok().filter(|_| !word.starts_with(char::is_alphabetic)),
        }
    }

    fn call(&mut self, function: &str, rest: &mut &str) -> Option<f64> {
        let mut numbers = Vec::new();
        loop {
            self.argument(rest, function, &mut numbers)?;
            if skip(rest, ')') {
                break;
            } else if !skip(rest, ',') {
                return None;
            }
        }
        match (function, &numbers[..]) {
            ("SUM", numbers) | ("SUBTOTAL", [9.0, numbers @ ..] | [109.0, numbers @ ..]) => Some(numbers.iter().sum()),
            ("AVERAGE", numbers) => Some(numbers.iter().sum::<f64>() / numbers.len() as f64),
            ("MIN", numbers) => numbers.iter().copied().reduce(f64::min),
            ("MAX", numbers) => numbers.iter().copied().reduce(f64::max),
            ("COUNT", numbers) => Some(numbers.len() as f64),
            ("ABS", [number]) => Some(number.abs()),
            ("ROUND", [number, digits]) => {
                let scale = 10_f64.powi(*digits as i32);
                // So that 1.005 rounds as it is written.
                Some(format!("{:.14e}", number * scale).parse::<f64>().ok()?.round() / scale)
            }
            _ => None,
        }
    }

    /// Of a range, or of a lone cell in a sum and its like, only the numbers count.
    fn argument(&mut self, rest: &mut &str, function: &str, numbers: &mut Vec<f64>) -> Option<()> {
        let mut ahead = *rest;
        let first = place(word(&mut ahead)).filter(|_| !matches!(function, "ROUND" | "ABS"));
        let last = if skip(&mut ahead, ':') { place(word(&mut ahead)) } else { first };
        let Some((first, last)) = first.zip(last).filter(|_| ahead.trim_start().starts_with([',', ')'])) else {
            return self.sum(rest).map(|value| numbers.push(value));
        };
        *rest = ahead;
        for column in first.1.min(last.1)..=first.1.max(last.1) {
            let range = self.cells.range((column, first.0.min(last.0))..=(column, first.0.max(last.0)));
            let rows = range.filter(|(_, entry)| !matches!(entry, Entry::Text)).map(|((_, row), _)| *row);
            let rows: Vec<_> = rows.take(MOST_STEPS.checked_sub(self.steps)? + 1).collect();
            self.steps += rows.len() + 1;
            for row in rows {
                let value = self.value((row, column)).filter(|_| self.steps <= MOST_STEPS)?;
                let is_subtotal = matches!(self.cells.get(&(column, row)), Some(Entry::Subtotal(_)));
                numbers.extend((function != "SUBTOTAL" || !is_subtotal).then_some(value));
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_has_the_value_that_a_spreadsheet_gives_it_or_none() {
        for (formula, wanted) in [
            ("A1+A2*2", Some(8.0)),
            ("(A1+$A$2)*-2", Some(-10.0)),
            ("-A1^2", Some(4.0)),
            ("0.1+0.2", Some(0.3)),
            ("A2*10%", Some(0.3)),
            ("SUM(A1:A4, 5)", Some(15.0)),
            ("sum(A3,A1+1)", Some(3.0)),
            ("SUBTOTAL(9,A1:A4)", Some(5.0)),
            ("AVERAGE(A1:A3)", Some(2.5)),
            ("ROUND(1.005, 2)", Some(1.01)),
            ("A9+1", Some(1.0)),
            ("A3+1", None),
            ("A1/A9", None),
            ("B1+1", None),
            ("Other!A1", None),
            ("IF(A1>1,1,2)", None),
            ("SUM(A:A)", None),
            (&"(".repeat(5_000), None),
        ] {
            let mut reckoner = Reckoner::default();
            let column =
                [Entry::Number(2.0), Entry::Number(3.0), Entry::Text, Entry::Formula("SUBTOTAL(9,A1:A2)".into())];
            (0..).zip(column).for_each(|(row, entry)| reckoner.put((row, 0), entry));
            reckoner.put((0, 1), Entry::Formula(formula.into()));
            assert_eq!(reckoner.value((0, 1)), wanted, "{formula}");
        }
        assert_eq!(
            ["A1", "Z9", "AA10", "XFD3"].map(|cell| place(cell).map(name).unwrap()),
            ["A1", "Z9", "AA10", "XFD3"]
        );
    }
}
