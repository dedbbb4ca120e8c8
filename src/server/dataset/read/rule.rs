//! How a column is to be read, from its census, its name and its user's choices. Where they leave that
//! open, it asks.

use super::cell;
use super::census::Census;
use super::row::Cell;
use crate::domain::data::dataset::{ColumnType, Doubt, Format, Reading};
use crate::domain::data::date;

const DATE_NAMES: [&str; 5] = ["date", "day", "datum", "fecha", "datetime"];
const CODE_NAMES: [&str; 11] =
    ["code", "id", "fips", "zip", "sku", "account", "konto", "prefix", "código", "codigo", "schlüssel"];
const TIME_NAMES: [&str; 5] = ["month", "day", "hour", "week", "minute"];
const VERSION_NAMES: [&str; 8] = ["version", "versión", "versione", "ver", "release", "firmware", "chapter", "clause"];

pub struct Rule {
    pub format: Format,
    /// By the user or by the column's name, so that a bare number can be a date or a truth.
    pub is_chosen: bool,
    pub or_format: Option<Format>,
    /// For a text column, the format that half of its cells have.
    pub near_miss: Option<Format>,
    pub takes_flags: bool,
    /// The one unit like `kg` that its numbers may have.
    pub measure: Option<String>,
    /// As on a card statement, where what is not marked is a charge.
    pub subtracts_credits: bool,
    /// The place in a row, and the word there, that put its amount below zero.
    pub debits: Option<(usize, String)>,
    pub takes_copies: bool,
    pub fills_down: bool,
    pub doubts: Vec<Doubt>,
}

/// The notation that the file's other columns, or else its separator, speak for.
#[derive(Clone, Copy)]
pub struct Habit {
    pub format: Format,
    pub is_proven: bool,
}

/// What a column's rule depends on, beside its own cells.
pub struct Setting<'a> {
    /// For numbers, and for dates.
    pub habits: [Habit; 2],
    pub chosen: &'a Reading,
    pub rows: usize,
    pub first_row: Option<usize>,
}

fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub fn says(name: &str, any_of: &[&str]) -> bool {
    words(&name.to_lowercase()).any(|word| any_of.contains(&word))
}

impl Rule {
    pub fn of(name: &str, is_first: bool, census: &Census, setting: &Setting) -> Self {
        let chosen = setting.chosen.formats.get(name).copied();
        let mut rule = Self {
            format: chosen.unwrap_or(Format::Text),
            is_chosen: chosen.is_some(),
            or_format: None,
            near_miss: None,
            takes_flags: census.takes_flags(),
            measure: measure(name, census),
            subtracts_credits: census.credits > 0 && census.debits == 0 && census.credits < census.values,
            debits: None,
            takes_copies: true,
            fills_down: false,
            doubts: Vec::new(),
        };
        if chosen.is_none() {
            rule.find_format(name, census, setting.habits);
        }
        if let Some(example) = census.far_year.as_ref().filter(|_| rule.format.column_type() == ColumnType::Date) {
            let text = format!("In “{name}”, years of two digits, as in {example}, were read as 1950 to 2049.");
            rule.doubts.push(Doubt::on(name, text));
        }
        rule.settle_repeats(name, is_first, census, setting);
        rule
    }

    fn find_format(&mut self, name: &str, census: &Census, habits: [Habit; 2]) {
        let is_habit = |index: usize| habits.get(index / 2).is_some_and(|habit| habit.format == Format::ALL[index]);
        let best = (0..5).max_by_key(|index| (census.fitting(*index), is_habit(*index))).unwrap_or(0);
        let format = Format::ALL[best];
        if format.column_type() == ColumnType::Number && holds_codes(name, census) {
            return;
        }
        if !census.is_mostly(best) {
            self.near_miss = Some(format).filter(|_| census.values > 0 && census.fitting(best) * 2 >= census.values);
            return self.ask_about_measures(name, census, habits[0].format);
        }
        if counts_days(name, census) {
            (self.format, self.is_chosen) = (Format::DateMonthFirst, true);
            let text =
                format!("The numbers in “{name}” were read as Excel's dates. Choose a number format if they are not.");
            // Eight digits that all make a day leave no doubt.
            return self.doubts.extend((census.largest < 1e7).then(|| Doubt::on(name, text)));
        }
        self.format = format;
        match (census.two_ways.get(best / 2), census.dotted.doubtful(), &census.months.first) {
            (Some(Some(example)), ..) if census.fitting(best) == census.fitting(best ^ 1) => {
                self.choose_notation(name, census, example, habits[best / 2].is_proven);
            }
            (_, Some(example), _) if format == Format::Number && census.first_unit.is_none() => {
                let text = format!(
                    "In “{name}”, {example} was read as the amount {}, and may be a version or a section. Which is it?",
                    example.trim_end_matches('0')
                );
                self.ask(name, text, "An amount", Format::Text, "A version or section");
            }
            (.., Some(example)) if format.column_type() == ColumnType::Date && census.months.may_be_days() => {
                self.ask_about_months(name, example, census.months.look_like_days());
            }
            _ => {}
        }
    }

    /// The present format is the first answer.
    fn ask(&mut self, name: &str, text: String, label: &str, other: Format, other_label: &str) {
        let question = Doubt::on(name, text).answer(label, Reading::of_format(name, self.format));
        self.doubts.push(question.answer(other_label, Reading::of_format(name, other)));
        self.or_format = Some(other);
    }

