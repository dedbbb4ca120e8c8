//! Branches, and the history that they share.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Client, TestApp, call, chat, text};

/// Three turns, each with a revision of the document, an objective and a version of one chart.
/// The second also has a diagram in its reply, and a hand edit after it.
async fn three_turns(app: &TestApp, user: &Client, thread: &str) {
    for turn in 1..=3 {
        let chart = json!({"chart_type": "bar", "title": format!("Chart {turn}"), "data": {"a": turn}, "artifact_id": (turn > 1).then_some(1)});
        let document = call("update_document", json!({"content": format!("Draft {turn}")}));
        app.model.reply([
            document,
            call("chart_generator", chart),
            call("update_brief", json!({"objective": format!("Aim {turn}")})),
        ]);
        app.model.reply([text(if turn == 2 { "```mermaid\npie\n```" } else { "Done." })]);
        user.turn(thread, &format!("Question {turn}")).await;
        if turn == 2 {
            user.save(thread, "Draft 2, by hand", 2).await.ok();
        }
    }
}

fn path(id: &Value) -> String {
    format!("/threads/{}", id.as_str().unwrap())
}

async fn branch(user: &Client, thread: &str, turn_index: i32) -> String {
    path(&user.post(&format!("{thread}/branch"), json!({"turn_index": turn_index})).await.ok()["id"])
}

async fn as_of(user: &Client, thread: &str, turn_index: i32) -> Value {
    user.get(&format!("{thread}/document?turn_index={turn_index}")).await.ok()["content"].clone()
}

