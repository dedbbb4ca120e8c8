//! Merging, typing, takes, branching and the storage that saves take. All but the first go through the real server.

#![allow(clippy::unwrap_used)]

mod support;

use std::hint::black_box;

use fastrand::Rng;
use reqwest::Method;
use serde_json::json;
use support::harness::{Answer, Client, TestApp, call, chat_alone, text};
use support::{median, size};

/// Random words, which do not compress as prose would, with `separator` after every sixty.
fn prose(seed: u64, bytes: usize, separator: &str) -> String {
    let (mut rng, mut text) = (Rng::with_seed(seed), String::new());
    for nth in 1.. {
        text.extend((0..rng.usize(2..9)).map(|_| rng.lowercase()));
        text.push_str(if nth % 60 == 0 { separator } else { " " });
        if text.len() >= bytes {
            break;
        }
    }
    text
}

fn edited(seed: u64, text: &str, places: usize) -> String {
    let (mut rng, mut text) = (Rng::with_seed(seed), text.to_owned());
    (0..places).for_each(|_| text.insert_str(rng.usize(..text.len()), " more "));
    text
}

fn megabytes() -> f64 {
    document_bytes() as f64 / 1e6
}

fn document_bytes() -> usize {
    size(1_000_000, 3_900_000)
}

async fn merges() {
    let [base, one_line] = ["\n\n", " "].map(|separator| prose(1, document_bytes(), separator));
    for (name, base, user, other) in [
        ("3 edits a side", &base, edited(2, &base, 3), edited(3, &base, 3)),
        ("500 edits a side", &base, edited(2, &base, 500), edited(3, &base, 500)),
        ("one line, 3 edits a side", &one_line, edited(2, &one_line, 3), edited(3, &one_line, 3)),
        (
            "500 edits against a reversed order",
            &base,
            edited(2, &base, 500),
            base.rsplit("\n\n").collect::<Vec<_>>().join("\n\n"),
        ),
        (
            "500 edits against a word in every paragraph",
            &base,
            edited(2, &base, 500),
            base.replace("\n\n", " too.\n\n"),
        ),
        ("nothing in common", &base, prose(2, document_bytes(), "\n\n"), prose(3, document_bytes(), "\n\n")),
    ] {
        let time = median(async || _ = black_box(tandem::benchmarked::merge(base, &user, &other))).await;
        println!("merge of {} MB, {name}: {time:.1?}", megabytes());
    }
}

/// As the browser sends them. The time is the whole request's, over loopback.
async fn keystrokes() {
    let (_app, user, thread) = chat_alone(&[]).await;
    user.save(&thread, &prose(1, document_bytes(), "\n\n"), 0).await.ok();
    let (mut stream, mut times, mut largest) = (user.follow(&thread, "").await, Vec::new(), [0; 3]);
    for base in 1..=500 {
        let save =
            json!({"save_id": format!("{base:026}"), "splices": [{"at": 500_000 + base, "remove": 0, "insert": "x"}]});
        let body = json!({"thread": thread.trim_start_matches("/threads/"), "base": base, "save": save});
        let start = std::time::Instant::now();
        let answer = Answer::to(user.request_at(Method::POST, "/api/fn/save_typing").json(&body)).await;
        times.push(start.elapsed());
        let sizes = [
            body.to_string().len(),
            answer.ok().to_string().len(),
            stream.next().await.unwrap().data.to_string().len(),
        ];
        largest = std::array::from_fn(|nth| sizes[nth].max(largest[nth]));
    }
    times.sort();
    let [sent, answered, event] = largest;
    println!(
        "keystroke in {} MB: median {:.1?}, 95th percentile {:.1?}; bodies of {sent} B sent, {answered} B answered, {event} B as an event",
        megabytes(),
        times[250],
        times[475]
    );
}

