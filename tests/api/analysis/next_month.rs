//! A report that is made again from next month's files, as people really name and change them.

use serde_json::{Value, json};

use super::{ask, refresh, save};
use crate::harness::{Client, chat};

async fn add_month(user: &Client, thread: &str, name: &str, revenue: u32) {
    user.upload(thread, name, format!("Shop,Revenue\nQuay,{revenue}\n")).await.ok();
}

async fn refresh_all(user: &Client, thread: &str, moves_on: Option<bool>) -> Value {
    user.server_fn("refresh_all", json!({"thread": thread.trim_start_matches("/threads/"), "moves_on": moves_on}))
        .await
        .ok()
}

async fn stored(user: &Client, table: i64) -> Value {
    user.get(&format!("/artifacts/{table}")).await.ok()
}

async fn figure(user: &Client, table: i64) -> Value {
    stored(user, table).await["payload"]["rows"][0][0].clone()
}

async fn concerns(user: &Client, thread: &str) -> Vec<String> {
    let shared = json!({"Document": thread.trim_start_matches("/threads/")});
    let listed = user.server_fn("list_concerns", json!({"shared": shared})).await.ok();
    listed.as_array().unwrap().iter().map(|concern| concern["text"].as_str().unwrap().into()).collect()
}

fn rise(now: &str, before: &str) -> String {
    format!("SELECT (SELECT sum({now}.Revenue) FROM {now}) - (SELECT sum(Revenue) FROM {before}) AS n")
}

#[tokio::test]
async fn dated_files_move_on_together_once_the_user_says_so() {
    let (_app, user, thread) = chat().await;
    add_month(&user, &thread, "sales-2026-11.csv", 20).await;
    add_month(&user, &thread, "sales-2026-10.csv", 10).await;
    let change = save(&user, &thread, &rise("sales_2026_11", "sales_2026_10")).await;
    let last_month = save(&user, &thread, "SELECT sum(Revenue) AS n FROM sales_2026_10").await;
    user.save(&thread, &format!("Up [10](artifact:{change}?column=n)."), 0).await.ok();
    assert_eq!(refresh_all(&user, &thread, None).await, json!({"lines": ["0 refreshed, 2 up to date."], "offers": []}));
    assert!(concerns(&user, &thread).await.is_empty());

    add_month(&user, &thread, "sales-2026-12.csv", 70).await;
    assert_eq!(refresh(&user, change).await, json!([[10]]), "a script gets no file of another name");
    assert_eq!(concerns(&user, &thread).await, ["“Kept” is behind the newer sales-2026-12.csv"]);
    let offers = ["sales-2026-11.csv in place of sales-2026-10.csv", "sales-2026-12.csv in place of sales-2026-11.csv"];
    assert_eq!(refresh_all(&user, &thread, None).await["offers"], json!(offers));
    assert_eq!(figure(&user, change).await, 10);

    assert_eq!(refresh_all(&user, &thread, Some(true)).await["lines"], json!(["2 refreshed, 0 up to date."]));
    assert_eq!([figure(&user, change).await, figure(&user, last_month).await], [50, 20]);
    assert_eq!(
        stored(&user, change).await["payload"]["source"]["query"]["sql"],
        rise("sales_2026_12", "sales_2026_11")
    );
    assert_eq!(refresh_all(&user, &thread, None).await["offers"], json!([]));

    add_month(&user, &thread, "sales-2026-12.csv", 71).await;
    assert_eq!(refresh(&user, change).await, json!([[51]]), "a corrected December is no new month");
    add_month(&user, &thread, "sales-2027-01.csv", 100).await;
    refresh_all(&user, &thread, Some(false)).await;
    assert_eq!(
        (figure(&user, change).await, &refresh_all(&user, &thread, None).await["offers"]),
        (json!(51), &json!([]))
    );
    add_month(&user, &thread, "sales-2027-02.csv", 5).await;
    add_month(&user, &thread, "sales-2027-02 (1).csv", 300).await;
    refresh_all(&user, &thread, Some(true)).await;
    assert_eq!(figure(&user, change).await, 200, "it catches up, and a second download is no further month");
}

