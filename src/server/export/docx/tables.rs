//! Tables, whether they are written in the text or embedded.

use comrak::Node;
use comrak::nodes::TableAlignment;
use serde_json::{Value, json};

use super::inlines::words;
use super::{Tree, bare, no_attributes, styled, tag};
use crate::domain::data::table::Table;
use crate::domain::error::AppResult;
use crate::domain::text::markdown::plain_text;

/// Word opens no table that has more.
const MOST_COLUMNS: usize = 63;
/// How many characters a line of a table holds.
const LINE: usize = 81;

/// Its inlines, and how many characters they have.
type Cell = (Vec<Value>, usize);

impl<'a> Tree<'a> {
    pub(super) fn written_table(
        &mut self,
        node: Node<'a>,
        alignments: &[TableAlignment],
        depth: usize,
    ) -> AppResult<Vec<Value>> {
        let mut rows = Vec::new();
        for row in node.children() {
            let cells = row.children().map(|cell| Ok((self.inlines(cell, depth)?, plain_text(cell).chars().count())));
            rows.push(cells.collect::<AppResult<_>>()?);
        }
        let side = |alignment: &TableAlignment| match alignment {
            TableAlignment::Right => "AlignRight",
            TableAlignment::Center => "AlignCenter",
            TableAlignment::Left | TableAlignment::None => "AlignLeft",
        };
        Ok([tables(&alignments.iter().map(side).collect::<Vec<_>>(), &rows), vec![gap()]].concat())
    }
}

pub fn of_data(data: &Table) -> Vec<Value> {
    let sides: Vec<_> =
        (0..data.columns.len()).map(|nth| if data.is_numeric(nth) { "AlignRight" } else { "AlignLeft" }).collect();
    let row = |texts: Vec<String>| texts.iter().map(|text| (words(text), text.chars().count())).collect();
    tables(&sides, &[data.columns.clone()].into_iter().chain(data.shown()).map(row).collect::<Vec<_>>())
}

/// Word would join two tables that nothing parts.
fn gap() -> Value {
    styled("Gap", vec![tag("Para", words("\u{a0}").into())])
}

/// The first row is the header. More columns than one table can have go into the next.
fn tables(sides: &[&str], rows: &[Vec<Cell>]) -> Vec<Value> {
    let parts = sides.chunks(MOST_COLUMNS).enumerate().map(|(nth, sides)| {
        let rows: Vec<Vec<_>> =
            rows.iter().map(|row| row.iter().skip(nth * MOST_COLUMNS).take(sides.len()).collect()).collect();
        table(sides, &rows)
    });
    parts.flat_map(|table| [gap(), table]).skip(1).collect()
}

/// Columns share the page by the length of their texts.
fn table(sides: &[&str], rows: &[Vec<&Cell>]) -> Value {
    let longest = |nth: usize| rows.iter().filter_map(|row| row.get(nth)).map(|cell| cell.1).max().unwrap_or(0);
    let wanted: Vec<_> = (0..sides.len()).map(|nth| 3 + longest(nth).clamp(4, 45)).collect();
    let all = wanted.iter().sum::<usize>().max(LINE) as f64;
    let column = |(side, width): (&&str, usize)| json!([bare(side), tag("ColWidth", json!(width as f64 / all))]);
    let columns: Vec<_> = sides.iter().zip(wanted).map(column).collect();
    let cell =
        |(inlines, _): &&Cell| json!([no_attributes(), bare("AlignDefault"), 1, 1, [tag("Plain", json!(inlines))]]);
    let mut rows = rows.iter().map(|row| json!([no_attributes(), row.iter().map(cell).collect::<Vec<_>>()]));
    let (head, none) = (Vec::from_iter(rows.next()), no_attributes());
    tag(
        "Table",
        json!([none, [null, []], columns, [none, head], [[none, 0, [], rows.collect::<Vec<_>>()]], [none, []]]),
    )
}
