//! Generated queries give what PostgreSQL gives on the same rows.

use fastrand::Rng;
use serde_json::{Value, json};
use sqlx::AssertSqlSafe;

use super::ask;
use crate::harness::chat;

const QUERIES: usize = 250;

fn one<'a>(rng: &mut Rng, of: &[&'a str]) -> &'a str {
    of[rng.usize(..of.len())]
}

fn number(rng: &mut Rng, depth: u8) -> String {
    if depth == 0 {
        return one(rng, &["a.x", "a.y", "a.x", "a.y", "(a.id - 9)"]).into();
    }
    let (p, q, test) = (number(rng, depth - 1), number(rng, depth - 1), condition(rng, depth - 1));
    match rng.u8(..10) {
        0 => format!("({p} {} {q})", one(rng, &["+", "-", "*"])),
        1 => format!("({p} / nullif({q}, 0))"),
        2 => format!("{}({p}, {q})", one(rng, &["coalesce", "greatest", "least", "nullif"])),
        3 => format!("{}({p})", one(rng, &["abs", "floor", "ceil", "sign"])),
        4 => format!("CASE WHEN {test} THEN {p} ELSE {q} END"),
        5 => format!("(extract({} FROM a.d) + {p})", one(rng, &["year", "month", "day", "quarter", "dow", "week"])),
        6 => format!("(a.d - DATE '2024-03-01' + length(a.k) + {p})"),
        _ => p,
    }
}

fn condition(rng: &mut Rng, depth: u8) -> String {
    let (p, order) = (number(rng, 0), one(rng, &["<", "<=", "=", "<>", ">", ">="]));
    match rng.u8(..if depth == 0 { 7 } else { 10 }) {
        0 | 1 => format!("{p} {order} {}", rng.i8(-3..4)),
        2 => format!("{p} IS {}NULL", one(rng, &["", "NOT "])),
        3 => format!(
            "a.k {}",
            one(rng, &["IN ('ab', 'c')", "NOT IN ('ab')", "LIKE 'a%'", "ILIKE 'A_'", "<> 'c'", "IS DISTINCT FROM 'c'"])
        ),
        4 => format!("a.d + INTERVAL '1 month' {order} '2024-07-31'"),
        5 => format!("{p} BETWEEN -2 AND 3"),
        6 => format!("{}EXISTS (SELECT 1 FROM b i WHERE i.k = a.k AND i.w {order} 2)", one(rng, &["", "NOT "])),
        7 => format!("NOT ({})", condition(rng, depth - 1)),
        _ => format!("({} {} {})", condition(rng, depth - 1), one(rng, &["AND", "OR"]), condition(rng, depth - 1)),
    }
}

fn aggregate(rng: &mut Rng) -> String {
    let (p, q) = (number(rng, 1), one(rng, &["a.x", "a.y"]));
    let call = match rng.u8(..6) {
        0 | 1 => format!("{}({p})", one(rng, &["sum", "avg", "min", "max", "count"])),
        2 => format!("{}({p})", one(rng, &["stddev", "stddev_pop", "variance", "var_pop"])),
        3 => format!(
            "{}(a.x + a.id, {q})",
            one(rng, &["corr", "covar_samp", "covar_pop", "regr_slope", "regr_intercept", "regr_r2", "regr_count"])
        ),
        4 => format!(
            "percentile_{}(0.{}) WITHIN GROUP (ORDER BY {p})",
            one(rng, &["cont", "disc"]),
            one(rng, &["25", "5", "75"])
        ),
        _ => format!("count(DISTINCT {q})"),
    };
    if rng.u8(..4) == 0 { format!("{call} FILTER (WHERE {})", condition(rng, 0)) } else { call }
}