#[tokio::test]
async fn a_branch_has_its_turns_own_copies_and_nothing_later() {
    let (app, user, thread) = chat().await;
    three_turns(&app, &user, &thread).await;
    user.post(&format!("{thread}/branch"), json!({"turn_index": 4})).await.refused(404, "turn");
    let branch = branch(&user, &thread, 2).await;

    let shown = user.get(&branch).await.ok();
    assert_eq!([&user.document(&branch).await["content"], &shown["brief"]["objective"]], ["Draft 2, by hand", "Aim 2"]);
    let mut copies: Vec<_> = user
        .artifacts(&branch)
        .await
        .iter()
        .map(|copy| format!("{} {} v{}", copy["id"], copy["title"], copy["version"]))
        .collect();
    copies.sort();
    assert_eq!(copies, ["3 \"Chart 2\" v2", "4 \"Diagram\" v1"]);
    let [.., reply] = &shown["messages"].as_array().unwrap()[..] else { panic!() };
    assert_eq!(
        [&reply["turn_index"], &reply["steps"][1]["artifact"]["id"], &reply["artifacts"][1]["artifact_id"]],
        [2, 3, 4]
    );

    let gallery =
        async |query: &str| user.get(&format!("/artifacts?{query}")).await.ok()["artifacts"].as_array().unwrap().len();
    assert_eq!(gallery("").await, 2);
    user.tool(&branch, "edit_artifact", json!({"artifact_id": 4, "edits": [{"find": "pie", "replace": "gantt"}]}))
        .await;
    assert_eq!([gallery("").await, gallery("q=gantt").await], [3, 1]);
    assert_eq!(user.get("/artifacts/2").await.ok()["version"], 1);

    let ids = json!({"thread": thread.trim_start_matches("/threads/"), "other": shown["id"]});
    let compared = user.server_fn("compare_threads", ids).await.ok();
    assert_eq!(
        compared["artifacts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|pair| [&pair[0]["id"], &pair[1]["id"]])
            .collect::<Vec<_>>(),
        [[1, 3], [2, 4]]
    );
}

#[tokio::test]
async fn an_embed_of_a_copied_artifact_is_no_difference_between_branches() {
    let (_app, user, thread) = chat().await;
    user.artifact(&thread, "table", "Totals", json!({"columns": ["n"], "rows": [[1]]})).await;
    user.save(&thread, "![Totals](artifact:1)", 0).await.ok();
    let branch = branch(&user, &thread, 0).await;
    assert_eq!(user.document(&branch).await["content"], "![Totals](artifact:2)");
    let [thread, other] = [&thread, &branch].map(|path| path.trim_start_matches("/threads/"));
    let compared = user.server_fn("compare_threads", json!({"thread": thread, "other": other})).await.ok();
    assert_eq!(compared["difference"], json!([]));
}

#[tokio::test]
async fn a_live_number_that_reads_otherwise_in_a_branch_is_a_difference() {
    let (_app, user, thread) = chat().await;
    user.artifact(&thread, "table", "Totals", json!({"columns": ["n"], "rows": [[37]]})).await;
    user.save(&thread, "Sold [37](artifact:1?column=n)", 0).await.ok();
    let branch = branch(&user, &thread, 0).await;
    let [thread, other] = [&thread, &branch].map(|path| path.trim_start_matches("/threads/"));
    let difference = async || {
        user.server_fn("compare_threads", json!({"thread": thread, "other": other})).await.ok()["difference"].take()
    };
    assert_eq!(difference().await, json!([]));
    user.post("/artifacts/2/versions", json!({"payload": {"columns": ["n"], "rows": [[58]]}})).await.ok();
    assert_eq!(difference().await, json!([{"Same": "Sold "}, {"Removed": "37"}, {"Added": "58"}]));
}

#[tokio::test]
async fn history_before_a_fork_outlives_the_parent_and_goes_with_the_last_branch() {
    let (app, user, thread) = chat().await;
    three_turns(&app, &user, &thread).await;
    let child = branch(&user, &thread, 2).await;
    user.turn(&child, "Another way").await;
    user.save(&child, "The child's", 3).await.ok();
    let grandchild = branch(&user, &child, 1).await;
    let db = &mut app.database().await;
    let mut left = async |table: &str| -> i64 {
        sqlx::query_scalar(sqlx::AssertSqlSafe(format!("SELECT count(*) FROM {table}")))
            .fetch_one(&mut *db)
            .await
            .unwrap()
    };

    user.send(Method::DELETE, &thread, json!({})).await.ok();
    for gone in ["", "/document", "/document?turn_index=1", "/history", "/events"] {
        user.get(&format!("{thread}{gone}")).await.refused(404, "chat");
    }
    assert_eq!(
        [as_of(&user, &child, 1).await, as_of(&user, &child, 2).await, as_of(&user, &child, 3).await],
        ["Draft 1", "Draft 2, by hand", "The child's"]
    );
    assert_eq!(user.save(&child, "Draft 1\n\nStale", 1).await.ok()["content"], "The child's\n\nStale");
    let history = user.get(&format!("{child}/history")).await.ok();
    let authors: Vec<_> =
        history["turns"][2]["entries"].as_array().unwrap().iter().map(|entry| &entry["author"]).collect();
    assert_eq!(authors, ["agent", "agent", "agent", "user"]);
    assert_eq!(left("document_revisions").await, 5);

    user.send(Method::DELETE, &child, json!({})).await.ok();
    assert_eq!([as_of(&user, &grandchild, 0).await, as_of(&user, &grandchild, 1).await], ["", "Draft 1"]);
    assert_eq!(left("document_revisions").await, 1);
    user.send(Method::DELETE, &grandchild, json!({})).await.ok();
    assert_eq!([left("threads").await, left("document_revisions").await, left("turns").await], [0; 3]);
}

#[tokio::test]
async fn regenerate_in_a_branch_undoes_a_text_with_the_parents_id() {
    let (app, user, thread) = chat().await;
    user.artifact(&thread, "table", "Totals", json!({"columns": ["n"], "rows": [[37]]})).await;
    user.save(&thread, "# Report", 0).await.ok();
    let branch = branch(&user, &thread, 0).await;
    let sold = json!({"content": "We sold [37](artifact:1?column=n) roofs this year."});
    app.model.reply([call("append_to_document", sold)]);
    user.turn(&branch, "Write").await;
    user.retake(&branch, 1, None).await;
    assert_eq!(user.text(&branch).await.trim(), "# Report");
}

#[tokio::test]
async fn a_copy_is_found_by_words_that_its_original_has_lost() {
    let (_app, user, thread) = chat().await;
    let original = user.artifact(&thread, "code", "Shape", json!({"content": "circle"})).await;
    let branch = branch(&user, &thread, 0).await;
    user.post(&format!("{original}/versions"), json!({"payload": {"content": "square"}})).await.ok();
    let found = user.get("/artifacts?q=circle").await.ok();
    assert_eq!(found["artifacts"][0]["thread_id"], branch.trim_start_matches("/threads/"));
}
