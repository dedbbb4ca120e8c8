//! A typed question to a dataset. Models spell it in several ways, and each is read as this one.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::dataset::{Reading, is_default};
use crate::domain::ids::DatasetId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Query {
    /// An id or a file name. It may be left out where the chat has one dataset.
    #[serde(alias = "dataset")]
    pub dataset_id: Value,
    /// Columns that become rows of `name` and `value`. `a..b` is a run of them.
    #[serde(deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    pub unpivot: Vec<String>,
    #[serde(alias = "filter", alias = "where", deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<Filter>,
    /// Each is a column, or a period of one: `month(date)`.
    #[serde(deserialize_with = "groups", skip_serializing_if = "Vec::is_empty")]
    pub group_by: Vec<String>,
    #[serde(alias = "aggregate", deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    pub aggregates: Vec<Aggregate>,
    /// What a query that does not group gives. None means all.
    #[serde(alias = "select", deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    #[serde(alias = "series", alias = "series_by", skip_serializing_if = "Option::is_none")]
    pub split_by: Option<String>,
    #[serde(alias = "order_by", deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    pub sort: Vec<Order>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<usize>,
}

impl Query {
    /// As it spells them, and without the period around a date.
    pub fn column_names(&self) -> Vec<String> {
        let filtered = self.filters.iter().map(|filter| &filter.column);
        let measured = self.aggregates.iter().flat_map(|aggregate| &aggregate.column);
        let named = self.group_by.iter().chain(&self.columns).chain(&self.split_by).chain(filtered).chain(measured);
        let bare = |name: &String| {
            let dated =
                PERIODS.iter().find_map(|period| name.strip_prefix(period)?.strip_prefix('(')?.strip_suffix(')'));
            dated.unwrap_or(name).to_owned()
        };
        named.map(bare).collect()
    }
}

/// One item stands for a list of it.
fn list<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let mut items = match Value::deserialize(deserializer)? {
        Value::Array(items) => items,
        item => vec![item],
    };
    items.retain(|item| !item.is_null() && item != "");
    Vec::deserialize(Value::Array(items)).map_err(serde::de::Error::custom)
}

fn groups<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a column name, or a period of one such as \"month(date)\"")]
    enum Group {
        Name(String),
        Period {
            column: String,
            #[serde(alias = "by", alias = "unit")]
            period: String,
        },
    }
    let name = |group| match group {
        Group::Name(name) => name,
        Group::Period { column, period } => format!("{period}({column})"),
    };
    Ok(list(deserializer)?.into_iter().map(name).collect())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Filter {
    pub column: String,
    #[serde(default, alias = "operator")]
    pub op: Op,
    #[serde(default)]
    pub value: Value,
    /// The same as a list in `value`, for models whose schemas allow a field only one type.
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Value>,
}

impl Filter {
    pub fn operands(&self) -> &[Value] {
        match &self.value {
            _ if !self.values.is_empty() => &self.values,
            Value::Array(values) => values,
            value => std::slice::from_ref(value),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    #[default]
    #[serde(rename = "=", alias = "==", alias = "eq", alias = "equals", alias = "is", alias = "in")]
    Equal,
    #[serde(rename = "!=", alias = "<>", alias = "ne", alias = "neq", alias = "not_equals", alias = "not_in")]
    Unequal,
    #[serde(rename = "<", alias = "lt")]
    Less,
    #[serde(rename = "<=", alias = "le", alias = "lte")]
    AtMost,
    #[serde(rename = ">", alias = "gt")]
    Greater,
    #[serde(rename = ">=", alias = "ge", alias = "gte")]
    AtLeast,
    Between,
    Contains,
    #[serde(alias = "is_null", alias = "is_empty")]
    Empty,
    #[serde(alias = "not_null", alias = "is_not_null")]
    NotEmpty,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Aggregate {
    #[serde(rename = "fn", alias = "function", alias = "op")]
    pub function: Function,
    /// A count with none counts rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    #[serde(default, rename = "as", alias = "name", alias = "alias", skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Function {
    Sum,
    #[serde(alias = "avg", alias = "average")]
    Mean,
    Median,
    Min,
    Max,
    Count,
    #[serde(alias = "count_distinct")]
    Distinct,
}

impl Function {
    pub const ALL: [Self; 7] = [Self::Sum, Self::Mean, Self::Median, Self::Min, Self::Max, Self::Count, Self::Distinct];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

pub const PERIODS: [&str; 7] = ["year", "quarter", "month", "week", "day", "month_of_year", "weekday"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Order {
    pub column: String,
    pub descending: bool,
}

impl TryFrom<Value> for Order {
    type Error = String;

    fn try_from(given: Value) -> Result<Self, Self::Error> {
        if let Some(text) = given.as_str() {
            let down = text.strip_prefix('-').or(text.strip_suffix(" desc")).or(text.strip_suffix(" DESC"));
            let column = down.or(text.strip_suffix(" asc")).unwrap_or(text).into();
            return Ok(Self { column, descending: down.is_some() });
        }
        let column = given["column"].as_str().or(given["by"].as_str()).ok_or("each of `sort` needs a `column`")?;
        let mut descending = false;
        for (key, value) in
            given.as_object().into_iter().flatten().filter(|(key, _)| !["column", "by"].contains(&&***key))
        {
            let is_flag = ["descending", "desc"].contains(&&**key);
            descending |= match (&**key, &*super::table::text(value).to_lowercase()) {
                (_, "") => false,
                ("ascending" | "asc", way @ ("true" | "false")) => way == "false",
                (_, way @ ("true" | "false")) if is_flag => way == "true",
                ("direction" | "dir" | "order" | "descending" | "desc", way) if way.starts_with("desc") => true,
                ("direction" | "dir" | "order" | "descending" | "desc", way) if way.starts_with("asc") => false,
                _ => return Err(format!("each of `sort` takes `column` and `descending`, and not `{key}`: {value}")),
            };
        }
        Ok(Self { column: column.into(), descending })
    }
}

/// Where a chart's or a table's numbers came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub dataset_id: DatasetId,
    pub dataset: String,
    pub description: String,
    pub query: Query,
    /// The rows and cells that were left out, and the questions that were open, when it was computed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    /// For the next edition, should the dataset be gone by then.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reading: Reading,
}

impl Source {
    pub fn of(payload: &Value) -> Option<Self> {
        Self::deserialize(&payload["source"]).ok()
    }

    pub fn caption(&self) -> String {
        format!("from {}: {}", self.dataset, self.description)
    }

    pub fn caption_with_notes(&self) -> String {
        if self.notes.is_empty() { self.caption() } else { format!("{}. {}", self.caption(), self.notes.join(" ")) }
    }
}
