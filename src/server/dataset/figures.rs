//! Charts and tables whose numbers come from a query.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::names;
use super::query::{Outcome, shape};
use super::sql::percents::{Hundredfold, Scaling};
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::{Artifact, Draft};
use crate::domain::data::chart::{Chart, ChartKind, Look, NO_LABEL, Series};
use crate::domain::data::query::{Query, Source};
use crate::domain::data::style::{BARE_PERCENT, Style};
use crate::domain::data::table::{EXAMPLE_BYTES, FORMATS, Table, text};
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::{CHART_SERIES, TITLE_CHARS};
use crate::domain::text::{capitalised, counted_large, one_line, shorten};

const LARGEST_USUAL_FRACTION: f64 = 5.0;

/// Part of a result would pass for all of it.
fn whole(outcome: &Outcome) -> AppResult<()> {
    match (outcome.total, outcome.table.rows.len()) {
        (0, _) => {
            let hint = match (super::series::date_in(&outcome.source), &outcome.source.query.sql) {
                (Some(date), _) => {
                    format!("It says “{}”, which may be another period than its file's.", shorten(&date, 40))
                }
                (None, Some(_)) => "Text is compared exactly, unless with ILIKE.".into(),
                (None, None) => "Text is compared exactly, unless the op is `contains`.".into(),
            };
            Err(AppError::Invalid(format!("No rows match the query. {hint}")))
        }
        (total, held) if total > held => Err(AppError::Invalid(format!(
            "The query gives {}, and at most {} can be kept. Filter or group them, or set a limit.",
            counted_large(total, "row"),
            counted_large(held, "row")
        ))),
        _ => Ok(()),
    }
}

/// As the payload of a table, though it may have no rows.
pub fn for_app(outcome: &Outcome) -> AppResult<serde_json::Value> {
    if outcome.total > 0 {
        whole(outcome)?;
    }
    let Outcome { table, source, .. } = outcome;
    if let Some((_, twice)) = table.columns.iter().enumerate().find(|(nth, name)| table.columns[..*nth].contains(name))
    {
        return Err(AppError::Invalid(format!("Two columns have the name “{twice}”. Rename one with AS.")));
    }
    Ok(json!({"columns": table.columns, "rows": table.rows, "source": source}))
}

/// Without the `omitted` columns, which it remembers.
pub fn table(outcome: &Outcome, title: Option<String>, omitted: &[String]) -> AppResult<Draft> {
    whole(outcome)?;
    let Outcome { table, source, keys, .. } = outcome;
    let kept: Vec<_> =
        (0..table.columns.len()).filter(|nth| nth < keys || !omitted.contains(&table.columns[*nth])).collect();
    let columns: Vec<_> = kept.iter().map(|nth| &table.columns[*nth]).collect();
    let rows: Vec<Vec<_>> = table.rows.iter().map(|row| kept.iter().map(|nth| &row[*nth]).collect()).collect();
    let mut payload = json!({"columns": columns, "rows": rows, "source": source});
    if kept.len() < table.columns.len() {
        payload["omitted"] = json!(omitted);
    }
    let title = title.map_or_else(|| titled(source), |title| shorten(&one_line(&title), TITLE_CHARS));
    Ok(Draft { artifact_type: Kind::Table.facts().artifact_type.into(), title: Some(title), payload })
}

/// A table's formats: those that are `given`, over those that it keeps from its `earlier` version's payload.
/// A column that is absent keeps its own, since next month may bring it back. So does one that was only renamed.
pub fn formats(
    outcome: &Outcome,
    earlier: &Value,
    given: BTreeMap<String, String>,
) -> AppResult<BTreeMap<String, String>> {
    let columns: Vec<_> = outcome.table.columns.iter().map(String::as_str).collect();
    let mut kept: BTreeMap<String, String> = BTreeMap::deserialize(&earlier[FORMATS]).unwrap_or_default();
    if kept.is_empty() && given.is_empty() {
        return Ok(kept);
    }
    let renamed = Table::read(earlier).map(|earlier| renamed_formats(&earlier, &outcome.table)).unwrap_or_default();
    let (scaling, earlier) = (scaling_of(&outcome.source), Source::of(earlier).as_ref().map(scaling_of));
    for (column, name) in columns.iter().enumerate() {
        // The query has gained or lost its factor of 100.
        let is_rescaled = |earlier: &Scaling| earlier.of_column(name) != scaling.of_column(name);
        if let Some(example) = kept.get_mut(*name).filter(|_| earlier.as_ref().is_some_and(is_rescaled)) {
            let sign = if is_in_percent(outcome, &scaling, column) { BARE_PERCENT } else { "%" };
            *example = example.replace(BARE_PERCENT, "%").replace('%', sign);
        }
    }
    kept.extend(renamed);
    for (name, example) in given.into_iter().filter(|(_, example)| !example.is_empty()) {
        // Models also write a spreadsheet's pattern.
        let mut example = example.replace("#,##0", "1,234").replace("#,###", "1,234");
        if example.len() > EXAMPLE_BYTES || example.contains(['#', ';']) || Style::of_example(&example).is_none() {
            let example = shorten(&example, EXAMPLE_BYTES);
            return Err(AppError::Invalid(format!(
                "{example:?} is no format. Give a figure as it should look, such as \"€1,234\"."
            )));
        }
        let column = names::find(&columns, &name)?;
        // Settled here, so that next month's figures cannot change what the sign means.
        if is_in_percent(outcome, &scaling, column) && !example.contains(BARE_PERCENT) {
            example = example.replace('%', BARE_PERCENT);
        }
        kept.insert(columns[column].into(), example);
    }
    Ok(kept)
}