fn query(rng: &mut Rng) -> String {
    let join = one(
        rng,
        &["", "", " JOIN b ON a.k = b.k", " LEFT JOIN b ON a.k = b.k AND b.w > 1", " FULL JOIN b ON a.k = b.k"],
    );
    let (filter, p) =
        (if rng.bool() { format!(" WHERE {}", condition(rng, 2)) } else { String::new() }, number(rng, 2));
    let key = one(rng, &["a.k", "upper(a.k)", "to_char(date_trunc('quarter', a.d), 'YYYY-MM-DD')", "a.y"]);
    match rng.u8(..5) {
        0 => format!("SELECT a.id, {p} AS v FROM a{join}{filter}"),
        1 => format!("SELECT {} AS u, {} AS v FROM a{join}{filter}", aggregate(rng), aggregate(rng)),
        2 => format!(
            "SELECT {key} AS g, {} AS u, {} AS v FROM a{join}{filter} GROUP BY 1 HAVING count(*) > 1",
            aggregate(rng),
            aggregate(rng)
        ),
        3 => format!(
            "WITH t AS (SELECT {key} AS g, sum(a.x) AS s FROM a{join}{filter} GROUP BY 1) SELECT g, s / nullif(sum(s) OVER (), 0) AS v FROM t"
        ),
        _ => {
            let of = one(
                rng,
                &[
                    "sum(@)",
                    "avg(@)",
                    "lag(@)",
                    "lead(@, 2)",
                    "stddev(@)",
                    "first_value(@)",
                    "last_value(@)",
                    "rank()",
                    "ntile(3)",
                ],
            )
            .replace('@', &p);
            let frame = one(
                rng,
                &["", " ROWS BETWEEN 2 PRECEDING AND CURRENT ROW", " ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING"],
            );
            format!(
                "SELECT a.id, {of} OVER (PARTITION BY {key} ORDER BY a.x {} NULLS LAST, a.id{frame}) AS v FROM a{filter}",
                one(rng, &["ASC", "DESC"])
            )
        }
    }
}

/// In one order, and to seven digits.
fn comparable(rows: impl Iterator<Item = Vec<Value>>) -> Vec<Vec<String>> {
    let cell = |cell: &Value| {
        cell.as_f64().map_or(cell.to_string(), |number| {
            format!("{:.6e}", if number.abs() < 1e-7 { 0.0 } else { number * 1.000_000_012_3 })
        })
    };
    let mut rows: Vec<Vec<_>> = rows.map(|row| row.iter().map(cell).collect()).collect();
    rows.sort();
    rows
}

#[tokio::test]
async fn generated_queries_agree_with_postgres() {
    let ((app, user, thread), mut rng) = (chat().await, Rng::with_seed(22));
    let (mut peer, mut file) = (app.database().await, "id,k,x,y,d\n".to_owned());
    let mut setup =
        "CREATE TEMP TABLE a (id float8, k text, x float8, y float8, d date); CREATE TEMP TABLE b (k text, w float8);
        INSERT INTO b VALUES ('ab', 1), ('ab', 3), ('c', NULL), ('zz', 2), (NULL, 5);"
            .to_owned();
    for id in 1..=60 {
        let day = format!("2024-{:02}-{}", rng.u8(1..13), rng.u8(13..30));
        let cells = [
            one(&mut rng, &["ab", "ac", "Ab", "c"]).into(),
            (f64::from(rng.i8(-20..20)) / 4.0).to_string(),
            rng.i8(-2..4).to_string(),
            day,
        ];
        let cells = cells.map(|cell| if rng.u8(..6) == 0 { String::new() } else { cell });
        file += &format!("{id},{}\n", cells.join(","));
        setup += &format!("INSERT INTO a VALUES ({id}, '{}');", cells.join("', '")).replace("''", "NULL");
    }
    sqlx::raw_sql(AssertSqlSafe(setup)).execute(&mut peer).await.unwrap();
    assert_eq!(user.upload(&thread, "a.csv", file).await.ok()["row_count"], 60);
    assert_eq!(user.upload(&thread, "b.csv", "k,w\nab,1\nab,3\nc,\nzz,2\n,5\n").await.ok()["row_count"], 5);

    let (mut differences, mut cells) = (Vec::new(), 0);
    for sql in (0..QUERIES).map(|_| query(&mut rng)) {
        let ours = ask(&user, &thread, &sql).await;
        let wrapped = AssertSqlSafe(format!("SELECT to_jsonb(result) FROM ({sql}) result"));
        let theirs: Vec<Value> =
            sqlx::query_scalar(wrapped).fetch_all(&mut peer).await.unwrap_or_else(|error| panic!("{sql}: {error}"));
        let (Some(columns), Some(rows)) = (ours["data"]["columns"].as_array(), ours["data"]["rows"].as_array()) else {
            differences.push(format!("{sql}\n  {}", ours["summary"]));
            continue;
        };
        let theirs = comparable(
            theirs.iter().map(|row| columns.iter().map(|name| row[name.as_str().unwrap()].clone()).collect()),
        );
        let ours = comparable(rows.iter().map(|row| row.as_array().unwrap().clone()));
        cells += theirs.iter().flatten().filter(|cell| *cell != "null").count();
        if ours != theirs {
            differences.push(format!(
                "{sql}\n  {}",
                json!((ours.len(), theirs.len(), ours.iter().zip(&theirs).find(|(a, b)| a != b)))
            ));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(cells > 10 * QUERIES, "only {cells} cells were compared");
}
