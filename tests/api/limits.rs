//! What is past a limit is refused by name, under a cap on memory and time.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::attachments::file;
use crate::harness::{Answer, Client, TestApp, call, chat, chat_with, named, text, zipped};

const MB: usize = 1 << 20;
/// For a debug build on a busy machine.
const MOST_TIME: Duration = Duration::from_secs(20);
const MOST_MEMORY: usize = 400 * MB;

async fn capped<T>(app: &TestApp, what: &str, work: impl Future<Output = T>) -> T {
    let outcome = tokio::time::timeout(MOST_TIME, work).await.unwrap_or_else(|_| panic!("{what} took too long"));
    assert!(app.peak_memory() < MOST_MEMORY, "{what} took {} MB", app.peak_memory() / MB);
    outcome
}

async fn refused(app: &TestApp, status: u16, cause: &str, request: impl Future<Output = Answer>) {
    capped(app, cause, request).await.refused(status, cause);
}

/// The answer to a request that declares a body and sends none.
async fn declaring(user: &Client, path: &str, megabytes: usize) -> Answer {
    let mut socket = tokio::net::TcpStream::connect(user.url.trim_start_matches("http://")).await.unwrap();
    let (cookie, bytes) = (user.cookie.as_ref().unwrap(), megabytes * MB);
    let head = format!(
        "POST /api/app{path} HTTP/1.1\r\nHost: localhost\r\nCookie: {cookie}\r\nContent-Length: {bytes}\r\n\r\n"
    );
    socket.write_all(head.as_bytes()).await.unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).await.unwrap();
    let text = answer.split_once("\r\n\r\n").unwrap().1.into();
    Answer { status: answer[9..12].parse().unwrap(), headers: Default::default(), text }
}

/// A zip whose one entry says that it unpacks to this much.
fn zip_claiming(name: &str, megabytes: usize) -> Vec<u8> {
    let mut zip = zipped([(name, "{}")]);
    let entry = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[entry + 24..entry + 28].copy_from_slice(&((megabytes * MB) as u32).to_le_bytes());
    zip
}

#[tokio::test]
async fn what_is_too_large_is_refused() {
    let (app, user, thread) = chat().await;
    let (turns, artifacts, of) = (format!("{thread}/turns"), format!("{thread}/artifacts"), |bytes| "a".repeat(bytes));
    let page = user.artifact(&thread, "html", "Page", json!({"content": "x"})).await;
    let storage = format!("{page}/storage");
    for (cause, method, path, body) in [
        ("A request can be at most 16 MB", Method::POST, &artifacts, json!({"payload": of(17 * MB)})),
        ("A message can be at most 2 MB", Method::POST, &turns, json!({"text": of(2 * MB + 1)})),
        (
            "An attachment can be at most 5 MB",
            Method::POST,
            &turns,
            json!({"text": "x", "attachments": [file("a", of(5 * MB + 1).as_bytes())]}),
        ),
        (
            "at most 10 attachments",
            Method::POST,
            &turns,
            json!({"text": "x", "attachments": vec![file("a", b"a"); 11]}),
        ),
        (
            "The document can be at most 4 MB",
            Method::PUT,
            &format!("{thread}/document"),
            json!({"content": of(4 * MB + 1), "base_revision": 0}),
        ),
        (
            "An artifact can be at most 4 MB",
            Method::POST,
            &artifacts,
            json!({"artifact_type": "x", "payload": of(4 * MB)}),
        ),
        ("stored data can be at most 1 MB", Method::PUT, &storage, json!({"items": {"key": of(MB)}})),
    ] {
        refused(&app, 413, cause, user.send(method, path, body)).await;
    }
    refused(&app, 413, "at most 80 MB", declaring(&user, &turns, 81)).await;
    refused(&app, 413, "at most 100 MB", declaring(&user, &format!("{thread}/datasets?name=a.csv"), 101)).await;
    refused(&app, 413, "at most 2000 MB", declaring(&user, "/import", 2_001)).await;
    refused(&app, 413, "at most 600 MB", user.upload(&thread, "a.xlsx", zip_claiming("xl/workbook.xml", 601))).await;
    refused(&app, 413, "at most 256 MB", user.import(zip_claiming("thread.json", 257))).await;
    let report = capped(
        &app,
        "a large chat",
        user.import(format!("[{{\"title\": \"{}\"}}, {{\"mapping\": {{}}}}]", of(32 * MB))),
    )
    .await;
    assert!(report.text.contains("One chat of an export can be at most 32 MB"), "{report:?}");
    assert_eq!(user.get(&thread).await.ok()["messages"], json!([]));

    app.model.reply(vec![text(of(MB / 2) + "\n\n"); 20]);
    let events = capped(&app, "a long reply", user.turn(&thread, "Go on for ever")).await;
    assert_eq!(named(&events, "complete")[0]["error"], "A reply can be at most 4 MB.");
    assert_eq!(user.last_message(&thread).await["text"].as_str().unwrap().len(), 7 * (MB / 2 + 2));
}