async fn table_bytes(app: &TestApp) -> i64 {
    let db = &mut app.database().await;
    sqlx::raw_sql("VACUUM FULL").execute(&mut *db).await.unwrap();
    let size =
        "SELECT sum(pg_total_relation_size(tablename::regclass))::bigint FROM pg_tables WHERE schemaname = 'public'";
    sqlx::query_scalar(size).fetch_one(db).await.unwrap()
}

/// Each reply has 2 KB of text, and puts 200 other bytes in one paragraph of a 20 KB document.
async fn regenerating() {
    let seed = std::cell::Cell::new(0);
    let script = |app: &TestApp| {
        let words = prose(seed.replace(seed.get() + 1), 2_000, "\n\n");
        let edits = json!({"edits": [{"find": "HERE", "replace": format!("{}\n\nHERE", &words[..200])}]});
        app.model.reply([call("edit_document", edits)]).reply([text(words)]);
    };
    let regenerate = async |app: &TestApp, user: &Client, thread: &str, turns| {
        script(app);
        assert_eq!(user.retake(thread, turns, None).await.pop().unwrap().data["status"], "done");
    };
    for turns in [30, size(300, 3_000) as _] {
        let (app, user, thread) = chat_alone(&[]).await;
        user.save(&thread, &(prose(1, 20_000, "\n\n") + "\n\nHERE"), 0).await.ok();
        for turn in 0..turns {
            app.model.reply([text(prose(turn as u64, 2_000, "\n\n"))]);
            user.turn(&thread, "Go on").await;
        }
        let before = table_bytes(&app).await;
        for _ in 0..50 {
            regenerate(&app, &user, &thread, turns).await;
        }
        let added = (table_bytes(&app).await - before) as f64 / 1e3;
        let time = median(async || regenerate(&app, &user, &thread, turns).await).await;
        println!(
            "regenerate at {turns} turns, to the reply's end: {time:.1?}; 50 of 2.2 KB add {added:.0} KB with indexes"
        );
    }
}

async fn branching() {
    let (app, user, thread) = chat_alone(&[]).await;
    let turns = size(200, 2_000);
    for turn in 0..turns as u64 {
        let content = prose(turn, 2_000, "\n");
        let tool = match turn % 2 {
            0 => call(
                "create_artifact",
                json!({"artifact_type": "code", "title": format!("Part {turn}"), "content": content}),
            ),
            _ => call("append_to_document", json!({"content": content[..500]})),
        };
        app.model.reply([tool]).reply([text(&content[..1_000])]);
        user.turn(&thread, &content[..200]).await;
    }
    assert_eq!(user.artifacts(&thread).await.len(), turns / 2);
    let time =
        median(async || _ = user.post(&format!("{thread}/branch"), json!({"turn_index": turns})).await.ok()).await;
    println!("branch of {turns} turns with {} artifacts, over HTTP: {time:.1?}", turns / 2);
}

async fn saving() {
    let (app, user, thread) = chat_alone(&[]).await;
    let kilobytes = size(100, 1_000);
    let mut content = prose(1, kilobytes * 1_000, "\n\n");
    for revision in 0..=1_000 {
        content = edited(revision as u64, &content, 1);
        user.save(&thread, &content, revision).await.ok();
    }
    let db = &mut app.database().await;
    for step in ["SELECT 1", "VACUUM"] {
        sqlx::raw_sql(step).execute(&mut *db).await.unwrap();
        let size = "SELECT sum(pg_total_relation_size(name::regclass))::bigint FROM unnest('{documents, document_revisions, events}'::text[]) name";
        let bytes: i64 = sqlx::query_scalar(size).fetch_one(&mut *db).await.unwrap();
        let when = if step == "VACUUM" { "after" } else { "before" };
        println!("1,000 saves to {kilobytes} KB, tables and indexes {when} a vacuum: {:.2} MB", bytes as f64 / 1e6);
    }
}

#[tokio::main]
async fn main() {
    merges().await;
    keystrokes().await;
    regenerating().await;
    branching().await;
    saving().await;
}
