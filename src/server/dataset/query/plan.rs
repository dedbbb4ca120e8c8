//! A query of either form as a job for the engine, and the engine's answer as a table with its notes.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::typed::Typed;
use super::{Outcome, meant, shape};
use crate::domain::data::chart::number_json;
use crate::domain::data::dataset::Dataset;
use crate::domain::data::date;
use crate::domain::data::query::{Input, Query, Source};
use crate::domain::data::table::{self, Table, tidy};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::DatasetId;
use crate::domain::limits::{CHART_ROWS, TABLE_CELLS};
use crate::domain::text::{counted, counted_large, listed, shorten};
use crate::server::dataset::engine::{Answer, Given, Job, Statement, wire};
use crate::server::dataset::sql::probes::{About, Probe};
use crate::server::dataset::sql::{Compiler, Field, Type, by_letters};
use crate::server::dataset::{names, read, series};

const MOST_DOUBTS: usize = 6;
const MOST_PROBES: usize = 40;

pub struct Plan {
    pub job: Job,
    /// Those of the job's tables.
    pub datasets: Vec<Dataset>,
    fields: Vec<Field>,
    probes: Vec<Probe>,
    typed: Option<Typed>,
    source: Source,
}

/// The chat's datasets, where those that a stored query is bound to have the names that it knows them by.
fn catalogue(held: &[Dataset], bound: &[(String, DatasetId)]) -> Vec<Dataset> {
    let renamed = |(table, id): &(String, DatasetId)| {
        Some(Dataset { table: table.clone(), ..held.iter().find(|held| held.has_id(*id))?.clone() })
    };
    bound.iter().filter_map(renamed).chain(held.iter().cloned()).collect()
}

impl Plan {
    pub fn new(held: &[Dataset], query: Query) -> AppResult<Self> {
        let mut query = query.settled()?;
        let (datasets, typed) = match query.sql {
            Some(_) => (catalogue(held, &query.bound), None),
            None => {
                let dataset = meant(held, &query)?;
                query.dataset_id = json!(dataset.id);
                (vec![dataset.clone()], Some(Typed::of(dataset, &query)?))
            }
        };
        let mut compiler = Compiler::new(&datasets);
        let rows = compiler
            .compile(typed.as_ref().map(|typed| &typed.sql).or(query.sql.as_ref()).map_or("", String::as_str))?;
        let (mut probes, mut notes) = (std::mem::take(&mut compiler.probes), std::mem::take(&mut compiler.notes));
        let most = if query.split_by.is_some() || query.takes_all_rows { usize::MAX } else { CHART_ROWS };
        let mut statements = vec![(rows.sql, most.min(TABLE_CELLS / rows.fields.len()), false, None)];
        if let Some(typed) = &typed {
            probes.retain(|probe| matches!(probe.about, About::Capitals(_)));
            notes.clone_from(&typed.notes);
            for sql in typed.checks.iter().map(|check| &check.sql).chain(typed.sorted_texts.iter().map(|(_, sql)| sql))
            {
                statements.push((compiler.compile(sql)?.sql, 1, false, None));
            }
        }
        probes.sort_by_key(|probe| matches!(probe.about, About::Capitals(_)));
        probes.truncate(MOST_PROBES);
        statements.extend(probes.iter().map(|probe| (probe.sql.clone(), 1, true, probe.at_rows)));
        let statement = |(sql, most_rows, is_probe, at_rows): (String, _, _, _)| Statement {
            sql: compiler.complete(&sql),
            most_rows,
            is_probe,
            at_rows,
        };
        let statements = statements.into_iter().map(statement).collect();

        let (mut tables, mut inputs) = (Vec::new(), Vec::new());
        for (index, read) in &compiler.read {
            let (dataset, columns) = (&datasets[*index], &datasets[*index].shape.columns);
            // There is always one, by which rows are counted.
            let sent = read.iter().copied().chain(read.is_empty().then_some(0));
            tables.push(wire::Table {
                dataset: *index,
                columns: sent.map(|nth| (nth, Type::of(&columns[nth]) == Type::Text)).collect(),
            });
            inputs.push(Input::of(dataset, read.iter().map(|nth| columns[*nth].name.clone()).collect()));
        }
        let datasets: Vec<_> = tables.iter().map(|table| datasets[table.dataset].clone()).collect();
        let headings: Vec<_> = rows.fields.iter().take(6).map(|field| field.name.clone()).collect();
        let first = query.limit.map(|limit| format!(", first {limit}")).unwrap_or_default();
        let mut source = Source {
            later: Default::default(),
            in_percent: Vec::new(),
            dataset_id: inputs.first().map_or(DatasetId(0), |first| first.dataset_id),
            dataset: Some(listed(&datasets.iter().map(Dataset::title).collect::<Vec<_>>()))
                .filter(|titles| !titles.is_empty())
                .unwrap_or("typed values".into()),
            description: typed.as_ref().map_or(headings.join(", ") + &first, |typed| typed.description.clone()),
            notes: [doubts(&datasets, &inputs), notes].concat(),
            reading: inputs.first().filter(|_| typed.is_some()).map(|only| only.reading.clone()).unwrap_or_default(),
            inputs: if typed.is_some() { Vec::new() } else { inputs },
            query: Query { bound: Vec::new(), takes_all_rows: false, ..query },
        };
        series::place(&mut source, held);
        Ok(Self { job: Job { tables, statements }, datasets, fields: rows.fields, probes, typed, source })
    }

