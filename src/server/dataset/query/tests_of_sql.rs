//! SQL as models write it, against its rows, its notes or its refusal.

use serde_json::{Value, json};

use super::Outcome;
use super::tests::{SALES, ask_of};
use crate::domain::data::table::Table;
use crate::server::dataset::figures;

const FILES: [(&str, &str); 4] = [
    ("sales.csv", SALES),
    ("Sales Targets.csv", "Region,Target,Lead Name\nNorth,10,Ärni\nEast,30,b\n"),
    ("twice.csv", "Region,Rate\nNorth,1\nNorth,2\nSouth,3\n"),
    ("2020.csv", "Land,2019,2020\nA,4,5\nB,7,9\n"),
];

fn ask(sql: &str) -> Result<Outcome, String> {
    ask_of(&FILES, &json!({"sql": sql}))
}

#[test]
fn each_query_gives_its_rows() {
    let cases: [(&str, Value); 20] = [
        (
            "SELECT 1 / 2, count(*) / 2, 7.5 % 2, round(2.675, 2), round(1250, -2) FROM sales;",
            json!([[0.5, 2.5, 1.5, 2.68, 1300]]),
        ),
        (
            "select region, sum(revenue) r from SALES group by 1 having r > 0 order by r desc",
            json!([["South", 5], ["North", 0.3]]),
        ),
        ("SELECT Units FROM sales ORDER BY Revenue DESC", json!([[2], [2], [1], [3], [7]])),
        (
            "SELECT Region, sum(Units) / sum(sum(Units)) OVER () FROM sales GROUP BY Region ORDER BY 2 LIMIT 1 OFFSET 1",
            json!([[null, 0.2]]),
        ),
        (
            "WITH y AS (SELECT extract(year FROM Day) AS year, sum(Units) AS n FROM sales GROUP BY 1) SELECT year, n / lag(n) OVER w - 1 FROM y WINDOW w AS (ORDER BY year)",
            json!([[2025, null], [2026, 13]]),
        ),
        (
            "SELECT sum(Units) OVER (ORDER BY Day RANGE INTERVAL '3 days' PRECEDING) FROM sales",
            json!([[1], [3], [4], [7], [3]]),
        ),
        (
            "SELECT Day + INTERVAL '2 months', Day - 1, Day - '2025-12-01', date_trunc('week', Day) FROM sales LIMIT 1",
            json!([["2026-02-28", "2025-12-30", 30, "2025-12-29"]]),
        ),
        (
            "SELECT strftime('%Y-%m', Day), to_char(Day, 'Mon YYYY \"Q\"Q'), date(Day, 'start of month', '+1 day'), substr(Day, 1, 4) FROM sales LIMIT 1",
            json!([["2025-12", "Dec 2025 Q4", "2025-12-02", "2025"]]),
        ),
        (
            "SELECT count(*) FILTER (WHERE Paid), avg(Paid), bool_or(Paid), max(Day) FROM sales WHERE Day BETWEEN '2026-01-01' AND DATE '2026-12-31'",
            json!([[2, 0.5, true, "2026-04-20"]]),
        ),
        (
            "SELECT upper(lead_name) || ' ' || Target, left(Region, -2) FROM sales_targets WHERE Region ILIKE 'n%'",
            json!([["ÄRNI 10", "Nor"]]),
        ),
        (
            "SELECT median(Units), percentile_cont(0.9) WITHIN GROUP (ORDER BY Units), mode() WITHIN GROUP (ORDER BY Region) FROM sales",
            json!([[2, 5.4, "North"]]),
        ),
        ("SELECT string_agg(DISTINCT Region, '' ORDER BY Region) FROM sales", json!([["NorthSouth"]])),
        (
            "SELECT string_agg(DISTINCT Region, '; ' ORDER BY Region), string_agg(Units, '+') FROM sales",
            json!([["North; South", "1+2+2+7+3"]]),
        ),
        (
            "SELECT Region, Rate, Target FROM twice FULL JOIN sales_targets USING (Region) ORDER BY 1, 2",
            json!([["East", null, 30], ["North", 1, 10], ["North", 2, 10], ["South", 3, null]]),
        ),
        (
            "SELECT Region FROM sales_targets t WHERE Target > (SELECT sum(Units) / 2 FROM sales s WHERE s.Region = t.Region)",
            json!([["North"]]),
        ),
        (
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4) SELECT sum(i) FROM n",
            json!([[10]]),
        ),
        (
            "SELECT 2019 AS year, sum(\"2019\") FROM t_2020 UNION ALL SELECT (2020), sum(\"2020\") FROM t_2020 ORDER BY year DESC",
            json!([[2020, 14], [2019, 11]]),
        ),
        (
            "SELECT greatest(Revenue, 1), coalesce(Region, 'none'), Units = '3' FROM sales WHERE Region IS NULL",
            json!([[1, "none", true]]),
        ),
        ("SELECT 'it''s; --', TRY_CAST('x' AS numeric), '12'::numeric + 1", json!([["it's; --", null, 13]])),
        (
            "SELECT CASE WHEN Units > 2 THEN 'many' ELSE 'few' END AS size, count(*) FROM sales GROUP BY size ORDER BY size",
            json!([["few", 3], ["many", 2]]),
        ),
    ];
    for (sql, rows) in cases {
        assert_eq!(ask(sql).map(|outcome| json!(outcome.table.rows)), Ok(rows), "{sql}");
    }
}

