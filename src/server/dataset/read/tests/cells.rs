//! Cells as people and banks write them.

use super::*;

/// A column under this name, beside one of labels. Cells are written with ` / ` between them.
fn file(name: &str, cells: &str) -> Vec<u8> {
    let rows = ('a'..).zip(cells.split(" / ")).map(|(label, cell)| format!("{label},\"{cell}\"\n"));
    format!("k,{name}\n{}", rows.collect::<String>()).into()
}

#[test]
fn each_column_has_its_cells_and_its_note() {
    for (name, cells, wanted, note) in [
        ("Amount", "900.00 CR / 600.00 DR / 50.00 DR", json!([900, -600, -50]), "DR is below zero"),
        (
            "Due",
            "Dec-29 / Jan-30 / Jan-35",
            json!(["2029-12-01", "2030-01-01", "2035-01-01"]),
            "as in Jan-30, were read as 1950 to 2049",
        ),
        ("Date", "20261129 / 20261202", json!(["2026-11-29", "2026-12-02"]), ""),
        ("Date", "20261129 / 20261299", json!([20_261_129, 20_261_299]), ""),
        ("Name", "Jose\u{301} Ltd / José\u{a0}Ltd", json!(["José Ltd", "José Ltd"]), ""),
        ("Monat", "09.2026 / 10.2026", json!(["2026-09-01", "2026-10-01"]), ""),
        ("Latitude", "11.2034 / 11.3021 / 11.2017", json!([11.2034, 11.3021, 11.2017]), ""),
        ("Amount", "12.00 / 30.00 / 5.00 CR", json!([12, 30, -5]), "CR is below zero"),
        ("Rate", "11.0 p / 12.0 p / :  / 7.0 ", json!([11, 12, null, 7]), "a flag, such as p"),
        ("Rate", "11.5* / 12 (e) / 7", json!([11.5, 12, 7]), "from 2 cells"),
        (
            "Grams",
            "100 / 200 / 300 / 400 / 2 kg",
            json!([100, 200, 300, 400, null]),
            "“2 kg” in row 6. They are left empty",
        ),
        ("Millis", "100 / 200 / 300 / 400 / 2 s", json!([100, 200, 300, 400, null]), "“2 s” in row 6"),
        ("Price", "£1 / £2 / £3 / £4 / 50 p", json!([1, 2, 3, 4, null]), "“50 p” in row 6"),
        ("Sales", "$1 / $2 / $3 / $4 / $5 M", json!([1, 2, 3, 4, null]), "“$5 M” in row 6"),
        ("Mass (kg)", "1 / 2 / 3 / 4 / 5 kg", json!([1, 2, 3, 4, 5]), ""),
        ("Price", "$1 / 2 / USD 3", json!([1, 2, 3]), ""),
        ("n", "１２０ / －１，２００．５ / ٣٤", json!([120, -1200.5, 34]), ""),
        ("Month", "01 / 02 / 12", json!([1, 2, 12]), ""),
        ("Hour", "00 / 09 / 23", json!([0, 9, 23]), ""),
        ("State code", "01 / 02 / 12", json!(["01", "02", "12"]), ""),
        ("Area", "01 / 02 / 99", json!(["01", "02", "99"]), ""),
        ("Item", "00123 / 00124", json!(["00123", "00124"]), ""),
        ("Version", "1.1 / 1.10 / 1.9", json!(["1.1", "1.10", "1.9"]), ""),
        ("Price", "2.5 / 3.10 / 4.25", json!([2.5, 3.1, 4.25]), ""),
        ("Month", "Nov-98 / Dec-98 / Jan-99", json!(["1998-11-01", "1998-12-01", "1999-01-01"]), ""),
        ("Month", "Nov '25 / 12/2025", json!(["2025-11-01", "2025-12-01"]), ""),
        (
            "Day",
            "03/14/2026 / 03/16/2026 as of 03/15/2026",
            json!(["2026-03-14", "2026-03-16"]),
            "words after the date",
        ),
        ("Log", "2026-03-14 called Bo / 2026-03-15 wrote", json!(["2026-03-14 called Bo", "2026-03-15 wrote"]), ""),
        (
            "At",
            "Apr 15, 2026 3:48:00 AM PDT / Mar 1, 2026 11:05:00 PM PST",
            json!(["2026-04-15T03:48:00", "2026-03-01T23:05:00"]),
            "",
        ),
        ("At", "2026/03/04 1:05:22 PM GMT+1", json!(["2026-03-04T13:05:22"]), ""),
        ("At", "2026-03-31T21:00-05:00", json!(["2026-03-31T21:00:00"]), ""),
    ] {
        let (shape, table) = read_as(&file(name, cells), Reading::default()).unwrap();
        let notes = shape.warnings.join(" ");
        assert_eq!(json!(column_of(&table, name)), wanted, "{cells}: {notes}");
        assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{cells}: {notes}");
    }
}

