//! Queries as models write them, against their rows.

use serde::Deserialize;
use serde_json::{Value, json};

use super::*;
use crate::domain::data::dataset::{Reading, name_tables};
use crate::domain::ids::DatasetId;
use crate::server::dataset::engine;
use crate::server::dataset::read::read;

pub const SALES: &str = "Day,Region,Revenue,Units,Paid
2025-12-31,North,0.1,1,yes
2026-01-01,South,5,2,no
2026-01-04,North,0.2,2,yes
2026-04-15,North,,7,yes
2026-04-20,,-1,3,no
";

/// With the engine in this process. Each file is a name and its text.
pub fn ask_of(files: &[(&str, &str)], query: &Value) -> Result<Outcome, String> {
    let (mut datasets, mut cells) = (Vec::new(), Vec::new());
    for (id, (name, file)) in (1..).map(DatasetId).zip(files) {
        let mut keep = |chunk| {
            cells.push((id, chunk));
            Ok(())
        };
        let shape = read(file.as_bytes(), Reading::default(), &mut keep).unwrap();
        datasets.insert(
            0,
            Dataset {
                id,
                upload_id: id,
                earlier_ids: Vec::new(),
                of_project: false,
                name: (*name).into(),
                table: String::new(),
                shape,
            },
        );
    }
    name_tables(&mut datasets);
    let query = Query::deserialize(query).map_err(|error| error.to_string())?;
    let plan = Plan::new(&datasets, query).map_err(|error| error.to_string())?;
    let mut input = (json!(plan.job).to_string() + "\n").into_bytes();
    for (place, (table, dataset)) in plan.job.tables.iter().zip(&plan.datasets).enumerate() {
        cells
            .iter()
            .filter(|(id, _)| *id == dataset.id)
            .for_each(|(_, chunk)| input.extend(engine::wire::packed(place, table, chunk)));
    }
    plan.finish(engine::answer(&mut &input[..]).unwrap()?).map_err(|error| error.to_string())
}

fn ask(file: &str, query: &Value) -> Result<Outcome, String> {
    ask_of(&[("sales.csv", file)], query)
}

fn of(function: &str, column: &str) -> Value {
    json!({"fn": function, "column": column})
}

#[test]
fn each_query_gives_its_rows() {
    let all = ["count", "distinct", "sum", "mean", "median", "min", "max"].map(|function| of(function, "units"));
    for (query, rows) in [
        (json!({"aggregates": all}), json!([[5, 4, 15, 3, 2, 1, 7]])),
        (
            json!({"group_by": ["Region"], "aggregates": [of("sum", "Revenue")]}),
            json!([["North", 0.3], ["South", 5], [null, -1]]),
        ),
        (
            json!({"aggregates": [of("count", "Revenue"), of("distinct", "Region"), of("max", "Day"), of("mean", "Paid")]}),
            json!([[4, 2, "2026-04-20", 0.6]]),
        ),
        (
            json!({"aggregates": [of("sum", "Units"), {"fn": "count"}], "filters": {"column": "Units", "op": ">", "value": 9}}),
            json!([[null, 0]]),
        ),
        (json!({"group_by": "year(Day)"}), json!([[2025, 1], [2026, 4]])),
        (json!({"group_by": "quarter(Day)"}), json!([["2025-Q4", 1], ["2026-Q1", 2], ["2026-Q2", 2]])),
        (
            json!({"group_by": [{"column": "Day", "period": "month"}]}),
            json!([["2025-12", 1], ["2026-01", 2], ["2026-04", 2]]),
        ),
        (json!({"group_by": "week(Day)"}), json!([["2025-12-29", 3], ["2026-04-13", 1], ["2026-04-20", 1]])),
        (json!({"group_by": "month_of_year(Day)"}), json!([["Jan", 2], ["Apr", 2], ["Dec", 1]])),
        (
            json!({"group_by": "Region", "aggregates": of("sum", "Revenue"), "sort": "-sum_Revenue", "limit": 2}),
            json!([["South", 5], ["North", 0.3]]),
        ),
        (
            json!({"group_by": "year(Day)", "split_by": "Paid", "sort": {"column": "count", "order": "desc"}}),
            json!([[2026, 2, 2], [2025, 1, null]]),
        ),
        (
            json!({"columns": ["Units"], "sort": [{"column": "Revenue", "descending": true}], "limit": 3}),
            json!([[2], [2], [1]]),
        ),
        (
            json!({"columns": ["Units", "Revenue"], "split_by": "Paid", "limit": 3}),
            json!([[1, 0.1, null], [2, 0.2, 5]]),
        ),
        (
            json!({"unpivot": ["Revenue..Units"], "group_by": "name", "aggregates": of("sum", "value")}),
            json!([["Revenue", 4.3], ["Units", 15]]),
        ),
    ] {
        assert_eq!(ask(SALES, &query).map(|outcome| json!(outcome.table.rows)), Ok(rows), "{query}");
    }
}

#[test]
fn each_filter_keeps_its_rows() {
    for (column, op, value, units) in [
        ("Day", "=", json!(2026), json!([[2], [2], [7], [3]])),
        ("Day", "<=", json!("2026-01"), json!([[1], [2], [2]])),
        ("Day", ">", json!("2026-04-15"), json!([[3]])),
        ("Day", "between", json!(["2025", "2026-01-01"]), json!([[1], [2]])),
        ("Region", "!=", json!("North"), json!([[2], [3]])),
        ("Region", "contains", json!("SOU"), json!([[2]])),
        ("Units", "in", json!([1, "7"]), json!([[1], [7]])),
        ("Revenue", "lt", json!("0.2"), json!([[1], [3]])),
        ("Revenue", "=", Value::Null, json!([[7]])),
        ("Paid", "eq", json!(false), json!([[2], [3]])),
    ] {
        let query = json!({"columns": ["Units"], "filters": [{"column": column, "op": op, "value": value}]});
        assert_eq!(ask(SALES, &query).map(|outcome| json!(outcome.table.rows)), Ok(units), "{query}");
    }
}

