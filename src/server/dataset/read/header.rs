//! Where a table starts under its titles, and what its columns are called.

use std::collections::HashSet;

use super::row::Row;
use super::{cell, number};
use crate::domain::text::{one_line, shorten};

/// How many rows may stand above the header.
const SEARCHED: usize = 40;
/// In a line of units.
const NO_UNIT: [&str; 3] = ["-", "–", "—"];
const NAME_CHARS: usize = 120;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Blank,
    Words,
    Year,
    Number,
    Date,
}

impl Class {
    fn of(text: &str) -> Self {
        let text = &*cell::folded(text);
        // `5 kg` may be the name of a column.
        let is_number =
            |mark: &u8| number::tagged(text, *mark).is_some_and(|number| number.tag != number::Tag::Measure);
        match text {
            _ if number::is_missing(text) => Self::Blank,
            _ if text.parse::<u16>().is_ok_and(|year| (1800..2200).contains(&year)) => Self::Year,
            _ if [b'.', b','].iter().any(is_number) => Self::Number,
            _ if [true, false].iter().any(|order| cell::date(text, *order).is_some()) => Self::Date,
            _ => Self::Words,
        }
    }

    fn is_value(self) -> bool {
        !matches!(self, Self::Blank | Self::Words)
    }
}

/// The file's first rows, with each cell's class.
pub struct Head<'a> {
    rows: &'a [Row],
    classes: Vec<Vec<Class>>,
}

/// Indexes into the first rows: those that name the columns. The data starts at their end.
pub type Header = std::ops::Range<usize>;

impl<'a> Head<'a> {
    pub fn new(rows: &'a [Row]) -> Self {
        Self { rows, classes: rows.iter().map(|row| row.texts().map(Class::of).collect()).collect() }
    }

    fn usual(&self, measure: impl Fn(&Row) -> usize) -> usize {
        let mut sizes: Vec<_> = self.rows.iter().map(measure).collect();
        sizes.sort_unstable();
        // Near the top, as titles and notes are narrow and may outnumber a small table's rows.
        sizes[(sizes.len() * 4 / 5).min(sizes.len().saturating_sub(2)).max(usize::from(sizes.len() == 2))]
    }

    /// Each cell of a row with the class of most of those under it, where that is a value.
    fn over_values(&self, index: usize) -> impl Iterator<Item = (Class, Class)> {
        self.classes[index].iter().enumerate().filter_map(move |(column, own)| {
            let below: Vec<_> = self.classes[index + 1..].iter().take(30).filter_map(|row| row.get(column)).collect();
            let count = |class: &Class| below.iter().filter(|cell| **cell == class).count();
            let most = [Class::Words, Class::Year, Class::Date, Class::Number].into_iter().max_by_key(count)?;
            (most.is_value() && count(&most) > 0).then_some((*own, most))
        })
    }

    fn is_wordy(&self, index: usize) -> bool {
        !self.classes[index].contains(&Class::Number)
    }

    fn heads_values(&self, index: usize) -> bool {
        self.is_wordy(index) && self.over_values(index).any(|(own, below)| own != Class::Blank && own != below)
    }

    fn is_data(&self, index: usize) -> bool {
        self.over_values(index).any(|(own, below)| own == below)
            && self.over_values(index).all(|(own, _)| own != Class::Words)
    }

    /// The row above names the groups that its columns belong to. That shows in a name that comes again in each group,
    /// or in a first column that only the row above names.
    fn has_groups_above(&self, index: usize) -> bool {
        let Some(above) = index.checked_sub(1) else { return false };
        let (upper, lower) = (&self.rows[above], &self.rows[index]);
        let corner =
            self.classes[above].iter().zip(&self.classes[index]).find(|pair| pair != &(&Class::Blank, &Class::Blank));
        let names_corner =
            corner == Some((&Class::Words, &Class::Blank)) && !self.classes[above].contains(&Class::Date);
        let mut seen = HashSet::new();
        let again = lower.texts().position(|name| !name.is_empty() && !seen.insert(name));
        let starts_group = again.is_some_and(|column| !upper.cell(column).text.is_empty());
        upper.number + 1 == lower.number
            && upper.filled().count() > 1
            && self.is_wordy(above)
            && (names_corner || starts_group)
    }

