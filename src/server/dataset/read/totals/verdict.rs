//! Which rows are left out as totals, given the user's answers, and what is said and asked about them.

use std::collections::BTreeMap;

use crate::domain::data::dataset::{Doubt, Reading, Shape};
use crate::domain::text::counted_large;

const NOT_TWICE: &str = "so that nothing counts twice";

/// Whether a note only says that a file's totals were left out.
pub fn is_of_total_rows(note: &str) -> bool {
    note.contains(NOT_TWICE)
}

/// With more labels than this, one question is about all of them.
const LABELS_ASKED: usize = 3;
const ROWS_NAMED: usize = 5;

/// Why a row may be a total.
#[derive(Clone, Copy, PartialEq)]
pub enum Why {
    /// It says so, and does not add up.
    Off,
    /// It says only `Total`, and is nowhere near the sum.
    Far,
    /// It lacks a key, and adds up in part or by what may be chance.
    Keyless,
    /// It lacks a key, and is near the sum.
    KeylessOff,
    /// It adds up, and little else sets it apart.
    Unmarked,
    /// It is the sum of the indented rows under it.
    Indented,
    /// Its formula takes other rows, and not as their sum.
    Computed,
    /// It is under the table, with a label such as `Max`.
    Statistic,
    /// Its label starts with `of which`.
    Part,
}

pub struct Doubted {
    pub row: usize,
    pub label: String,
    pub why: Why,
}

pub struct Found {
    pub rows: Vec<usize>,
    pub doubted: Vec<Doubted>,
    /// The grand total, where the rows after it are not of the table.
    pub ends_at: Option<usize>,
}

/// `row 4`, or `rows 4, 7 and 8`.
fn listed(rows: &[usize]) -> String {
    let mut numbers: Vec<_> = rows.iter().take(ROWS_NAMED).map(usize::to_string).collect();
    numbers.extend((rows.len() > ROWS_NAMED).then(|| format!("{} more", rows.len() - ROWS_NAMED)));
    match numbers.split_last() {
        Some((last, others @ [_, ..])) => format!("rows {} and {last}", others.join(", ")),
        _ => format!("row {}", numbers.concat()),
    }
}

impl Found {
    /// Gives the rows to leave out, in order.
    pub fn settle(mut self, shape: &mut Shape) -> Vec<usize> {
        let mut questions = Vec::new();
        for (name, (why, rows)) in self.by_question() {
            match shape.chosen.totals.get(&name) {
                Some(true) => self.rows.extend(rows),
                Some(false) => {}
                None => questions.push(question(&name, why, &rows)),
            }
        }
        self.rows.sort_unstable();
        self.rows.dedup();
        shape.total_rows = self.rows.len();
        let (count, rows) = (counted_large(self.rows.len(), "total row"), listed(&self.rows));
        if !self.rows.is_empty() {
            shape.doubt(Doubt::new(match shape.chosen.count_totals {
                true => format!("Counted {count} with the others, as chosen, so a sum has them twice: {rows}."),
                false => format!("Left out {count}, {NOT_TWICE}: {rows}."),
            }));
        }
        if shape.chosen.count_totals {
            return Vec::new();
        }
        questions.into_iter().for_each(|question| shape.doubt(question));
        self.rows
    }

    /// By a name under which the answer also fits the file's next edition.
    fn by_question(&mut self) -> BTreeMap<String, (Why, Vec<usize>)> {
        self.doubted.sort_by_key(|doubted| doubted.row);
        // One such row is a firm's, and several are a category beside its parts.
        if self.rows.is_empty() && self.doubted.iter().filter(|doubted| doubted.why == Why::Far).count() == 1 {
            self.doubted.retain(|doubted| doubted.why != Why::Far);
        }
        let is_labelled = |doubted: &&Doubted| matches!(doubted.why, Why::Off | Why::Far);
        let mut labels: Vec<_> = self.doubted.iter().filter(is_labelled).map(|doubted| &doubted.label).collect();
        labels.sort_unstable();
        labels.dedup();
        let mut questions = BTreeMap::new();
        for Doubted { row, label, why } in &self.doubted {
            let name = match why {
                Why::Off | Why::Far if labels.len() <= LABELS_ASKED && !label.is_empty() => format!("“{label}”"),
                Why::Off | Why::Far => "labelled".into(),
                Why::Keyless | Why::KeylessOff => "unlabelled".into(),
                Why::Unmarked => "unmarked".into(),
                Why::Indented => "indented".into(),
                Why::Computed => "computed".into(),
                Why::Statistic => "statistics".into(),
                Why::Part => "parts".into(),
            };
            questions.entry(name).or_insert((*why, Vec::new())).1.push(*row);
        }
        questions
    }
}

fn question(name: &str, why: Why, rows: &[usize]) -> Doubt {
    let label = if name.starts_with('“') { format!(" ({name})") } else { String::new() };
    let (each, them, are) =
        if rows.len() == 1 { ("It", "it", "Is it a total") } else { ("Each", "them", "Are they totals") };
    let are =
        if matches!(why, Why::Computed | Why::Statistic | Why::Part) { &format!("Leave {them} out") } else { are };
    let reason = match why {
        Why::Off | Why::Far => "looks like a total, but is not the sum of the rows beside it",
        Why::Keyless | Why::KeylessOff => "has an empty label, and is near the sum of the rows above it",
        Why::Unmarked => "is the sum of the rows above it",
        Why::Indented => "heads indented rows that add up to it",
        Why::Computed => "is computed from other rows, which then count twice",
        Why::Statistic => "looks like a figure about the rows above it, such as their highest",
        Why::Part => "looks like a part of the row above it, which then counts twice",
    };
    let choice = |is_total| Reading { totals: [(name.to_owned(), is_total)].into(), ..Reading::default() };
    Doubt::new(format!("Counted {}{label}. {each} {reason}. {are}?", listed(rows)))
        .answer(format!("No, count {them}"), choice(false))
        .answer(format!("Yes, leave {them} out"), choice(true))
}
