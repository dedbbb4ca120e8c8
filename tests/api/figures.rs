//! Charts and tables from a query: their source, refreshing, downloads and embeds.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Client, chat};

const SALES: &str = "Region,Revenue\nNorth,1\n=1+1,-2\nNorth,3\n";

async fn chart(user: &Client, thread: &str) -> Value {
    let query =
        json!({"dataset_id": "sales.csv", "group_by": ["Region"], "aggregates": [{"fn": "sum", "column": "Revenue"}]});
    user.tool(thread, "chart_generator", json!({"chart_type": "bar", "title": "Sales", "query": query})).await
}

#[tokio::test]
async fn a_chart_keeps_its_source_and_follows_a_newer_file_when_refreshed() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let made = chart(&user, &thread).await;
    assert_eq!(made["summary"], "Created a bar chart titled 'Sales' with 2 data points.");
    assert_eq!(made["data"]["source"], "from sales.csv: sum of Revenue by Region");
    let path = format!("/artifacts/{}", made["artifact_id"]);
    let refresh = async || user.post(&format!("{path}/refresh"), json!({})).await;
    assert_eq!(refresh().await.ok()["version"], 1);

    user.upload(&thread, "sales.csv", format!("{SALES}North,10\n")).await.ok();
    user.upload(&thread, "staff.csv", "Region,People\nNorth,1\n").await.ok();
    let refreshed = refresh().await.ok();
    assert_eq!([&refreshed["version"], &refreshed["payload"]["data"][0]["sum of Revenue"]], [2, 14]);
    assert_eq!(user.get(&format!("{path}?version=1")).await.ok()["payload"]["data"][0]["sum of Revenue"], 4);

    user.upload(&thread, "sales.csv", "Region,Revenues\nNorth,1\n").await.ok();
    refresh().await.refused(422, "nearest are \"Revenues\"");

    let mut claimed = refreshed["payload"].clone();
    claimed["chart_type"] = json!("bar");
    assert_eq!(user.tool(&thread, "chart_generator", claimed).await["artifact"]["payload"].get("source"), None);
}

#[tokio::test]
async fn downloads_are_pictures_and_spreadsheets_in_which_text_stays_text() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let download = format!("/artifacts/{}/download?format=", chart(&user, &thread).await["artifact_id"]);
    assert_eq!(user.get(&format!("{download}csv")).await.text, "Name,sum of Revenue\nNorth,4\n'=1+1,-2\n");
    let png = user.request(Method::GET, &format!("{download}png")).send().await.unwrap().bytes().await.unwrap();
    assert_eq!((&png[1..4], &png[16..20]), (&b"PNG"[..], &1520_u32.to_be_bytes()[..]));

    let table =
        user.artifact(&thread, "table", "T", json!({"columns": ["@a", "é"], "rows": [["+49 30", "x,\"y\""]]})).await;
    let csv = user.request(Method::GET, &format!("{table}/download")).send().await.unwrap().bytes().await.unwrap();
    assert_eq!(csv, "\u{feff}'@a,é\n'+49 30,\"x,\"\"y\"\"\"\n");
}

#[tokio::test]
async fn embeds_draw_this_chats_figures_and_follow_a_branch() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let id = chart(&user, &thread).await["artifact_id"].clone();
    let table = user.tool(&thread, "query_dataset", json!({"save_as_table": "All"})).await["artifact_id"].clone();
    user.tool(
        &thread,
        "chart_generator",
        json!({"chart_type": "pie", "title": "Later", "data": {"a": 1}, "artifact_id": id}),
    )
    .await;
    let render = async |thread: &str, content: String| {
        let arguments = json!({"thread": thread.trim_start_matches("/threads/"), "content": content});
        user.server_fn("render_document", arguments).await.ok().as_str().unwrap().to_owned()
    };
    assert!(render(&thread, format!("![a](artifact:{id})")).await.contains("Chart: Later"));
    assert!(render(&thread, format!("![a](artifact:{id}@1)")).await.contains("Chart: Sales"));
    assert!(render(&thread, format!("![<i>](artifact:{table})")).await.contains("<td>=1+1</td>"));
    assert!(
        !render(&thread, format!("`![a](artifact:{id})` <span data-embed=\"{id}\">a</span>")).await.contains("<figure")
    );
    assert!(render(&user.thread().await, format!("![a](artifact:{id})")).await.contains("This chat has no artifact"));

    user.save(&thread, &format!("![a](artifact:{id}@1)"), 0).await.ok();
    let branch = user.post(&format!("{thread}/branch"), json!({"turn_index": 0})).await.ok();
    let branch = format!("/threads/{}", branch["id"].as_str().unwrap());
    let copy = user.artifacts(&branch).await.into_iter().find(|copy| copy["artifact_type"] == "pie_chart").unwrap();
    assert_eq!(user.document(&branch).await["content"], format!("![a](artifact:{}@1)", copy["id"]));
    user.send(Method::DELETE, &thread, json!({})).await.ok();
    assert!(render(&branch, format!("![as it was before the fork](artifact:{id}@1)")).await.contains("Chart: Sales"));
}