#[tokio::test]
async fn a_comparison_of_editions_is_behind_until_it_moves_on() {
    let (_app, user, thread) = chat().await;
    for revenue in [10, 20] {
        add_month(&user, &thread, "sales.csv", revenue).await;
    }
    let change = save(&user, &thread, &rise("sales", "sales_v1")).await;
    let last_month = save(&user, &thread, "SELECT sum(Revenue) AS n FROM sales_v1").await;
    assert_eq!(refresh(&user, last_month).await, json!([[10]]));
    user.save(&thread, &format!("Up [10](artifact:{change}?column=n)."), 0).await.ok();

    add_month(&user, &thread, "sales.csv", 70).await;
    assert_eq!(concerns(&user, &thread).await, ["“Kept” is behind the newer sales.csv"]);
    user.post(&format!("/artifacts/{change}/refresh"), json!({})).await.refused(422, "earlier editions");
    assert_eq!(refresh_all(&user, &thread, None).await["offers"][0], "Upload 2 of sales.csv in place of upload 1");
    refresh_all(&user, &thread, Some(true)).await;
    assert_eq!([figure(&user, change).await, figure(&user, last_month).await], [50, 20]);
    assert_eq!(stored(&user, change).await["payload"]["source"]["query"]["sql"], rise("sales", "sales_v2"));
}

#[tokio::test]
async fn a_new_file_that_gives_no_sure_move_is_asked_about_and_never_passed_over() {
    let stacked = "SELECT sum(Revenue) AS n FROM (SELECT * FROM s_2026_01 UNION ALL SELECT * FROM s_2026_02 UNION ALL SELECT * FROM s_2026_03) year";
    let rows = "Shop,Revenue\nQuay,9\n";
    for (names, sql, (new, file)) in [
        (&["s_11", "s_12"][..], rise("s_12", "s_11"), ("s_01", rows)),
        (&["s-2025-11", "s-2026-11"], rise("s_2026_11", "s_2025_11"), ("s-2026-12", rows)),
        (&["s-2026-01", "s-2026-02", "s-2026-03"], stacked.into(), ("s-2026-04", rows)),
        (&["s-2026-10", "s-2026-11"], rise("s_2026_11", "s_2026_10"), ("s-2026-12", "Shop,Net revenue\nQuay,9\n")),
    ] {
        let (_app, user, thread) = chat().await;
        for name in names {
            add_month(&user, &thread, &format!("{name}.csv"), 1).await;
        }
        let table = save(&user, &thread, &sql).await;
        user.save(&thread, &format!("![Kept](artifact:{table})"), 0).await.ok();
        user.upload(&thread, &format!("{new}.csv"), file).await.ok();
        user.tool(&thread, "query_dataset", json!({"sql": sql, "artifact_id": table})).await;
        assert_eq!(concerns(&user, &thread).await, [format!("“Kept” may be behind the newer {new}.csv")]);
        let lines = refresh_all(&user, &thread, Some(true)).await["lines"].clone();
        assert!(
            lines[1].as_str().unwrap().starts_with(&format!("Kept was not refreshed. {new}.csv is new")),
            "{lines}"
        );

        let mut picked = Vec::new();
        while let Some(choices) = user
            .server_fn("refresh_artifact", json!({"artifact": table, "picked": picked}))
            .await
            .ok()["Asks"]["choices"]
            .as_array()
        {
            picked.push(choices.last().unwrap()[0].clone());
        }
        assert!(picked.len() == names.len() && concerns(&user, &thread).await.is_empty(), "Keep settles it: {new}");
    }
}

#[tokio::test]
async fn a_date_in_a_query_is_pointed_out_once_its_files_have_moved_on() {
    let (_app, user, thread) = chat().await;
    add_month(&user, &thread, "sales Nov.csv", 1).await;
    save(&user, &thread, "SELECT 'November' AS month, Revenue FROM sales_nov").await;
    add_month(&user, &thread, "sales Dec.csv", 2).await;
    let noted = "Kept: It reads other files now, and its query still says “November”.";
    assert_eq!(refresh_all(&user, &thread, Some(true)).await["lines"][1], noted);
    assert_eq!(refresh_all(&user, &thread, None).await["lines"], json!(["0 refreshed, 1 up to date."]));
}

#[tokio::test]
async fn a_column_that_had_percent_signs_in_its_file_is_not_scaled_again() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "growth.csv", "Shop,Growth\nQuay,1.5%\n").await.ok();
    let saving = json!({"sql": "SELECT * FROM growth", "save_as_table": "Growth", "formats": {"Growth": "12.3%"}});
    assert_eq!(
        user.tool(&thread, "query_dataset", saving).await["data"]["first_row_as_shown"],
        json!(["Quay", "1.5%"])
    );
}