#[test]
fn what_sqlite_would_get_wrong_in_silence_is_refused_with_its_remedy() {
    for (sql, remedy) in [
        ("SELECT sum(\"Revenu\") FROM sales", "nearest are \"Revenue\""),
        ("SELECT 1 FROM sales WHERE Region = \"North\"", "'single quotes'"),
        ("SELECT sum(Region) FROM sales", "`Region` is text, where a number"),
        ("SELECT sum(x) FROM (SELECT Region AS x FROM sales) s", "is text"),
        ("SELECT sum('Revenue') FROM sales", "write \"Revenue\""),
        ("SELECT 1 FROM sales WHERE Region > 3", "is text"),
        ("SELECT 1 FROM sales JOIN twice ON sales.Region = Rate", "is text"),
        ("SELECT 1 FROM sales WHERE Day >= 2026", "extract(year"),
        ("SELECT 1 FROM sales WHERE Day <= '2026-01'", "whole date"),
        ("SELECT 1 FROM sales WHERE strftime('%Y', Day) = 2026", "is text"),
        ("SELECT 1 FROM sales WHERE Revenue = NULL", "IS NULL"),
        ("SELECT Region, Units, sum(Revenue) FROM sales GROUP BY Region", "Units has many values"),
        ("SELECT Units, max(Revenue) FROM sales", "Units has many values"),
        ("SELECT * FROM sales GROUP BY Region", "has many values"),
        ("SELECT Region FROM sales GROUP BY Region ORDER BY Units", "Units has many values"),
        ("SELECT Region, sum(Units) OVER () FROM sales GROUP BY Region", "Units has many values"),
        ("SELECT year(Day) AS Day, count(*) FROM sales GROUP BY Day", "another name"),
        ("SELECT Region FROM sales, twice", "several columns"),
        ("SELECT (SELECT Rate FROM twice)", "several rows"),
        ("SELECT CAST(Region AS numeric) FROM sales", "\"North\" is no number"),
        ("SELECT Region FROM sales UNION SELECT Rate FROM twice", "on one side"),
        ("SELECT sum(2020) FROM t_2020", "write \"2020\""),
        ("SELECT 1 FROM sales WHERE rank() OVER (ORDER BY Units) = 1", "in a subquery"),
        ("SELECT datediff(Day, Day) FROM sales", "later - earlier"),
        ("SELECT stdv(Units) FROM sales", "stddev"),
        ("SELECT 1 FROM sale", "sales (sales.csv)"),
        ("SELECT * FROM sqlite_master", "no table"),
        ("SELECT * FROM pragma_table_info('d0')", "does not have"),
        ("SELECT load_extension('x')", "no function"),
        ("SELECT 1; SELECT 2", "one SELECT"),
        ("DELETE FROM sales", "one SELECT"),
        ("WITH gone AS (DELETE FROM sales RETURNING *) SELECT 1", "one SELECT"),
        ("ATTACH 'x' AS y", "one SELECT"),
        ("PRAGMA table_list", "one SELECT"),
    ] {
        let refusal = ask(sql).err();
        assert!(refusal.as_ref().is_some_and(|refusal| refusal.contains(remedy)), "{sql}: {refusal:?}");
    }
}

