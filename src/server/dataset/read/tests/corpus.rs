//! Real files, from `TANDEM_CORPUS`.

use super::*;
use crate::domain::testing::corpus;

fn real(name: &str, chosen: Reading) -> (Shape, Value) {
    read_as(&std::fs::read(corpus("tables").join(name)).unwrap(), chosen).unwrap()
}

#[test]
#[ignore = "needs TANDEM_CORPUS"]
fn no_row_of_a_real_table_is_taken_for_a_total() {
    for (name, rows, column, sum, questions) in [
        ("US_births_2000-2014_SSA.csv", 5_479, "births", 62_187_024.0, 0),
        ("co2-concentration.csv", 741, "CO2", 263_285.4, 0),
        ("de-bundestag-2025.csv", 826, "Anzahl", 618_685_422.0, 0),
        ("drinks.csv", 193, "beer_servings", 20_489.0, 0),
        ("drug-use-by-age.csv", 17, "n", 55_268.0, 0),
        ("gapminder-health-income.csv", 187, "population", 7_309_618_600.0, 0),
        ("iowa-electricity.csv", 51, "net_generation", 864_452.0, 0),
        ("seattle-weather.csv", 1_461, "precipitation", 4_426.0, 0),
        ("unemployment.tsv", 3_218, "rate", 289.347, 0),
        ("us-employment.csv", 120, "nonfarm", 16_279_028.0, 0),
        ("worldbank-gdp-per-capita.csv", 264, "2000", 1_852_121.273_4, 0),
        ("de-nrw-investment.csv", 549, "Aktivierte Bruttoanlageinvestitionen Tsd. EUR", 11_447_773.0, 1),
        ("pollster-stats-full.xlsx", 517, "# of Polls", 11_475.0, 0),
    ] {
        let (shape, table) = real(name, Reading::default());
        assert_eq!(
            (shape.row_count, shape.total_rows, shape.tables.len()),
            (rows, 0, 0),
            "{name}: {:?}",
            shape.warnings
        );
        assert_eq!(
            (sum_of(&table, column), shape.questions().count()),
            (sum, questions),
            "{name}: {:?}",
            shape.warnings
        );
    }
}

#[test]
#[ignore = "needs TANDEM_CORPUS"]
fn each_of_a_workbooks_stacked_tables_is_read_by_itself() {
    let (first, table) = real("lebron.xlsx", Reading::default());
    assert_eq!(
        (first.read_as.table.as_deref(), first.row_count),
        (Some("Houston Rockets"), 14),
        "{:?}",
        first.warnings
    );
    assert_eq!(sum_of(&table, "Salary").round(), 139_406_319.0);
    let chosen = Reading { table: Some("Toronto Raptors".into()), ..Reading::default() };
    assert_eq!(sum_of(&real("lebron.xlsx", chosen).1, "Salary").round(), 136_284_503.0);
    assert_eq!(first.tables.len(), 37, "{:?}", first.tables);
}