/// The formats of the columns that are gone, under the new names that have the very same cells.
fn renamed_formats(earlier: &Table, table: &Table) -> Vec<(String, String)> {
    let only_in = |own: &Table, other: &Table| -> Vec<_> {
        (0..own.columns.len()).filter(|nth| !other.columns.contains(&own.columns[*nth])).collect()
    };
    let (gone, added) = (only_in(earlier, table), only_in(table, earlier));
    let carried = |new: usize| {
        let is_same =
            |old: &&usize| earlier.rows.iter().map(|row| &row[**old]).eq(table.rows.iter().map(|row| &row[new]));
        let example = earlier.formats.get(&earlier.columns[*gone.iter().find(is_same)?])?;
        Some((table.columns[new].clone(), example.clone()))
    };
    added.into_iter().filter_map(carried).collect()
}

fn scaling_of(source: &Source) -> Scaling {
    Scaling::of(source.query.sql.as_deref())
}

/// A chart's or a table's cells for live numbers, with what its query suggests about percentages.
pub fn cells(artifact: &Artifact) -> Table {
    let (table, source) = (artifact.cells().unwrap_or_default(), Source::of(&artifact.payload));
    let scaling = source.as_ref().map(scaling_of).unwrap_or_default();
    let is_known = |name| source.as_ref().is_some_and(|source| source.in_percent.contains(name));
    let suggested = |name| Some((String::clone(name), is_known(name) || scaling.suggests_percent(name)?));
    Table { in_percent: table.columns.iter().filter_map(suggested).collect(), ..table }
}

/// Whether a column has 12 for 12%, as a file with percent signs gives it, and not 0.12.
fn is_in_percent(Outcome { table, reads_percents, source, .. }: &Outcome, scaling: &Scaling, column: usize) -> bool {
    let sizes: Vec<_> = table.rows.iter().filter_map(|row| row[column].as_f64()).map(f64::abs).collect();
    let over = |size: f64| sizes.iter().filter(|own| **own > size).count();
    let is_likely =
        |has_percents: bool| (has_percents && over(1.0) > 0) || over(LARGEST_USUAL_FRACTION) * 2 > sizes.len();
    match scaling.of_column(&table.columns[column]) {
        _ if source.in_percent.contains(&table.columns[column]) => true,
        Hundredfold::InColumn => true,
        _ if scaling.divides(&table.columns[column]) => is_likely(false),
        Hundredfold::Elsewhere => is_likely(true),
        Hundredfold::Nowhere => is_likely(*reads_percents),
    }
}

fn titled(source: &Source) -> String {
    shorten(&capitalised(&source.description), TITLE_CHARS)
}

/// A second group becomes the chart's series.
pub fn charted(mut query: Query, look: &Look) -> Query {
    if query.group_by.len() == 2 && query.split_by.as_ref().is_none_or(String::is_empty) && look.kind != ChartKind::Pie
    {
        query.split_by = query.group_by.pop();
    }
    query.takes_all_rows = look.is_histogram();
    query
}

/// As the first column of a lone row, one of these names the row and is no amount.
const PERIODS: [&str; 5] = ["year", "quarter", "month", "week", "day"];

/// SQL gives several series as rows of a label, a series' name and a number.
fn series_column(table: &Table, source: &Source, look: &Look) -> Option<usize> {
    let is_year = |row: &Vec<Value>| row[1].as_i64().is_some_and(|year| (1900..2100).contains(&year));
    let repeats = || table.rows.iter().map(|row| &row[0]).collect::<HashSet<_>>().len() < table.rows.len();
    let are_years = || {
        let is_drawn = look.kind != ChartKind::Scatter && !look.omitted.contains(&table.columns[1]);
        is_drawn && table.rows.iter().all(is_year) && repeats()
    };
    let is_long = table.columns.len() == 3 && table.is_numeric(2) && (!table.is_numeric(1) || are_years());
    // A pie that leaves series out was made from a chart that had them.
    let is_omitted = |row: &Vec<Value>| look.omitted.contains(&text(&row[1]));
    let has_series = || look.kind != ChartKind::Pie || table.rows.iter().any(is_omitted);
    (is_long && has_series() && source.query.sql.is_some() && source.query.split_by.is_none()).then_some(1)
}