#[test]
fn what_may_surprise_is_noted_with_its_count() {
    let dropped = ["drops 2 of the 5 rows of sales", "drops 1 of the 2 rows of sales_targets"];
    let cases: [(&str, &[&str]); 13] = [
        ("SELECT sum(Units) FROM sales JOIN sales_targets USING (Region)", &dropped),
        ("SELECT sum(Units) FROM sales s, sales_targets t WHERE s.Region = t.Region AND Units > 0", &dropped),
        (
            "SELECT sum(Target) FROM sales LEFT JOIN sales_targets USING (Region)",
            &["no match in sales_targets for 2 of the 5", "rows of sales_targets: 1 row became 3"],
        ),
        (
            "WITH j AS (SELECT Units FROM sales s JOIN (SELECT * FROM twice) t ON s.Region = t.Region) SELECT sum(Units) FROM j",
            &["drops 1 of", "rows of sales: 4 rows became 7"],
        ),
        (
            "WITH j AS (SELECT Region, Target FROM sales JOIN sales_targets USING (Region)) SELECT sum(Target) FROM j",
            &[dropped[0], dropped[1], "rows of sales_targets: 1 row became 3"],
        ),
        (
            "WITH j AS (SELECT Target FROM sales JOIN sales_targets USING (Region) GROUP BY 1) SELECT sum(Target) FROM j",
            &dropped,
        ),
        ("SELECT Units / total FROM sales CROSS JOIN (SELECT sum(Units) AS total FROM sales) t", &[]),
        ("SELECT Units FROM sales LIMIT 2", &["keeps 2 of 5 rows"]),
        ("SELECT Units FROM sales LIMIT 5", &[]),
        ("SELECT 1 / (Units - 2) FROM sales", &["divides by zero"]),
        (
            "SELECT 1 FROM sales WHERE Region IN ('north') OR Region LIKE 's%'",
            &["LIKE passed over", "also has “North”"],
        ),
        ("SELECT 1 FROM twice WHERE Region NOT IN (SELECT Region FROM sales)", &["has an empty cell"]),
        ("SELECT CAST(Units / 2 AS integer) FROM sales", &["rounded some"]),
    ];
    for (sql, expected) in cases {
        let notes = ask(sql).unwrap().source.notes;
        assert!(
            notes.len() == expected.len() && notes.iter().zip(expected).all(|(note, part)| note.contains(part)),
            "{sql}: {notes:?}"
        );
    }
}

#[test]
fn a_percentage_is_known_as_one_however_small_it_is() {
    let file = [("churn.csv", "Plan,Churn,Lost,Users\nBasic,0.4%,4,1000\nPro,0.9%,9,1000\n")];
    for (sql, shown) in [
        ("SELECT Plan, Churn AS x FROM churn", "0.4%"),
        ("SELECT Plan, round(avg(Churn), 2) AS x FROM churn GROUP BY 1 ORDER BY 1", "0.4%"),
        ("SELECT Plan, sum(Churn * Users) / sum(Users) AS x FROM churn GROUP BY 1 ORDER BY 1", "0.4%"),
        ("WITH c AS (SELECT Plan, 100.0 * Lost / Users AS y FROM churn) SELECT Plan, y AS x FROM c", "0.4%"),
        ("SELECT Plan, 100.0 * Lost / Users AS x FROM churn UNION ALL SELECT 'All', 100.0 * 13 / 2000", "0.4%"),
        ("SELECT Plan, Users / (Users - 110) AS x FROM churn WHERE Churn > 0", "112.4%"),
        ("SELECT Plan, Churn / 100 AS x FROM churn", "0.4%"),
        ("SELECT Plan, Lost / Users AS x FROM churn WHERE Churn > 0", "0.4%"),
        ("SELECT Plan, Churn / max(Churn) OVER () AS x FROM churn", "44.4%"),
        ("SELECT Plan, Churn / (SELECT max(Churn) FROM churn) AS x FROM churn", "44.4%"),
        ("SELECT Plan, Churn / max(CASE WHEN Plan = 'Pro' THEN Churn END) OVER () AS x FROM churn", "44.4%"),
    ] {
        let outcome = ask_of(&file, &json!({"sql": sql})).unwrap();
        let formats = figures::formats(&outcome, &Value::Null, [("x".into(), "12.3%".into())].into()).unwrap();
        assert_eq!(Table { formats, ..outcome.table }.shown().next().unwrap(), ["Basic", shown], "{sql}");
    }
}

