//! Files as people save them, against the clean one.

mod cells;
mod corpus;
mod dressed;
mod tables;
mod totals;
mod workbooks;
mod xlsx;

use serde_json::{Value, json};

use super::*;
use crate::domain::data::dataset::Format;
use crate::domain::testing::{jumble, seeded};

fn read_as(bytes: &[u8], chosen: Reading) -> AppResult<(Shape, Value)> {
    let mut chunks = Vec::new();
    let shape = read(bytes, chosen, &mut |chunk| {
        chunks.push(chunk);
        Ok(())
    })?;
    let rows: Vec<_> = chunks.iter().flat_map(|chunk| Cells::rows(chunk, &shape.columns)).collect();
    assert_eq!(rows.len(), shape.row_count);
    let names: Vec<_> = shape.columns.iter().map(|column| &column.name).collect();
    let table = json!([names, rows]);
    Ok((shape, table))
}

fn table_of(text: &str) -> (Value, String) {
    let (shape, table) = read_as(text.as_bytes(), Reading::default()).unwrap();
    (table, shape.warnings.join(" "))
}

fn column_of(table: &Value, name: &str) -> Vec<Value> {
    let nth =
        table[0].as_array().unwrap().iter().position(|own| own == name).unwrap_or_else(|| panic!("{name}: {table}"));
    table[1].as_array().unwrap().iter().map(|row| row[nth].clone()).collect()
}

fn sum_of(table: &Value, name: &str) -> f64 {
    (column_of(table, name).iter().filter_map(Value::as_f64).sum::<f64>() * 1e4).round() / 1e4
}

/// Read again with the answer at this place to each of its questions.
fn answered(bytes: &[u8], nth: usize) -> (Shape, Value) {
    let (shape, _) = read_as(bytes, Reading::default()).unwrap();
    assert!(shape.questions().next().is_some(), "nothing was asked: {:?}", shape.warnings);
    let choices = shape.questions().map(|question| question.answers[nth].choice.clone());
    let settled = read_as(bytes, choices.fold(Reading::default(), Reading::with)).unwrap();
    assert_eq!(settled.0.questions().count(), 0, "{:?}", settled.0.warnings);
    settled
}

const CLEAN: &str = "City,Day,Sales,Code\nZürich,2026-03-14,1200.5,00123\nKöln,2026-03-04,-12,7\nMünchen,2026-04-01,,1234567890123456789\n";

#[test]
fn every_spelling_of_a_file_gives_the_clean_table() {
    let wanted = json!([
        ["City", "Day", "Sales", "Code"],
        [
            ["Zürich", "2026-03-14", 1200.5, "00123"],
            ["Köln", "2026-03-04", -12, "7"],
            ["München", "2026-04-01", null, "1234567890123456789"]
        ]
    ]);
    assert_eq!(table_of(CLEAN), (wanted.clone(), String::new()));
    let german = CLEAN
        .replace(',', ";")
        .replace("1200.5", "1.200,50 €")
        .replace("2026-03-14", "14.03.2026")
        .replace(";;", ";-;");
    let american = CLEAN
        .replace("1200.5", "\"$1,200.50\"")
        .replace("-12", "(12)")
        .replace("2026-03-14", "3/14/26")
        .replace(",,", ",N/A,");
    let texts = [
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " | "),
        format!("sep=^\n{}", CLEAN.replace(',', "^")),
        format!("\u{feff}{}", CLEAN.trim_end()),
        CLEAN.replace('\n', ",\n\n,,,,\n"),
        CLEAN.replace("00123", "=\"00123\""),
        format!("Sales by city\nExported,2026-05-01,by Ann\n\n{CLEAN}\nSource: the tills, unaudited\n"),
        format!("Sales by city,,,\n,,,\n{CLEAN}Total,,1188.5,\n* provisional,,,\n"),
        CLEAN.replace("Köln", "City,Day,Sales,Code\nKöln"),
        german,
        american,
        r#"{"n": 3, "data": [{"City": "Zürich", "Day": "2026-03-14", "Sales": 1200.5, "Code": "00123"},
           {"Day": "4 Mar 2026", "City": "Köln", "Sales": -12, "Code": 7}, {"City": "München", "Day": "2026-04-01", "Code": 1234567890123456789}]}"#.into(),
    ];
    for (text, ending) in texts.iter().flat_map(|text| ["\n", "\r\n", "\r"].map(|ending| (text, ending))) {
        let text = text.replace('\n', ending);
        let unmarked = text.trim_start_matches('\u{feff}');
        let wide = format!("\u{feff}{unmarked}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.clone().into_bytes(), wide, encoding_rs::WINDOWS_1252.encode(unmarked).0.into()] {
            assert_eq!(read_as(&bytes, Reading::default()).unwrap().1, wanted, "{text:?}");
        }
    }
}

