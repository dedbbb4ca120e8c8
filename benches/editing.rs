//! Merging, branching and the storage that saves take. The last two go through the real server.

#![allow(clippy::unwrap_used)]

mod support;

use std::hint::black_box;

use fastrand::Rng;
use serde_json::json;
use support::harness::{call, chat, text};
use support::median;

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

async fn merges() {
    let [base, one_line] = ["\n\n", " "].map(|separator| prose(1, 1_000_000, separator));
    for (name, base, user, other) in [
        ("3 edits a side", &base, edited(2, &base, 3), edited(3, &base, 3)),
        ("500 edits a side", &base, edited(2, &base, 500), edited(3, &base, 500)),
        ("one line, 3 edits a side", &one_line, edited(2, &one_line, 3), edited(3, &one_line, 3)),
        ("nothing in common", &base, prose(2, 1_000_000, "\n\n"), prose(3, 1_000_000, "\n\n")),
    ] {
        let time = median(async || _ = black_box(tandem::benchmarked::merge(base, &user, &other))).await;
        println!("merge of 1 MB, {name}: {time:.1?}");
    }
}

async fn branching() {
    let (app, user, thread) = chat().await;
    for turn in 0..200 {
        let content = prose(turn, 2_000, "\n");
        let tool = match turn % 2 {
            0 => call("create_artifact", json!({"artifact_type": "code", "title": "Part", "content": content})),
            _ => call("append_to_document", json!({"content": content[..500]})),
        };
        app.model.reply([tool]).reply([text(&content[..1_000])]);
        user.turn(&thread, &content[..200]).await;
    }
    assert_eq!(user.artifacts(&thread).await.len(), 100);
    let time = median(async || _ = user.post(&format!("{thread}/branch"), json!({"turn_index": 200})).await.ok()).await;
    println!("branch of 200 turns with 100 artifacts, over HTTP: {time:.1?}");
}

async fn saving() {
    let (app, user, thread) = chat().await;
    let mut content = prose(1, 100_000, "\n\n");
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
        println!("1,000 saves to 100 KB, tables and indexes {when} a vacuum: {:.2} MB", bytes as f64 / 1e6);
    }
}

#[tokio::main]
async fn main() {
    merges().await;
    branching().await;
    saving().await;
}