    pub fn find(&self) -> Header {
        let (filled, extent) = (self.usual(|row| row.filled().count()), self.usual(Row::extent));
        let is_wide = |index: &usize| {
            let row = &self.rows[*index];
            let is_comment = row.cell(0).text.starts_with("# ") && row.extent() < extent;
            // The name over an index column is often blank.
            !is_comment && (row.filled().count() * 2 > filled || (row.extent() == extent && filled == 2))
        };
        let wide: Vec<_> = (0..self.rows.len().min(SEARCHED)).filter(is_wide).collect();
        let first = wide.first().copied().unwrap_or(0);
        // A line such as `Exported,2026-01-31` is wide enough too, so a later header can outrank it.
        let outranks = |later: &usize| {
            let (row, above) = (&self.rows[*later], &self.rows[first..*later]);
            let after_gap = row.number > self.rows[*later - 1].number + 1;
            let is_wider = row.extent() >= extent && above.iter().all(|title| title.extent() < row.extent());
            let is_longer = above.iter().all(|title| title.cells.len() < row.cells.len());
            let under_facts =
                above.len() <= 10 && (!self.heads_values(first) || above.len() == 1 || !self.is_wordy(first));
            (self.heads_values(*later)
                && (is_wider || (after_gap && under_facts && !self.is_data(*later) && extent <= 2)))
                || (is_wider && !self.classes[*later].iter().any(|class| class.is_value()) && (after_gap || is_longer))
        };
        let start = wide.iter().skip(1).copied().find(outranks).unwrap_or(first);
        if self.is_data(start) {
            // Statistics offices leave the columns of labels unnamed, which makes their headers sparse.
            let names_the_last = |index: &usize| {
                self.rows[*index].extent() == extent
                    && self.rows[*index].filled().count() > 1
                    && self.heads_values(*index)
            };
            return start - (0..start).rev().take(2).take_while(names_the_last).count()..start;
        }
        if self.has_groups_above(start) {
            return start - 1..start + 1;
        }
        start..start + 1 + usize::from(self.goes_on_with_header(start + 1))
    }

    /// As a second line does, of units or of the parts of a group.
    fn goes_on_with_header(&self, index: usize) -> bool {
        if index + 2 >= self.rows.len() || self.classes[index].iter().any(|class| class.is_value()) {
            return false;
        }
        let (row, classes) = (&self.rows[index], &self.classes[index]);
        let words = row.filled().filter(|text| !NO_UNIT.contains(text)).count();
        let over_values = self.over_values(index).filter(|(own, _)| *own == Class::Words).count();
        let only_over_values = words > 0 && words == over_values;
        let has_no_label = classes[0] == Class::Blank;
        let names_units = row.filled().filter(|text| is_written_as_unit(text)).count() >= over_values;
        // SurveyMonkey's, which may stand over nothing but words.
        let names_answers = row.filled().any(|text| matches!(text, "Response" | "Open-Ended Response"));
        (has_no_label && (only_over_values || names_answers))
            || (only_over_values && names_units)
            || over_values * 2 > self.over_values(index).count().max(2)
    }
}

fn is_written_as_unit(text: &str) -> bool {
    number::is_unit(text) || (text.starts_with(['(', '[']) && text.ends_with([')', ']']) && !text.contains(' '))
}

/// A name for each column, in order. Each comes with whether it had to be made up.
pub fn names(header: &[Row], columns: &[usize]) -> Vec<(String, bool)> {
    let own = |index: usize| {
        // A merged cell over a group holds its text in the first column only.
        let group = || match header {
            [upper, lower] if !lower.cell(index).own_text().is_empty() => {
                upper.texts().take(index).rfind(|text| !text.is_empty())
            }
            _ => None,
        };
        let mut parts: Vec<_> = header.iter().map(|row| row.cell(index).own_text()).collect();
        if let [_, unit] = &mut parts[..]
            && NO_UNIT.contains(unit)
        {
            *unit = "";
        }
        if let Some(top @ &mut "") = parts.first_mut() {
            *top = group().unwrap_or_default();
        }
        shorten(&one_line(&parts.join(" ").replace('\0', " ")), NAME_CHARS)
    };
    let given: Vec<_> = columns.iter().map(|index| own(*index)).collect();
    let (mut taken, mut seen): (HashSet<_>, _) = (given.iter().cloned().collect(), HashSet::new());
    let name = |(nth, given): (usize, &String)| {
        if !given.is_empty() && seen.insert(given.clone()) {
            return (given.clone(), false);
        }
        let stem = if given.is_empty() { format!("Column {}", nth + 1) } else { given.clone() };
        let mut candidates = [stem.clone()].into_iter().chain((2..).map(|count| format!("{stem} {count}")));
        (candidates.find(|name| taken.insert(name.clone())).unwrap_or_default(), true)
    };
    given.iter().enumerate().map(name).collect()
}
