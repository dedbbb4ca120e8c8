//! Reading, searching and checking sources through the real server.

#![allow(clippy::unwrap_used)]

mod support;

use std::time::Instant;

use serde_json::json;
use support::harness::pdfs::{page, pdf};
use support::harness::{Client, chat_alone};
use support::median;

const PAGES: usize = 5_000;

/// From 50,000 words, of which a few are common, as in a language.
fn words(rng: &mut fastrand::Rng, count: usize) -> String {
    let spelled = |rank: usize| {
        rank.to_string().bytes().flat_map(|digit| [b"bdfgklmnpr"[usize::from(digit - b'0')] as char, 'o']).collect()
    };
    (0..count).map(|_| spelled(50_000_f64.powf(rng.f64()) as usize)).collect::<Vec<String>>().join(" ")
}

async fn search(user: &Client, thread: &str, query: &str) {
    let found = user.tool(thread, "search_sources", json!({"query": query})).await;
    assert_eq!(found["data"]["passages"].as_array().unwrap().len(), 5);
}

#[tokio::main]
async fn main() {
    let (app, user, thread) = chat_alone(&[]).await;
    if let Some(corpus) = std::env::var_os("TANDEM_CORPUS") {
        let book = std::fs::read(std::path::Path::new(&corpus).join("pdf/GeoTopo-komprimiert.pdf")).unwrap();
        let (own, start) = (user.thread().await, Instant::now());
        user.source(&own, "book.pdf", book).await.ok();
        search(&user, &own, "Wann ist ein Raum kompakt?").await;
        println!("a book of 117 pages, from its upload to a search's answer: {:.1?}", start.elapsed());
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let texts: Vec<_> = (0..PAGES).map(|_| (0..40).map(|_| words(&mut rng, 11) + ".\n").collect::<String>()).collect();
    let (file, start) = (pdf(&texts.iter().map(|text| page(text)).collect::<Vec<_>>()), Instant::now());
    let upload = user.request(reqwest::Method::POST, &format!("{thread}/sources?name=long.pdf")).body(file);
    let id = support::harness::Answer::to(upload.timeout(std::time::Duration::from_secs(400))).await.ok()["id"].clone();
    println!("reading {PAGES} pages: {:.1?}, peak memory {} MB", start.elapsed(), app.peak_memory() >> 20);
    println!(
        "a search of ten words: {:.1?}",
        median(async || search(&user, &thread, &words(&mut rng, 10)).await).await
    );
    for (case, offset) in [("on its page", 0), ("on another page", 100)] {
        let mut check = async || {
            let nth = rng.usize(PAGES - 100..PAGES);
            let content = format!(
                "[A](source:{id}#page={} \"{}\")",
                nth + 1 - offset,
                texts[nth].lines().nth(rng.usize(..40)).unwrap()
            );
            let drawn = user
                .server_fn(
                    "render_document",
                    json!({"thread": thread.trim_start_matches("/threads/"), "content": content}),
                )
                .await;
            assert!(drawn.text.contains(if offset == 0 { "citation found" } else { "citation elsewhere" }));
        };
        println!("checking a quote that is {case}: {:.1?}", median(&mut check).await);
    }
}
