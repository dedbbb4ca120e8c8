//! A column of numbers, counted in equal ranges with round edges.

use serde_json::json;

use crate::domain::data::table::{Table, rounded, tidy};
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::counted_large;

/// A range holds its lower edge, and not its upper one.
pub fn of(table: &Table, notes: &mut Vec<String>) -> AppResult<Table> {
    let values: Vec<_> = table.rows.iter().filter_map(|row| row[0].as_f64()).collect();
    if table.columns.len() != 1 || values.is_empty() {
        return Err(AppError::invalid(
            "A histogram counts one column of numbers, as in SELECT price FROM sales. For counts that you have, use a bar chart.",
        ));
    }
    let empty = table.rows.len() - values.len();
    notes.extend((empty > 0).then(|| format!("Not counted: {}.", counted_large(empty, "empty cell"))));

    let (low, high) = values.iter().fold((f64::MAX, f64::MIN), |(low, high), value| (value.min(low), value.max(high)));
    let is_whole = values.iter().all(|value| value.fract() == 0.0);
    let rough = (high / 2.0 - low / 2.0) * 2.0 / (2.0 * (values.len() as f64).cbrt()).clamp(5.0, 30.0);
    let rough = rough.max(low.abs() * 1e-12).max(if is_whole || low == high { 1.0 } else { 1e-100 });
    let power = 10_f64.powf(rough.log10().floor());
    let step = power * [1.0, 2.0, 5.0].into_iter().find(|factor| power * factor >= rough).unwrap_or(10.0);
    let range_of = |value: f64| tidy(value / step).floor() as i64;
    let first = range_of(low);
    let mut counts = vec![0; (range_of(high) - first) as usize + 1];
    values.iter().for_each(|value| counts[(range_of(*value) - first) as usize] += 1);
    let edge =
        |nth: i64| (rounded(nth as f64 * step, (-power.log10()).round() as i32) + 0.0).to_string().replace('-', "−");
    let name =
        |nth: i64| if is_whole && step == 1.0 { edge(nth) } else { format!("{} to {}", edge(nth), edge(nth + 1)) };
    let rows = (first..).zip(counts).map(|(nth, count)| vec![json!(name(nth)), json!(count)]).collect();
    Ok(Table::new(vec![table.columns[0].clone(), "count".into()], rows))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_on_an_edge_is_in_the_range_that_starts_there_and_empty_cells_are_told() {
        let rows = [json!(0.1), json!(0.3), json!(0.3), json!(0.59), json!(null)].map(|cell| vec![cell]).into();
        let mut notes = Vec::new();
        let counted = of(&Table::new(vec!["x".into()], rows), &mut notes).unwrap();
        let expected =
            json!([["0.1 to 0.2", 1], ["0.2 to 0.3", 0], ["0.3 to 0.4", 2], ["0.4 to 0.5", 0], ["0.5 to 0.6", 1]]);
        assert_eq!((json!(counted.rows), notes), (expected, vec!["Not counted: 1 empty cell.".into()]));
    }
}
