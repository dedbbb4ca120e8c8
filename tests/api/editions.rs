//! Refresh and corrections: which file a chart follows, and where a correction holds.

use reqwest::Method;
use serde_json::{Value, json};

use crate::archives::path;
use crate::harness::{Answer, Client, call, chat};

/// Gives its path.
async fn chart(user: &Client, thread: &str, dataset: &Value, column: &str) -> String {
    let query = json!({"dataset_id": dataset["id"], "aggregates": [{"fn": "sum", "column": column, "as": "n"}]});
    let made = user.tool(thread, "chart_generator", json!({"chart_type": "bar", "title": "Sum", "query": query})).await;
    format!("/artifacts/{}", made["artifact_id"].as_i64().unwrap_or_else(|| panic!("{made}")))
}

async fn refresh(user: &Client, chart: &str, body: Value) -> Answer {
    user.post(&format!("{chart}/refresh"), body).await
}

async fn refreshed_sum(user: &Client, chart: &str, body: Value) -> Value {
    refresh(user, chart, body).await.ok()["payload"]["data"][0]["value"].clone()
}

/// What the page's Refresh is told.
async fn ask(user: &Client, chart: &str) -> Value {
    let id: i64 = chart.trim_start_matches("/artifacts/").parse().unwrap();
    user.server_fn("refresh_artifact", json!({"artifact": id})).await.ok()
}

async fn correct(user: &Client, dataset: &Value, reading: Value) -> Value {
    user.send(Method::PUT, &format!("/datasets/{}", dataset["id"]), reading).await.ok()
}

async fn listed(user: &Client, thread: &str) -> Value {
    user.get(&format!("{thread}/datasets")).await.ok()["datasets"].clone()
}

#[tokio::test]
async fn corrections_carry_over_to_the_next_edition_unless_it_proves_them_wrong() {
    let (_app, user, thread) = chat().await;
    let first = user.upload(&thread, "sales.csv", "k,n\na,1.200\n").await.ok();
    let early = user.upload(&thread, "sales.csv", "k,n\na,1.200\nb,2.000\n").await.ok();
    correct(&user, &first, json!({"formats": {"n": "number_comma"}})).await;
    let sums = chart(&user, &thread, &first, "n").await;
    assert_eq!(refreshed_sum(&user, &sums, json!({})).await, 3200, "one that was uploaded before the correction");
    assert_eq!(user.get(&format!("/datasets/{}", early["id"])).await.ok()["warnings"], json!([]));

    let next = user.upload(&thread, "sales.csv", "k,n\na,1.200\nb,4.000\n").await.ok();
    assert_eq!((&next["columns"][1]["format"], &next["warnings"]), (&json!("number_comma"), &json!([])));
    assert_eq!(refreshed_sum(&user, &sums, json!({})).await, 5200);

    for dataset in listed(&user, &thread).await.as_array().unwrap() {
        user.send(Method::DELETE, &format!("{thread}/datasets/{}", dataset["id"]), json!({})).await.ok();
    }
    refresh(&user, &sums, json!({})).await.refused(404, "Upload it again");
    user.upload(&thread, "sales.csv", "k,n\na,7.000\n").await.ok();
    assert_eq!(refreshed_sum(&user, &sums, json!({})).await, 7000, "once the corrected ones are gone");

    user.upload(&thread, "sales.csv", "k,n\na,1.200\nb,0.5\n").await.ok();
    assert_eq!(refreshed_sum(&user, &sums, json!({})).await, 1.7);
}

#[tokio::test]
async fn a_header_row_carries_over_only_where_it_finds_the_same_columns() {
    let (_app, user, thread) = chat().await;
    let first = user.upload(&thread, "a.csv", "x,y\nk,n\na,1\n").await.ok();
    correct(&user, &first, json!({"header_row": 2})).await;
    let sums = chart(&user, &thread, &first, "n").await;
    for (file, sum) in [("x,y\nk,n\na,2\n", 2), ("k,n\na,1\nb,2\n", 3)] {
        user.upload(&thread, "a.csv", file).await.ok();
        assert_eq!(refreshed_sum(&user, &sums, json!({})).await, sum);
    }
}

#[tokio::test]
async fn refresh_keeps_to_its_sheet_and_its_table() {
    let (_app, user, thread) = chat().await;
    let book = &include_bytes!("../fixtures/book.xlsx")[..];
    let staff = user.upload(&thread, "book.xlsx&sheet=Staff", book).await.ok();
    let column = staff["columns"][1]["name"].as_str().unwrap();
    let people = chart(&user, &thread, &staff, column).await;
    let next = user.upload(&thread, "book.xlsx", book).await.ok();
    let source = refresh(&user, &people, json!({})).await.ok()["payload"]["source"].clone();
    let opened = &listed(&user, &thread).await[0];
    assert_eq!([&source["dataset"], &source["dataset_id"]], [&json!("book.xlsx · Staff"), &opened["id"]]);
    assert_eq!(opened["upload_id"], next["id"]);
    assert_eq!(ask(&user, &people).await, json!({"Same": "book.xlsx · Staff"}));

    let file = |first: &str, second: &str| format!("{first}\nk,n\na,1\nb,2\n\n{second}\nk,n\na,30\nb,40\n");
    let costs = user.upload(&thread, "year.csv&table=Costs", file("Sales", "Costs")).await.ok();
    let sums = chart(&user, &thread, &costs, "n").await;
    user.upload(&thread, "year.csv", file("Costs", "Sales")).await.ok();
    assert_eq!(refreshed_sum(&user, &sums, json!({})).await, 3);
    user.upload(&thread, "year.csv", file("Sales", "Staff")).await.ok();
    refresh(&user, &sums, json!({})).await.refused(409, "dataset_id");
    assert!(ask(&user, &sums).await["Asks"]["why"].as_str().unwrap().contains("lacks the sheet or table"));
}

