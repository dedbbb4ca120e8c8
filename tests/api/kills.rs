//! Kills the app or Postgres at seeded random moments, during turns, saves, branches, imports and moves.
//! `TANDEM_KILLS` says how often.

use std::time::Duration;

use futures::FutureExt;
use nix::sys::signal::{Signal, kill};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use sqlx::AssertSqlSafe;

use crate::archives::path;
use crate::harness::{Answer, Client, Event, Events, Part, TestApp, call, eventually, family, named, text, text_of};

/// Each finds what is half made.
const FLAWS: [&str; 11] = [
    "threads WHERE id <> space_id AND id NOT IN (SELECT thread_id FROM documents)",
    // A move takes the chat's files and cells with it, and leaves none.
    "files f WHERE NOT EXISTS (SELECT FROM datasets d WHERE (d.space_id, d.hash) = (f.space_id, f.hash))",
    "datasets d WHERE NOT EXISTS (SELECT FROM dataset_chunks c WHERE (c.space_id, c.cells_id) = (d.space_id, d.cells_id))",
    "threads WHERE last_turn <> (SELECT count(*) FROM turns WHERE thread_id = id)",
    "threads WHERE last_seq <> (SELECT count(*) FROM events WHERE thread_id = id)",
    "turns t WHERE 2 <> (SELECT count(*) FROM messages m WHERE (m.thread_id, m.turn) = (t.thread_id, t.turn))",
    "events GROUP BY thread_id HAVING count(*) FILTER (WHERE event ->> 'event' = 'start') <> count(*) FILTER (WHERE event ->> 'event' = 'complete')",
    r#"messages WHERE steps @> '[{"status": "running"}]'"#,
    "reply_chunks",
    "artifacts WHERE version = 0 OR version <> (SELECT count(*) FROM artifact_versions WHERE artifact_id = id)",
    // Every branch and import is of the one source.
    "threads t WHERE title LIKE 'Source%' AND (last_turn, 2, 1, 1) <> (1,
        (SELECT count(*) FROM artifacts WHERE thread_id = t.id), (SELECT count(*) FROM thread_datasets WHERE thread_id = t.id),
        (SELECT revision FROM documents WHERE thread_id = t.id))",
];

fn lines() -> Vec<String> {
    let code = (0..20).map(|line| format!("value_{line} = 'é'\n"));
    ["Here it is.\n\n```python\n".into()].into_iter().chain(code).chain(["```\n".into()]).collect()
}

/// A tool call, and then a reply that takes more than one flush and has an artifact in it.
fn script(request: &Value) -> Vec<Part> {
    if request["messages"].as_array().unwrap().last().unwrap()["role"] != "tool" {
        return vec![call(
            "create_artifact",
            json!({"artifact_type": "markdown", "title": "Note", "content": "A note"}),
        )];
    }
    lines().into_iter().flat_map(|line| [text(line), Part::Pause(Duration::from_millis(15))]).collect()
}

/// What the server has acknowledged.
#[derive(Default)]
struct Promised {
    turns: Vec<(String, Vec<Event>)>,
    saves: Vec<String>,
    copies: Vec<String>,
    /// Where the travelling chat may be: where it was last said to be, or on its way to.
    places: Vec<Value>,
    moves: usize,
}

async fn acknowledged(request: RequestBuilder) -> Option<Value> {
    let response = request.send().await.ok()?;
    assert!(response.status().is_success() || response.status() == 503, "{:?}", response.text().await);
    response.error_for_status().ok()?.json().await.ok()
}

/// Each kind of work goes on until it first fails, or is dropped.
async fn work(user: &Client, [thread, source, traveller, project]: [&str; 4], archive: &[u8], promised: &mut Promised) {
    let post = |path: String, body: Value| user.request(Method::POST, &path).json(&body);
    let turns = async {
        while let Ok(mut stream) = Events::try_of(post(format!("{thread}/turns"), json!({"text": "Go"}))).await {
            promised.turns.push((thread.into(), Vec::new()));
            while let Some(event) = stream.next().await {
                promised.turns.last_mut().unwrap().1.push(event);
            }
        }
    };
    let saves = async {
        let document = format!("{thread}/document");
        while let Some(now) = acknowledged(user.request(Method::GET, &document)).await {
            let line = format!("Saved on {}.\n", now["revision"]);
            let content = format!("{}{line}", now["content"].as_str().unwrap());
            let save = user
                .request(Method::PUT, &document)
                .json(&json!({"content": content, "base_revision": now["revision"]}));
            promised.saves.extend(acknowledged(save).await.map(|_| format!("{thread} {line}")));
        }
    };
    let copies = std::cell::RefCell::new(&mut promised.copies);
    let copy = async |request: RequestBuilder| {
        while let Some(made) = acknowledged(request.try_clone().unwrap()).await {
            copies.borrow_mut().push(path(&made));
        }
    };
    let import = user.request(Method::POST, "/import").body(archive.to_vec());
    let moves = async {
        for place in [json!(project.trim_start_matches("/projects/")), Value::Null].into_iter().cycle() {
            promised.places.push(place.clone());
            let Some(_) =
                acknowledged(user.request(Method::PATCH, traveller).json(&json!({"project_id": place}))).await
            else {
                break;
            };
            (promised.places, promised.moves) = (vec![place], promised.moves + 1);
        }
    };
    tokio::join!(turns, saves, moves, copy(post(format!("{source}/branch"), json!({"turn_index": 1}))), copy(import));
}

