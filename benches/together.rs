//! Fifty people typing in one document: how long a key takes to reach each of the others.

#![allow(clippy::unwrap_used)]

mod support;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use support::harness::{Client, TestApp};

const LASTS: Duration = Duration::from_secs(20);
/// As the page waits after a key, when it has company.
const SAVE_AFTER: Duration = Duration::from_millis(30);

/// When each key of a save was pressed, by the save's id.
type Pressed = Arc<Mutex<HashMap<String, Vec<Instant>>>>;

/// As the page does: one save at a time, with all the keys since the last, made from the newest revision that it has.
async fn type_in(user: Client, thread: String, who: usize, keys_a_second: f64, pressed: Pressed) -> Vec<Duration> {
    let (mut events, heard) = (user.watch(&thread).await, std::cell::Cell::new(1));
    let (mut rng, mut delays, end) = (fastrand::Rng::with_seed(who as u64), Vec::new(), Instant::now() + LASTS);
    let listen = async {
        while let Some(event) = events.next().await {
            let Some(save_id) = event.data["save_id"].as_str() else { continue };
            heard.set(heard.get().max(event.data["revision"].as_i64().unwrap()));
            if !save_id.starts_with(&format!("{who}-")) {
                delays.extend(pressed.lock().unwrap()[save_id].iter().map(Instant::elapsed));
            }
        }
    };
    let write = async {
        let mut pause = || Duration::from_secs_f64(-(1.0 - rng.f64()).ln() / keys_a_second);
        let mut next_key = Instant::now() + pause();
        for nth in 0.. {
            if next_key > end {
                break;
            }
            tokio::time::sleep_until((next_key.max(Instant::now()) + SAVE_AFTER).into()).await;
            let mut keys = Vec::new();
            while next_key <= Instant::now() {
                keys.push(next_key);
                next_key += pause();
            }
            let (save_id, splice) =
                (format!("{who}-{nth}"), json!({"at": who * 400, "remove": 0, "insert": "x".repeat(keys.len())}));
            pressed.lock().unwrap().insert(save_id.clone(), keys);
            let save = json!({"thread": thread.trim_start_matches("/threads/"), "base": heard.get(), "save": {"save_id": save_id, "splices": [splice]}});
            let news: Value = user.server_fn("save_typing", save).await.ok();
            heard.set(heard.get().max(news["steps"].as_array().unwrap().last().unwrap()["revision"].as_i64().unwrap()));
        }
        tokio::time::sleep_until((end + Duration::from_secs(support::size(2, 15) as u64)).into()).await;
    };
    tokio::select! { () = listen => panic!("the stream ended"), () = write => {} }
    delays
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let app = TestApp::alone(&[]).await;
    let (owner, count) = (app.user().await, support::size(50, 199));
    let (project, mut people) = (owner.project("Crowd").await, Vec::new());
    for who in 0..count {
        let email = format!("typist{who}@example.com");
        people.push(app.user_with(&email).await);
        owner.add_member(&project, &email, "editor").await;
    }
    for words_a_minute in [20.0, 40.0] {
        let (thread, pressed) = (owner.thread_in(&project).await, Pressed::default());
        owner.save(&thread, &format!("{}\n\n", "word ".repeat(80)).repeat(count), 0).await.ok();
        let typist = |(who, user): (usize, &Client)| {
            type_in(user.clone(), thread.clone(), who, words_a_minute * 5.0 / 60.0, pressed.clone())
        };
        let mut delays = futures::future::join_all(people.iter().enumerate().map(typist)).await.concat();
        let (saves, keys) =
            pressed.lock().unwrap().values().fold((0, 0), |(saves, sum), keys| (saves + 1, sum + keys.len()));
        assert_eq!(owner.text(&thread).await.matches('x').count(), keys);
        assert_eq!(delays.len(), keys * (count - 1));
        delays.sort();
        let [median, p99] = [50, 99].map(|share| delays[delays.len() * share / 100]);
        println!(
            "{count} people at {words_a_minute} words a minute: {keys} keys in {saves} saves, median {median:.0?}, p99 {p99:.0?}"
        );
    }
}
