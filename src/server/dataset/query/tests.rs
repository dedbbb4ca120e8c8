//! Queries as models write them, against their rows.

use serde::Deserialize;
use serde_json::{Value, json};

use super::*;
use crate::domain::dataset::Reading;
use crate::domain::ids::DatasetId;
use crate::server::dataset::read::read;

const SALES: &str = "Day,Region,Revenue,Units,Paid
2025-12-31,North,0.1,1,yes
2026-01-01,South,5,2,no
2026-01-04,North,0.2,2,yes
2026-04-15,North,,7,yes
2026-04-20,,-1,3,no
";

fn ask(file: &str, query: &Value) -> Result<Outcome, String> {
    let mut chunks = Vec::new();
    let mut keep = |chunk| {
        chunks.push(chunk);
        Ok(())
    };
    let shape = read(file.as_bytes(), Reading::default(), &mut keep).unwrap();
    let dataset = Dataset { id: DatasetId(1), upload_id: DatasetId(1), name: "sales.csv".into(), shape };
    let query = Query::deserialize(query).map_err(|error| error.to_string())?;
    let outcome = Run::plan(&dataset, query).and_then(|mut run| {
        for mut chunk in chunks {
            let wanted = run.wanted();
            (0..chunk.len())
                .filter(|column| !wanted.contains(column))
                .for_each(|column| chunk[column] = Default::default());
            run.feed(&chunk)?;
        }
        run.finish()
    });
    outcome.map_err(|error| error.to_string())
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
        (json!({"sql": "SELECT 1"}), "`group_by`"),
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