/// Of a [`charted`] query's outcome. It is not checked against its look yet.
pub fn chart(outcome: Outcome, mut look: Look) -> AppResult<Chart> {
    whole(&outcome)?;
    let Outcome { mut table, mut keys, mut source, .. } = outcome;
    let is_scaled_twice =
        |name: &&String| look.fractions_as_percent && !look.is_histogram() && !look.omitted.contains(name);
    if let Some(name) =
        table.columns[keys..].iter().filter(|name| source.in_percent.contains(name)).find(is_scaled_twice)
    {
        return Err(AppError::Invalid(format!(
            "{name:?} is in percent already. Give the unit %, and not fractions as percent."
        )));
    }
    if look.is_histogram() {
        (table, keys) = (super::histogram::of(&table, &mut source.notes)?, 1);
        if look.x_axis_title.is_empty() {
            look.x_axis_title = table.columns[0].clone();
        }
    } else if let Some(column) = series_column(&table, &source, &look) {
        (table, keys) = (shape::split(table, column)?, column);
    } else if keys == 0 && table.columns.len() > 1 && PERIODS.contains(&&*table.columns[0].to_lowercase()) {
        keys = 1;
    } else if keys == 0 {
        let totals = table.columns.iter().zip(&table.rows[0]).map(|(name, value)| vec![json!(name), value.clone()]);
        (table, keys) = (Table::new(vec![String::new(), "value".into()], totals.collect()), 1);
    }
    if let Some(column) = (keys..table.columns.len()).find(|column| !table.is_numeric(*column)) {
        return Err(AppError::Invalid(format!(
            "{:?} does not hold numbers, so it cannot be drawn. Select the labels first and then numbers: in `sql`, in `columns`, or with `group_by` and `aggregates`.",
            table.columns[column]
        )));
    } else if table.columns.len() - keys > CHART_SERIES {
        return Err(AppError::Invalid(format!(
            "The query gives {} series, and a chart takes at most {CHART_SERIES}. Filter to those that matter.",
            table.columns.len() - keys
        )));
    }
    let label = |row: &Vec<Value>| {
        row[..keys]
            .iter()
            .map(|cell| if cell.is_null() { NO_LABEL.into() } else { text(cell) })
            .collect::<Vec<_>>()
            .join(" · ")
    };
    let mut series: Vec<Series> = Vec::new();
    for (column, name) in table.columns.iter().enumerate().skip(keys) {
        // A series is a key of each stored row, beside `name`.
        let is_taken = name == "name" || series.iter().any(|other| other.name == *name);
        let name = if is_taken { format!("{name} {}", column + 1) } else { name.clone() };
        series.push(Series { name, values: table.rows.iter().map(|row| row[column].as_f64()).collect() });
    }
    if look.title.trim().is_empty() {
        look.title = titled(&source);
    }
    let mut chart = Chart { look, labels: table.rows.iter().map(label).collect(), series, source: Some(source) };
    if chart.look.kind == ChartKind::Scatter && chart.look.x_axis_title.is_empty() {
        chart.look.x_axis_title = chart.x_series().map_or(&table.columns[0], |series| &series.name).clone();
    }
    if let Some(source) = chart.source.as_mut().filter(|_| are_months_by_letters(&chart.labels)) {
        source.notes.push("The months are in alphabetical order. Order the query by a date.".into());
    }
    let skips_months = matches!(chart.look.kind, ChartKind::Line | ChartKind::Bar)
        && chart.positions().is_some_and(|positions| positions.skip_months());
    if let Some(source) = chart.source.as_mut().filter(|_| skips_months) {
        source.notes.push("Some months have no rows, and the chart passes over them.".into());
    }
    Ok(chart)
}

/// As `ORDER BY to_char(day, 'Mon YYYY')` leaves them.
fn are_months_by_letters(labels: &[String]) -> bool {
    let month = |label: &String| crate::domain::data::date::month_named(label.split([' ', '-']).next()?);
    let months: Option<Vec<_>> = labels.iter().map(month).collect();
    let is_next = |pair: &[u32]| pair[1] == pair[0] % 12 + 1;
    labels.len() > 2
        && labels.is_sorted()
        && months.is_some_and(|months| !months.is_sorted() && !months.windows(2).all(is_next))
}

#[test]
fn months_in_the_order_of_their_letters_are_told_from_those_in_their_own() {
    let is_by_letters = |labels: &str| are_months_by_letters(&labels.split(',').map(Into::into).collect::<Vec<_>>());
    assert!(is_by_letters("Apr 2026,Feb 2026,Jan 2026,Mar 2026"));
    assert_eq!(["Jan,Feb,Mar", "Apr,Jun,Oct", "April,Ben,Jan"].map(is_by_letters), [false; 3]);
}