    /// As its writer knows it, with the column that it is split by.
    pub fn as_sql(&self) -> Query {
        let Some(typed) = &self.typed else { return self.source.query.clone() };
        let split_by = self.source.query.split_by.as_ref().map(|_| self.fields[typed.keys].name.clone());
        let headings: Vec<_> = self.fields.iter().map(|field| field.name.clone()).collect();
        let (sort, limit) = typed.after_split(&self.source.query, &headings);
        Query { sql: Some(typed.sql.clone()), split_by, sort, limit, ..Query::default() }
    }

    pub fn finish(self, Answer { results, notes }: Answer) -> AppResult<Outcome> {
        let is_percents = |(table, dataset): (&wire::Table, &Dataset)| {
            table.columns.iter().any(|(nth, _)| dataset.shape.columns[*nth].unit.as_deref() == Some("%"))
        };
        let reads_percents = self.job.tables.iter().zip(&self.datasets).any(is_percents);
        let Self { fields, probes, typed, mut source, .. } = self;
        let mut results = results.into_iter();
        let Given { mut rows, total } = results.next().flatten().unwrap_or_default();
        let mut first_row = || results.next().flatten().map(|given| given.rows.into_iter().next().unwrap_or_default());
        for [before, after] in typed.iter().flat_map(|typed| &typed.checks).map(|check| &check.refusal) {
            if let Some(cell) = first_row().and_then(|row| row.into_iter().next()) {
                return Err(AppError::Invalid(format!("{before}{:?}{after}", shorten(&table::text(&cell), 40))));
            }
        }
        for (column, _) in typed.iter().flat_map(|typed| &typed.sorted_texts) {
            source.notes.extend(first_row().filter(|row| !row.is_empty()).map(|_| by_letters(column)));
        }
        for note in notes.into_iter().chain(probes.iter().flat_map(|probe| probe.notes(first_row().as_deref()))) {
            if !source.notes.contains(&note) {
                source.notes.push(note);
            }
        }
        rows.iter_mut()
            .flat_map(|row| row.iter_mut().zip(&fields))
            .for_each(|(cell, field)| *cell = shown(cell.take(), field));

        let left_out = total - rows.len();
        let mut table = Table::new(fields.iter().map(|field| field.name.clone()).collect(), rows);
        let labels = fields.iter().take_while(|field| field.value.kind != Type::Number).count();
        let mut keys =
            typed.as_ref().map_or(if labels == 0 && total == 1 { 0 } else { labels.max(1) }, |typed| typed.keys);
        let sql = typed.as_ref().map(|typed| &typed.sql).or(source.query.sql.as_ref());
        if table.rows.len() <= CHART_ROWS && sql.is_some_and(|sql| sql.to_lowercase().contains("group by")) {
            source.notes.extend(
                (0..labels)
                    .filter(|nth| fields[*nth].value.origin.is_some())
                    .find_map(|nth| split_by_capitals(&table, nth, labels)),
            );
        }
        match (&source.query.split_by, &typed) {
            (None, _) => {}
            (Some(_), _) if left_out > 0 => {
                return Err(AppError::Invalid(format!(
                    "The query gives {}, too many to split. Filter, or group by less.",
                    counted_large(total, "row")
                )));
            }
            (Some(_), Some(typed)) => table = typed.split(table, &source.query)?,
            (Some(column), None) => {
                keys = names::find(&table.columns.iter().map(String::as_str).collect::<Vec<_>>(), column)?;
                if keys + 1 == table.columns.len() {
                    return Err(AppError::invalid(
                        "Select the labels, then the column to split by, and then the values.",
                    ));
                }
                table = shape::split_and_rank(table, keys, &source.query)?;
            }
        }
        source.in_percent = match source.query.split_by {
            Some(_) if fields.iter().skip(keys + 1).all(|field| field.value.is_percent) => {
                table.columns.iter().skip(keys).cloned().collect()
            }
            Some(_) => Vec::new(),
            None => fields.iter().filter(|field| field.value.is_percent).map(|field| field.name.clone()).collect(),
        };
        let total = table.rows.len() + left_out;
        if source.query.split_by.is_some() {
            table.rows.truncate(CHART_ROWS);
        }
        Ok(Outcome { table, total, keys, source, reads_percents })
    }
}

