//! Importing a 200 MB history in ChatGPT's format through the real server.

#![allow(clippy::unwrap_used)]

mod support;

use std::time::{Duration, Instant};

use reqwest::Method;
use support::harness::{Answer, TestApp};
use support::history::chat;

#[tokio::main]
async fn main() {
    let (mut rng, mut file, mut chats) = (fastrand::Rng::with_seed(1), String::new(), 0);
    while file.len() < support::size(200_000_000, 1_990_000_000) {
        let turns = rng.usize(1..=30);
        let chat = chat(&mut rng, chats, turns, |nth| if nth % 5 == 0 { 40 } else { 0 });
        file.extend([if chats == 0 { "[" } else { "," }, &chat.to_string()]);
        chats += 1;
    }
    file.push(']');

    let app = TestApp::alone(&[]).await;
    let (user, start) = (app.user().await, Instant::now());
    let report =
        Answer::to(user.request(Method::POST, "/import").timeout(Duration::from_secs(3_600)).body(file)).await.ok();
    assert_eq!(report["imported"], chats);
    println!(
        "{chats} chats, {} artifacts: {:.0?}, peak memory {} MB",
        report["artifacts"],
        start.elapsed(),
        app.peak_memory() >> 20
    );
}
