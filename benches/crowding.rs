//! What one user's heavy work costs everyone else: queries beside typing, and many readers of many long charts.

#![allow(clippy::unwrap_used)]

mod support;

use std::fmt::Write;
use std::time::{Duration, Instant};

use futures::future::join_all;
use nix::sys::signal::Signal;
use reqwest::Method;
use serde_json::json;
use support::harness::{Answer, Client, chat_alone};

const PAUSE: Duration = Duration::from_millis(50);

/// Runs `request` again and again until `is_done`, and prints how long it took.
async fn time(name: &str, is_done: &std::cell::Cell<bool>, mut request: impl AsyncFnMut(usize)) {
    let mut times = Vec::new();
    while !is_done.get() {
        let start = Instant::now();
        request(times.len()).await;
        times.push(start.elapsed());
        tokio::time::sleep(PAUSE).await;
    }
    times.sort();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100];
    println!("  {name}: median {:.0?}, p95 {:.0?}, longest {:.0?}, of {}", at(50), at(95), at(100), times.len());
}

async fn type_a_key(user: &Client, thread: &str, nth: usize) {
    user.edit(thread, nth as i64, &nth.to_string(), &[(nth, 0, "x")]).await.ok();
}

async fn queries_beside_typing() {
    let (app, user, thread) = chat_alone(&[]).await;
    let (other, mut rng) = (app.user().await, fastrand::Rng::with_seed(1));
    let mut file = "Day,Product,Customer,Revenue\n".to_owned();
    for _ in 0..2_000_000 {
        let day = format!("{}-{:02}-{:02}", rng.u32(2020..2027), rng.u32(1..13), rng.u32(1..29));
        writeln!(file, "{day},Product {},Customer {},{:.2}", rng.u32(..200), rng.u32(..50_000), rng.f64() * 5e3)
            .unwrap();
    }
    user.upload(&thread, "sales.csv", file).await.ok();
    let (theirs, is_done) = (other.thread().await, std::cell::Cell::new(false));
    let query = json!({
        "filters": [{"column": "Day", "op": ">=", "value": "2023"}],
        "group_by": ["Product"], "aggregates": [{"fn": "sum", "column": "Revenue"}, {"fn": "distinct", "column": "Customer"}],
    });
    let queries = async {
        let start = Instant::now();
        // They run in turn, so the last waits for all the others.
        let path = format!("{thread}/tools/query_dataset");
        let ask = |_| Answer::to(user.request(Method::POST, &path).json(&query).timeout(Duration::from_secs(600)));
        let results = join_all((0..30).map(ask)).await;
        assert!(results.iter().all(|result| result.ok()["data"]["row_count"] == 200));
        println!("30 queries at once on 2,000,000 rows: {:.1?}", start.elapsed());
        is_done.set(true);
    };
    let page = theirs.replace("/threads/", "/c/");
    let load = async |_| assert_eq!(Answer::to(other.request_at(Method::GET, &page)).await.status, 200);
    tokio::join!(
        queries,
        time("another user's save", &is_done, async |nth| type_a_key(&other, &theirs, nth).await),
        time("another user's page", &is_done, load),
        time("typing in the same chat", &is_done, async |nth| type_a_key(&user, &thread, nth).await),
    );
}

async fn readers_of_long_charts() {
    let (mut app, mut user, thread) = chat_alone(&[]).await;
    let (mut rng, mut text) = (fastrand::Rng::with_seed(1), String::new());
    for nth in 0..24 {
        let row = |row: usize| json!({"name": row, "value": rng.u32(..1_000_000)});
        let data: Vec<_> = (0..50_000).map(row).collect();
        let kind = ["line", "bar", "scatter"][nth % 3];
        let made =
            user.tool(&thread, "chart_generator", json!({"chart_type": kind, "title": "Long", "data": data})).await;
        writeln!(text, "![Chart {nth}](artifact:{})\n", made["artifact_id"]).unwrap();
    }
    user.save(&thread, &text, 0).await.ok();
    let link = user.post(&format!("{thread}/document/shares"), json!({})).await.ok()["url"]
        .as_str()
        .unwrap()
        .replace(&app.url, "");

    // So that nothing is drawn yet, and the peak is the readers' own.
    app.restart(Signal::SIGTERM, &mut user);
    for round in ["first", "next"] {
        let (readers, start) = (support::size(10, 100), Instant::now());
        let pages = join_all((0..readers).map(|_| Answer::to(app.nobody().request_at(Method::GET, &link)))).await;
        assert!(pages.iter().all(|page| page.text.matches("<tandem-chart").count() == 24));
        let (time, megabytes) = (start.elapsed(), pages[0].text.len() as f64 / 1e6);
        println!(
            "The {round} {readers} readers of 24 charts of 50,000 rows ({megabytes:.1} MB): {time:.2?}, peak memory {} MB",
            app.peak_memory() >> 20
        );
    }
    app.restart(Signal::SIGTERM, &mut user);
    let start = Instant::now();
    user.server_fn("list_artifacts", json!({"filter": {}, "thumbnails": true})).await.ok();
    println!(
        "Their gallery, with nothing drawn yet: {:.2?}, peak memory {} MB",
        start.elapsed(),
        app.peak_memory() >> 20
    );
}

#[tokio::main]
async fn main() {
    queries_beside_typing().await;
    readers_of_long_charts().await;
}
