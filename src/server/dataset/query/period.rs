//! Grouping dates by the period that they fall in.

use chrono::{Datelike, Month, Weekday};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::domain::data::date::{self, DAY};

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
    pub fn key(self, seconds: f64) -> f64 {
        let (moment, day) = (date::moment(seconds), (seconds / DAY).floor());
        let (year, month) = (f64::from(moment.year()), f64::from(moment.month0()));
        let weekday = || f64::from(moment.weekday().num_days_from_monday());
        match self {
            Self::Year => year,
            Self::Quarter => year * 4.0 + (month / 3.0).floor(),
            Self::Month => year * 12.0 + month,
            Self::Week => day - weekday(),
            Self::Day => day,
            Self::MonthOfYear => month,
            Self::Weekday => weekday(),
        }
    }

    pub fn label(self, key: f64) -> Value {
        let nth = key as i64;
        match self {
            Self::Year => json!(nth),
            Self::Quarter => json!(format!("{}-Q{}", nth / 4, nth % 4 + 1)),
            Self::Month => json!(format!("{}-{:02}", nth / 12, nth % 12 + 1)),
            Self::Week | Self::Day => json!(date::iso(key * DAY, false)),
            Self::MonthOfYear => json!(Month::try_from(nth as u8 + 1).ok().map(|month| &month.name()[..3])),
            Self::Weekday => json!(Weekday::try_from(nth as u8).ok().map(|day| day.to_string())),
        }
    }
}