#[tokio::test]
async fn a_month_that_was_removed_is_replaced_by_the_one_that_is_picked() {
    let (_app, user, thread) = chat().await;
    let upload = async |month: u32| {
        user.upload(&thread, &format!("m{month}.csv"), format!("Shop,Revenue\nQuay,{}\n", month * month)).await.ok()["id"].clone()
    };
    let (first, second) = (upload(1).await, upload(2).await);
    let change = save(&user, &thread, &rise("m2", "m1")).await;
    user.send(reqwest::Method::DELETE, &format!("{thread}/datasets/{first}"), json!({})).await.ok();
    upload(3).await;
    user.server_fn("refresh_artifact", json!({"artifact": change, "moves_on": true, "picked": [second]})).await.ok();
    assert_eq!(figure(&user, change).await, 5);
}

#[tokio::test]
async fn one_file_never_stands_for_two_tables() {
    let (_app, user, thread) = chat().await;
    add_month(&user, &thread, "north.csv", 1).await;
    add_month(&user, &thread, "south.csv", 2).await;
    let change = save(&user, &thread, &rise("north", "south")).await;
    let west = user.upload(&thread, "west.csv", "Shop,Revenue\nQuay,9\n").await.ok()["id"].clone();
    let answer = user.server_fn("refresh_artifact", json!({"artifact": change, "picked": [west, west]})).await;
    assert!(answer.text.contains("west.csv cannot stand for both north.csv and south.csv"), "{}", answer.text);
    assert_eq!(figure(&user, change).await, -1);
}

#[tokio::test]
async fn rows_that_a_join_drops_are_told_of_wherever_its_figure_is() {
    let (_app, user, thread) = chat().await;
    add_month(&user, &thread, "sales.csv", 10).await;
    user.upload(&thread, "shops.csv", "Shop,Region\nQuay,North\n").await.ok();
    let total = save(&user, &thread, "SELECT sum(Revenue) AS n FROM sales JOIN shops USING (Shop)").await;
    let content = format!("Sold [10](artifact:{total}?column=n).");
    user.save(&thread, &content, 0).await.ok();
    user.upload(&thread, "sales.csv", "Shop,Revenue\nQuay,10\nAirport,5\n").await.ok();

    let dropped = "The join drops 1 of the 2 rows of sales, for lack of a match in shops.";
    assert_eq!(refresh_all(&user, &thread, None).await["lines"][1], format!("Kept: {dropped}"));
    assert_eq!(concerns(&user, &thread).await, [format!("“Kept”: {dropped}")]);
    let drawn = json!({"thread": thread.trim_start_matches("/threads/"), "content": content});
    assert!(user.server_fn("render_document", drawn).await.text.contains(dropped));
}

#[tokio::test]
async fn files_are_stacked_by_the_names_of_their_columns() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "north.csv", "Shop,Units,Revenue\nQuay,1,100\n").await.ok();
    user.upload(&thread, "south.csv", "Revenue,Shop,Units\n200,Mill,2\n").await.ok();
    let both = ask(&user, &thread, "SELECT 'N' AS side, * FROM north UNION ALL SELECT 'S', * FROM south").await;
    assert_eq!(both["data"]["rows"], json!([["N", "Quay", 1, 100], ["S", "Mill", 2, 200]]));
    user.upload(&thread, "west.csv", "Shop,Revenue,Refunds\nDock,300,3\n").await.ok();
    let unlike = ask(&user, &thread, "SELECT * FROM north UNION ALL SELECT * FROM west").await;
    assert_eq!(unlike["data"]["notes"], json!(["The query puts “Refunds” under “Units”."]));
    let swapped = ask(&user, &thread, "SELECT * FROM north UNION ALL SELECT Shop, Revenue, Units FROM south").await;
    assert_eq!(swapped["data"]["rows"][1], json!(["Mill", 200, 2]));
    assert!(swapped["data"]["notes"].to_string().contains("“Revenue” under “Units”"), "{swapped}");
}

