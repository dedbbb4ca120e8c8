//! Importing a 200 MB history in ChatGPT's format through the real server.

#![allow(clippy::unwrap_used)]

// The benchmark uses only part of the tests' harness.
#[allow(dead_code, unused_imports)]
#[path = "../tests/api/harness/mod.rs"]
mod harness;

use std::time::{Duration, Instant};

use harness::{Answer, TestApp};
use reqwest::Method;
use serde_json::{Map, Value, json};

const BYTES: usize = 200_000_000;

fn prose(rng: &mut fastrand::Rng, words: usize) -> String {
    (0..words).map(|_| format!("w{} ", rng.u32(..20_000))).collect()
}

/// Up to 30 turns. One reply in five has a listing that is long enough to be an artifact.
fn chat(rng: &mut fastrand::Rng, id: usize) -> Value {
    let (mut mapping, count) = (Map::new(), 2 * rng.usize(1..=30));
    for nth in 0..count {
        let (role, mut text) = if nth % 2 == 0 { ("user", prose(rng, 40)) } else { ("assistant", prose(rng, 400)) };
        if nth % 10 == 1 {
            let lines: String = (0..40).map(|line| format!("value_{line} = '{}'\n", prose(rng, 4))).collect();
            text += &format!("\n\n```python\n{lines}```\n");
        }
        let message = json!({"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}});
        mapping.insert(
            nth.to_string(),
            json!({"message": message, "parent": nth.checked_sub(1).map(|parent| parent.to_string())}),
        );
    }
    json!({"id": id.to_string(), "title": prose(rng, 4), "mapping": mapping, "current_node": (count - 1).to_string()})
}

#[tokio::main]
async fn main() {
    let (mut rng, mut file, mut chats) = (fastrand::Rng::with_seed(1), String::new(), 0);
    while file.len() < BYTES {
        file.extend([if chats == 0 { "[" } else { "," }, &chat(&mut rng, chats).to_string()]);
        chats += 1;
    }
    file.push(']');

    let app = TestApp::start().await;
    let (user, start) = (app.user().await, Instant::now());
    let report =
        Answer::to(user.request(Method::POST, "/import").timeout(Duration::from_secs(1_800)).body(file)).await.ok();
    assert_eq!(report["imported"], chats);
    println!(
        "{chats} chats, {} artifacts: {:.0?}, peak memory {} MB",
        report["artifacts"],
        start.elapsed(),
        app.peak_memory() >> 20
    );
}
