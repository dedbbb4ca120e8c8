//! Reads a column's cells by its rule. Its notes are of what happened to those very cells.

use unicode_normalization::UnicodeNormalization;

use super::cell::{self, Dated};
use super::number::{self, Number, Tag};
use super::row::{Cell, Row};
use super::rule::Rule;
use crate::domain::data::cells::Cells;
use crate::domain::data::dataset::{Column, ColumnType, Doubt, Format, Reading, Shape};
use crate::domain::data::date;
use crate::domain::text::{counted_large, one_line, shorten, without_nul};
use crate::server::dataset::time;

const EXAMPLES: usize = 3;
const MOST_UNITS: usize = 8;
/// A number with more is taken for a quantity, whose last digits mean nothing.
const MOST_DIGITS_OF_AN_ID: usize = 22;

/// Cells of one kind: how many, and the first few with their rows.
#[derive(Default)]
struct Met {
    count: usize,
    first: Vec<(usize, String)>,
}

impl Met {
    fn add(&mut self, text: &str, row: usize) {
        self.count += 1;
        if self.first.len() < EXAMPLES {
            self.first.push((row, shorten(&one_line(text), 30)));
        }
    }

    /// How many, and the examples.
    fn told(&self) -> Option<(String, String)> {
        let examples: Vec<_> = self.first.iter().map(|(row, text)| format!("“{text}” in row {row}")).collect();
        (self.count > 0).then(|| (counted_large(self.count, "cell"), examples.join(", ")))
    }
}

/// So that two names that look the same are the same.
fn as_it_looks(text: &str) -> String {
    match text.is_ascii() {
        true => without_nul(text),
        false => without_nul(&text.nfc().map(|c| if c == '\u{a0}' { ' ' } else { c }).collect::<String>()),
    }
}

pub struct Reader {
    name: String,
    rule: Rule,
    /// For a column that is filled down.
    above: String,
    group: String,
    unread: Met,
    flagged: Met,
    remarked: Met,
    in_hours: Met,
    rounded: Met,
    is_booked: bool,
    units: Vec<String>,
    has_bare_numbers: bool,
    timed: bool,
}

impl Reader {
    pub fn new(name: String, rule: Rule) -> Self {
        Self {
            name,
            rule,
            above: String::new(),
            group: String::new(),
            unread: Met::default(),
            flagged: Met::default(),
            remarked: Met::default(),
            in_hours: Met::default(),
            rounded: Met::default(),
            is_booked: false,
            units: Vec::new(),
            has_bare_numbers: false,
            timed: false,
        }
    }

    pub fn read(&mut self, row: &Row, place: usize, into: &mut Cells) {
        let is_debit =
            self.rule.debits.as_ref().is_some_and(|(at, word)| row.cell(*at).text.eq_ignore_ascii_case(word));
        let mut above = std::mem::take(&mut self.above);
        // The filling ends where the row's first cell has its next value, as at the next order.
        if self.rule.fills_down && place > 0 && !["", &self.group].contains(&row.cell(0).text) {
            row.cell(0).text.clone_into(&mut self.group);
            above.clear();
        }
        let (cell, row) = (row.cell(place), row.number);
        if self.rule.fills_down && !cell.text.is_empty() {
            cell.text.clone_into(&mut above);
        }
        let cell = match (self.rule.fills_down, self.rule.takes_copies) {
            (true, _) => Cell { text: &above, ..cell },
            (_, true) => cell,
            (_, false) => Cell { text: cell.own_text(), ..cell },
        };
        if cell.origin.is_typed && cell.text.len() <= MOST_DIGITS_OF_AN_ID && number::is_identifier(cell.text) {
            self.rounded.add(cell.text, row);
        }
        match self.rule.format {
            Format::Text => {
                into.texts.push((!cell.text.is_empty()).then(|| as_it_looks(cell.text)));
                if let Some(format) = self.rule.near_miss {
                    self.value(cell, format, row);
                }
            }
            format => {
                into.numbers.push(self.value(cell, format, row).map(|value| if is_debit { -value } else { value }))
            }
        }
        self.above = above;
    }

    fn value(&mut self, cell: Cell, format: Format, row: usize) -> Option<f64> {
        let text = &*cell::folded(cell.text);
        if number::is_missing(text) {
            return None;
        }
        let value = match format.column_type() {
            ColumnType::Number => cell::number(Cell { text, ..cell }, format == Format::NumberComma)
                .and_then(|number| self.amount(number, text, row))
                .or_else(|| self.hours(text, row)),
            ColumnType::Date => self.moment(text, format == Format::DateDayFirst, row),
            ColumnType::Boolean | ColumnType::Text => {
                let as_digit = || text.parse().ok().filter(|digit| self.rule.is_chosen && [0.0, 1.0].contains(digit));
                cell::truth(text).or_else(as_digit)
            }
        };
        if value.is_none() {
            self.unread.add(cell.text, row);
        }
        value
    }

    fn amount(&mut self, Number { value, mut unit, tag, beside }: Number, text: &str, row: usize) -> Option<f64> {
        match tag {
            Tag::None => {}
            Tag::Credit | Tag::Debit => self.is_booked = true,
            Tag::Flag => self.flagged.add(text, row),
            Tag::Letters if self.rule.takes_flags => self.flagged.add(text, row),
            // `$5 M` is not five.
            Tag::Letters | Tag::Measure if unit.is_empty() && self.rule.measure.as_deref() == Some(beside) => {
                unit = beside;
            }
            Tag::Letters | Tag::Measure => return None,
        }
        if unit.is_empty() {
            self.has_bare_numbers |= value != 0.0;
        } else if self.units.len() < MOST_UNITS
            && self.units.iter().all(|known| number::currency(known) != number::currency(unit))
        {
            self.units.push(unit.into());
        }
        Some(if tag == Tag::Credit && self.rule.subtracts_credits { -value } else { value })
    }