#[tokio::test]
async fn a_table_gets_its_next_version_from_the_model_and_keeps_its_formats() {
    let (_app, user, thread) = chat().await;
    add_month(&user, &thread, "sales.csv", 20_141).await;
    let sql = "SELECT Shop, Revenue, Revenue / 20000 AS Share FROM sales";
    let asking = async |arguments: Value| user.tool(&thread, "query_dataset", arguments).await;
    let formats = json!({"revenue": "€1,234", "Share": "12.3%"});
    let table = asking(json!({"sql": sql, "save_as_table": "Shops", "formats": formats})).await["artifact_id"]
        .as_i64()
        .unwrap();
    let refused = asking(json!({"sql": sql, "save_as_table": "Shops", "formats": {"Share": "percent"}})).await;
    assert!(refused["summary"].as_str().unwrap().contains("no format"), "{refused}");

    assert_eq!(asking(json!({"sql": sql.replace("20000", "10000"), "artifact_id": table})).await["artifact_id"], table);
    add_month(&user, &thread, "sales.csv", 30_141).await;
    refresh(&user, table).await;
    let last = stored(&user, table).await;
    assert_eq!((&last["title"], &last["version"]), (&json!("Shops"), &json!(3)));
    user.save(&thread, &format!("At [301%](artifact:{table}?column=Share).\n\n![Shops](artifact:{table})"), 0)
        .await
        .ok();
    assert!(concerns(&user, &thread).await.is_empty());
    let exported = String::from_utf8(user.download(&format!("{thread}/export?format=md")).await.1).unwrap();
    assert!(exported.contains("€30,141") && exported.contains("301.4%"), "{exported}");
}

#[tokio::test]
async fn a_column_that_is_renamed_or_absent_for_a_while_keeps_its_format() {
    let (_app, user, thread) = chat().await;
    add_month(&user, &thread, "sales.csv", 20_141).await;
    let asking = async |arguments: Value| user.tool(&thread, "query_dataset", arguments).await;
    let saving = json!({"sql": "SELECT * FROM sales", "save_as_table": "Shops", "formats": {"Revenue": "€#,##0.00"}});
    let table = asking(saving).await["artifact_id"].as_i64().unwrap();
    for sql in ["SELECT Shop FROM sales", "SELECT * FROM sales"] {
        asking(json!({"sql": sql, "artifact_id": table})).await;
    }
    let last = stored(&user, table).await;
    assert_eq!((&last["version"], &last["payload"]["formats"]), (&json!(3), &json!({"Revenue": "€1,234.00"})));

    asking(json!({"sql": "SELECT Shop, 7 AS Staff, Revenue AS Takings FROM sales", "artifact_id": table})).await;
    let formats = stored(&user, table).await["payload"]["formats"].take();
    assert_eq!((&formats["Takings"], &formats["Staff"]), (&json!("€1,234.00"), &Value::Null));
}

#[tokio::test]
async fn two_versions_of_a_table_or_a_chart_are_compared_by_their_rows() {
    let (_app, user, thread) = chat().await;
    add_month(&user, &thread, "sales.csv", 10).await;
    let sql = "SELECT 'All' AS Shops, sum(Revenue) AS n FROM sales";
    let chart = user
        .tool(&thread, "chart_generator", json!({"chart_type": "bar", "title": "Sold", "query": {"sql": sql}}))
        .await;
    let both = [save(&user, &thread, sql).await, chart["artifact_id"].as_i64().unwrap()];
    add_month(&user, &thread, "sales.csv", 70).await;
    for id in both {
        refresh(&user, id).await;
        let hunks = user.server_fn("diff_versions", json!({"artifact": id, "from": 1, "to": 2})).await.ok();
        let changed = hunks[0].as_array().unwrap().iter().filter(|line| line["old"] != line["new"]);
        assert_eq!(changed.map(|line| &line["text"]).take(2).collect::<Vec<_>>(), ["All | 10", "All | 70"]);
    }
}

#[tokio::test]
async fn a_series_that_is_not_drawn_is_compared_too() {
    let (_app, user, thread) = chat().await;
    let with = |costs| json!({"data": [{"name": "May", "Sales": 5, "Costs": costs}], "omitted": ["Costs"]});
    let chart = user.artifact(&thread, "bar_chart", "Sold", with(3)).await;
    let id = user.post(&format!("{chart}/versions"), json!({"payload": with(4)})).await.ok()["id"].clone();
    let hunks = user.server_fn("diff_versions", json!({"artifact": id, "from": 1, "to": 2})).await.text;
    assert!(hunks.contains("May | 3 | 5") && hunks.contains("May | 4 | 5"), "{hunks}");
}

#[tokio::test]
async fn thumbnails_have_the_present_figures() {
    let (_app, user, thread) = chat().await;
    add_month(&user, &thread, "sales.csv", 10).await;
    let total = save(&user, &thread, "SELECT sum(Revenue) AS n FROM sales").await;
    let content = format!("Sold [10](artifact:{total}?column=n) loaves.");
    user.save(&thread, &content, 0).await.ok();
    user.artifact(&thread, "markdown", "Summary", json!({"content": content})).await;
    add_month(&user, &thread, "sales.csv", 70).await;
    refresh(&user, total).await;
    for list in ["list_artifacts", "list_documents"] {
        let listed = user.server_fn(list, json!({"filter": {}, "sort": "recent", "thumbnails": true})).await.text;
        assert!(listed.contains("Sold 70 loaves."), "{listed}");
    }
}

