//! A question to the datasets: SQL, or a typed query of one. Models spell that in several ways, and each is read as this one.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::dataset::{Dataset, Reading, is_default};
use super::table::Table;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::DatasetId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Query {
    /// In place of all the rest but `split_by`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sql: Option<String>,
    /// The datasets that tables of the SQL stand for, where those are not the newest of their names.
    #[serde(skip)]
    pub bound: Vec<(String, DatasetId)>,
    /// For a histogram, which keeps none of them.
    #[serde(skip)]
    pub takes_all_rows: bool,
    /// An id or a file name. It may be left out where the chat has one dataset.
    #[serde(alias = "dataset", skip_serializing_if = "Value::is_null")]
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
    /// Some models fill every field, and write "" or 0 for "none".
    pub fn settled(mut self) -> AppResult<Self> {
        self.sql.take_if(|sql| sql.trim().is_empty());
        self.split_by.take_if(|name| name.is_empty());
        self.limit.take_if(|limit| *limit == 0);
        if self.sql.is_none() {
            return Ok(self);
        }
        let Self { sql, bound, takes_all_rows, split_by, sort, limit, .. } = self.clone();
        // These apply to the rows that a split makes, which the SQL does not have.
        let (sort, limit) = if split_by.is_some() { (sort, limit) } else { Default::default() };
        let alone = Self { sql, bound, takes_all_rows, split_by, sort, limit, ..Self::default() };
        match alone == (Self { dataset_id: Value::Null, ..self }) {
            true => Ok(alone),
            false => Err(AppError::invalid("Give `sql` alone, with its filters, groups, order and limit in it.")),
        }
    }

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
    /// All that its SQL reads. The fields above then have the first one's id, and all their titles.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: Vec<Input>,
    /// Of a typed query's dataset.
    #[serde(default, skip_serializing_if = "is_default")]
    pub later: Later,
    /// The result's columns that are known to have 12 for 12%.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_percent: Vec<String>,
}

/// How many files came after a dataset when a query chose it. So "last month" can stay last month as new files come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Later {
    /// Uploads under the same name.
    pub editions: usize,
    /// Files whose names have a later date or number.
    pub names: usize,
    /// How many later uploads the user knew of when they last chose: under the same name, and under names like it.
    pub seen_editions: usize,
    pub seen_names: usize,
}

impl Later {
    /// For a dataset that was `earlier` chosen, and is read again. What has come since stays new until it `is_seen`.
    pub fn since(self, earlier: Self, is_seen: bool) -> Self {
        let seen = if is_seen { self } else { earlier };
        Self {
            editions: self.editions.min(earlier.editions),
            names: self.names.min(earlier.names),
            seen_editions: self.seen_editions.min(seen.seen_editions),
            seen_names: self.seen_names.min(seen.seen_names),
        }
    }
}

/// A dataset that some SQL reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub table: String,
    pub dataset_id: DatasetId,
    pub dataset: String,
    pub columns: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reading: Reading,
    #[serde(default, skip_serializing_if = "is_default")]
    pub later: Later,
}

impl Input {
    pub fn of(dataset: &Dataset, columns: Vec<String>) -> Self {
        Self {
            table: dataset.table.clone(),
            dataset_id: dataset.id,
            dataset: dataset.title(),
            columns,
            reading: dataset.shape.recipe(),
            later: Later::default(),
        }
    }
}

/// How a chart or a table is worked out, for a person to read and change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Working {
    pub sql: String,
    /// What is done with the SQL's rows, in words.
    pub afterwards: Option<String>,
    /// Each dataset's name in the SQL and its title, with its id if the chat still has it.
    pub datasets: Vec<(String, String, Option<DatasetId>)>,
}

/// The first rows of a query that a person is trying.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tried {
    pub table: Table,
    pub total: usize,
    pub notes: Vec<String>,
}

impl Source {
    pub fn of(payload: &Value) -> Option<Self> {
        Self::deserialize(&payload["source"]).ok()
    }

    /// One for each dataset that it reads, as if it read no other.
    pub fn parts(&self) -> Vec<Self> {
        let part = |Input { dataset_id, dataset, columns, reading, later, .. }: Input| Self {
            later,
            dataset_id,
            dataset,
            reading,
            query: Query { columns, ..Query::default() },
            inputs: Vec::new(),
            ..self.clone()
        };
        if self.query.sql.is_some() { self.inputs.iter().cloned().map(part).collect() } else { vec![self.clone()] }
    }

    /// Its query, of these datasets in place of those of its [`Self::parts`].
    pub fn query_of(&self, datasets: &[DatasetId]) -> Query {
        let bound = self.inputs.iter().zip(datasets).map(|(input, id)| (input.table.clone(), *id)).collect();
        let dataset_id = serde_json::json!(datasets.first().filter(|_| self.query.sql.is_none()));
        Query { bound, dataset_id, ..self.query.clone() }
    }

    /// Its dataset's title, without a sheet or a table.
    pub fn file(&self) -> &str {
        self.dataset.split(" · ").next().unwrap_or_default()
    }

    pub fn caption(&self) -> String {
        format!("from {}: {}", self.dataset, self.description)
    }

    pub fn caption_with_notes(&self) -> String {
        if self.notes.is_empty() { self.caption() } else { format!("{}. {}", self.caption(), self.notes.join(" ")) }
    }
}