#[test]
fn a_wrong_query_is_told_how_to_put_it_right() {
    for (query, remedy) in [
        (json!({"aggregates": of("sum", "Revenu")}), "nearest are \"Revenue\""),
        (json!({"aggregates": of("sum", "Region")}), "text column"),
        (json!({"aggregates": of("stddev", "Units")}), "`median`"),
        (json!({"group_by": "month(Units)"}), "not a date"),
        (json!({"filters": [{"column": "Day", "op": ">", "value": "soon"}]}), "2026-03-04"),
        (json!({"group_by": "Region", "sort": "Day"}), "no column \"Day\""),
        (json!({"unpivot": ["Region", "Units"]}), "\"Region\" is text"),
        (json!({"having": "n > 1"}), "`group_by`"),
        (json!({"aggregates": {"fn": "count", "column": "Units", "distinct": true}}), "`distinct`"),
        (json!({"filters": {"column": "Region", "value": "north", "ignore_case": true}}), "`ignore_case`"),
        (json!({"sort": {"column": "Units", "reverse": true}}), "`reverse`"),
        (json!({"filters": {"column": "Region", "op": "<=", "value": 3}}), "cannot be ordered against the number 3"),
    ] {
        let error = ask(SALES, &query).err();
        assert!(error.as_ref().is_some_and(|error| error.contains(remedy)), "{query}: {error:?}");
    }
}

#[test]
fn chunks_do_not_show_in_a_result() {
    let file: String = (0..60_000).map(|n| format!("k{},{n},0.01\n", n % 3)).collect();
    let file = format!("k,n,cent\n{file}");
    let sums = ask(&file, &json!({"group_by": "k", "aggregates": [of("sum", "cent"), of("median", "n")], "limit": 1}))
        .unwrap();
    assert_eq!(json!(sums.table.rows), json!([["k0", 200, 29_998.5]]));
    assert_eq!(sums.source.caption(), "from sales.csv: sum of cent and median of n by k, first 1");
    let listed = ask(&file, &json!({"columns": "n", "sort": "n desc"})).unwrap();
    assert_eq!((listed.total, listed.table.rows.len(), &listed.table.rows[0][0]), (60_000, 50_000, &json!(59_999)));
}

#[test]
fn periods_have_plain_headings_and_can_be_sorted_by_any_of_their_names() {
    for sort in ["-Month", "-month(Day)", "-month (Day)", "-Day"] {
        let table = ask(SALES, &json!({"group_by": "month(Day)", "sort": sort})).unwrap().table;
        assert_eq!((json!(table.columns), &table.rows[0][0]), (json!(["Month", "count"]), &json!("2026-04")), "{sort}");
    }
    let two = ask("From,To\n2026-01-01,2026-02-01\n", &json!({"group_by": ["month(From)", "month(To)"]})).unwrap();
    assert_eq!(two.table.columns, ["Month (From)", "Month (To)", "count"]);
}

#[test]
fn months_and_offsets_are_taken_as_they_are_written() {
    let year: String = (1..=12).map(|month| format!("{month:02},100\n")).collect();
    let spring = json!({"filters": {"column": "Month", "op": "<=", "value": 3}, "aggregates": of("sum", "n")});
    assert_eq!(json!(ask(&format!("Month,n\n{year}"), &spring).unwrap().table.rows), json!([[300]]));
    let late = ask("At,n\n2026-03-31T21:00-05:00,1\n", &json!({"group_by": "month(At)"})).unwrap();
    assert_eq!(json!(late.table.rows), json!([["2026-03", 1]]));
}

#[test]
fn a_result_has_the_doubts_about_what_it_read_and_no_others() {
    let file = "Zip,Due,Cost,n\n01234,03/04/2026,$1,1\n9,05/06/2026,€2,2\nTotal,,,3\n";
    let notes = |query: Value| ask(file, &query).map(|outcome| outcome.source.notes.join(" "));
    let of_rows = notes(json!({"aggregates": of("sum", "n")})).unwrap();
    assert_eq!(of_rows, "Left out 1 total row, so that nothing counts twice: row 4.");
    assert!(notes(json!({"group_by": "month(Due)"})).unwrap().contains("may mean 3 April 2026"));
    assert!(notes(json!({"columns": "n", "sort": "Zip"})).unwrap().contains("letter by letter"));
    assert!(notes(json!({"aggregates": of("sum", "Cost")})).unwrap_err().contains("mixes $ and €"));

    let between = json!({"columns": "n", "filters": {"column": "Zip", "op": ">=", "value": "02000"}});
    assert_eq!(json!(ask("Zip,n\n01234,1\n10115,2\n", &between).unwrap().table.rows), json!([[2]]));
}

#[test]
fn a_total_column_among_its_parts_is_noted() {
    let notes = |run: &str| ask("k,Jan,Feb,Total\na,1,2,3\n", &json!({"unpivot": [run]})).unwrap().source.notes;
    assert!(notes("Jan..Total")[0].contains("counts twice") && notes("Jan..Feb").is_empty());
}
