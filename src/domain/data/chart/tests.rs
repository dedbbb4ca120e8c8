//! Chart data as models send it, against the rows that are stored.

use super::*;

fn rows(arguments: Value) -> Result<Value, String> {
    Chart::read(ChartKind::Bar, &arguments).map(|chart| chart.payload()["data"].clone())
}

#[test]
fn every_usual_shape_gives_the_same_rows() {
    let expected = json!([{"name": "Q1", "value": 1200}, {"name": "Q2", "value": 2.5}]);
    for arguments in [
        json!({"data": expected}),
        json!({"data": expected.to_string()}),
        json!({"data": [{"label": "Q1", "value": "$1,200"}, {"label": "Q2", "value": "2.5"}]}),
        json!({"data": [{"value": 1200, "region": "Q1", "color": "#f00"}, {"value": 2.5, "region": "Q2"}]}),
        json!({"data": [["Q1", 1200], ["Q2", 2.5]]}),
        json!({"data": [["quarter", "value"], ["Q1", 1200], ["Q2", 2.5]]}),
        json!({"data": {"Q1": 1200, "Q2": 2.5}}),
        json!({"data": {"labels": ["Q1", "Q2"], "values": [1200, "2.5"], "colors": ["red", "blue"]}}),
        json!({"data": {"x": ["Q1", "Q2"], "y": [1200, 2.5]}}),
        json!({"data": {"labels": ["Q1", "Q2"], "datasets": [{"label": "value", "data": [1200, 2.5]}]}}),
        json!({"labels": ["Q1", "Q2"], "values": [1200, 2.5]}),
        json!({"labels": ["Q1", "Q2"], "data": [1200, 2.5]}),
    ] {
        assert_eq!(rows(arguments.clone()), Ok(expected.clone()), "{arguments}");
    }
}

#[test]
fn numbers_are_read_as_people_write_them() {
    let read = |text: &str| rows(json!({"data": [["a", 0], ["b", text]]})).map(|rows| rows[1]["value"].as_f64());
    for (text, number) in [
        ("$1,200.50", 1200.5),
        ("-$1,200", -1200.0),
        ("1.200,50 €", 1200.5),
        ("1 200 000", 1.2e6),
        ("1.200.000", 1.2e6),
        ("12,34,567", 1_234_567.0),
        ("1,5", 1.5),
        ("0,125", 0.125),
        ("1.200", 1.2),
        (".5", 0.5),
        ("45%", 45.0),
        ("(12)", -12.0),
        ("−3", -3.0),
        ("1.1M", 1.1e6),
        ("1e15", 1e15),
        ("$1.2m", 1.2e6),
        ("1.5 million", 1.5e6),
    ] {
        assert_eq!(read(text), Ok(Some(number)), "{text}");
    }
    assert_eq!(read("N/A"), Ok(None));
    for text in ["lots", "1,2,3", "10-20", "5m", "NaN", "inf", "1e300", "2024-01-05", "$"] {
        assert!(read(text).unwrap_err().contains("not a number"), "{text}");
    }
}

#[test]
fn labels_series_and_other_columns_are_told_apart() {
    for (data, expected) in [
        (json!([["Region", "2023", "2024"], ["N", 1, 2]]), json!([{"name": "N", "2023": 1, "2024": 2}])),
        (json!([["Q1", "TBD"], ["Q2", 2]]), json!([{"name": "Q1", "value": null}, {"name": "Q2", "value": 2}])),
        (json!([["A", 2000], ["B", 3]]), json!([{"name": "A", "value": 2000}, {"name": "B", "value": 3}])),
        (
            json!([["A", "1.200"], ["B", "1.200.000"]]),
            json!([{"name": "A", "value": 1200}, {"name": "B", "value": 1_200_000}]),
        ),
        (json!([{"id": 1, "name": "A", "year": 2024, "kg": 5, "unit": "kg"}]), json!([{"name": "A", "kg": 5}])),
        (json!([{"algorithm": "Quick", "time": 3}]), json!([{"name": "Quick", "time": 3}])),
        (json!([{"epoch": 1, "loss": 0.5}]), json!([{"name": "1", "loss": 0.5}])),
        (
            json!([{"year": 2023, "region": "N", "sales": 1}, {"year": 2023, "region": "S", "sales": 2}, {"year": 2024, "region": "N", "sales": 3}]),
            json!([{"name": "2023", "N": 1, "S": 2}, {"name": "2024", "N": 3, "S": null}]),
        ),
    ] {
        assert_eq!(rows(json!({"data": data})), Ok(expected));
    }
    let chart = Chart::read(ChartKind::Bar, &json!({"data": {"a": 1}, "x_label": "X", "yAxisTitle": "Y"})).unwrap();
    assert_eq!([chart.look.x_axis_title, chart.look.y_axis_title], ["X", "Y"]);
}