    /// Only where the user asked for numbers, since `7:30` may be minutes and seconds, or a score.
    fn hours(&mut self, text: &str, row: usize) -> Option<f64> {
        self.rule.is_chosen.then(|| time::hours(text))?.inspect(|_| self.in_hours.add(text, row))
    }

    fn moment(&mut self, text: &str, day_first: bool, row: usize) -> Option<f64> {
        let counted = || Some((cell::counted_date(text.parse().ok()?).filter(|_| self.rule.is_chosen)?, Dated::Plain));
        let (at, dated) = cell::date(text, day_first).or_else(counted)?;
        if dated == Dated::WithRemark {
            self.remarked.add(text, row);
        }
        self.timed |= at % date::DAY != 0.0;
        Some(at)
    }

    /// Adds the column and its notes.
    pub fn finish(mut self, shape: &mut Shape) {
        let mut column = Column { or_format: self.rule.or_format, ..Column::plain(&self.name, self.rule.format) };
        std::mem::take(&mut self.rule.doubts).into_iter().for_each(|doubt| shape.doubt(doubt));
        self.tell_unread(shape);
        self.tell_rounded(shape);
        match column.column_type {
            ColumnType::Number => {
                self.tell_tags(shape);
                self.settle_unit(&mut column, shape);
            }
            ColumnType::Date => {
                column.timed = self.timed;
                shape.warnings.extend(self.remarked.told().map(|(cells, examples)| {
                    format!("In “{}”, the words after the date were dropped from {cells}: {examples}.", self.name)
                }));
            }
            ColumnType::Boolean | ColumnType::Text => {}
        }
        if column.column_type != ColumnType::Text {
            column.unread = self.unread.count;
        }
        shape.columns.push(column);
    }

    fn tell_unread(&self, shape: &mut Shape) {
        let (name, Some((cells, examples))) = (&self.name, self.unread.told()) else { return };
        let (tried, outcome) = match self.rule.near_miss {
            Some(tried) => (tried, "So the column is text; choose its format to leave them empty instead"),
            None => (self.rule.format, "They are left empty; make the column text to keep them"),
        };
        let kind = match (tried.column_type(), &self.rule.measure) {
            (ColumnType::Number, Some(unit)) => format!("a number of {unit}"),
            (ColumnType::Boolean, _) => "yes or no".into(),
            (other, _) => format!("a {}", other.name()),
        };
        shape.doubt(Doubt::on(name, format!("In “{name}”, {cells} cannot be read as {kind}: {examples}. {outcome}.")));
        if let Some((row, _)) = self.unread.first.iter().find(|(_, text)| text == name) {
            shape.doubt(Doubt::new(format!(
                "“{name}” starts again in row {row}: the file may hold several tables. They were read as one."
            )));
        }
    }

    fn tell_rounded(&self, shape: &mut Shape) {
        let (name, Some((cells, examples))) = (&self.name, self.rounded.told()) else { return };
        let text = format!(
            "In “{name}”, the last digits of {cells} may be wrong, because a number keeps only about 15: {examples}. \
             If they are ids, export them as text or as CSV."
        );
        shape.doubt(Doubt::on(name, text));
    }

    fn tell_tags(&self, shape: &mut Shape) {
        let name = &self.name;
        shape.warnings.extend(self.in_hours.told().map(|(cells, examples)| {
            format!("In “{name}”, the time in {cells} was read as hours, so that 7:30 is 7.5: {examples}.")
        }));
        if let Some((cells, examples)) = self.flagged.told() {
            shape.doubt(Doubt::on(
                name,
                format!("In “{name}”, a flag, such as p for provisional, was dropped from {cells}: {examples}. Their numbers count."),
            ));
        }
        if self.is_booked {
            let sides = match self.rule.subtracts_credits {
                true => "an amount marked CR is below zero, and the others are above",
                false => "an amount marked DR is below zero, and one marked CR is above",
            };
            shape.doubt(Doubt::on(name, format!("In “{name}”, {sides}.")));
        }
    }

    fn settle_unit(&mut self, column: &mut Column, shape: &mut Shape) {
        // A currency is often written on the first row alone, but 0.25 beside 25% may be the same share.
        if self.has_bare_numbers && self.units.iter().any(|unit| unit == "%") {
            self.units.push("plain numbers".into());
        }
        if self.units.len() < 2 {
            return column.unit = self.units.pop();
        }
        let (name, format) = (&self.name, self.rule.format);
        let mixes = format!("“{name}” mixes {}, and nothing was converted.", self.units.join(" and "));
        if self.rule.is_chosen {
            return shape.doubt(Doubt::on(name, mixes));
        }
        column.mixed_units.clone_from(&self.units);
        shape.doubt(
            Doubt::on(name, format!("{mixes} Can they be added up as they are?"))
                .answer("No, keep them as text", Reading::of_format(name, Format::Text))
                .answer("Yes", Reading::of_format(name, format)),
        );
    }
}