#[tokio::test]
async fn what_is_too_deep_or_too_many_is_refused() {
    let (app, user, thread) = chat().await;
    let artifacts = format!("{thread}/artifacts");
    let nested =
        |levels| format!("{{\"artifact_type\": \"x\", \"payload\": {}{}}}", "[".repeat(levels), "]".repeat(levels));
    for (levels, cause) in [(65, "at most 64 levels"), (1_000_000, "recursion limit")] {
        refused(&app, 422, cause, Answer::to(user.request(Method::POST, &artifacts).body(nested(levels)))).await;
    }
    refused(&app, 422, "255 characters", user.post("/threads", json!({"title": "a".repeat(256)}))).await;
    refused(&app, 422, "64 characters", user.post(&artifacts, json!({"artifact_type": "a".repeat(65), "payload": {}})))
        .await;
    refused(
        &app,
        413,
        "1,000 columns",
        user.upload(&thread, "wide.csv", "a,".repeat(1_001) + "\n" + &"1,".repeat(1_001)),
    )
    .await;

    let numbered = |count: usize, item: fn(usize) -> Value| (0..count).map(item).collect::<Vec<_>>();
    let series: serde_json::Map<_, _> =
        (0..13).map(|nth| (format!("s{nth}"), json!(1))).chain([("name".into(), json!("a"))]).collect();
    for (cause, tool, arguments) in [
        ("100 items", "update_brief", json!({"add_todos": numbered(101, |nth| json!(format!("Do {nth}")))})),
        ("1000 characters", "update_brief", json!({"objective": "a".repeat(1_001)})),
        (
            "50000 rows",
            "chart_generator",
            json!({"chart_type": "line", "data": numbered(50_001, |nth| json!({"name": nth, "value": 1}))}),
        ),
        (
            "Edits in one call are limited to 500",
            "edit_document",
            json!({"edits": numbered(501, |_| json!({"find": "a", "replace": "b"}))}),
        ),
        ("12 series", "chart_generator", json!({"chart_type": "line", "data": [series]})),
    ] {
        let envelope = capped(&app, cause, user.tool(&thread, tool, arguments)).await;
        assert!(envelope["success"] == false && envelope["summary"].as_str().unwrap().contains(cause), "{envelope}");
    }

    for opener in ["> ", "- ", "*a "] {
        let content = opener.repeat(20_000) + "core" + &"*".repeat(20_000);
        let rendering = user.server_fn("render_document", json!({"content": content}));
        let html = capped(&app, "nested markdown", rendering).await.text;
        assert!(html.contains("core") && html.matches("</").count() < 100, "{opener}");
    }
}

