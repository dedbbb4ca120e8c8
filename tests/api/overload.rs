//! More turns, connections and sign-ins than the server takes, and a client that does not read.

use std::time::Duration;

use futures::future::join_all;
use reqwest::Method;
use serde_json::json;
use tokio::net::TcpStream;

use crate::harness::{Answer, Gate, PASSWORD, Part, TestApp, call, chat, chat_with, eventually, named, text, text_of};

#[tokio::test]
async fn a_turn_past_the_limit_is_refused_whole_and_can_be_sent_again() {
    let (app, user, thread) = chat_with(&[("TANDEM_MAX_USER_TURNS", "1"), ("TANDEM_MAX_TURNS", "2")]).await;
    let (second, third, gate) = (app.user().await, app.user().await, Gate::default());
    app.model.reply([gate.wait(), text("One")]).reply([gate.wait(), text("Two")]);
    let mut running = user.start_turn(&thread, json!({"text": "Go"})).await;
    second.start_turn(&second.thread().await, json!({"text": "Go"})).await;

    for (who, cause) in [(&user, "You have 1 turn running"), (&third, "The server has 2 turns running")] {
        let thread = who.thread().await;
        let refusal = who.post(&format!("{thread}/turns"), json!({"text": "More"})).await;
        refusal.refused(429, cause);
        assert_eq!((refusal.header("retry-after"), &who.get(&thread).await.ok()["messages"]), ("5", &json!([])));
    }
    gate.open();
    running.through("complete").await;
    user.post(&format!("{thread}/turns"), json!({"text": " "})).await.refused(422, "Write a message");
    assert_eq!(named(&user.turn(&thread, "More").await, "complete")[0]["status"], "done");
}

#[tokio::test]
async fn two_hundred_turns_sent_in_one_instant_all_succeed() {
    let (app, user, _) = chat().await;
    let (threads, gate) = (join_all((0..200).map(|_| user.thread())).await, Gate::default());
    threads.iter().for_each(|_| _ = app.model.reply([text("All "), gate.wait(), text("here")]));
    let streams = join_all(threads.iter().map(|thread| user.start_turn(thread, json!({"text": "Go"})))).await;
    gate.open();
    for (mut stream, thread) in streams.into_iter().zip(&threads) {
        assert_eq!(text_of(&stream.through("complete").await), "All here");
        assert_eq!(user.last_message(thread).await["status"], "done");
    }
}

#[tokio::test]
async fn a_client_that_stops_reading_holds_little_and_misses_nothing() {
    const VERSIONS: usize = 40;
    let (app, user, thread) = chat().await;
    let payload = json!({"payload": " ".repeat(3 << 20)});
    let artifact = user.artifact(&thread, "large", "Large", json!({})).await;
    user.post(&format!("{artifact}/versions"), payload).await.ok();
    let again = "WITH thread AS (UPDATE threads SET last_seq = 1 + $1)
                 INSERT INTO events SELECT thread_id, n, space_id, event, 0, 0 FROM events, generate_series(3, 1 + $1) n WHERE seq = 2";
    sqlx::query(again).bind(VERSIONS as i32).execute(&mut app.database().await).await.unwrap();
    let before = app.peak_memory();

    let mut stalled = user.follow(&thread, "1").await;
    stalled.through("artifact").await;
    assert_eq!(text_of(&user.turn(&thread, "Meanwhile").await), "Done.");
    let grown = (app.peak_memory() - before) >> 20;
    assert!(grown < 40, "{grown} MB for a backlog of 120");
    assert_eq!(named(&stalled.through("complete").await, "artifact").len(), VERSIONS - 1);
}

#[tokio::test]
async fn a_connection_past_the_limit_is_told_so() {
    let app = TestApp::with(&[("TANDEM_MAX_CONNECTIONS", "3")]).await;
    let idle = join_all((0..3).map(|_| TcpStream::connect(app.url.trim_start_matches("http://")))).await;
    let health = async || Answer::to(app.nobody().request_at(Method::GET, "/healthz")).await;
    let refusal = health().await;
    refusal.refused(429, "3 connections");
    assert_eq!(refusal.header("retry-after"), "5");
    drop(idle);
    eventually(async || health().await.status == 200).await;
}

#[tokio::test]
async fn wrong_passwords_close_one_email_for_a_while_whether_or_not_it_has_an_account() {
    let app = TestApp::start().await;
    let nobody = app.nobody();
    let ask = async |path, email: &str, password: &str| {
        nobody.post(path, json!({"email": email, "password": password})).await
    };
    for email in ["one@example.com", "two@example.com"] {
        ask("/signup", email, PASSWORD).await.ok();
    }
    for email in ["one@example.com", "none@example.com"] {
        let guesses = join_all((0..15).map(|_| ask("/login", email, "a guess"))).await;
        assert_eq!(guesses.iter().filter(|guess| guess.status == 401).count(), 10);
        let refusal = ask("/login", &email.to_uppercase(), PASSWORD).await;
        refusal.refused(429, "10 wrong passwords");
        assert_eq!(refusal.header("retry-after"), "60");
    }
    for _ in 0..12 {
        ask("/login", "two@example.com", PASSWORD).await.ok();
    }
}

#[tokio::test]
async fn replies_that_are_read_on_a_beat_keep_their_order_and_their_calls() {
    let (app, user, _) = chat().await;
    let (threads, gate) = (join_all((0..45).map(|_| user.thread())).await, Gate::default());
    let pause = || Part::Pause(Duration::from_millis(9));
    let words = || (0..12).map(|nth| format!("{nth} "));
    for _ in &threads {
        let thoughts = words().flat_map(|word| [Part::Delta(json!({"reasoning_content": word})), pause()]);
        let slowly = words().flat_map(|word| [text(word), pause()]);
        // More at once than one beat takes.
        let quickly = (0..100).map(|_| text("."));
        let write = call("update_document", json!({"content": "Written"}));
        app.model.reply([gate.wait()].into_iter().chain(thoughts).chain(slowly).chain(quickly).chain([write]));
    }
    app.model.usually(|_| vec![text("Done")]);
    let streams = join_all(threads.iter().map(|thread| user.start_turn(thread, json!({"text": "Go"})))).await;
    eventually(async || app.model.requests().len() == threads.len()).await;
    gate.open();
    let counted: String = words().collect();
    for (mut stream, thread) in streams.into_iter().zip(&threads) {
        let said = format!("{counted}{}", ".".repeat(100));
        assert_eq!(text_of(&stream.through("complete").await), format!("{said}\n\nDone"));
        let reply = user.last_message(thread).await;
        assert_eq!((&reply["reasoning"], &reply["steps"][0]["status"]), (&json!(counted), &json!("done")));
    }
}