/// The note for two groups whose labels differ only in the capitals of this column.
fn split_by_capitals(table: &Table, column: usize, labels: usize) -> Option<String> {
    let mut spellings = HashMap::new();
    table.rows.iter().find_map(|row| {
        let (own, key) = (row[column].as_str()?, json!(row[..labels]).to_string().to_lowercase());
        let first = *spellings.entry(key).or_insert(own);
        (first != own).then(|| {
            let [one, other] = [first, own].map(|text| shorten(text, 40));
            format!("“{one}” and “{other}” are counted apart, because of their capitals.")
        })
    })
}

fn shown(cell: Value, field: &Field) -> Value {
    match (cell.as_f64(), field.value.kind) {
        (Some(seconds), Type::Date { timed }) => date::iso(seconds, timed).into(),
        (Some(truth), Type::Boolean) => (truth != 0.0).into(),
        (Some(number), _) => number_json(Some(if field.value.origin.is_some() { number } else { tidy(number) })),
        (None, _) => cell,
    }
}

/// Those about the columns that are read, questions first.
fn doubts(datasets: &[Dataset], inputs: &[Input]) -> Vec<String> {
    let mut doubts = Vec::new();
    for (dataset, input) in datasets.iter().zip(inputs) {
        let own = dataset
            .shape
            .doubts
            .iter()
            .filter(|doubt| doubt.column.as_ref().is_none_or(|column| input.columns.contains(column)));
        let lead = if datasets.len() > 1 { format!("{}: ", input.dataset) } else { String::new() };
        let read = || inputs.iter().flat_map(|input| &input.columns);
        for doubt in own.filter(|doubt| !read::is_converted(&doubt.text, read())) {
            let said = (doubt.answers.is_empty(), format!("{lead}{}", doubt.text));
            doubts.extend((!doubts.contains(&said)).then_some(said));
        }
    }
    doubts.sort_by_key(|(is_settled, _)| *is_settled);
    let more = doubts.len().saturating_sub(MOST_DOUBTS);
    let rest = (more > 0).then(|| format!("The Data tab has {} like these.", counted(more, "more note")));
    doubts.into_iter().take(MOST_DOUBTS).map(|(_, text)| text).chain(rest).collect()
}