#[tokio::test]
async fn a_dataset_or_a_query_past_its_limit_is_refused() {
    let (app, user, thread) = chat().await;
    refused(&app, 413, "2,000,000 rows", user.upload(&thread, "long.json", "{\"a\":1}\n".repeat(2_000_001))).await;
    let keys: String = (0..250_001).map(|key| format!("{key}\n")).collect();
    user.upload(&thread, "keys.csv", format!("key\n{keys}")).await.ok();
    let query = json!({"group_by": "key", "save_as_table": true});
    let grouped = capped(&app, "many groups", user.tool(&thread, "query_dataset", query)).await;
    assert!(grouped["summary"].as_str().unwrap().contains("250,001 rows"), "{grouped}");
}

#[tokio::test]
async fn a_quota_binds_every_way_in_until_a_delete_makes_room() {
    let (app, user, thread) = chat_with(&[("TANDEM_QUOTA_MB", "1")]).await;
    let mut rng = fastrand::Rng::with_seed(1);
    let noise: String = (0..600_000).map(|nth| if nth % 80 == 79 { '\n' } else { rng.alphanumeric() }).collect();
    let page = user.artifact(&thread, "html", "Page", json!({"content": "x"})).await;
    let full = user.thread().await;
    user.artifact(&full, "code", "Large", json!({"content": noise})).await;
    let archive = user.download(&format!("{full}/export?format=archive")).await.1;

    let turns = format!("{thread}/turns");
    for answer in [
        user.save(&thread, &noise, 0).await,
        user.post(&turns, json!({"text": noise})).await,
        user.post(&turns, json!({"text": "x", "attachments": [file("a.txt", noise.as_bytes())]})).await,
        user.post(&format!("{page}/versions"), json!({"payload": {"content": noise}})).await,
        user.send(Method::PUT, &format!("{page}/storage"), json!({"items": {"key": noise}})).await,
        user.upload(&thread, "a.csv", noise.clone()).await,
        user.post(&format!("{full}/branch"), json!({"turn_index": 0})).await,
        user.import(archive.clone()).await,
    ] {
        answer.refused(413, "quota of 1 MB");
    }
    app.model.reply([call("update_document", json!({"content": noise}))]);
    user.turn(&full, "A short message still fits").await;
    assert!(app.model.tool_results()[0]["summary"].as_str().unwrap().contains("quota"));
    assert_eq!(user.get("/threads").await.ok()["threads"].as_array().unwrap().len(), 2);

    app.user().await.import(archive).await.ok();
    user.send(Method::DELETE, &full, json!({})).await.ok();
    user.save(&thread, &noise, 0).await.ok();
}

#[tokio::test]
async fn uploads_at_the_same_time_cannot_pass_the_quota_together() {
    let (app, user, _) = chat_with(&[("TANDEM_QUOTA_MB", "2")]).await;
    let upload = async |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let noise: String = (0..600_000).map(|nth| if nth % 80 == 79 { '\n' } else { rng.alphanumeric() }).collect();
        let thread = user.thread().await;
        match seed % 3 {
            0 => user.upload(&thread, "a.csv", noise).await,
            1 => {
                user.post(
                    &format!("{thread}/turns"),
                    json!({"attachments": [file("a.txt", noise.as_bytes())], "text": "x"}),
                )
                .await
            }
            _ => {
                user.post(
                    &format!("{thread}/artifacts"),
                    json!({"artifact_type": "code", "payload": {"content": noise}}),
                )
                .await
            }
        }
    };
    // They all wait at their first write, and so start from the same count.
    let mut holder = app.database().await;
    sqlx::raw_sql("BEGIN; LOCK files, artifacts IN SHARE MODE").execute(&mut holder).await.unwrap();
    let release = async {
        crate::fairness::until_waiting(&app, 6).await;
        sqlx::raw_sql("COMMIT").execute(&mut holder).await.unwrap();
    };
    let (answers, ()) = tokio::join!(futures::future::join_all((0..9).map(upload)), release);
    let (stored, refused): (Vec<_>, Vec<_>) = answers.iter().partition(|answer| answer.status == 200);
    assert!((1..=3).contains(&stored.len()), "{} were stored", stored.len());
    refused.iter().for_each(|answer| answer.refused(413, "quota of 2 MB"));
}

