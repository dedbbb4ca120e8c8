//! A sheet's formulas: which of them total their column, and the values of those that have none stored. A
//! program that writes a workbook leaves them out, or writes 0 for all, until a spreadsheet saves it.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use calamine::{DataRef, XlsxCellFormula};
use regex::Regex;

use super::reckon::{self, Entry, Reckoner};
use super::{Place, Workbook, unreadable};
use crate::domain::data::dataset::{Doubt, Shape};
use crate::domain::error::AppResult;
use crate::domain::text::counted_large;
use crate::server::dataset::read::row::Formula;

/// In a larger sheet, none is computed.
const MOST_CELLS: usize = 2_000_000;

#[derive(Default)]
pub struct Formulas {
    kinds: HashMap<Place, Formula>,
    /// Where the file's own value does not count. One that could not be computed has none.
    values: BTreeMap<Place, Option<f64>>,
}

fn each(workbook: &mut Workbook, sheet: &str, mut visit: impl FnMut(XlsxCellFormula)) -> AppResult<()> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    while let Some(cell) = cells.next_cell_with_formula().map_err(unreadable)? {
        visit(cell);
    }
    Ok(())
}

impl Formulas {
    pub fn of(workbook: &mut Workbook, sheet: &str, shape: &mut Shape) -> AppResult<Self> {
        let mut formulas = Self::default();
        let (mut cells, mut all, mut unstored, mut zeros) = (0, 0, 0, 0);
        each(workbook, sheet, |XlsxCellFormula { pos, value, formula }| {
            cells += usize::from(value != DataRef::Empty || formula.is_some());
            let Some(formula) = formula else { return };
            all += 1;
            unstored += usize::from(value == DataRef::Empty);
            zeros += usize::from(stored_number(&value) == Some(0.0));
            formulas
                .kinds
                .extend(Some(kind(&formula, pos)).filter(|kind| *kind != Formula::None).map(|kind| (pos, kind)));
        })?;
        let has_none_stored = all > 0 && unstored + zeros == all;
        if unstored == 0 && !has_none_stored {
            return Ok(formulas);
        }
        let (mut reckoner, can_compute) = (Reckoner::default(), cells <= MOST_CELLS);
        each(workbook, sheet, |XlsxCellFormula { pos, value, formula }| {
            let is_unstored = formula.is_some() && (has_none_stored || value == DataRef::Empty);
            formulas.values.extend(is_unstored.then_some((pos, None)));
            let entry = match formula {
                Some(formula) if is_unstored => Entry::Formula(formula),
                _ if value == DataRef::Empty => return,
                _ if matches!(value, DataRef::Error(_)) => Entry::Unknown,
                _ => stored_number(&value).map_or(Entry::Text, Entry::Number),
            };
            if can_compute {
                reckoner.put(pos, entry);
            }
        })?;
        if can_compute {
            formulas.values.iter_mut().for_each(|(place, value)| *value = reckoner.value(*place));
        }
        formulas.tell(shape);
        Ok(formulas)
    }

    fn tell(&self, shape: &mut Shape) {
        let unknown: Vec<_> =
            self.values.iter().filter(|(_, value)| value.is_none()).map(|(place, _)| *place).collect();
        let computed = self.values.len() - unknown.len();
        shape.warnings.extend(
            (computed > 0).then(|| {
                format!("Computed {} whose value the file does not store.", counted_large(computed, "formula"))
            }),
        );
        if let Some(first) = unknown.first() {
            shape.doubt(Doubt::new(format!(
                "Left empty {} whose value the file does not store, from {} on. Open the file in a spreadsheet, save it, and upload it again.",
                counted_large(unknown.len(), "formula"),
                reckon::name(*first)
            )));
        }
    }

    pub fn kind(&self, place: Place) -> Formula {
        self.kinds.get(&place).copied().unwrap_or_default()
    }

    /// `None` where the file's own value counts.
    pub fn value(&self, place: Place) -> Option<Option<f64>> {
        self.values.get(&place).copied()
    }
}

fn stored_number(value: &DataRef) -> Option<f64> {
    match value {
        DataRef::Int(number) => Some(*number as f64),
        DataRef::Float(number) => Some(*number),
        DataRef::DateTime(moment) => Some(moment.as_f64()),
        _ => None,
    }
}

/// A formula that names any other column, as a share or a running balance does, totals nothing.
fn kind(formula: &str, (row, column): Place) -> Formula {
    static REFERENCE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\$?[A-Z]{1,3}\$?[0-9]+").ok());
    let references = REFERENCE.iter().flat_map(|pattern| pattern.find_iter(formula));
    let mut count = 0;
    for place in references.map(|found| reckon::place(found.as_str())) {
        match place {
            Some((other_row, other_column)) if other_column == column && other_row != row => count += 1,
            _ => return Formula::None,
        }
    }
    let aggregates = ["SUM(", "SUBTOTAL(", "AGGREGATE(", "AVERAGE(", "MEDIAN(", "MIN(", "MAX(", "COUNT("];
    match aggregates.iter().any(|start| formula.starts_with(start)) {
        _ if formula.contains('!') => Formula::None,
        // These number the rows, or mark each that a filter shows.
        _ if formula.trim_end_matches(')').ends_with("+1") || formula.contains("#This Row") => Formula::None,
        // The total row of an Excel table names its column, and no cell.
        true if count > 0 || formula.starts_with("SUBTOTAL(") => Formula::Aggregates,
        false if count > 1 && !formula.contains(['*', '/', '(']) => Formula::Combines,
        _ => Formula::None,
    }
}