    fn choose_notation(&mut self, name: &str, census: &Census, example: &str, is_proven: bool) {
        let in_dollars_or_pounds = matches!(census.first_unit.as_deref(), Some("$" | "£" | "US$"));
        let has_points = example.split(' ').next().is_some_and(|day| day.contains('.'));
        let other = match self.format {
            // `$12.990` may be in pesos.
            Format::Number | Format::NumberComma if in_dollars_or_pounds && example.contains(',') => {
                return self.format = Format::Number;
            }
            Format::DateMonthFirst | Format::DateDayFirst if has_points => return self.format = Format::DateDayFirst,
            _ if is_proven => return,
            Format::Number => Format::NumberComma,
            Format::NumberComma => Format::Number,
            Format::DateMonthFirst => Format::DateDayFirst,
            Format::DateDayFirst => Format::DateMonthFirst,
            Format::Boolean | Format::Text => return,
        };
        let [used, unused] = [self.format, other].map(|format| shown(example, format));
        let text = format!("In “{name}”, {example} was read as {used}, and may mean {unused}. Which is it?");
        self.ask(name, text, &used, other, &unused);
    }

    fn ask_about_months(&mut self, name: &str, example: &str, look_like_days: bool) {
        let start = date::moment(cell::date(example, false).map_or(0.0, |(at, _)| at));
        let month = start.format("%B %Y").to_string();
        let day = format!("{} {}", example[example.len() - 2..].trim_start_matches('0'), start.format("%B"));
        let as_months = std::mem::replace(&mut self.format, Format::Text);
        if look_like_days {
            let text = format!("In “{name}”, {example} was kept as text for {day}, and may mean {month}. Which is it?");
            self.ask(name, text, &day, as_months, &month);
        } else {
            self.format = as_months;
            let text = format!("In “{name}”, {example} was read as {month}, and may mean {day}. Which is it?");
            self.ask(name, text, &month, Format::Text, &day);
        }
    }

    fn ask_about_measures(&mut self, name: &str, census: &Census, as_number: Format) {
        let count: usize = census.measures.iter().map(|(_, count)| count).sum();
        if let (Some(example), Some(unit)) = (&census.first_measure, &self.measure)
            && count * 10 >= census.values * 9
        {
            let text = format!(
                "“{name}” has a unit in its cells, as in “{example}”, so it is text. Should it be numbers in {unit}?"
            );
            let label = format!("Numbers in {unit}");
            self.ask(name, text, "Keep it as text", as_number, &label);
        }
    }

    /// A label that is merged down stands for each of its rows. An amount may count once.
    fn settle_repeats(&mut self, name: &str, is_first: bool, census: &Census, setting: &Setting) {
        let is_amount = self.format.column_type() == ColumnType::Number && census.years < census.values;
        let is_merged = census.copies > 0;
        let chosen = setting.chosen.repeats.get(name).copied();
        self.takes_copies = chosen.unwrap_or(!is_amount || is_first);
        self.fills_down = chosen == Some(true) && !is_merged;
        let choice = |repeats| Reading { repeats: [(name.to_owned(), repeats)].into(), ..Reading::default() };
        let heads_groups = is_first && census.first_row == setting.first_row && census.filled > 1;
        if chosen.is_none() && is_merged && is_amount {
            let mut answers = [("Once", false), ("On each row", true)];
            answers.sort_by_key(|(_, repeats)| *repeats != self.takes_copies);
            let text = format!(
                "In “{name}”, a number is merged over several rows, and was counted {}. How often does it count?",
                answers[0].0.to_lowercase()
            );
            let question = Doubt::on(name, text);
            self.doubts
                .push(answers.into_iter().fold(question, |all, (label, repeats)| all.answer(label, choice(repeats))));
        } else if chosen.is_none() && !is_amount && heads_groups && census.filled * 4 <= setting.rows * 3 {
            let text =
                format!("“{name}” is empty in many rows, and was left so. Do they belong to the {name} above them?");
            self.doubts.push(Doubt::on(name, text).answer("No", choice(false)).answer("Yes, repeat it", choice(true)));
        }
    }
}

pub fn names_a_code(name: &str) -> bool {
    says(words(name).next_back().unwrap_or_default(), &CODE_NAMES)
}

/// `01` to `60` count months, days, hours or the like, unless the name says otherwise.
fn holds_codes(name: &str, census: &Census) -> bool {
    let is_named_code = says(name, &CODE_NAMES) && !says(name, &TIME_NAMES);
    let is_version = census.dotted.any && says(name, &VERSION_NAMES);
    census.has_codes || is_version || (census.has_padded_pairs && (census.largest > 60.0 || is_named_code))
}

/// Whether it holds Excel's day numbers or those like `20260304`, under a name that says that they are dates.
fn counts_days(name: &str, census: &Census) -> bool {
    let is_named_so = says(words(name).next_back().unwrap_or_default(), &DATE_NAMES) && !says(name, &["per"]);
    is_named_so && census.day_numbers == census.values && census.first_unit.is_none()
}

/// The unit that most of its cells have, or else one that its name gives to the bare numbers.
fn measure(name: &str, census: &Census) -> Option<String> {
    let bare = census.fitting(0).max(census.fitting(1));
    let usual = census.measures.iter().rev().max_by_key(|(_, count)| count).filter(|(_, count)| *count > bare);
    let named = || census.measures.iter().find(|(unit, _)| words(name).any(|word| word == unit));
    usual.or_else(named).map(|(unit, _)| unit.clone())
}

fn shown(text: &str, format: Format) -> String {
    let shown = match format.column_type() {
        ColumnType::Date => cell::date(text, format == Format::DateDayFirst)
            .map(|(at, _)| date::moment(at).format("%-d %B %Y").to_string()),
        _ => cell::number(Cell::written(text), format == Format::NumberComma).map(|number| number.value.to_string()),
    };
    shown.unwrap_or_default()
}