#[test]
fn each_answer_to_a_question_gives_what_it_says() {
    for (cells, answers) in [
        (
            "Nov-25 / Jan-26",
            [("November 2025", json!(["2025-11-01", "2026-01-01"])), ("25 November", json!(["Nov-25", "Jan-26"]))],
        ),
        ("1.1 / 1.10", [("An amount", json!([1.1, 1.1])), ("A version or section", json!(["1.1", "1.10"]))]),
        ("03/04/2026", [("4 March 2026", json!(["2026-03-04"])), ("3 April 2026", json!(["2026-04-03"]))]),
        ("1.200", [("1.2", json!([1.2])), ("1200", json!([1200]))]),
        (
            "500 g / 2 kg / 250 g",
            [("Keep it as text", json!(["500 g", "2 kg", "250 g"])), ("Numbers in g", json!([500, null, 250]))],
        ),
        ("$1 / €2", [("No, keep them as text", json!(["$1", "€2"])), ("Yes", json!([1, 2]))]),
    ] {
        let (shape, _) = read_as(&file("x", cells), Reading::default()).unwrap();
        for (nth, (label, wanted)) in answers.into_iter().enumerate() {
            assert_eq!(shape.questions().next().map(|question| &*question.answers[nth].label), Some(label), "{cells}");
            assert_eq!(json!(column_of(&answered(&file("x", cells), nth).1, "x")), wanted, "{cells}");
        }
    }
    let days = read_as(&file("x", "Nov-01 / Nov-02 / Nov-03 / Nov-04 / Nov-05"), Reading::default()).unwrap().0;
    assert_eq!((days.columns[1].format, days.questions().count()), (Format::Text, 1));
}

#[test]
fn whatever_the_format_the_note_counts_the_cells_that_are_empty() {
    let cells = "100 / 2 kg / 46037 / 1,5 / yes / 1 / 2026-03-04 / 5 CR / Nov-25 / 7 p";
    for format in Format::ALL {
        let (shape, table) = read_as(&file("x", cells), Reading::of_format("x", format)).unwrap();
        let empty = column_of(&table, "x").iter().filter(|cell| cell.is_null()).count();
        let says_so = shape.warnings.iter().any(|note| note.contains(&format!("{empty} cells cannot be read")));
        assert_eq!((shape.columns[1].unread, says_so), (empty, empty > 0), "{format:?}: {:?}", shape.warnings);
    }
}

#[test]
fn times_are_hours_once_their_column_is_said_to_be_numbers() {
    let timesheet = file("Worked", "7:30 / 37:45:00 / -0:15 / 8");
    assert_eq!(read_as(&timesheet, Reading::default()).unwrap().0.columns[1].format, Format::Text);
    let (shape, table) = read_as(&timesheet, Reading::of_format("Worked", Format::Number)).unwrap();
    assert_eq!(json!(column_of(&table, "Worked")), json!([7.5, 37.75, -0.25, 8]));
    assert!(shape.warnings.concat().contains("3 cells was read as hours"), "{:?}", shape.warnings);
}

#[test]
fn what_stands_only_on_an_orders_first_line_is_asked_about_and_repeated_within_the_order() {
    let orders =
        b"Name,Status,Code,Total,Item\n#1,paid,SUN,50,Tea\n#1,,,,Mug\n#2,refunded,,20,Tea\n#2,,,,Pot\n#3,paid,,9,Mug\n";
    let [as_it_is, repeated] = [0, 1].map(|nth| answered(orders, nth).1);
    assert_eq!(json!(column_of(&as_it_is, "Status")), json!(["paid", null, "refunded", null, "paid"]));
    assert_eq!(json!(column_of(&repeated, "Status")), json!(["paid", "paid", "refunded", "refunded", "paid"]));
    assert_eq!(json!(column_of(&repeated, "Code")), json!(["SUN", "SUN", null, null, null]));
    assert_eq!(sum_of(&repeated, "Total"), 79.0);
    let next = b"Name,Status,Code,Total,Item\n#4,paid,SUN,5,Tea\n#4,,,,Mug\n#5,paid,,2,Tea\n";
    let (_, next) = read_as(next, answered(orders, 1).0.chosen).unwrap();
    assert_eq!(json!(column_of(&next, "Code")), json!(["SUN", "SUN", null]));
    assert_eq!(table_of("Day,Remark,n\nMon,late,1\nMon,,2\nTue,,3\nTue,,4\n").1, "");
}