async fn check(app: &TestApp, user: &Client, promised: &Promised) {
    for (thread, heard) in promised.turns.iter().filter(|(_, heard)| !heard.is_empty()) {
        let messages = user.get(thread).await.ok()["messages"].as_array().unwrap().clone();
        let reply =
            messages.iter().find(|message| message["id"] == heard[0].data["message_id"]).expect("a turn was lost");
        assert!(lines().concat().starts_with(reply["text"].as_str().unwrap()), "{reply}");
        if let Some(complete) = named(heard, "complete").first() {
            assert_eq!((&reply["status"], &reply["text"]), (&complete["status"], &json!(text_of(heard))));
        }
        for artifact in named(heard, "artifact") {
            let stored =
                user.get(&format!("/artifacts/{}?version={}", artifact["artifact_id"], artifact["version"])).await;
            assert_eq!(stored.ok()["payload"], artifact["payload"]);
        }
    }
    for (thread, line) in promised.saves.iter().filter_map(|save| save.split_once(' ')) {
        assert!(user.document(thread).await["content"].as_str().unwrap().contains(line), "{line} was lost");
    }
    for copy in &promised.copies {
        assert_eq!(user.last_message(copy).await["text"], lines().concat());
    }
    let db = &mut app.database().await;
    for flaw in FLAWS {
        let found = sqlx::query(AssertSqlSafe(format!("SELECT FROM {flaw}"))).execute(&mut *db).await.unwrap();
        assert_eq!(found.rows_affected(), 0, "{flaw}");
    }
}

#[tokio::test]
async fn nothing_acknowledged_is_lost_and_nothing_is_half_made() {
    let kills = std::env::var("TANDEM_KILLS").map_or(6, |kills| kills.parse().unwrap());
    let (mut app, mut rng) = (TestApp::alone(&[]).await, fastrand::Rng::with_seed(9));
    let mut user = app.user().await;
    app.model.usually(script);
    let source = path(&user.post("/threads", json!({"title": "Source"})).await.ok());
    user.save(&source, "The text", 0).await.ok();
    user.upload(&source, "data.csv", "k,n\na,1\n").await.ok();
    user.turn(&source, "Go").await;
    let archive = user.download(&format!("{source}/export?format=archive")).await.1;

    let (traveller, project) = (path(&user.import(archive.clone()).await.ok()), user.project("Project").await);

    let mut totals = [0; 4];
    for nth in 0..kills {
        let places = vec![user.get(&traveller).await.ok()["project_id"].clone()];
        let (thread, mut promised) = (user.thread().await, Promised { places, ..Promised::default() });
        let victims = match nth % 3 {
            0 => vec![app.pid()],
            1 => vec![app.postgres_pid()],
            _ => Vec::new(),
        };
        {
            let mut work =
                std::pin::pin!(work(&user, [&thread, &source, &traveller, &project], &archive, &mut promised).fuse());
            let early = tokio::time::timeout(Duration::from_millis(rng.u64(20..1_200)), &mut work).await;
            assert!(early.is_err(), "the work failed before the kill");
            // Postgres's first process alone, or all of its processes at once.
            for victim in if victims.is_empty() { family(app.postgres_pid()) } else { victims } {
                let _ = kill(victim, Signal::SIGKILL);
            }
            let _ = tokio::time::timeout(Duration::from_millis(300), work).await;
        }
        if nth % 3 == 0 {
            app.restart(Signal::SIGKILL, &mut user);
        }
        // A turn whose request was cut short may still be about to start, which only the metrics tell.
        let is_still = async || {
            let metrics = Answer::to(user.request_at(Method::GET, "/metrics")).await;
            let (chat, import) = (user.get(&thread).await, user.get("/import").await);
            metrics.text.contains("tandem_running_turns 0")
                && chat.status == 200
                && !chat.text.contains("\"running\"")
                && import.status == 200
                && import.ok()["running"] == false
        };
        eventually(is_still).await;
        check(&app, &user, &promised).await;
        assert!(promised.places.contains(&user.get(&traveller).await.ok()["project_id"]));
        assert_eq!(
            user.tool(&traveller, "query_dataset", json!({"sql": "SELECT n FROM data"})).await["data"]["rows"],
            json!([[1]])
        );
        let counts = [promised.turns.len(), promised.saves.len(), promised.copies.len(), promised.moves];
        totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    }
    println!("{kills} kills; turns, saves, branches or imports, and moves acknowledged: {totals:?}");
    assert!(totals.iter().all(|total| *total > 0));
    assert!(std::fs::read_to_string(app.data.path().join("postgres-ended.log")).unwrap().contains("ready to accept"));
}
