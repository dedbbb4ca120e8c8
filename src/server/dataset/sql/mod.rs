//! PostgreSQL's `SELECT`, checked against the datasets' columns and written anew for SQLite.
//!
//! SQLite is wrong in silence about misspelt names, text used as numbers, whole division and bare columns, and has no
//! hook for them. So every expression gets a type here, and what is not known here is refused. No name and no keyword of
//! the writer's reaches SQLite: only our own, and quoted values.

mod aggregates;
mod calls;
mod combining;
mod expressions;
mod from;
mod operators;
pub mod percents;
pub mod probes;
mod renaming;
mod scope;
mod select;
mod types;

use std::collections::BTreeSet;

use sqlparser::ast::{self, GroupByExpr, SelectItem, SetExpr, Statement};
use sqlparser::dialect::PostgreSqlDialect;
use sqlparser::parser::Parser;

pub use operators::by_letters;
pub use renaming::with_tables_renamed;
pub use scope::{Field, ROW_NUMBER};
pub use types::{Type, quoted};

use crate::domain::data::dataset::Dataset;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::SQL_CHARS;
use crate::domain::text::shorten;
use probes::Probe;
use scope::Relation;

/// A statement for SQLite, whose columns are `c0`, `c1` and so on.
pub struct Rows {
    pub sql: String,
    pub fields: Vec<Field>,
}

pub struct Compiler<'a> {
    /// A dataset's `table` is its name here, and `d` with its place is its name in SQLite.
    datasets: &'a [Dataset],
    /// The datasets that are named, each with the columns that are read.
    pub read: Vec<(usize, BTreeSet<usize>)>,
    /// What else is to be asked of the data, for the notes.
    pub probes: Vec<Probe>,
    pub notes: Vec<String>,
    /// Every common table expression, however deep it stood.
    definitions: Vec<String>,
    /// Those that can be named at this point.
    visible: Vec<Relation>,
    /// Rows that depend on an outer row, or on themselves, cannot be counted apart.
    is_dependent: bool,
    /// What is being compiled has its empty results filled in, as within `coalesce`.
    expects_gaps: bool,
    relations: usize,
    depth: usize,
    written_bytes: usize,
    /// For each operand so far of the expressions that are being compiled, whether it is in percent.
    percents: Vec<bool>,
}

fn refusal(why: impl Into<String>) -> AppError {
    AppError::Invalid(why.into())
}

fn shown(part: &impl ToString) -> String {
    format!("`{}`", shorten(&part.to_string(), 80))
}

fn unsupported(part: &impl ToString) -> AppError {
    refusal(format!("Tandem's SQL does not have {}. Write it another way.", shown(part)))
}

pub fn parse(sql: &str) -> AppResult<ast::Query> {
    if sql.chars().count() > SQL_CHARS {
        return Err(AppError::TooLarge(format!("A query can be at most {SQL_CHARS} characters.")));
    }
    let hint =
        "Write one SELECT as PostgreSQL takes it, with \"double quotes\" around names and 'single' ones around text.";
    let only_reads = || refusal("A query is one SELECT, which only reads this chat's datasets.");
    let statements = Parser::parse_sql(&PostgreSqlDialect {}, sql).map_err(|error| {
        let why = error.to_string();
        refusal(format!(
            "The SQL cannot be read: {}. {hint}",
            shorten(why.trim_start_matches("sql parser error: "), 200)
        ))
    })?;
    match <[Statement; 1]>::try_from(statements) {
        Ok([Statement::Query(query)]) => Ok(*query),
        _ => Err(only_reads()),
    }
}

/// The query for the rows that it works on: after its joins and filters, and before it groups them.
pub fn rows_behind(sql: &str) -> AppResult<String> {
    let mut query = parse(sql)?;
    if let SetExpr::Select(select) = &mut *query.body
        && !select.from.is_empty()
    {
        select.projection = vec![SelectItem::Wildcard(Default::default())];
        (select.distinct, select.having, select.group_by) =
            (None, None, GroupByExpr::Expressions(Vec::new(), Vec::new()));
        (query.order_by, query.limit_clause, query.fetch) = (None, None, None);
    }
    Ok(query.to_string())
}

/// A name as a writer would spell it.
pub fn name(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && sqlparser::keywords::ALL_KEYWORDS.binary_search(&&*name.to_uppercase()).is_err();
    if is_plain { name.into() } else { format!("\"{}\"", name.replace('"', "\"\"")) }
}

impl<'a> Compiler<'a> {
    pub fn new(datasets: &'a [Dataset]) -> Self {
        let (read, probes, notes, definitions, visible, percents) = Default::default();
        Self {
            datasets,
            read,
            probes,
            notes,
            definitions,
            visible,
            is_dependent: false,
            expects_gaps: false,
            relations: 0,
            depth: 0,
            written_bytes: 0,
            percents,
        }
    }

    pub fn compile(&mut self, sql: &str) -> AppResult<Rows> {
        let mut query = parse(sql)?;
        let (rows, limit) = (self.query(&query, None)?, select::limit(&query)?);
        if let (Some(limit), 0) = limit {
            (query.limit_clause, query.fetch, query.order_by) = (None, None, None);
            let (probes, notes) = (self.probes.len(), self.notes.len());
            let whole = self.query(&query, None)?.sql;
            self.probes.truncate(probes);
            self.notes.truncate(notes);
            self.probes.push(Probe::of_limit(&whole, limit));
        }
        Ok(rows)
    }

    /// A statement with the definitions that it may name.
    pub fn complete(&self, sql: &str) -> String {
        if self.definitions.is_empty() {
            sql.into()
        } else {
            format!("WITH RECURSIVE {} {sql}", self.definitions.join(", "))
        }
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn fresh(&mut self, letter: char) -> String {
        self.relations += 1;
        format!("{letter}{}", self.relations)
    }
}
