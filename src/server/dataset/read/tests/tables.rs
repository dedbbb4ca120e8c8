//! Sheets with several tables.

use super::*;

/// The name of each table, with its columns and rows.
fn tables(text: &str) -> Value {
    let (first, table) = read_as(text.as_bytes(), Reading::default()).unwrap();
    let each = first.tables.iter().map(|name| {
        let chosen = Reading { table: Some(name.clone()), ..Reading::default() };
        json!([name, read_as(text.as_bytes(), chosen).unwrap().1])
    });
    let all: Value = each.collect();
    assert!(first.tables.is_empty() || (all[0][1] == table && first.doubts[0].text.contains("you can choose another")));
    all
}

#[test]
fn each_table_is_read_by_itself() {
    let [one, other] = [json!([["k", "n"], [["a", 1], ["b", 2]]]), json!([["k", "n"], [["a", 30], ["b", 40]]])];
    for (text, wanted) in [
        ("Sales\nk,n\na,1\nb,2\n\nCosts\nk,n\na,30\nb,40\n", json!([["Sales", one], ["Costs", other]])),
        (
            "Sales,\nk,n\na,1\nb,2\nTotal,3\nSource: tills,\n,\nCosts,\n,\nk,n\na,30\nb,40\n",
            json!([["Sales", one], ["Costs", other]]),
        ),
        ("k,n,,k,n\na,1,,a,30\nb,2,,b,40\n", json!([["Table 1", one], ["Table 2", other]])),
        (
            "k,n\na,1\nb,2\n\nItem,Units,Price\nTea,3,4\n",
            json!([["Table 1", one], ["Table 2", [["Item", "Units", "Price"], [["Tea", 3, 4]]]]]),
        ),
        (
            "k,n\na,1\nb,2\n\nLand,2025,2026\nX,3,4\n",
            json!([["Table 1", one], ["Table 2", [["Land", "2025", "2026"], [["X", 3, 4]]]]]),
        ),
        (
            "Sales,,,Staff,\nk,n,,Name,Age\na,1,,Ann,30\nb,2,,Bo,40\nTotal,3,,Cy,50\n,,,Di,60\n",
            json!([["Sales", one], ["Staff", [["Name", "Age"], [["Ann", 30], ["Bo", 40], ["Cy", 50], ["Di", 60]]]]]),
        ),
    ] {
        assert_eq!(tables(text), wanted, "{text:?}");
    }
}

#[test]
fn gaps_pages_and_facts_above_make_no_second_table() {
    for text in [
        "k,n\na,1\n\nb,2\n\nk,n\nc,3\n",
        "Report\nk,n\na,1\nb,2\n\nReport (page 2)\nk,n\nc,3\n",
        "k,n\n\na,1\n\nb,2\n\nd,pending\n\nc,3\n\ne,0\n\nf,0\n",
        "k,n\nNorth,\na,1\nb,2\n\nSouth,\nc,3\n",
        "Account,Checking\nBalance,1200\n\nDay,k,n\n2026-01-01,a,1\n2026-01-02,b,5\n",
        "Account,Checking\nFrom,2026-01-01\nBalance,1200\n\nDay,k,n\n2026-01-01,a,1\n2026-01-02,b,5\n",
        "k,m,,City,n\na,1,,Bern,1\nb,2,,Bonn,5\n",
    ] {
        let (shape, table) = read_as(text.as_bytes(), Reading::default()).unwrap();
        assert_eq!((shape.tables, sum_of(&table, "n")), (vec![], 6.0), "{text:?}");
    }
}

#[test]
fn a_table_is_chosen_by_its_name_or_its_header_row_or_all_are_read_as_one() {
    let text = b"Sales\nk,n\na,1\nb,2\n\nCosts\nk,n\na,30\nb,40\n";
    let sum = |chosen| read_as(text, chosen).map(|(_, table)| sum_of(&table, "n")).map_err(|error| error.to_string());
    let named = |name: &str| Reading { table: Some(name.into()), ..Reading::default() };
    assert_eq!(sum(Reading { header_row: Some(7), ..Reading::default() }), Ok(70.0));
    assert_eq!(sum(named(ALL_TABLES)), Ok(73.0));
    assert_eq!(sum(named("Staff")), Err("There is no table “Staff”. The tables are “Sales”, “Costs”.".into()));
}