#[test]
fn series_keep_their_order_through_a_reordered_payload() {
    let stored =
        json!({"series": ["zebra", "ant"], "data": [{"ant": 1, "name": 2024, "zebra": 2}, {"name": 2025, "zebra": 3}]});
    let chart = Chart::read(ChartKind::Line, &stored).unwrap();
    assert_eq!(chart.labels, ["2024", "2025"]);
    assert_eq!(chart.series[0].name, "zebra");
    assert_eq!(chart.series[1].values, [Some(1.0), None]);
    assert_eq!(Chart::read(ChartKind::Line, &chart.payload()), Ok(chart));
}

#[test]
fn the_rest_is_refused_with_a_remedy() {
    for (data, cause) in [
        (json!(null), "no `data`"),
        (json!([]), "no rows"),
        (json!("Q1: 30"), "not JSON"),
        (json!([1, 2]), "Row 1 is not an object"),
        (json!([{"value": 1}]), "Row 1 has no name"),
        (json!([{"name": "a"}]), "no numbers"),
        (json!([["a", 1], ["b"]]), "Row 2 does not have 2 cells"),
        (json!({"labels": ["a", "b"], "values": [1]}), "2 labels but 1 values"),
        (json!(vec![json!(["a", 1]); 50_001]), "at most 50000 rows"),
        (json!([vec![1; 14]]), "at most 12 series"),
    ] {
        let refusal = rows(json!({"data": data})).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    let pie = |data| Chart::read(ChartKind::Pie, &json!({"data": data})).unwrap_err();
    assert!(pie(json!([["a", -1]])).contains("negative"));
    assert!(pie(json!([["a", 1, 2]])).contains("one value"));
    assert_eq!(ChartKind::parse("Line Chart"), Ok(ChartKind::Line));
    assert!(ChartKind::parse("radar").unwrap_err().contains("\"pie\""));
}

#[test]
fn scatter_points_are_placed_by_their_numbers() {
    let read = |data| Chart::read(ChartKind::Scatter, &json!({"data": data}));
    for (data, drawn) in [
        (json!([{"x": 1, "y": 5}, {"x": 1, "y": 6}, {"x": 2.5, "y": 7}]), vec!["y"]),
        (json!([[1, 5], [1, 6], [2.5, 7]]), vec!["value"]),
        (
            json!([{"name": "a", "kg": 1, "cm": 5}, {"name": "b", "kg": 1, "cm": 6}, {"name": "c", "kg": 2.5, "cm": 7}]),
            vec!["cm"],
        ),
        (
            json!([{"x": 1, "y": 5, "kind": "cat"}, {"x": 1, "y": 6, "kind": "cat"}, {"x": 2.5, "y": 7, "kind": "dog"}]),
            vec!["cat", "dog"],
        ),
    ] {
        let chart = read(data).unwrap();
        assert_eq!(chart.positions().unwrap().along, [Some(1.0), Some(1.0), Some(2.5)]);
        assert_eq!(chart.drawn().map(|series| &*series.name).collect::<Vec<_>>(), drawn);
        assert_eq!(Chart::read(ChartKind::Scatter, &chart.payload()), Ok(chart));
    }
    assert!(read(json!([["a", 1]])).unwrap_err().contains("both axes"));
}

#[test]
fn no_column_of_numbers_vanishes() {
    let data = json!([{"name": "Jan", "Fund": 104, "Index": 102}, {"name": "Feb", "Fund": 99, "Index": 105}]);
    assert_eq!(rows(json!({"data": data})), Ok(data));
    let years = [2023, 2024].map(|year| json!({"name": "North", "year": year, "sales": 1, "cost": 2}));
    assert_eq!(rows(json!({"data": years})).unwrap()[1]["name"], "North · 2024");
    let networks = rows(json!({"data": [{"month": "Jan", "Facebook": 10, "X": 5}]}));
    assert_eq!(networks, Ok(json!([{"name": "Jan", "Facebook": 10, "X": 5}])));
}

#[test]
fn doses_are_no_versions() {
    let data = json!({"labels": ["0.05", "0.10", "0.5", "1.0"], "values": [1, 2, 3, 4]});
    assert!(Chart::read(ChartKind::Scatter, &data).is_ok());
}

#[test]
fn a_measure_with_a_unit_is_named_unless_it_labels_something() {
    let named = |data: Value| passed_over(&json!({"data": data})).cloned().collect::<Vec<_>>();
    let row = |name, time| json!({"name": name, "calls": 3, "time": time, "note": "slow"});
    assert_eq!(named(json!([row("Read", "35 ms"), row("Write", "60 ms")])), ["time"]);
    assert_eq!(named(json!([row("Read", "35 ms"), row("Read", "60 ms")])), [""; 0]);
}