#[tokio::test]
async fn a_file_of_another_name_is_used_only_when_it_is_picked() {
    for [own, other] in [["revenue.csv", "costs.csv"], ["Pasted%20data"; 2]] {
        let (_app, user, thread) = chat().await;
        let revenue = user.upload(&thread, own, "k,n\na,1\n").await.ok();
        let sums = chart(&user, &thread, &revenue, "n").await;
        user.upload(&thread, "staff.csv", "k,people\na,9\n").await.ok();
        assert_eq!(ask(&user, &sums).await, json!({"Same": revenue["name"]}));

        let costs = user.upload(&thread, other, "k,n\na,2\n").await.ok();
        assert_eq!(refresh(&user, &sums, json!({})).await.ok()["version"], 1);
        let keep = format!("Keep {}", revenue["name"].as_str().unwrap());
        assert_eq!(
            ask(&user, &sums).await["Asks"]["choices"],
            json!([[costs["id"], costs["name"]], [revenue["id"], keep]])
        );

        let foreign = user.upload(&user.thread().await, own, "k,n\na,5\n").await.ok();
        refresh(&user, &sums, json!({"dataset_id": foreign["id"]})).await.refused(404, "dataset");
        assert_eq!(refreshed_sum(&user, &sums, json!({"dataset_id": costs["id"]})).await, 2);
    }
}

#[tokio::test]
async fn a_correction_stays_in_its_branch_and_cells_are_stored_once_until_then() {
    let (app, user, thread) = chat().await;
    let stored = async || -> i64 {
        sqlx::query_scalar("SELECT count(*) FROM dataset_cells").fetch_one(&mut app.database().await).await.unwrap()
    };
    let original = user.upload(&thread, "a.csv", "k,n\na,1.200\n").await.ok();
    let sums = chart(&user, &thread, &original, "n").await;
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 0})).await.ok());
    let (copy, copied_chart) = (&listed(&user, &branch).await[0], &user.artifacts(&branch).await[0]);
    let copied_chart = format!("/artifacts/{}", copied_chart["id"]);
    assert_eq!((refresh(&user, &copied_chart, json!({})).await.ok()["version"].clone(), stored().await), (json!(1), 1));

    correct(&user, copy, json!({"formats": {"n": "number_comma"}})).await;
    assert_eq!((listed(&user, &thread).await, stored().await), (json!([original]), 2));
    assert_eq!(refreshed_sum(&user, &sums, json!({})).await, 1.2);
    assert_eq!(refreshed_sum(&user, &copied_chart, json!({})).await, 1200);
    let by_old_id = user.tool(&branch, "query_dataset", json!({"dataset_id": original["id"]})).await;
    assert_eq!(by_old_id["data"]["rows"], json!([["a", 1200]]));

    let imported = path(&user.import(user.download(&format!("{branch}/export?format=archive")).await.1).await.ok());
    user.upload(&imported, "a.csv", "k,n\na,2.500\n").await.ok();
    let imported_chart = format!("/artifacts/{}", user.artifacts(&imported).await[0]["id"]);
    assert_eq!(refreshed_sum(&user, &imported_chart, json!({})).await, 2500);
    for thread in [thread, branch, imported] {
        user.send(Method::DELETE, &thread, json!({})).await.ok();
    }
    assert_eq!(stored().await, 0);
}

#[tokio::test]
async fn a_correction_reaches_the_chart_of_a_hidden_take_when_that_is_shown() {
    let (app, user, thread) = chat().await;
    let dataset = user.upload(&thread, "a.csv", "k,n\na,1.200\n").await.ok();
    let chart = json!({"chart_type": "bar", "title": "Sum", "query": {"sql": "SELECT k, n FROM a"}});
    app.model.reply([crate::harness::call("chart_generator", chart)]);
    user.turn(&thread, "Chart it").await;
    let shown = async || user.get("/artifacts/1").await.ok()["payload"]["data"][0]["n"].clone();
    assert_eq!(shown().await, 1.2);
    user.retake(&thread, 1, None).await;
    correct(&user, &dataset, json!({"formats": {"n": "number_comma"}})).await;
    assert!(user.artifacts(&thread).await.is_empty());
    user.switch(&thread, 1, 1).await.ok();
    assert_eq!(shown().await, 1200);
}

#[tokio::test]
async fn a_chart_that_a_branch_or_a_restore_brings_back_follows_the_corrections_that_it_missed() {
    let (app, user, thread) = chat().await;
    let dataset = user.upload(&thread, "a.csv", "k,n\na,1.200\n").await.ok();
    let chart = json!({"chart_type": "bar", "title": "Sum", "query": {"sql": "SELECT k, n FROM a"}});
    let embed = call("update_document", json!({"content": "![Sum](artifact:2)"}));
    app.model.reply([call("chart_generator", chart.clone())]);
    user.turn(&thread, "Chart it").await;
    app.model.reply([call("chart_generator", chart), embed]);
    user.turn(&thread, "And another").await;
    user.retake(&thread, 2, None).await;
    correct(&user, &dataset, json!({"formats": {"n": "number_comma"}})).await;

    user.post(&format!("{thread}/document/restore"), json!({"revision": 1})).await.ok();
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok());
    for id in [&json!(2), &user.artifacts(&branch).await[0]["id"]] {
        assert_eq!(user.get(&format!("/artifacts/{id}")).await.ok()["payload"]["data"][0]["n"], 1200);
    }
}