#[tokio::test]
async fn an_answer_with_too_many_calls_runs_none() {
    let (app, user, thread) = chat().await;
    app.model.reply((0..1_000).map(|nth| call("append_to_document", json!({"content": format!("Line {nth}")}))));
    let events = user.turn(&thread, "Go").await;
    let error = named(&events, "complete")[0]["error"].as_str().unwrap();
    assert!(error.contains("limited to 100. None of them was run"), "{error}");
    assert_eq!(user.text(&thread).await, "");
}

#[tokio::test]
async fn a_list_that_comes_whole_refuses_to_grow_past_its_limit() {
    let (app, user, thread) = chat().await;
    let page = user.artifact(&thread, "html", "Page", json!({"content": "x"})).await;
    user.upload(&thread, "a.csv", "a\n1\n").await.ok();
    user.turn(&thread, "Go").await;
    let fill = "
        INSERT INTO api_tokens (user_id, name, secret_hash) SELECT id, 'x', int8send(n) FROM users, generate_series(1, 100) n;
        INSERT INTO invites (user_id, secret_hash, expires_at) SELECT id, int8send(n), 'infinity' FROM users, generate_series(1, 1000) n;
        INSERT INTO models (user_id, spec) SELECT id, jsonb_build_object('label', n) FROM users, generate_series(1, 200) n;
        INSERT INTO artifacts (thread_id, space_id, turn_index, artifact_type, hidden)
            SELECT id, space_id, 0, 'x', true FROM threads, generate_series(2, 5000);
        UPDATE artifacts SET version = 10000 WHERE NOT hidden;
        UPDATE artifact_versions SET version = 10000;
        WITH more AS (
            INSERT INTO datasets (space_id, name, shape, hash, cells_id)
            SELECT space_id, name, shape, hash, cells_id FROM datasets, generate_series(2, 200) RETURNING id
        ) INSERT INTO thread_datasets SELECT threads.id, more.id, space_id, 0 FROM threads, more;
        INSERT INTO turns (thread_id, turn, turn_index, parent, chosen, shown, space_id, status, design, report, lease_until, revision_before, brief_before)
            SELECT thread_id, 10000, 1, 0, false, false, space_id, status, design, report, lease_until, 0, '{}' FROM turns;
        INSERT INTO threads (space_id, root_id) SELECT space_id, id FROM threads, generate_series(1, 1000);
        INSERT INTO users (email, password_hash, is_admin) SELECT n || '@example.com', '', false FROM generate_series(2, 10000) n";
    sqlx::raw_sql(fill).execute(&mut app.database().await).await.unwrap();
    let draft = json!({"artifact_type": "html", "payload": {"content": "y"}});
    for (cause, path, body) in [
        ("API tokens of one user are limited to 100", "/tokens".into(), json!({"name": "x"})),
        ("Open invitations are limited to 1,000", "/invites".into(), json!({})),
        ("Models are limited to 200", "/models".into(), json!({"base_url": app.model.url, "model": "m"})),
        ("Artifacts in a chat are limited to 5,000", format!("{thread}/artifacts"), draft.clone()),
        ("Versions of an artifact are limited to 10,000", format!("{page}/versions"), draft),
        ("Datasets in a chat are limited to 200", format!("{thread}/datasets"), json!([{"a": 1}])),
        ("Branches of a chat are limited to 1,000", format!("{thread}/branch"), json!({"turn_index": 0})),
        (
            "Accounts are limited to 10,000",
            "/signup".into(),
            json!({"email": "a@example.com", "password": "long enough"}),
        ),
    ] {
        user.post(&path, body).await.refused(413, cause);
    }
    sqlx::query("DELETE FROM models").execute(&mut app.database().await).await.unwrap();
    user.post(&format!("{thread}/turns"), json!({"text": "More"}))
        .await
        .refused(413, "Turns in a chat are limited to 10,000");
}
