//! What only a workbook has: merged cells, formats and formulas.

use super::xlsx::workbook;
use super::*;

fn book(rows: &str, merged: &[&str]) -> Vec<u8> {
    workbook(rows, &merged.iter().map(ToString::to_string).collect::<Vec<_>>())
}

fn check(rows: &str, merged: &[&str]) -> (Shape, Value) {
    read_as(&book(rows, merged), Reading::default()).unwrap()
}

#[test]
fn a_label_that_is_merged_down_stands_on_each_of_its_rows() {
    let (shape, table) =
        check("Region|Year|n\nNorth|2025|10\n||20\n|2026|30\nSouth||5\n||7", &["A2:A4", "A5:A6", "B2:B3", "B4:B6"]);
    let rows =
        json!([["North", 2025, 10], ["North", 2025, 20], ["North", 2026, 30], ["South", 2026, 5], ["South", 2026, 7]]);
    assert_eq!((&table[1], shape.warnings), (&rows, vec![]));

    let (_, table) = check("Region|Sales|\n|Old|New\nNorth|1|2\nSouth|3|4\nWest|5|6", &["A1:A2", "B1:C1"]);
    assert_eq!(table[0], json!(["Region", "Sales Old", "Sales New"]));
}

#[test]
fn an_amount_that_is_merged_down_counts_once_and_is_asked_about() {
    for covered in ["", "5"] {
        let file = book(&format!("Item|Price|Shipping\nTea|3|5\nCups|8|{covered}\nPot|20|4"), &["C2:C3"]);
        assert_eq!(sum_of(&read_as(&file, Reading::default()).unwrap().1, "Shipping"), 9.0);
        assert_eq!([0, 1].map(|nth| sum_of(&answered(&file, nth).1, "Shipping")), [9.0, 14.0]);
    }
}

#[test]
fn a_format_gives_what_a_text_file_would_have() {
    let (shape, table) = check(
        "Share|Cost|Zip\n0.25@0%|3@[$€-407]0.00|123@00000\n0.68@0%|-4.5@[$€-407]0.00|10115@00000\n0.07@0%||",
        &[],
    );
    assert_eq!(table[1], json!([[25, 3, "00123"], [68, -4.5, "10115"], [7, null, null]]));
    assert_eq!(
        shape.columns.iter().map(|column| column.unit.as_deref()).collect::<Vec<_>>(),
        [Some("%"), Some("€"), None]
    );

    let (shape, _) = check("k|Share\na|0.25@0%\nb|0.6", &[]);
    assert_eq!(shape.columns[1].mixed_units, ["%", "plain numbers"]);
}

#[test]
fn a_formula_with_no_stored_value_is_computed_or_named() {
    for stored in ["", ">0"] {
        let rows =
            "Item|Units|Price|Revenue\nTea|2|3.5|=B2*C2#\nCups|4|2|=B3*C3#\nAll of it|=SUM(B2:B3)#||=SUM(D2:D3)#";
        let (shape, table) = check(&rows.replace('#', stored), &[]);
        assert_eq!(table[1], json!([["Tea", 2, 3.5, 7], ["Cups", 4, 2, 8]]), "{:?}", shape.warnings);
    }
    let (shape, table) = check("k|n\na|1\nb|=VLOOKUP(A3,X:Y,2)\nc|=B3*2\nd|=B2+B2>2", &[]);
    assert_eq!(column_of(&table, "n"), [json!(1), Value::Null, Value::Null, json!(2)]);
    assert!(
        shape.doubts[0].text.contains("2 formulas whose value the file does not store, from B3"),
        "{:?}",
        shape.doubts
    );
}

#[test]
fn a_formula_sets_a_total_apart_and_a_running_one_does_not() {
    let (_, table) = check("k|n\na|1\nb|2\nNorth|=SUM(B2:B3)>3\nc|4\nd|5\nSouth|=SUM(B5:B6)>9\nBoth|=B4+B7>12", &[]);
    assert_eq!(json!(column_of(&table, "k")), json!(["a", "b", "c", "d"]));

    let (shape, _) = check("k|n|So far\na|1|=SUM(B$2:B2)>1\nb|2|=C2+B3>3\nc|3|=SUM(B$2:B4)>6", &[]);
    assert_eq!((shape.row_count, shape.warnings), (3, vec![]));

    let stale = book("k|n\na|1\nb|2\nc|40\nResult|=SUM(B2:B3)>3", &[]);
    assert_eq!([0, 1].map(|nth| sum_of(&answered(&stale, nth).1, "n")), [46.0, 43.0]);
}