#[test]
fn nothing_is_left_out_in_silence() {
    for (text, wanted, warning) in [
        (
            "Title\n\na,b\nx,1\ny,2\n\nAll in thousands",
            json!([["a", "b"], [["x", 1], ["y", 2]]]),
            "below the table: “All in thousands”",
        ),
        ("Pos;n\n1.1;1.200\n1.2;1.350\n", json!([["Pos", "n"], [[1.1, 1.2], [1.2, 1.35]]]), "may mean 1200"),
        ("k,n\na,$12.990\nb,$1.500\n", json!([["k", "n"], [["a", 12.99], ["b", 1.5]]]), "may mean 12990"),
        ("a,,a\n1,2,3\n", json!([["a", "Column 2", "a 2"], [[1, 2, 3]]]), "“Column 2”, “a 2”"),
        (",a\n0,x\n1,y\n", json!([["Column 1", "a"], [[0, "x"], [1, "y"]]]), "“Column 1”"),
        (
            "a,b\n1,2\n3,4,5\n6,7\n",
            json!([["a", "b", "Column 3"], [[1, 2, null], [3, 4, 5], [6, 7, null]]]),
            "first row 3",
        ),
        ("x,1\ny,2\n", json!([["Column 1", "Column 2"], [["x", 1], ["y", 2]]]), "No row looks like a header"),
        ("n\n1\n2\n3\n4\nlots\n", json!([["n"], [[1], [2], [3], [4], [null]]]), "“lots” in row 6"),
        ("n,m\n1,a\nlots,b\n", json!([["n", "m"], [["1", "a"], ["lots", "b"]]]), "the column is text"),
        ("n,m\n$1,a\n€2,b\n", json!([["n", "m"], [[1, "a"], [2, "b"]]]), "mixes $ and €"),
        ("d,n\n03/04/2026,1\n", json!([["d", "n"], [["2026-03-04", 1]]]), "may mean 3 April 2026"),
        ("k;n\na;1.200\n", json!([["k", "n"], [["a", 1200]]]), "may mean 1.2"),
    ] {
        let (table, warnings) = table_of(text);
        assert_eq!(table, wanted, "{text:?}");
        assert!(warnings.contains(warning), "{text:?}: {warnings}");
    }
}

#[test]
fn what_only_looks_odd_is_kept_with_no_warning() {
    for (text, wanted) in [
        ("Land,2024,2025\nNA,1,2\nZW,,\n", json!([["Land", "2024", "2025"], [["NA", 1, 2], ["ZW", null, null]]])),
        ("k;kg;n\na;1,5;$12.990\nb;2,25;$1.500\n", json!([["k", "kg", "n"], [["a", 1.5, 12990], ["b", 2.25, 1500]]])),
        ("Wert\n1,5\n2,25\n", json!([["Wert"], [[1.5], [2.25]]])),
        ("Firm,n\nBP,1\nEni,2\nTotal,9\n", json!([["Firm", "n"], [["BP", 1], ["Eni", 2], ["Total", 9]]])),
        ("a,b\n1.200,0.5\n", json!([["a", "b"], [[1.2, 0.5]]])),
        (
            "{\"a\": {\"b\": true}}\n{\"a\": {\"b\": false}, \"c\": [1]}",
            json!([["a.b", "c"], [[true, null], [false, "[1]"]]]),
        ),
    ] {
        assert_eq!(table_of(text), (wanted, String::new()), "{text:?}");
    }
}

#[test]
fn a_choice_settles_what_the_file_leaves_open() {
    let formats =
        [("d".into(), Format::DateDayFirst), ("n".into(), Format::NumberComma), ("x".into(), Format::DateDayFirst)];
    let chosen = Reading { header_row: Some(2), separator: Some(' '), formats: formats.into(), ..Reading::default() };
    let (shape, table) = read_as(b"a b c\nd n x\n03/04/2026 1.200 46085\n", chosen).unwrap();
    assert_eq!(table, json!([["d", "n", "x"], [["2026-04-03", 1200, "2026-03-04"]]]));
    assert_eq!(shape.warnings, ["Left out 1 row above the table: “a · b · c”."]);
}

#[test]
fn what_cannot_be_read_is_refused_by_its_cause() {
    let (wide, long) = ("a,".repeat(1_001), format!("n\n{}", "a\n".repeat(2_000_001)));
    for (bytes, cause) in [
        (&b" \n"[..], "empty"),
        (b"a,b\n", "no rows"),
        (b"a,b\n1,2\n\"3,4\n5,6\n", "row 3 is never closed"),
        (b"\x89PNG\0\0", "not text"),
        (b"PK\x03\x04cut", "xlsx"),
        (b"<!DOCTYPE html>", "web page"),
        (b"[{\"a\": 1},", "line 1"),
        (wide.as_bytes(), "1,000 columns"),
        (long.as_bytes(), "2,000,000 rows"),
    ] {
        let error = read_as(bytes, Reading::default()).err().map(|error| error.to_string());
        assert!(error.as_ref().is_some_and(|error| error.contains(cause)), "{cause}: {error:?}");
    }
}

