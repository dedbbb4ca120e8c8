//! Which rows are totals. Rows are written with ` / ` between them.

use proptest::prelude::*;

use super::*;

fn file(rows: &str) -> Vec<u8> {
    rows.replace(" / ", "\n").into()
}

fn check(rows: &str) -> (f64, Shape) {
    let (shape, table) = read_as(&file(rows), Reading::default()).unwrap();
    (sum_of(&table, "n"), shape)
}

#[test]
fn a_row_that_adds_up_and_is_set_apart_is_left_out_with_a_note() {
    for (rows, totals) in [
        ("r,s,n / N,A,10 / N,B,20 / N Total,,30 / S,D,5 / S,E,7 / S Total,,12 / Grand Total,,42", 3),
        ("r,s,n / N,A,10 / N,B,20 / N,Subtotal,30 / S,D,5 / S,E,7 / S,Subtotal,12", 2),
        ("s,n / A,10 / B,20 / C,12 / Total sales,42", 1),
        ("s;n / A;10,5 / B;19,5 / Zwischensumme;30 / C;12 / Zwischensumme;12 / Summe;42", 3),
        ("s,n / A,10 / B,32 / 合計,42", 1),
        ("s,n / Tea,30 / Cups,24 / Total income,54 / Rent,-5 / Pay,-7 / Total costs,-12 / Net result,42", 3),
        ("r,s,n / N,A,10 / N,B,20 / N,Result,30 / S,D,5 / S,E,7 / S,Result,12 / Overall Result,,42", 3),
        ("s,c,n / Enabled,A,10 / Paused,B,32 / Total: Campaigns,--,42 / Total: Account,--,42 / Total: Search,--,42", 3),
        ("s,n / Tea,20 / Cups,37 / Total income,57 / Rent,-6 / Pay,-9 / Total costs,-15 / Net profit,42", 3),
        ("r,s,n / N,A,10 / N,B,20 / N,,30 / S,D,5 / S,E,7 / S,,12 / ,,42", 3),
        ("r,s,n / N,A,30 / N,,30 / S,D,5 / S,E,7 / S,,12", 2),
        ("r,s,n / N,A,10 / N,B,32 / Hlanganisa,,42", 1),
        (",s,n / ,A,10 / ,B,32 / ,,42", 1),
        // A group of one has no subtotal.
        ("r,s,n / N,A,30 / S,D,5 / S,E,7 / S Total,,12 / Total,,42", 2),
        (
            "a,r,s,n / X,N,A,10 / X,N,B,20 / X,N Total,,30 / X,S,C,1 / X,S,D,2 / X,S Total,,3 / X Total,,,33 / Y,W,E,4 / Y,W,F,5 / Y,W Total,,9 / Y Total,,,9 / Total,,,42",
            6,
        ),
        // Above their details.
        ("s,n / Total,42 / A,10 / B,32", 1),
        ("r,s,n / ,,42 / N,,30 / N,A,10 / N,B,20 / S,,12 / S,D,5 / S,E,7", 3),
        ("y,sex,n / 2025,Total,30 / 2025,M,10 / 2025,F,20 / 2026,Total,12 / 2026,M,5 / 2026,F,7", 2),
        // Beside columns that do not add up.
        ("y,s,n,price / 2025,A,10,3 / 2025,B,32,5 / 2025,Total,42,4.52", 1),
        ("s,n / A,10 / B,32 / Total,42 / Average,21", 2),
        ("day,n / 2026-01-01,10 / 2026-01-02,32 / Total,42", 1),
        ("s,n / A,14 / B,14 / C,14 / Total,42.4", 1),
        ("s,n / Tea,10 / Cups,25 / Subtotal,35 / VAT,7 / Total,42", 2),
        ("s,n / Tea,10 / Cups,20 / Total income,30 / Rent,5 / Pay,7 / Total costs,12 / Net profit,18", 3),
        (r#"[{"s": "A", "n": 10}, {"s": "B", "n": 32}, {"s": "Total", "n": 42}]"#, 1),
    ] {
        let (sum, shape) = check(rows);
        assert_eq!((sum, shape.total_rows, shape.doubts.len()), (42.0, totals, 1), "{rows}: {:?}", shape.warnings);
        assert!(shape.doubts[0].text.starts_with("Left out"), "{rows}: {:?}", shape.warnings);
    }
}

#[test]
fn a_row_that_only_happens_to_add_up_is_counted() {
    for (rows, sum) in [
        ("s,n / A,10 / B,20 / C,30", 60.0),
        ("s,n / A,1 / B,2 / C,3 / D,6 / E,12", 24.0),
        ("s,note,n / A,late,10 / B,,20 / C,,30", 60.0),
        ("s,note,n / A,,30 / B,,10 / C,,20", 60.0),
        ("r,s,n / N,A,10 / S,B,10 / W,,10 / E,C,4", 34.0),
        ("s,n / Aldi,10 / Total Wine,10 / Lidl,4", 24.0),
        ("s,n / BP,10 / Eni,20 / TotalEnergies,30", 60.0),
        ("s,n / Wages,10 / Rent,20 / Net interest,30", 60.0),
        ("what,y,n / Population total,2024,10 / Population total,2025,11 / Population total,2026,12", 33.0),
    ] {
        let (found, shape) = check(rows);
        assert_eq!((found, shape.warnings), (sum, vec![]), "{rows}");
    }
}

#[test]
fn in_a_table_where_keys_are_often_missing_none_is_taken_for_a_total() {
    let region = prop::sample::select(&["N", "N", "N", "S", "S", "S", "W", ""][..]);
    proptest!(seeded(40), |(rows in prop::collection::vec((region, 1..6_u32), 400))| {
        let text: String = rows.iter().map(|(region, n)| format!(" / {region},{n}")).collect();
        let (sum, shape) = check(&format!("r,n{text}"));
        assert_eq!(sum, f64::from(rows.iter().map(|(_, n)| n).sum::<u32>()), "{:?}", shape.warnings);
    });
}

#[test]
fn an_answer_on_debits_holds_in_a_month_with_no_credits_and_says_so_where_it_cannot() {
    let chosen = Reading { signed: [("n".into(), true)].into(), ..Reading::default() };
    let (_, table) = read_as(&file("what,n,Dr/Cr / Fuel,60.00,DR / Rent,900.00,DR"), chosen.clone()).unwrap();
    assert_eq!(sum_of(&table, "n"), -960.0);
    let with_cards = file("what,n,Dr/Cr,Card / Fuel,60.00,DR,Debit / Pay,900.00,CR,Debit");
    assert_eq!(sum_of(&read_as(&with_cards, chosen.clone()).unwrap().1, "n"), 840.0);
    let (shape, _) = read_as(&file("what,n,Dr/Cr / Fuel,-60.00,DR / Pay,900.00,CR"), chosen).unwrap();
    assert!(json!(shape).to_string().contains("signs of its own"));
}

#[test]
fn a_row_that_may_be_a_total_is_counted_and_asked_about() {
    for (rows, counted, left_out) in [
        ("s,n / A,10 / B,20 / Total,35", 65.0, 30.0),
        ("s,n / Total,1000 / US,500 / GB,300 / DE,150", 1950.0, 950.0),
        ("s,n / North,10.25 / South,20.25 / West,11.25 / All regions,41.76", 83.51, 41.75),
        ("s,n / A,10 / B,20 / Grand total,900", 930.0, 30.0),
        ("r,s,n / N,A,10 / N,B,20 / ,,33", 63.0, 30.0),
        (
            "sex,y,n / M,2025,1 / M,2026,2 / F,2025,30 / F,2026,400 / X,2025,900 / Total,2025,31 / Total,2026,402",
            1766.0,
            1333.0,
        ),
        ("s,n / A,112 / B,205 / C,30 / Hlanganisa,347", 694.0, 347.0),
        ("day,s,n / 2026-01-01,Aldi,10 / 2026-01-02,Lidl,20 / 2026-01-03,Total Wine,30", 60.0, 30.0),
        ("s,n / North,30 /   Alton,10 /   Bray,20 / South,12 /   Deal,5 /   Ely ,7 / Grand Total,42", 84.0, 42.0),
    ] {
        assert_eq!(check(rows).0, counted, "{rows}");
        assert_eq!([0, 1].map(|nth| sum_of(&answered(&file(rows), nth).1, "n")), [counted, left_out], "{rows}");
    }
}

#[test]
fn totals_can_be_counted_on_request() {
    let (shape, table) =
        read_as(&file("s,n / A,1 / B,2 / Total,3"), Reading { count_totals: true, ..Reading::default() }).unwrap();
    assert_eq!((sum_of(&table, "n"), shape.total_rows), (6.0, 1));
    assert!(shape.doubts[0].text.contains("has them twice"));
}

#[test]
fn what_follows_the_grand_total_and_is_unlike_the_table_is_left_out_with_a_note() {
    let (sum, shape) = check("s,a,b,n / A,1,2,10 / B,3,4,32 / Total,4,6,42 / ,,,-8 / ,,Budget,50");
    assert_eq!(sum, 42.0);
    assert!(shape.doubts[0].text.starts_with("Left out 2 rows below the table"), "{:?}", shape.doubts);
}

#[test]
fn a_label_on_a_groups_first_row_alone_is_repeated_on_request() {
    let rows = "r,s,n / N,A,10 / ,B,20 / ,C,30 / N Total,,60 / S,D,5 / ,E,7 / S Total,,12";
    assert_eq!(check(rows).0, 72.0);
    assert_eq!(json!(column_of(&answered(&file(rows), 1).1, "r")), json!(["N", "N", "N", "S", "S"]));
}

#[test]
fn quarters_among_months_a_category_of_all_and_an_amount_due_are_totals() {
    for (rows, sum) in [
        ("p,n / Jan,100 / Feb,200 / Mar,330 / Q1,630 / Apr,110 / May,120 / Jun,150 / Q2,380 / H1,1010", 1010.0),
        ("p,n / Q1,10 / Q2,20 / Q3,30 / Q4,60", 120.0),
        ("e,y,n / France,2023,10 / France,2024,11 / Spain,2023,7 / Spain,2024,9 / World,2023,17 / World,2024,20", 37.0),
        ("e,y,n / Men,2023,10 / Men,2024,11 / Women,2023,7 / Women,2024,9 / Total,2023,17 / Total,2024,20", 37.0),
        ("i,q,n / Design,2,400 / Build,5,1000 / Host,1,100 / Subtotal,,1500 / VAT 20%,,300 / Amount due,,1800", 1800.0),
        ("who,n / Ann,1 / Bo,2 / Max,9", 12.0),
    ] {
        let (found, shape) = check(rows);
        assert_eq!((found, shape.questions().count()), (sum, 0), "{rows}: {:?}", shape.warnings);
    }
}

#[test]
fn a_statistic_under_the_table_a_part_of_a_row_and_unsigned_debits_are_asked_about() {
    for (rows, sums) in [
        ("m,n / Jan,100 / Feb,200 / Mar,330 / Total,630 / Average,210 / Max,330", [960.0, 630.0]),
        ("c,n / Health,500 /   of which hospitals,300 / Schools,400 / Defence,200", [1400.0, 1100.0]),
        ("what,n,Dr/Cr / Salary,2000.00,CR / Fuel,60.00,DR / Rent,900.00,Dr", [2960.0, 1040.0]),
    ] {
        assert_eq!([0, 1].map(|nth| sum_of(&answered(&file(rows), nth).1, "n")), sums, "{rows}");
    }
    assert_eq!(check("k;n / a;1.200,50 S / b;3.000,00 H").0, 1799.5);
    let doubts = check("i,Currency,n / A,USD,100 / B,JPY,25000").1.doubts;
    assert!(doubts[0].text.contains("several currencies (USD, JPY)") && doubts[0].column.as_deref() == Some("n"));
}

#[test]
fn an_unlabelled_total_on_top_is_found_where_other_cells_are_often_empty() {
    let row =
        |nth: u32| format!(" / 2026-03-01,Campaign {nth},{},{}", if nth < 20 { "lead" } else { "" }, 100 + 7 * nth);
    let (sum, shape) = check(&format!("day,c,kind,n / 2026-03-01,,,4875{}", (0..26).map(row).collect::<String>()));
    assert_eq!((sum, shape.total_rows), (4875.0, 1), "{:?}", shape.warnings);
}

#[test]
fn an_invoices_total_on_each_of_its_lines_is_named() {
    let rows = "InvoiceNumber,Total,n / INV-A,150,100 / INV-A,150,50 / INV-B,100,100";
    let noted: Vec<_> = check(rows).1.doubts.into_iter().map(|doubt| doubt.column).collect();
    assert_eq!(noted, [Some("Total".to_owned())]);
}

#[test]
fn currencies_that_no_list_knows_or_that_are_many_are_named() {
    let codes = "USD EUR GBP CHF JPY CAD AUD INR SEK NOK DKK PLN MXN".split(' ');
    let many: String = codes.map(|code| format!(" / A,{code},7")).collect();
    for rows in ["i,Currency code,n / A,USD,100 / B,MXN,25000".to_owned(), format!("i,Currency,n{many}")] {
        assert!(check(&rows).1.doubts.iter().any(|doubt| doubt.text.contains("several currencies")), "{rows}");
    }
}

#[test]
fn a_timesheets_total_is_left_out() {
    for (rows, kept) in [
        ("Who,Worked / A,7:30 / B,8:15 / C,6:00 / Total,21:45", 3),
        ("Day,At,n / Mon,09:15,10 / Mon,11:40,25 / Mon,,35 / Tue,08:00,7 / Tue,09:30,4 / Tue,,11", 4),
        ("Id,Who,From,Worked / 11,A,9:00,7:30 / 12,B,8:30,8:15 / ,Total,,15:45", 2),
        ("Who,Day,Worked / A,Mon,7:30 / A,Tue,1:00 / A Total,,8:30 / B,Mon,2:00 / B,Tue,2:10 / B Total,,4:10", 4),
    ] {
        let (shape, _) = read_as(&file(rows), Reading::default()).unwrap();
        assert_eq!((shape.row_count, shape.questions().count()), (kept, 0), "{rows}: {:?}", shape.warnings);
    }
    let (rota, _) =
        read_as(&file("Who,From,To / A,8:00,9:00 / B,1:00,3:00 / ,9:15,12:30 / C,9:30,"), Reading::default()).unwrap();
    assert_eq!(rota.row_count, 4);
}