#[test]
fn hidden_rows_are_named_and_results_of_a_statement_are_totals() {
    let (shape, table) = check("k|n\na|100\n~b|900", &[]);
    assert!(sum_of(&table, "n") == 1000.0 && shape.doubts[0].text.contains("hidden"), "{:?}", shape.doubts);
    let statement =
        "k|n\nSales|1000\nReturns|-100\nNet sales|=B2+B3\nGoods|-400\nGross profit|=B4+B5\nRent|-150\nEBIT|=B6+B7";
    assert_eq!(sum_of(&check(statement, &[]).1, "n"), 350.0);
}

#[test]
fn a_formula_that_numbers_the_rows_totals_nothing() {
    for first in ["=MAX(A$1:A1)+1>1", "1"] {
        let rest = "=MAX(A$1:A2)+1>2|Cups|25\n=MAX(A$1:A3)+1>3|Pot|70\n=MAX(A$1:A4)+1>4|Jug|8";
        let (shape, table) = check(&format!("No|Item|n\n{first}|Tea|10\n{rest}"), &[]);
        assert_eq!((sum_of(&table, "n"), shape.warnings), (113.0, vec![]), "{first}");
    }
}

#[test]
fn a_currency_that_no_list_knows_is_not_taken_for_another() {
    let (shape, _) = check("k|n\na|100@[$€-407]0.00\nb|2500@[$Kč-405]0.00", &[]);
    assert_eq!(shape.columns[1].mixed_units, ["€", "Kč"]);
    let (shape, table) = check("k|n\na|-100.5@[$Kč-405]0.00\nb|2500@[$Kč-405]0.00", &[]);
    assert_eq!((sum_of(&table, "n"), shape.columns[1].unit.as_deref(), shape.warnings.len()), (2399.5, Some("Kč"), 0));
}

#[test]
fn a_header_of_two_rows_is_joined_wherever_its_corner_is() {
    let body = "\nNorth|1|2|3|4\nSouth|5|6|7|8\nWest|9|11|13|17";
    for (rows, last) in [
        (format!("Region|46023@mmm-yy||46054@mmm-yy|\n|Actual|Budget|Actual|Budget{body}"), "2026-02-01 Budget"),
        (format!("|2025||2026|\nRegion|Q1|Q2|Q1|Q2{body}"), "2026 Q2"),
        ("|Region|Sales|\n||Old|New\n|North|1|2\n|South|3|4\n|West|5|6".into(), "Sales New"),
    ] {
        let (shape, _) = check(&rows, &[]);
        assert_eq!([&*shape.columns[0].name, &*shape.columns.last().unwrap().name], ["Region", last]);
    }
}

#[test]
fn a_time_keeps_its_hours_past_midnight_and_its_tenths() {
    let (_, table) = check("k|End|Lap|n\na|0.75@h:mm|0.000965277777777778@mm:ss.0|1\nb|1@h:mm||2", &[]);
    assert_eq!(table[1], json!([["a", "18:00:00", "00:01:23.400", 1], ["b", "24:00:00", null, 2]]));
}

#[test]
fn numbers_that_are_shown_in_thousands_are_read_in_full_and_named() {
    let (shape, table) = check("k|Revenue ($000)\na|1234567@#,##0,\nb|2000000@#,##0,", &[]);
    assert_eq!(sum_of(&table, "Revenue ($000)"), 3_234_567.0);
    assert!(shape.doubts.iter().any(|doubt| doubt.text.contains("thousands")), "{:?}", shape.warnings);
}

#[test]
fn ids_that_a_number_cannot_tell_apart_get_a_note() {
    let (shape, _) = check("Order|Mass|Debt\n9007199254740993123|2e30|9007199254740\n9007199254740993124|6e24|5", &[]);
    let [note] = &shape.warnings[..] else { panic!("{:?}", shape.warnings) };
    assert!(note.starts_with("In “Order”, the last digits of 2 cells may be wrong"), "{note}");
}