#[test]
fn a_day_that_ends_at_its_start_and_a_division_that_makes_no_bands_are_noted() {
    let file = [("orders.csv", "Placed,Amount\n2026-01-05 09:00,10\n2026-01-31 14:30,24\n")];
    let has_note = |sql: &str, word: &str| {
        ask_of(&file, &json!({"sql": sql})).unwrap().source.notes.iter().any(|note| note.contains(word))
    };
    let until = |end: &str| has_note(&format!("SELECT sum(Amount) FROM orders WHERE Placed {end}"), "midnight");
    assert!(
        ["<= '2026-01-31'", "BETWEEN '2026-01-01' AND DATE '2026-01-31'", "<= '2026-01-31'::date"]
            .into_iter()
            .all(until)
    );
    assert!(!["< DATE '2026-02-01'", "<= '2026-01-31 23:59'"].into_iter().any(until));
    assert!(has_note("SELECT (Amount::int / 10) * 10 FROM orders", "floor"));
    assert!(!has_note("SELECT floor(Amount / 10) * 10 FROM orders", "floor"));
}

#[test]
fn computed_numbers_compare_and_round_as_they_are_shown() {
    let file = [("bills.csv", "Units,Price,Paid,Gross,Tax\n3,1.10,3.30,1000003.4,1000000.1\n2,4.25,8.50,9,0.5\n")];
    for (sql, rows) in [
        ("SELECT count(*) FROM bills WHERE Paid < Units * Price", json!([[0]])),
        ("SELECT count(*) FROM bills WHERE Paid = Units * Price", json!([[2]])),
        ("SELECT count(*) FROM (SELECT Paid, Units * Price AS due FROM bills) b WHERE Paid <> due", json!([[0]])),
        ("SELECT count(*) FROM bills WHERE Gross - Tax - Paid <> 0", json!([[0]])),
        ("SELECT Gross - Tax FROM bills", json!([[3.3], [8.5]])),
        ("SELECT floor(0.29 * 100), ceil(0.07 * 100)", json!([[29, 7]])),
    ] {
        assert_eq!(json!(ask_of(&file, &json!({"sql": sql})).unwrap().table.rows), rows, "{sql}");
    }
}

#[test]
fn amounts_that_cancel_out_come_to_zero() {
    let file = [("ledger.csv", "Customer,Amount,Fee,Paid\nA,119.99,59.99,-179.98\nB,40,1,0\nA,59.99,,\nA,-179.98,,\n")];
    for (sql, rows) in [
        ("SELECT Customer, sum(Amount) FROM ledger GROUP BY 1 HAVING sum(Amount) <> 0", json!([["B", 40]])),
        ("SELECT 2400 / 138 + 6200 / 138 + 5200 / 138", json!([[100]])),
        ("SELECT Customer FROM ledger WHERE Amount + Fee + Paid <> 0", json!([["B"]])),
        ("SELECT sum(Fee) OVER (ORDER BY _row ROWS 1 PRECEDING) FROM ledger", json!([[59.99], [60.99], [1], [null]])),
        ("SELECT sum(DISTINCT abs(Amount) > 50), sum(Fee) FILTER (WHERE Fee < 0) FROM ledger", json!([[1, null]])),
    ] {
        assert_eq!(json!(ask_of(&file, &json!({"sql": sql})).unwrap().table.rows), rows, "{sql}");
    }
}

#[test]
fn a_union_beside_a_recursion_is_paired_by_name() {
    let files = [("jan.csv", "Item,Units,Price\nA,1,10\nB,2,30\n"), ("feb.csv", "Item,Price,Units\nA,20,3\nB,50,5\n")];
    let sql =
        "WITH RECURSIVE stacked AS (SELECT * FROM jan UNION ALL SELECT * FROM feb) SELECT sum(Units) FROM stacked";
    assert_eq!(json!(ask_of(&files, &json!({"sql": sql})).unwrap().table.rows), json!([[11]]));
}