#[tokio::test]
async fn every_export_has_the_series_that_are_shown_and_the_notes_under_them() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", "Region,Tea,Secret,Cups\nNorth,1,777,3\nSouth,2,888,4\nTotal,3,1665,7\n")
        .await
        .ok();
    let chart =
        json!({"chart_type": "bar", "title": "Sales", "omitted": ["Secret"], "query": {"dataset_id": "sales.csv"}});
    let made = user.tool(&thread, "chart_generator", chart).await;
    assert_eq!(made["data"]["notes"], json!(["Left out 1 total row, so that nothing counts twice: row 4."]));
    let download = format!("/artifacts/{}/download?format=", made["artifact_id"]);
    assert_eq!(user.get(&format!("{download}csv")).await.text, "Name,Tea,Cups\nNorth,1,3\nSouth,2,4\n");
    assert_eq!(user.get(&format!("{download}csv&hidden=0")).await.text, "Name,Cups\nNorth,3\nSouth,4\n");
    let picture = user.get(&format!("{download}svg&hidden=0")).await.text;
    assert!(picture.contains("Cups") && !picture.contains("Tea") && !picture.contains("Secret"));

    user.save(&thread, &format!("![Sales](artifact:{})", made["artifact_id"]), 0).await.ok();
    for format in ["md", "html"] {
        let text = user.get(&format!("{thread}/export?format={format}")).await.text;
        let text = text.split("data:image/png").next().unwrap().rsplit("</style>").next().unwrap();
        assert!(text.contains("Cups") && text.contains("Left out 1 total row") && !text.contains("Secret"), "{format}");
    }
}

#[tokio::test]
async fn a_table_made_by_hand_has_its_title_and_the_ticked_series() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", "Region,Tea,Cups\nNorth,1,3\n").await.ok();
    let look = json!({"kind": "Bar", "title": "Tea by region", "x_axis_title": "", "y_axis_title": "", "stacked": false, "horizontal": false, "omitted": ["Cups"]});
    let arguments = json!({"thread": thread.trim_start_matches("/threads/"), "query": {}, "look": look});
    let path = format!("/artifacts/{}", user.server_fn("save_table", arguments).await.ok());
    user.upload(&thread, "sales.csv", "Region,Tea,Cups\nNorth,2,3\n").await.ok();
    let table = user.post(&format!("{path}/refresh"), json!({})).await.ok();
    assert_eq!((&table["title"], &table["payload"]["rows"]), (&json!("Tea by region"), &json!([["North", 2]])));
}

#[tokio::test]
async fn a_chart_that_is_only_restyled_keeps_its_query_and_one_that_loses_it_says_so() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let made = chart(&user, &thread).await;
    let change = async |mut arguments: Value| {
        arguments["artifact_id"] = made["artifact_id"].clone();
        user.tool(&thread, "chart_generator", arguments).await
    };
    change(json!({"unit": "£", "horizontal": true})).await;
    let retitled = change(json!({"chart_type": "bar", "title": "Takings", "horizontal": false, "data": []})).await;
    let mut wanted = made["artifact"]["payload"].clone();
    (wanted["title"], wanted["unit"]) = (json!("Takings"), json!("£"));
    assert_eq!(retitled["artifact"]["payload"], wanted);
    assert_eq!(change(json!({"chart_type": "histogram"})).await["success"], false);
    let typed = change(json!({"chart_type": "bar", "title": "Takings", "data": {"North": 4}})).await;
    assert!(typed["summary"].as_str().unwrap().ends_with("Refresh no longer changes it."), "{typed}");
}