#[tokio::test]
async fn a_heading_a_title_and_a_typed_figure_of_last_month_are_pointed_out() {
    let (_app, user, thread) = chat().await;
    add_month(&user, &thread, "sales-2026-11.csv", 32_524).await;
    let saving = json!({"query": "SELECT Shop, Revenue AS \"November\" FROM sales_2026_11", "save_as_table": "November by shop"});
    let table = user.tool(&thread, "query_dataset", saving).await["artifact_id"].clone();
    user.save(&thread, &format!("We took €32,524.\n\n![Shops](artifact:{table})"), 0).await.ok();
    assert_eq!(concerns(&user, &thread).await, [""; 0]);
    add_month(&user, &thread, "sales-2026-12.csv", 40_000).await;
    refresh_all(&user, &thread, Some(true)).await;
    assert_eq!(
        concerns(&user, &thread).await,
        [
            "“November by shop”: It reads other files now, and its query still says “November”.",
            "“November by shop”: Its title names another month than its files do.",
            "€32,524 is typed out, and is a figure from before its table changed",
        ]
    );
}

#[tokio::test]
async fn a_percent_that_the_query_has_scaled_is_not_scaled_again_until_the_query_drops_its_factor() {
    let (_app, user, thread) = chat().await;
    add_month(&user, &thread, "sales.csv", 994).await;
    let sql = "SELECT Shop, round((Revenue - 1000) / 1000 * 100, 1) AS \"Growth %\" FROM sales";
    let saving = json!({"query": {"sql": sql}, "save_as_table": "Growth", "formats": {"Growth %": "12.3%"}});
    let first = user.tool(&thread, "query_dataset", saving).await;
    let fractions = json!({"sql": sql.replace(" * 100, 1", ", 3"), "artifact_id": first["artifact_id"]});
    for saved in [first, user.tool(&thread, "query_dataset", fractions).await] {
        assert_eq!(saved["data"]["first_row_as_shown"], json!(["Quay", "−0.6%"]), "{saved}");
    }
}

#[tokio::test]
async fn another_table_never_stands_in_for_a_missing_one() {
    let (_app, user, thread) = chat().await;
    let file = |one, other| format!("{one}\nk,n\na,1\nb,2\n\n{other}\nk,n\na,30\nb,40\n");
    user.upload(&thread, "s-2026-11.csv", file("Costs November", "Sales November")).await.ok();
    save(&user, &thread, "SELECT sum(n) AS n FROM s_2026_11_costs_november").await;
    user.upload(&thread, "s-2026-12.csv", file("Sales December", "Costs December")).await.ok();
    let lines = refresh_all(&user, &thread, Some(true)).await["lines"].clone();
    assert!(lines.to_string().contains("Kept was not refreshed"), "{lines}");
}

#[tokio::test]
async fn what_stays_behind_in_last_quarter_is_pointed_out() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "sales Q3 2026.csv", "Day,n\n2026-07-14,5\n").await.ok();
    let mut text = String::new();
    for (title, numbers) in [
        ("Sales, Q3", json!({"sql": "SELECT 'All', sum(n) FROM sales_q3_2026"})),
        ("Typed", json!({"data": {"All": 5}})),
    ] {
        let mut arguments = numbers;
        (arguments["chart_type"], arguments["title"]) = (json!("bar"), json!(title));
        text += &format!("![](artifact:{})\n\n", user.tool(&thread, "chart_generator", arguments).await["artifact_id"]);
    }
    save(&user, &thread, "SELECT n FROM sales_q3_2026 WHERE Day < '2026-10-01'").await;
    user.save(&thread, &text, 0).await.ok();
    assert_eq!(concerns(&user, &thread).await, [""; 0]);

    user.upload(&thread, "sales Q4 2026.csv", "Day,n\n2026-10-14,7\n").await.ok();
    let lines = refresh_all(&user, &thread, Some(true)).await["lines"].clone();
    assert_eq!(lines[0], "1 refreshed, 0 up to date, 1 not refreshed.");
    assert!(lines[1].as_str().unwrap().contains("No rows match the query. It says “2026-10-01”"), "{lines}");
    assert_eq!(
        concerns(&user, &thread).await,
        [
            "“Sales, Q3”: Its title names another quarter than its files do.",
            "“Typed” has typed numbers, which do not follow newer files"
        ]
    );
}