#[test]
fn what_would_take_the_wrong_month_or_day_is_noted() {
    let file = [("bills.csv", "Due,Amount\n2026-01-05 14:00,10\n2026-02-20 09:00,24\n2026-04-01 09:00,7\n")];
    let by = |key: &str| format!("SELECT lag(sum(Amount)) OVER (ORDER BY {key}) FROM bills GROUP BY {key}");
    for (sql, note) in [
        (by("to_char(Due, 'Mon YYYY')"), "letter by letter"),
        (by("date_trunc('month', Due)"), "have no row"),
        (by("strftime('%Y-%m', Due)"), "have no row"),
        (by("date_trunc('quarter', Due)"), ""),
        (by("Due::date"), ""),
        (by("CASE Amount WHEN 10 THEN 'Jan' WHEN 7 THEN 'May' ELSE 'Kim' END"), ""),
        (
            "SELECT avg(DATE '2026-03-31' - Due), max(CASE WHEN month(Due) = 1 THEN Amount END) / 3 FROM bills".into(),
            "",
        ),
        ("SELECT sum(Amount) FROM bills WHERE (month(Due) - 1) / 3 + 1 = 1".into(), "no quarters"),
        ("SELECT floor((month(Due) - 1) / 3) + 1 FROM bills".into(), ""),
        ("SELECT DATE '2026-03-31' - Due BETWEEN 31 AND 60 FROM bills".into(), "fractions"),
        ("SELECT DATE '2026-03-31' - Due::date, extract(day FROM DATE '2026-03-31' - Due) FROM bills".into(), ""),
    ] {
        let notes = ask_of(&file, &json!({"sql": sql})).unwrap().source.notes.concat();
        assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{sql}: {notes}");
    }
    let between =
        "SELECT extract(day FROM max(Due) - min(Due)), extract(epoch FROM max(Due) - min(Due)) / 3600 FROM bills";
    assert_eq!(json!(ask_of(&file, &json!({"sql": between})).unwrap().table.rows), json!([[85, 2059]]));
}

#[test]
fn a_timesheet_is_summed_in_hours() {
    let file =
        [("shifts.csv", "Who,Worked,From,To\nA,37:30,8:30 AM,12:15 PM\nA,01:44:24,12:00 AM,17:00\nB,-0:15,,\nB,,,\n")];
    let ask = |sql: &str| ask_of(&file, &json!({"sql": sql})).map(|outcome| json!(outcome.table.rows));
    let sums = r#"SELECT sum(hours(Worked)), sum(hours("To") - hours("From")) FROM shifts GROUP BY Who ORDER BY Who"#;
    assert_eq!(ask(sums), Ok(json!([[39.24, 20.75], [-0.25, null]])));
    for guess in ["sum(Worked)", "sum(Worked::interval)", "sum(CAST(Worked AS numeric))"] {
        assert!(ask(&format!("SELECT {guess} FROM shifts")).unwrap_err().contains("hours(…)"), "{guess}");
    }
    for time in ["A", "7:75", "13:00 PM", "7.5"] {
        assert!(ask(&format!("SELECT hours('{time}')")).unwrap_err().contains("is no time"), "{time}");
    }
}

#[test]
fn times_are_in_the_order_of_their_lengths() {
    let file = [("shifts.csv", "Who,Worked,From\nA,7:30,9:00 AM\nB,38:15,1:00 PM\nC,9:00,10:00 AM\nD,12:00,\nE,,\n")];
    for (sql, rows) in [
        ("SELECT min(Worked), max(Worked), max(\"From\") FROM shifts", json!([["7:30", "38:15", "1:00 PM"]])),
        ("SELECT Who FROM shifts WHERE Worked > '10:00'", json!([["B"], ["D"]])),
        ("SELECT Who FROM shifts WHERE Worked BETWEEN '07:30' AND '9:00'", json!([["A"], ["C"]])),
        ("SELECT Who FROM shifts ORDER BY Worked DESC LIMIT 2", json!([["B"], ["D"]])),
        ("SELECT Who, max(Worked) FROM shifts GROUP BY 1 ORDER BY 2 LIMIT 1", json!([["A", "7:30"]])),
        ("SELECT rank() OVER (ORDER BY Worked) FROM shifts ORDER BY Who", json!([[1], [4], [2], [3], [5]])),
        ("SELECT '10:00' AS t UNION SELECT '9:00' ORDER BY t", json!([["9:00"], ["10:00"]])),
        ("SELECT greatest('9:00', '12:00'), 'b' > 'a', '9:00' > ''", json!([["12:00", true, true]])),
        ("SELECT '8:15 Uhr' < '12:00', '08:00-09:00' < '12:00', '09:30' >= '09'", json!([[true, true, true]])),
        ("SELECT hours('5:30:00\u{202f}PM')", json!([[17.5]])),
    ] {
        assert_eq!(ask_of(&file, &json!({"sql": sql})).map(|outcome| json!(outcome.table.rows)), Ok(rows), "{sql}");
    }
}

