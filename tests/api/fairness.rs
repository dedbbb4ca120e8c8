//! Work that waits holds nothing that others need. Locks on tables hold the work still, in place of timing it.

use std::time::Duration;

use futures::future::join_all;
use reqwest::Method;
use serde_json::json;
use sqlx::{AssertSqlSafe, PgConnection};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::harness::{PASSWORD, TestApp, call, chat, chat_with, eventually, named};

const SALES: &str = "Region,Revenue\nNorth,120\nSouth,90\n";

async fn waiting(app: &TestApp) -> i64 {
    let count = sqlx::query_scalar(
        "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()",
    );
    count.fetch_one(&mut app.database().await).await.unwrap()
}

pub async fn until_waiting(app: &TestApp, transactions: i64) {
    eventually(async || waiting(app).await >= transactions).await;
}

/// Whatever is locked stays so until the connection is dropped.
async fn holding(app: &TestApp, statement: &str) -> PgConnection {
    let mut holder = app.database().await;
    sqlx::raw_sql(AssertSqlSafe(format!("BEGIN; {statement}"))).execute(&mut holder).await.unwrap();
    holder
}

#[tokio::test]
async fn queries_hold_neither_their_chat_nor_the_connections() {
    let (app, user, thread) = chat().await;
    let other = app.user().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let cells = holding(&app, "LOCK dataset_chunks").await;
    let queries = join_all((0..30).map(|_| user.tool(&thread, "query_dataset", json!({"group_by": "Region"}))));
    let meanwhile = async {
        until_waiting(&app, 1).await;
        user.edit(&thread, 0, "typed", &[(0, 0, "Typed")]).await.ok();
        user.tool(&thread, "append_to_document", json!({"content": "Added"})).await;
        other.save(&other.thread().await, "Saved", 0).await.ok();
        assert!(waiting(&app).await <= 8);
        drop(cells);
    };
    assert!(tokio::join!(queries, meanwhile).0.iter().all(|result| result["data"]["row_count"] == 2));
    assert_eq!(user.text(&thread).await.trim(), "Typed\n\nAdded");
}

#[tokio::test]
async fn a_turn_is_stopped_in_the_midst_of_a_query() {
    let (app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let gate = crate::harness::Gate::default();
    app.model.reply([
        crate::harness::text("Looking."),
        gate.wait(),
        call("query_dataset", json!({"save_as_table": "All"})),
    ]);
    let mut turn = user.start_turn(&thread, json!({"text": "Go"})).await;
    turn.through("text").await;
    let _cells = holding(&app, "LOCK dataset_chunks").await;
    gate.open();
    until_waiting(&app, 1).await;
    user.post(&format!("{thread}/stop"), json!({})).await.ok();
    assert_eq!(named(&turn.through("complete").await, "complete")[0]["status"], "stopped");
    assert_eq!(user.artifacts(&thread).await.len(), 0);
}

#[tokio::test]
async fn writers_wait_for_a_chat_without_connections() {
    let (app, user, thread) = chat().await;
    let row = holding(&app, "SELECT FROM threads FOR UPDATE").await;
    let append = async |nth| user.tool(&thread, "append_to_document", json!({"content": format!("Line {nth}.")})).await;
    let meanwhile = async {
        until_waiting(&app, 1).await;
        user.save(&user.thread().await, "Saved", 0).await.ok();
        assert_eq!(waiting(&app).await, 1);
        drop(row);
    };
    // Each was made from the empty document, so all but one must be made again.
    let (results, ()) = tokio::join!(join_all((0..30).map(append)), meanwhile);
    assert!(results.iter().all(|result| result["success"] == true), "{results:?}");
    let text = user.text(&thread).await;
    assert!((0..30).all(|nth| text.matches(&format!("Line {nth}.")).count() == 1), "{text}");
}

#[tokio::test]
async fn tools_that_change_one_thing_at_once_lose_nothing() {
    let (_app, user, thread) = chat().await;
    let lines: String = (0..12).map(|nth| format!("old {nth};\n")).collect();
    let id = user.artifact(&thread, "code", "Code", json!({"content": lines})).await.replace("/artifacts/", "");
    let change = async |nth: i32| {
        let edits = json!([{"find": format!("old {nth};"), "replace": format!("new {nth};")}]);
        user.tool(&thread, "edit_artifact", json!({"artifact_id": id, "edits": edits})).await;
        user.tool(&thread, "update_brief", json!({"add_todos": [format!("Do {nth}")]})).await;
    };
    join_all((0..12).map(change)).await;
    assert_eq!(user.get(&format!("/artifacts/{id}")).await.ok()["payload"]["content"], lines.replace("old", "new"));
    assert_eq!(user.get(&thread).await.ok()["brief"]["todos"].as_array().unwrap().len(), 12);
}

#[tokio::test]
async fn a_dataset_its_chat_or_its_account_is_deleted_while_it_is_read_again() {
    let app = TestApp::start().await;
    let _admin = app.user().await;
    for what in ["dataset", "chat", "account"] {
        let user = app.user().await;
        let thread = user.thread().await;
        let dataset = format!("/datasets/{}", user.upload(&thread, "sales.csv", SALES).await.ok()["id"]);
        let path = match what {
            "dataset" => format!("{thread}{dataset}"),
            "chat" => thread.clone(),
            _ => "/account".into(),
        };
        let cells = holding(&app, "LOCK dataset_chunks IN SHARE MODE").await;
        let delete = async {
            until_waiting(&app, 1).await;
            let release = async {
                until_waiting(&app, 2).await;
                drop(cells);
            };
            tokio::join!(user.send(Method::DELETE, &path, json!({"password": PASSWORD})), release).0
        };
        let (read, deleted) = tokio::join!(user.send(Method::PUT, &dataset, json!({"header_row": 0})), delete);
        deleted.ok();
        assert!([200, 404].contains(&read.status), "{what}: {read:?}");
        let left = sqlx::query_scalar("SELECT (SELECT count(*) FROM dataset_cells) + (SELECT count(*) FROM files)");
        assert_eq!(left.fetch_one(&mut app.database().await).await.ok(), Some(0_i64), "{what}");
    }
    assert!(!app.log().contains("deadlock"));
}

#[tokio::test]
async fn a_client_that_reads_nothing_is_dropped() {
    let (app, user, thread) = chat_with(&[("TANDEM_CLIENT_TIMEOUT", "2")]).await;
    let artifact = user.artifact(&thread, "large", "Large", json!(" ".repeat(3 << 20))).await;
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4_096).unwrap();
    let mut socket = socket.connect(app.url.trim_start_matches("http://").parse().unwrap()).await.unwrap();
    let request =
        format!("GET /api/app{artifact} HTTP/1.1\r\nHost: localhost\r\nCookie: {}\r\n\r\n", user.cookie.unwrap());
    socket.write_all(request.repeat(8).as_bytes()).await.unwrap();
    tokio::time::timeout(Duration::from_secs(30), socket.ready(tokio::io::Interest::ERROR))
        .await
        .expect("it is reset")
        .unwrap();
    let mut received = Vec::new();
    let _ = socket.read_to_end(&mut received).await;
    assert!(received.len() < 3 << 20);
}
