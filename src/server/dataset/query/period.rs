//! Grouping dates by the period that they fall in.

use serde::Deserialize;
use serde_json::json;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    Year,
    Quarter,
    Month,
    /// From Monday, by whose date it is named.
    Week,
    Day,
    MonthOfYear,
    Weekday,
}

impl Period {
    /// `month(date)`, as the period's name and the column's.
    pub fn split(given: &str) -> Option<(Self, String, &str)> {
        let (name, column) = given.strip_suffix(')')?.split_once('(')?;
        let name = name.trim().to_lowercase();
        Some((Self::deserialize(json!(name)).ok()?, name.replace('_', " "), column))
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Year => "Year",
            Self::Quarter => "Quarter",
            Self::Month | Self::MonthOfYear => "Month",
            Self::Week => "Week",
            Self::Day => "Day",
            Self::Weekday => "Weekday",
        }
    }

    /// Periods sort by it.
    pub fn key(self, column: &str) -> String {
        let (function, part) = match self {
            Self::Year => ("date_part", "year"),
            Self::Quarter => ("date_trunc", "quarter"),
            Self::Month => ("date_trunc", "month"),
            Self::Week => ("date_trunc", "week"),
            Self::Day => ("date_trunc", "day"),
            Self::MonthOfYear => ("date_part", "month"),
            Self::Weekday => ("date_part", "isodow"),
        };
        format!("{function}('{part}', {column})")
    }

    pub fn label(self, key: &str) -> String {
        match self {
            Self::Year | Self::Week | Self::Day => key.into(),
            Self::Quarter => format!("to_char({key}, 'YYYY-\"Q\"Q')"),
            Self::Month => format!("to_char({key}, 'YYYY-MM')"),
            Self::MonthOfYear => format!("to_char(make_date(2024, {key}, 1), 'Mon')"),
            // That year began on a Monday.
            Self::Weekday => format!("to_char(make_date(2024, 1, {key}), 'Dy')"),
        }
    }

    pub fn is_named(self) -> bool {
        matches!(self, Self::MonthOfYear | Self::Weekday)
    }
}
