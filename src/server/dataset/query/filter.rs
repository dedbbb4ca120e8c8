//! A typed query's filters, as SQL.

use chrono::Months;
use serde_json::{Value, json};

use super::frame::Frame;
use super::typed::Check;
use crate::domain::data::dataset::{Column, ColumnType, Format};
use crate::domain::data::date;
use crate::domain::data::query::{Filter, Op};
use crate::domain::data::table::text;
use crate::domain::error::{AppError, AppResult};
use crate::server::dataset::read;
use crate::server::dataset::sql::{name, quoted};

pub struct Test {
    pub column: usize,
    pub sql: String,
    /// Whether it puts text in order.
    pub orders_text: bool,
    /// If so, those of its values that are numbers.
    bounds: Vec<String>,
    pub description: String,
}

/// A value in SQL. A day, a month or a year also has the moment at which it has ended.
type Span = (String, Option<String>);

impl Test {
    pub fn new(frame: &Frame, filter: &Filter) -> AppResult<Self> {
        let index = frame.find(&filter.column)?;
        let column = &frame.columns[index];
        let given = filter.operands();
        let op = match (filter.op, given) {
            (Op::Equal, [Value::Null]) => Op::Empty,
            (Op::Unequal, [Value::Null]) => Op::NotEmpty,
            (op, _) => op,
        };
        let wrong =
            |need: &str| Err(AppError::Invalid(format!("The filter {} on {:?} needs {need}.", json!(op), column.name)));
        let values = match (op, given.len()) {
            (Op::Empty | Op::NotEmpty, _) => &[],
            (Op::Contains, _) if column.column_type != ColumnType::Text => return wrong("a text column"),
            (Op::Equal | Op::Unequal | Op::Contains, 1..) | (Op::Between, 2) => given,
            (Op::Between, _) => return wrong("a list of two values"),
            (_, 1) => given,
            _ => return wrong("one value"),
        };
        let texts: Vec<_> = values.iter().map(text).collect();
        let joined = texts.join(if op == Op::Between { " and " } else { " or " });
        let description = format!("{} {} {joined}", column.name, text(&json!(op)).replace('_', " ")).trim_end().into();
        let spans = texts.iter().map(|value| span(value, column)).collect::<AppResult<Vec<_>>>()?;
        let orders = matches!(op, Op::Less | Op::AtMost | Op::Greater | Op::AtLeast | Op::Between);
        let orders_text = orders && column.column_type == ColumnType::Text;
        let bounds = texts.iter().filter(|text| orders_text && read::number(text).is_some()).cloned().collect();
        Ok(Self { column: index, sql: condition(&name(&column.name), op, &spans), orders_text, bounds, description })
    }

    /// Text and a number are in the same order both ways only as digits of one length, such as two postcodes.
    pub fn checks(&self, frame: &Frame) -> impl Iterator<Item = Check> {
        let column = &frame.columns[self.column].name;
        self.bounds.iter().map(move |bound| {
            let is_digits = bound.bytes().all(|byte| byte.is_ascii_digit());
            let misfit = if is_digits { format!("!~ '^[0-9]{{{}}}$'", bound.len()) } else { "IS NOT NULL".into() };
            let remedy = "List the wanted cells in `values`, or ask the user to give the column a number format.";
            Check {
                sql: format!("SELECT {0} FROM {1} WHERE {0} {misfit} LIMIT 1", name(column), frame.sql(&[self.column])),
                refusal: [
                    format!("{column:?} is a text column, so its "),
                    format!(" cannot be ordered against the number {bound}. {remedy}"),
                ],
            }
        })
    }
}

fn condition(column: &str, op: Op, spans: &[Span]) -> String {
    let from = |(start, _): &Span| format!("{column} >= {start}");
    let through =
        |(start, end): &Span| end.as_ref().map_or(format!("{column} <= {start}"), |end| format!("{column} < {end}"));
    let any = |test: &dyn Fn(&Span) -> String| format!("({})", spans.iter().map(test).collect::<Vec<_>>().join(" OR "));
    let among = || match spans {
        _ if spans.iter().any(|(_, end)| end.is_some()) => any(&|span| format!("{} AND {}", from(span), through(span))),
        [(only, _)] => format!("{column} = {only}"),
        _ => format!("{column} IN ({})", spans.iter().map(|(value, _)| &**value).collect::<Vec<_>>().join(", ")),
    };
    match op {
        Op::Equal => among(),
        Op::Unequal => format!("({column} IS NULL OR NOT {})", among()),
        Op::Less => format!("{column} < {}", spans[0].0),
        Op::AtMost => through(&spans[0]),
        Op::Greater => {
            spans[0].1.as_ref().map_or(format!("{column} > {}", spans[0].0), |end| format!("{column} >= {end}"))
        }
        Op::AtLeast => from(&spans[0]),
        Op::Between => format!("{} AND {}", from(&spans[0]), through(&spans[1])),
        Op::Contains => any(&|(part, _)| format!("strpos(lower({column}), lower({part})) > 0")),
        Op::Empty => format!("{column} IS NULL"),
        Op::NotEmpty => format!("{column} IS NOT NULL"),
    }
}

fn span(value: &str, column: &Column) -> AppResult<Span> {
    // Past the last year that a date can be written in, it is counted in days.
    let day = |at: f64| {
        if at < 32e9 { quoted(&date::iso(at, false)) } else { format!("DATE '1970-01-01' + {}", at / date::DAY) }
    };
    let months = |start: f64, count| {
        Some((day(start), Some(day(date::seconds(date::moment(start).checked_add_months(Months::new(count))?)))))
    };
    let (span, example) = match column.column_type {
        ColumnType::Text => return Ok((quoted(value), None)),
        ColumnType::Date => {
            let span = match date::parse(value, column.format == Format::DateDayFirst) {
                None => value.parse().ok().and_then(|year| months(date::start_of(year, 1, 1)?, 12)),
                Some(at) if value.contains(':') => Some((quoted(&date::iso(at, true)), None)),
                Some(at) if value.split(['-', '/', '.', ' ']).count() == 2 => months(at, 1),
                Some(at) => Some((day(at), column.timed.then(|| day(at + date::DAY)))),
            };
            (span, "2026, 2026-03 or 2026-03-04")
        }
        ColumnType::Boolean => (read::truth(value).map(|truth| ((truth != 0.0).to_string(), None)), "true or false"),
        ColumnType::Number => (read::number(value).map(|number| (number.to_string(), None)), "1200.5"),
    };
    let kind = column.column_type.name();
    span.ok_or_else(|| {
        AppError::Invalid(format!(
            "{:?} is a {kind} column, and {value:?} is no {kind}. Write it like {example}.",
            column.name
        ))
    })
}