const PIECES: &[&str] =
    &[",", ";", "\n", "\"", "1", "2026", "-", ".", "/", ":", "é", " ", "May", "€", "(", "T", "Total", "年", "+"];

#[test]
fn no_bytes_cause_a_panic() {
    proptest::proptest!(seeded(3_000), |(text in jumble(PIECES, 40))| {
        let outcome = read_as(text.as_bytes(), Reading::default());
        assert!(matches!(outcome, Ok(_) | Err(AppError::Invalid(_))));
    });
}

#[test]
fn sparse_headers_and_a_line_of_units_name_their_columns() {
    let official = "Table 7\n;;;Invested;Share\n;;;EUR;%\n2022;05;West;671;3,3\n2022;051;North;127;2,9\n2021;05;West;80;2,5\n2021;051;North;8;2,4\n";
    assert_eq!(table_of(official).0[0], json!(["Column 1", "Column 2", "Column 3", "Invested EUR", "Share %"]));
    let (table, _) = table_of("Name,Mass,Count\n,kg,\na,1,2\nb,3,4\nc,5,6\n");
    assert_eq!(table, json!([["Name", "Mass kg", "Count"], [["a", 1, 2], ["b", 3, 4], ["c", 5, 6]]]));
    for (units, names) in [
        (",$,-", ["a", "b $", "c"]),
        ("-,-,kg", ["a", "b", "c kg"]),
        ("[s],,", ["a [s]", "b", "c"]),
        ("%,-,-", ["a %", "b", "c"]),
    ] {
        let (table, _) = table_of(&format!("a,b,c\n{units}\n1,12,5\n7,30,2\n4,51,9\n"));
        assert_eq!(table, json!([names, [[1, 12, 5], [7, 30, 2], [4, 51, 9]]]), "{units}");
    }
    for first in ["first,(none),-", ",pending,n/a", ",-,-"] {
        let (table, _) = table_of(&format!("Name,Mass,Count\n{first}\na,1,2\nb,3,4\nc,5,6\n"));
        assert_eq!(table[0], json!(["Name", "Mass", "Count"]), "{first}");
    }
    let (table, _) =
        table_of("Date,Debit,Credit\n(Opening balance),,\n2026-01-05,1,2\n2026-01-06,3,4\n2026-01-07,5,9\n");
    assert_eq!(table[0], json!(["Date", "Debit", "Credit"]));
}

#[test]
fn day_numbers_measures_and_wrapped_json_are_not_misread_in_silence() {
    let (table, warnings) = table_of("Order date,Sales\n46037,46037\n46038,46038\n");
    assert_eq!(table[1][0], json!(["2026-01-15", 46037]));
    assert!(warnings.contains("“Order date” were read as Excel's dates"), "{warnings}");

    let masses = "Name,Mass,Count\na,5.5 kg,1\nb,7 kg,2\n";
    assert!(table_of(masses).1.contains("“Mass” has a unit in its cells, as in “5.5 kg”"));
    let as_number = Reading { formats: [("Mass".into(), Format::Number)].into(), ..Reading::default() };
    let (shape, table) = read_as(masses.as_bytes(), as_number).unwrap();
    assert_eq!((&table[1][0][1], shape.columns[1].unit.as_deref()), (&json!(5.5), Some("kg")));

    for wrapped in ["```json\n[{\"a\": 1}]\n```", "// exported\n[{\"a\": 1}]"] {
        assert!(
            read_as(wrapped.as_bytes(), Reading::default())
                .is_err_and(|error| error.to_string().contains("code fence"))
        );
    }
}

#[test]
fn lists_take_their_names_from_the_columns_beside_them() {
    let rows = json!([["Ann", "Bern"], ["Bo", "Bonn"], ["Cy", "Rome"]]);
    let text = json!({"columns": ["Name", "City"], "data": rows}).to_string();
    assert_eq!(table_of(&text).0, json!([["Name", "City"], rows]));
}

#[test]
fn the_further_headers_of_a_survey_are_no_answers() {
    let ids = ["startDate", "progress", "QID1"].map(|id| format!(r#""{{""ImportId"":""{id}""}}""#)).join(",");
    let answers = "2026-03-01 10:00:00,100,Agree\n".repeat(5);
    let (table, _) = table_of(&format!("StartDate,Progress,Q1\nStart Date,Progress,Happy?\n{ids}\n{answers}"));
    assert_eq!(column_of(&table, "Q1 Happy?"), vec![json!("Agree"); 5]);
    let (table, _) = table_of(
        "Respondent ID,Start Date,Happy?,Why?\n,,Response,Open-Ended Response\n101,2026-03-01,Agree,Fast\n102,2026-03-02,Disagree,Slow\n103,2026-03-03,Agree,Cheap\n",
    );
    assert_eq!(json!(column_of(&table, "Respondent ID")), json!([101, 102, 103]));
}
