//! An uploaded table: its columns, and how its file was read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ids::DatasetId;
use super::text::counted_large;
use super::{chart, date};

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
}

impl Column {
    pub fn plain(name: impl Into<String>, format: Format) -> Self {
        Self { name: name.into(), column_type: format.column_type(), format, or_format: None, unit: None, timed: false }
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

/// How to read a file. What is left out is worked out from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Reading {
    pub sheet: Option<String>,
    /// As a spreadsheet counts. 0 means that there is none.
    pub header_row: Option<usize>,
    pub separator: Option<char>,
    pub encoding: Option<String>,
    /// By column name.
    #[serde(default)]
    pub formats: BTreeMap<String, Format>,
}

/// What reading a file found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Shape {
    pub row_count: usize,
    pub columns: Vec<Column>,
    pub warnings: Vec<String>,
    pub sheets: Vec<String>,
    /// What the user settled.
    pub chosen: Reading,
    /// What was used. Only a text file has a separator and an encoding.
    pub read_as: Reading,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Dataset {
    pub id: DatasetId,
    pub name: String,
    /// Shared by the datasets that are sheets of one upload.
    pub upload_id: DatasetId,
    #[serde(flatten)]
    #[cfg_attr(feature = "ssr", sqlx(json))]
    pub shape: Shape,
}

impl Dataset {
    /// With its sheet, where the workbook has several.
    pub fn title(&self) -> String {
        match &self.shape.read_as.sheet {
            Some(sheet) if self.shape.sheets.len() > 1 => format!("{} · {sheet}", self.name),
            _ => self.name.clone(),
        }
    }

    pub fn size(&self) -> String {
        format!(
            "{} · {}",
            counted_large(self.shape.row_count, "row"),
            counted_large(self.shape.columns.len(), "column")
        )
    }
}

/// Whether a file that is dropped on the chat is data, and not something to attach.
pub fn is_spreadsheet(file_name: &str) -> bool {
    [".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"].iter().any(|ending| file_name.to_lowercase().ends_with(ending))
}
