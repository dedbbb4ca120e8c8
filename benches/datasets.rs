//! Importing and querying a large CSV through the real server, and what that does to another user's stream.

#![allow(clippy::unwrap_used)]

mod support;

use std::fmt::Write;
use std::time::{Duration, Instant};

use serde_json::json;
use support::harness::{Client, Gate, TestApp, chat_alone, family, text};

const TOKEN_EVERY: Duration = Duration::from_millis(20);

const SQL: [(&str, usize, &str); 2] = [
    ("group-by", 200, "SELECT Product, sum(Revenue), count(*) FROM sales GROUP BY Product"),
    (
        "join with a window",
        12 * 84,
        "SELECT Line, date_trunc('month', Day) AS month, sum(Revenue) / lag(sum(Revenue), 12) OVER (PARTITION BY Line ORDER BY date_trunc('month', Day))
         FROM sales JOIN products USING (Product) GROUP BY 1, 2",
    ),
];

/// With the most that a query's own process held meanwhile, in MB.
async fn with_engine_memory<T>(app: &TestApp, work: impl Future<Output = T>) -> (T, usize) {
    let peak = |pid| {
        let is_engine = std::fs::read(format!("/proc/{pid}/cmdline")).ok()?.ends_with(b"answer-query\0");
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok().filter(|_| is_engine)?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<usize>().ok()
    };
    let mut most = 0;
    let watch = async {
        loop {
            most = family(app.pid()).into_iter().filter_map(peak).fold(most, usize::max);
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    let made = tokio::select! { made = work => made, () = watch => unreachable!() };
    (made, most >> 10)
}

fn sales(rows: usize) -> Vec<u8> {
    let (mut rng, mut file) =
        (fastrand::Rng::with_seed(1), "Order,Day,Region,Product,Customer,Units,Revenue,Paid\n".to_owned());
    for order in 1..=rows {
        let day = format!("{}-{:02}-{:02}", rng.u32(2020..2027), rng.u32(1..13), rng.u32(1..29));
        let region = ["North", "South", "East", "West"][rng.usize(..4)];
        let (product, customer, units, revenue) =
            (rng.u32(..200), rng.u32(..50_000), rng.u32(1..50), rng.f64() * 5_000.0);
        writeln!(
            file,
            "{order},{day},{region},Product {product},Customer number {customer},{units},{revenue:.2},{}",
            rng.bool()
        )
        .unwrap();
    }
    file.into()
}

/// How long `work` takes, and the longest that a token of another user's reply waits meanwhile.
async fn beside_a_stream<T>(app: &TestApp, other: &Client, work: impl Future<Output = T>) -> (T, Duration, Duration) {
    let gates: Vec<_> = (0..3_000).map(|_| Gate::default()).collect();
    app.model.reply(gates.iter().flat_map(|gate| [gate.wait(), text("word ")]));
    let mut stream = other.start_turn(&other.thread().await, json!({"text": "Go"})).await;
    let (start, mut longest) = (Instant::now(), Duration::ZERO);
    let listen = async {
        for gate in &gates {
            let sent = Instant::now();
            gate.open();
            stream.through("text").await;
            longest = longest.max(sent.elapsed());
            tokio::time::sleep(TOKEN_EVERY).await;
        }
    };
    let made = tokio::select! { made = work => made, () = listen => panic!("the work outlasted the stream") };
    (made, start.elapsed(), longest)
}

#[tokio::main]
async fn main() {
    for rows in [100_000, 1_000_000] {
        let (app, user, thread) = chat_alone(&[]).await;
        let (other, file) = (app.user().await, sales(rows));
        let megabytes = file.len() as f64 / 1e6;
        let (dataset, time, delay) = beside_a_stream(&app, &other, user.upload(&thread, "sales.csv", file)).await;
        assert_eq!(dataset.ok()["row_count"], rows);
        println!(
            "{rows} rows, {megabytes:.0} MB: import {time:.2?}, peak memory {} MB, longest token delay {delay:.0?}",
            app.peak_memory() >> 20
        );

        let query = json!({
            "filters": [{"column": "Day", "op": ">=", "value": "2023"}, {"column": "Region", "op": "!=", "value": "West"}],
            "group_by": ["Product"], "aggregates": [{"fn": "sum", "column": "Revenue"}],
        });
        let (result, time, delay) = beside_a_stream(&app, &other, user.tool(&thread, "query_dataset", query)).await;
        assert_eq!(result["data"]["row_count"], 200);
        println!("{rows} rows: filtered group-by {time:.2?}, longest token delay {delay:.0?}");

        let products: String = (0..200).map(|nth| format!("Product {nth},Line {}\n", nth % 12)).collect();
        user.upload(&thread, "products.csv", format!("Product,Line\n{products}")).await.ok();
        for (name, count, sql) in SQL {
            let asking = with_engine_memory(&app, user.tool(&thread, "query_dataset", json!({"sql": sql})));
            let ((result, memory), time, delay) = beside_a_stream(&app, &other, asking).await;
            assert_eq!(result["data"]["row_count"], count, "{result}");
            println!("{rows} rows: {name} {time:.2?}, engine {memory} MB, longest token delay {delay:.0?}");
        }
        println!("{rows} rows: the server's peak memory {} MB", app.peak_memory() >> 20);
    }
}
