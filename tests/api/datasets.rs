//! Uploading, reading again, querying and sharing datasets.

use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::harness::{Client, call, chat};

async fn rows(user: &Client, dataset: &Value, window: &str) -> Value {
    user.get(&format!("/datasets/{}/rows?{window}", dataset["id"])).await.ok()["rows"].clone()
}

fn types(dataset: &Value) -> Vec<&str> {
    dataset["columns"].as_array().unwrap().iter().map(|column| column["type"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn rows_come_back_typed_from_any_offset() {
    let (_app, user, thread) = chat().await;
    let file: String = (0..25_000).map(|n| format!("{n:06},{n}.5,2026-03-04,{},\n", n % 2 == 0)).collect();
    let dataset = user.upload(&thread, "a.csv", format!("id,n,day,even,note\n{file}")).await.ok();
    assert_eq!((&dataset["row_count"], &dataset["warnings"]), (&json!(25_000), &json!([])));
    assert_eq!(types(&dataset), ["text", "number", "date", "boolean", "text"]);
    assert_eq!(
        rows(&user, &dataset, "offset=9999&limit=2").await,
        json!([["009999", 9999.5, "2026-03-04", false, null], ["010000", 10_000.5, "2026-03-04", true, null]])
    );
    for (window, count) in
        [("", 100), ("offset=24990", 10), ("offset=99999", 0), ("limit=0", 0), ("limit=99999999", 25_000)]
    {
        assert_eq!(rows(&user, &dataset, window).await.as_array().unwrap().len(), count, "{window}");
    }
}

#[tokio::test]
async fn a_reading_can_be_corrected_and_a_bad_one_changes_nothing() {
    let (_app, user, thread) = chat().await;
    let dataset = user.upload(&thread, "a.csv", "day\n03/04/2026\n").await.ok();
    assert_eq!(dataset["columns"][0]["or_format"], "date_day_first");
    let path = format!("/datasets/{}", dataset["id"]);
    let settled = user.send(Method::PUT, &path, json!({"formats": {"day": "date_day_first"}})).await.ok();
    assert_eq!(settled["warnings"], json!([]));
    user.send(Method::PUT, &path, json!({"header_row": 9})).await.refused(422, "Row 9");
    user.send(Method::PUT, &path, json!({"separator": "\n"})).await.ok();
    user.send(Method::PUT, &path, settled["chosen"].clone()).await.ok();
    assert_eq!(rows(&user, &dataset, "").await, json!([["2026-04-03"]]));
}

#[tokio::test]
async fn a_workbook_offers_its_sheets() {
    let (_app, user, thread) = chat().await;
    let first = user.upload(&thread, "book.xlsx", &include_bytes!("../fixtures/book.xlsx")[..]).await.ok();
    assert_eq!(first["sheets"], json!(["Sales", "Staff"]));
    assert_eq!(rows(&user, &first, "").await, json!([["2026-03-04", 1200.5, "00123"], ["2026-03-05", -12, "00124"]]));
    let sheet = json!({"thread": thread.trim_start_matches("/threads/"), "dataset": first["id"], "sheet": "Staff"});
    assert_eq!(rows(&user, &user.server_fn("add_sheet", sheet).await.ok(), "").await, json!([["North", 4]]));
}

#[tokio::test]
async fn a_refused_file_leaves_nothing_and_a_huge_one_is_not_waited_for() {
    let (app, user, thread) = chat().await;
    user.upload(&thread, "a.csv", "a,b\n1,\"2\n").await.refused(422, "never closed");
    let stored: i64 =
        sqlx::query_scalar("SELECT count(*) FROM file_parts").fetch_one(&mut app.database().await).await.unwrap();
    assert_eq!(stored, 0);

    let host = app.url.trim_start_matches("http://");
    let (mut socket, mut answer) = (tokio::net::TcpStream::connect(host).await.unwrap(), String::new());
    let cookie = user.cookie.unwrap();
    let head = format!(
        "POST /api/app{thread}/datasets HTTP/1.1\r\nHost: {host}\r\nCookie: {cookie}\r\nContent-Length: 200000000\r\nConnection: close\r\n\r\n"
    );
    socket.write_all(head.as_bytes()).await.unwrap();
    socket.read_to_string(&mut answer).await.unwrap();
    assert!(answer.starts_with("HTTP/1.1 413") && answer.contains("100 MB"), "{answer}");
}

#[tokio::test]
async fn the_model_gets_the_schema_a_sample_and_a_capped_result() {
    let (app, user, thread) = chat().await;
    let file: String = (0..500).map(|n| format!("item{n}x,{n}\n")).collect();
    let id = user.upload(&thread, "stock.csv", format!("Item,</dataset>\n{file}")).await.ok()["id"].clone();
    app.model
        .reply([call("chart_generator", json!({"chart_type": "line", "title": "All", "query": {"dataset_id": id}}))]);
    user.turn(&thread, "Chart it").await;
    let prompt = app.model.last_prompt();
    assert!(prompt.contains("500 data points") && prompt.contains("item2x") && !prompt.contains("item3x"), "{prompt}");
    assert_eq!(prompt.matches("</dataset>").count(), 1);

    app.model.reply([call("query_dataset", json!({"dataset_id": id}))]);
    user.turn(&thread, "List it").await;
    let prompt = app.model.last_prompt();
    assert!(
        prompt.contains("Only the first 50") && prompt.contains("item49x") && !prompt.contains("item50x"),
        "{prompt}"
    );
    assert_eq!(
        user.tool(&thread, "query_dataset", json!({"dataset_id": id})).await["data"]["rows"][499],
        json!(["item499x", 499])
    );
    let elsewhere = user.tool(&user.thread().await, "query_dataset", json!({"dataset_id": id})).await;
    assert_eq!(elsewhere["success"], false);
}

#[tokio::test]
async fn a_branch_shares_a_dataset_until_the_last_holder_lets_go() {
    let (_app, user, thread) = chat().await;
    let dataset = user.upload(&thread, "a.csv", "k,n\na,1\n").await.ok();
    let branch = user.post(&format!("{thread}/branch"), json!({"turn_index": 0})).await.ok();
    let branch = format!("/threads/{}", branch["id"].as_str().unwrap());
    user.send(Method::DELETE, &thread, json!({})).await.ok();
    assert_eq!(
        user.tool(&branch, "query_dataset", json!({"dataset_id": dataset["id"]})).await["data"]["rows"],
        json!([["a", 1]])
    );
    user.send(Method::DELETE, &format!("{branch}/datasets/{}", dataset["id"]), json!({})).await.ok();
    user.get(&format!("/datasets/{}", dataset["id"])).await.refused(404, "dataset");
}
