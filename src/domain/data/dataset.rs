//! An uploaded table: its columns, and how its file was read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{chart, date};
use crate::domain::ids::DatasetId;
use crate::domain::text::counted_large;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ColumnType {
    Number,
    Date,
    Boolean,
    Text,
}

impl ColumnType {
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Date => "date",
            Self::Boolean => "boolean",
            Self::Text => "text",
        }
    }
}

/// A type, with the way that the file writes it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Number,
    NumberComma,
    #[serde(alias = "date")]
    DateMonthFirst,
    DateDayFirst,
    Boolean,
    Text,
}

impl Format {
    pub const ALL: [Self; 6] =
        [Self::Number, Self::NumberComma, Self::DateMonthFirst, Self::DateDayFirst, Self::Boolean, Self::Text];

    pub fn column_type(self) -> ColumnType {
        match self {
            Self::Number | Self::NumberComma => ColumnType::Number,
            Self::DateMonthFirst | Self::DateDayFirst => ColumnType::Date,
            Self::Boolean => ColumnType::Boolean,
            Self::Text => ColumnType::Text,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Number => "Number (1,200.5)",
            Self::NumberComma => "Number (1.200,5)",
            Self::DateMonthFirst => "Date (month, day)",
            Self::DateDayFirst => "Date (day, month)",
            Self::Boolean => "Yes or no",
            Self::Text => "Text",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Column {
    pub name: String,
    #[serde(rename = "type")]
    pub column_type: ColumnType,
    pub format: Format,
    /// Another format that fits the file as well, and gives other values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub or_format: Option<Format>,
    /// The currency or percent sign that stood with its numbers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// Whether its dates have times of day.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub timed: bool,
    /// How many of its cells do not fit its format, and are left empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unread: usize,
    /// The units that it mixes, until its user says that they can be added up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mixed_units: Vec<String>,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Column {
    pub fn plain(name: impl Into<String>, format: Format) -> Self {
        Self {
            name: name.into(),
            column_type: format.column_type(),
            format,
            or_format: None,
            unit: None,
            timed: false,
            unread: 0,
            mixed_units: Vec::new(),
        }
    }

    /// A stored cell that is not text. Dates are stored as seconds, and booleans as 0 and 1.
    pub fn json(&self, number: f64) -> Value {
        match self.column_type {
            ColumnType::Date => date::iso(number, self.timed).into(),
            ColumnType::Boolean => (number != 0.0).into(),
            ColumnType::Number | ColumnType::Text => chart::number_json(Some(number)),
        }
    }
}

/// The separator of a file with one column.
pub const NO_SEPARATOR: char = '\n';

/// As the name of a table: all of a sheet's rows, read as one.
pub const ALL_TABLES: &str = "All as one";
/// What an upload with no file name is called. Two of them need not be editions of one table.
pub const UNTITLED: &str = "Untitled data";
pub const PASTED: &str = "Pasted data";

/// How to read a file. What is left out is worked out from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Reading {
    pub sheet: Option<String>,
    /// One of `tables`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub table: Option<String>,
    /// As a spreadsheet counts. 0 means that there is none.
    pub header_row: Option<usize>,
    pub separator: Option<char>,
    pub encoding: Option<String>,
    /// By column name.
    #[serde(default)]
    pub formats: BTreeMap<String, Format>,
    /// By column name: whether a value also stands for the empty or merged cells under it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeats: BTreeMap<String, bool>,
    /// By column name: whether its amounts are below zero in the rows that another column marks as debits.
    #[serde(default, skip_serializing_if = "is_default")]
    pub signed: BTreeMap<String, bool>,
    /// Whether the rows that a question was about are totals, by the name that the question gave them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub totals: BTreeMap<String, bool>,
    /// Keeps every total row among the others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub count_totals: bool,
}

impl Reading {
    pub fn of_format(column: &str, format: Format) -> Self {
        Self { formats: [(column.to_owned(), format)].into(), ..Self::default() }
    }

    /// With what `later` settles, in place of its own.
    pub fn with(mut self, later: Self) -> Self {
        self.formats.extend(later.formats);
        self.repeats.extend(later.repeats);
        self.signed.extend(later.signed);
        self.totals.extend(later.totals);
        Self {
            sheet: later.sheet.or(self.sheet),
            table: later.table.or(self.table),
            header_row: later.header_row.or(self.header_row),
            separator: later.separator.or(self.separator),
            encoding: later.encoding.or(self.encoding),
            count_totals: later.count_totals || self.count_totals,
            ..self
        }
    }
}

/// Something about a reading that can change a number: rows or cells left out, or a question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Doubt {
    pub text: String,
    /// With none, it is about every column.
    pub column: Option<String>,
    /// Only a question has them. The first holds for now.
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Answer {
    pub label: String,
    /// What to add to `chosen`.
    pub choice: Reading,
}

impl Doubt {
    pub fn new(text: String) -> Self {
        Self { text, column: None, answers: Vec::new() }
    }

    pub fn on(column: &str, text: String) -> Self {
        Self { column: Some(column.into()), ..Self::new(text) }
    }

    pub fn answer(mut self, label: impl Into<String>, choice: Reading) -> Self {
        self.answers.push(Answer { label: label.into(), choice });
        self
    }
}

/// What reading a file found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Shape {
    pub row_count: usize,
    pub columns: Vec<Column>,
    /// Every note on the reading, those of `doubts` too.
    pub warnings: Vec<String>,
    #[serde(default)]
    pub doubts: Vec<Doubt>,
    pub sheets: Vec<String>,
    /// Where the sheet has several.
    #[serde(default)]
    pub tables: Vec<String>,
    /// How many rows are totals of others, whether or not they were left out.
    #[serde(default)]
    pub total_rows: usize,
    /// What the user settled.
    pub chosen: Reading,
    /// What was used. Only a text file has a separator and an encoding.
    pub read_as: Reading,
}

impl Shape {
    pub fn doubt(&mut self, doubt: Doubt) {
        // One note may be on several columns.
        if !self.warnings.contains(&doubt.text) {
            self.warnings.push(doubt.text.clone());
        }
        self.doubts.push(doubt);
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    pub fn questions(&self) -> impl Iterator<Item = &Doubt> {
        self.doubts.iter().filter(|doubt| !doubt.answers.is_empty())
    }

    /// What reads the same table of this file, or of its next edition, in the same way.
    pub fn recipe(&self) -> Reading {
        Reading { sheet: self.read_as.sheet.clone(), table: self.read_as.table.clone(), ..self.chosen.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Dataset {
    pub id: DatasetId,
    pub name: String,
    /// Its name in SQL. That of a file goes to its newest upload.
    #[serde(default)]
    #[cfg_attr(feature = "ssr", sqlx(skip))]
    pub table: String,
    /// Shared by the datasets that are sheets or tables of one upload. A later upload has a higher one.
    pub upload_id: DatasetId,
    /// In a branch, the datasets of which it is a copy, oldest first. Its chat still knows it by these.
    #[serde(skip)]
    pub earlier_ids: Vec<DatasetId>,
    /// It is the project's, and every chat there has it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub of_project: bool,
    #[serde(flatten)]
    #[cfg_attr(feature = "ssr", sqlx(json))]
    pub shape: Shape,
}

impl Dataset {
    pub fn has_id(&self, id: DatasetId) -> bool {
        self.id == id || self.earlier_ids.contains(&id)
    }

    /// With its sheet and its table, where there are several.
    pub fn title(&self) -> String {
        let Reading { sheet, table, .. } = &self.shape.read_as;
        let sheet = sheet.as_deref().filter(|_| self.shape.sheets.len() > 1);
        [Some(&*self.name), sheet, table.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    pub fn size(&self) -> String {
        format!(
            "{} · {}",
            counted_large(self.shape.row_count, "row"),
            counted_large(self.shape.columns.len(), "column")
        )
    }
}

/// Gives each of a chat's datasets, which are newest first, a name that SQL takes without quotes. An earlier edition of a
/// table is `_v1`, `_v2` and so on. Of two tables that would share a name, the later is `_2`.
pub fn name_tables(datasets: &mut [Dataset]) {
    let is_edition =
        |one: &Dataset, other: &Dataset| one.title() == other.title() && ![PASTED, UNTITLED].contains(&&*one.name);
    let mut names: Vec<String> = Vec::new();
    for (nth, dataset) in datasets.iter().enumerate().rev() {
        let editions = |among: &[Dataset]| among.iter().filter(|other| is_edition(dataset, other)).count();
        let base = match editions(&datasets[..nth]) {
            0 => plain_name(dataset),
            _ => format!("{}_v{}", plain_name(dataset), editions(&datasets[nth..])),
        };
        let numbered = (2..).map(|count| format!("{base}_{count}"));
        names.extend([base.clone()].into_iter().chain(numbered).find(|name| !names.contains(name)));
    }
    datasets.iter_mut().rev().zip(names).for_each(|(dataset, name)| dataset.table = name);
}

fn plain_name(dataset: &Dataset) -> String {
    const RESERVED: [&str; 14] = [
        "all", "case", "from", "group", "join", "limit", "order", "select", "table", "union", "user", "values",
        "where", "with",
    ];
    let stem = dataset
        .name
        .rsplit_once('.')
        .filter(|(_, ending)| ending.len() <= 6 && !ending.contains(' '))
        .map_or(&*dataset.name, |(stem, _)| stem);
    let title = format!("{stem}{}", &dataset.title()[dataset.name.len()..]).to_lowercase();
    let name =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    if name.starts_with(char::is_alphabetic) && !RESERVED.contains(&&*name) { name } else { format!("t_{name}") }
}

/// What Refresh did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refreshed {
    Changed,
    /// With the title of the dataset that it agrees with.
    Same(String),
    /// Nothing, until the user picks one of these.
    Asks {
        why: String,
        choices: Vec<(DatasetId, String)>,
    },
    /// Nothing, until the user says whether it moves on to later files. Each line says which would replace which.
    Offers(Vec<String>),
}

/// What Refresh all did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RefreshedAll {
    pub lines: Vec<String>,
    /// As in [`Refreshed::Offers`], for all that wait for an answer.
    pub offers: Vec<String>,
}

/// Whether a file that is dropped on the chat is data, and not something to attach.
pub fn is_spreadsheet(file_name: &str) -> bool {
    [".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"].iter().any(|ending| file_name.to_lowercase().ends_with(ending))
}