#[test]
fn a_ledgers_notes_say_once_what_its_query_has_not_dealt_with() {
    let file = [("ledger.csv", "Txn id,Currency,Amount,Tax,FX rate\n1,GBP,100,5,\n2,EUR,200,9,0.5\n3,GBP,,,\n")];
    let (mixed, empty) = ("“Currency” has several currencies", "“FX rate” is empty in some rows");
    for (select, wanted) in [
        ("sum(Amount), sum(Tax)", &[mixed][..]),
        ("count(\"Txn id\")", &[]),
        ("sum(Amount * (1 - \"FX rate\" / 100))", &[empty]),
        ("sum(Amount * \"FX rate\")", &[empty]),
        ("coalesce(sum((Amount + Tax) / \"FX rate\"), 0)", &[empty]),
        ("sum(Amount * coalesce(\"FX rate\", 1))", &[]),
        ("sum(coalesce(round(Amount * \"FX rate\"), Amount))", &[]),
        ("sum(CASE WHEN \"FX rate\" IS NULL THEN Amount ELSE Amount * \"FX rate\" END)", &[]),
    ] {
        let notes = ask_of(&file, &json!({"sql": format!("SELECT {select} FROM ledger")})).unwrap().source.notes;
        let are_as_wanted =
            notes.len() == wanted.len() && notes.iter().zip(wanted).all(|(note, start)| note.starts_with(start));
        assert!(are_as_wanted, "{select}: {notes:?}");
    }
}

#[test]
fn a_note_on_a_join_says_which_file_a_subquery_reads() {
    let sql = "WITH s AS (SELECT Region, sum(Units) n FROM sales GROUP BY 1) SELECT n FROM s JOIN sales_targets USING (Region)";
    assert!(ask(sql).unwrap().source.notes[0].contains("rows of s (from sales), for lack of a match in sales_targets"));
}

#[test]
fn a_join_is_said_to_repeat_rows_unless_only_its_other_side_is_added_up() {
    for (select, is_noted) in [
        ("sum(Rate), max(Target)", false),
        ("sum(Target)", true),
        ("sum(Rate), count(*)", true),
        ("sum(Rate * Target)", true),
        ("Target", true),
    ] {
        let notes = ask(&format!("SELECT {select} FROM sales_targets JOIN twice USING (Region)")).unwrap().source.notes;
        assert_eq!(notes.concat().contains("repeats rows of sales_targets"), is_noted, "{select}");
    }
}

#[test]
fn what_a_spreadsheets_habits_would_get_wrong_is_refused_or_noted() {
    let file = [(
        "t.csv",
        "Who,Price,Discount,Fee\nAcme,100,10%,\"1,200.00\"\nACME,200,5%,TBC\nBolt,1,0%,on hold\nBolt,0,0%,80\n",
    )];
    let ask = |select: &str| ask_of(&file, &json!({"sql": format!("SELECT {select}")}));
    assert!(ask("sum(Price * (1 - Discount)) FROM t").err().unwrap().contains("Write 1 - Discount / 100"));
    assert!(ask("sum(power(1 + Discount / 1200, 12)) FROM t").is_ok());
    assert!(ask("coalesce(Price - Discount, 0), count(*) FROM t GROUP BY Price - Discount").is_ok());
    assert!(ask("sum(try_cast(Fee AS numeric)) FROM t").err().unwrap().contains("has a separator"));
    assert!(ask("to_char(sum(Price), '999.00') FROM t").err().unwrap().contains("only dates"));
    let right = ask("sum(Price * (1 - Discount / 100)), sum(try_cast(replace(Fee, ',', '') AS numeric)) FROM t");
    assert_eq!(json!(right.unwrap().table.rows), json!([[281, 1280]]));
    let notes = |select| ask(select).unwrap().source.notes;
    assert_eq!(
        notes("Who, sum(Price) FROM t GROUP BY 1"),
        ["“ACME” and “Acme” are counted apart, because of their capitals."]
    );
    assert_eq!([notes("lower(Who), sum(Price) FROM t GROUP BY 1"), notes("Who, Price FROM t")].concat(), [""; 0]);
}

#[test]
fn only_an_exchange_rate_settles_the_currencies() {
    let file = [("ads.csv", "Currency,Conversion value,FX amount,Exchange\nEUR,5,1,A\nUSD,7,2,B\n")];
    for select in ["sum(\"Conversion value\")", "max(Exchange), sum(\"FX amount\")"] {
        let notes = ask_of(&file, &json!({"sql": format!("SELECT {select} FROM ads")})).unwrap().source.notes;
        assert!(notes.concat().contains("several currencies"), "{select}");
    }
}

#[test]
fn the_mean_of_the_days_between_dates_is_said_to_be_days() {
    let refused = ask("SELECT extract(epoch FROM avg(Day - '2025-12-01')) FROM sales").err().unwrap();
    assert!(refused.contains("is a number of days"), "{refused}");
}
