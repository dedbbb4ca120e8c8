//! Ten times the usual size, and what heavy work does to another user's stream.

#![allow(clippy::unwrap_used)]

mod support;

use std::time::{Duration, Instant};

use fastrand::Rng;
use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use support::harness::{Answer, Client, TestApp, family};
use support::history::{chat, listing, prose};
use support::load::{self, Model};
use support::median;

async fn stream(user: &Client, thread: &str, tokens: usize, gap_microseconds: u64) -> Vec<u64> {
    let prompt = load::prompt(0, tokens, gap_microseconds);
    let delays =
        load::turn(user.url.trim_start_matches("http://"), user.cookie.as_ref().unwrap(), thread, &prompt).await;
    assert_eq!(delays.len(), tokens);
    delays
}

async fn token_cost(app: &TestApp, user: &Client, name: &str, thread: &str, tokens: usize) {
    let before = load::cpu_seconds(&family(app.pid()));
    stream(user, thread, tokens, 1_000).await;
    let cpu = load::cpu_seconds(&family(app.pid())) - before;
    println!("{name}: {:.2} CPU s per 10,000 tokens, at 1,000 a second", cpu / tokens as f64 * 1e4);
}

async fn import(user: &Client, chats: Vec<Value>) -> Value {
    Answer::to(user.request(Method::POST, "/import").timeout(Duration::from_secs(900)).json(&chats)).await.ok()
}

async fn large_account(app: &TestApp) {
    let (user, rng) = (app.user().await, &mut Rng::with_seed(1));
    let report = import(&user, (1..5_000).map(|id| chat(rng, id, 2, |_| 40)).collect()).await;
    let long = import(&user, vec![chat(rng, 0, 1_500, |nth| if nth % 10 == 0 { 40 } else { 10 })]).await;
    assert!(report["artifacts"].as_u64().unwrap() + long["artifacts"].as_u64().unwrap() >= 10_000);
    let id = long["id"].as_str().unwrap();
    let mut cursor = Some(String::new());
    while let Some(after) = cursor {
        let page = user.get(&format!("/threads?cursor={after}")).await.ok();
        for thread in page["threads"].as_array().unwrap() {
            let text: String = (0..10).map(|_| prose(rng, 80) + "\n\n").collect();
            user.save(&format!("/threads/{}", thread["id"].as_str().unwrap()), &format!("# Report\n\n{text}"), 0)
                .await
                .ok();
        }
        cursor = page["next"].as_str().map(String::from);
    }
    user.type_after(&format!("/threads/{id}"), "Report", ", the newest").await;
    let began = Instant::now();
    Answer::to(user.request(Method::GET, "/threads?q=report").timeout(Duration::from_secs(900))).await.ok();
    println!("The first search after writing 5,000 documents: {:.1?}", began.elapsed());
    // As autovacuum would within a minute.
    sqlx::raw_sql("VACUUM ANALYZE").execute(&mut app.database().await).await.unwrap();

    println!("With 5,000 chats, each with a document of 800 words, and 10,000 artifacts:");
    for (name, path, expected) in [
        ("the page of a chat of 3,000 messages", &*format!("/c/{id}"), "value_9"),
        ("that chat from the API", &format!("/api/app/threads/{id}"), "value_9"),
        ("the list of chats", "/api/app/threads", id),
        ("a search of chats", "/api/app/threads?q=w12345", "title"),
        ("a search of chats that matches all", "/api/app/threads?q=w1", "title"),
        ("the gallery's page", "/artifacts", "value_9"),
        ("a search of the gallery", "/artifacts?q=w12345", "value_9"),
        ("a search of the gallery that matches all", "/artifacts?q=value", "value_9"),
    ] {
        let open =
            async || assert!(Answer::to(user.request_at(Method::GET, path)).await.text.contains(expected), "{path}");
        let began = Instant::now();
        open().await;
        let first = began.elapsed();
        println!("  {name}: {:.0?}, and {first:.0?} the first time", median(open).await);
    }
    token_cost(app, &user, "A reply of 2,000 tokens", &user.thread().await, 2_000).await;
    token_cost(app, &user, "A reply of 20,000 tokens", &user.thread().await, 20_000).await;
    token_cost(app, &user, "A reply of 2,000 tokens in the long chat", &format!("/threads/{id}"), 2_000).await;
}

/// Eight clients do `work` without a pause while one reply streams.
async fn stalls(user: &Client, name: &str, work: impl AsyncFn(usize)) {
    let (thread, user) = (user.thread().await, user.clone());
    // In a task, so that making the heavy requests does not delay the reading.
    let reading = tokio::spawn(async move { stream(&user, &thread, 200, 20_000).await });
    let repeat = async |nth| {
        while !reading.is_finished() {
            work(nth).await;
        }
    };
    join_all((0..8).map(repeat)).await;
    println!("A token's delay during {name}: {}", load::spread(reading.await.unwrap()));
}

async fn heavy_work(app: &TestApp) {
    let (reader, other, rng) = (app.user().await, app.user().await, &mut Rng::with_seed(2));
    let code = json!({"content": listing(rng, 10_000)});
    stalls(&reader, "highlighting", async |_| _ = other.server_fn("render_document", code.clone()).await.ok()).await;

    let importers = join_all((0..8).map(|_| app.user())).await;
    let (fenced, next_id) = (chat(rng, 0, 50, |_| 400), std::cell::Cell::new(0));
    let detect = async |nth: usize| {
        let mut chat = fenced.clone();
        chat["id"] = next_id.replace(next_id.get() + 1).to_string().into();
        import(&importers[nth], vec![chat]).await;
    };
    stalls(&reader, "detection", detect).await;

    let (texts, threads) = ([(); 3].map(|()| prose(rng, 150_000)), join_all((0..8).map(|_| other.thread())).await);
    for thread in &threads {
        other.save(thread, &texts[0], 0).await.ok();
        other.save(thread, &texts[1], 1).await.ok();
    }
    stalls(&reader, "merging", async |nth| _ = other.save(&threads[nth], &texts[2], 1).await.ok()).await;
    stalls(&reader, "password hashing", async |_| _ = app.user().await).await;
}

#[tokio::main]
async fn main() {
    let model = Model::start();
    let app = TestApp::alone(&[("TANDEM_BASE_URL", &format!("http://{}/v1", model.address))]).await;
    large_account(&app).await;
    heavy_work(&app).await;
}
