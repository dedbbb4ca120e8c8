//! Tools for a model without tool calls.

use serde_json::json;

use crate::harness::{Part, chat_with, named, refuse, text, text_of};

const TEXT_MODE: [(&str, &str); 2] = [("TANDEM_TOOLS", "text"), ("TANDEM_CONTEXT_TOKENS", "4096")];
const CHART: &str = r#"{"chart_type": "bar", "title": "Fruit", "data": [{"name": "Pears", "value": 3}]}"#;

#[tokio::test]
async fn fenced_calls_run_the_same_tools_and_never_show() {
    let (app, user, thread) = chat_with(&TEXT_MODE).await;
    let reply = format!(
        "<think>```update_document\nNo\n```</think>Here:\n```chart_generator\n{CHART}\n```\n```update_document\n{}\n```",
        json!({"content": "# Café\n".repeat(20)})
    );
    app.model.reply([Part::Trickle, text(reply)]);
    let events = user.turn(&thread, "Go").await;
    assert_eq!(text_of(&events).split_whitespace().collect::<Vec<_>>(), ["Here:", "Done."]);
    assert_eq!(
        named(&events, "artifact").iter().map(|event| &event["artifact_type"]).collect::<Vec<_>>(),
        ["bar_chart"]
    );
    assert_eq!(user.document(&thread).await["content"], "# Café\n".repeat(20));

    assert!(app.model.requests().iter().all(|request| request.get("tools").is_none()));
    let (role, results) = app.model.last_messages().pop().unwrap();
    assert!(role == "user" && results.contains("Created a bar chart") && !results.contains("Pears"), "{results}");
}

#[tokio::test]
async fn the_prompt_names_every_tool_and_leaves_most_of_a_small_window_free() {
    let (app, user, thread) = chat_with(&TEXT_MODE).await;
    user.turn(&thread, "Go").await;
    let prompt = app.model.last_prompt();
    assert!(prompt.len() < 4_096, "{} bytes", prompt.len());
    let refusal = user.post(&format!("{thread}/tools/none"), json!({})).await.text;
    let names = refusal.split("The tools are ").nth(1).unwrap().split('.').next().unwrap();
    assert!(names.split(", ").all(|name| prompt.contains(name)), "{names}");
}

#[tokio::test]
async fn a_malformed_call_is_asked_for_again_under_its_schema() {
    let (app, user, thread) = chat_with(&TEXT_MODE).await;
    let malformed = || text("```chart_generator\nPears: 3\n```");
    app.model.reply([malformed()]).reply([text(CHART)]);
    assert_eq!(text_of(&user.turn(&thread, "Go").await), "Done.");
    let formats: Vec<_> = app.model.requests().iter().map(|request| request["response_format"].clone()).collect();
    assert_eq!(formats[1]["json_schema"]["schema"]["required"], json!(["chart_type", "title", "data"]));
    assert!(formats[0].is_null() && formats[2].is_null());

    app.model.reply([malformed()]).reply([refuse(400, "No response_format here")]);
    app.model.reply([text(format!("```chart_generator\n{CHART}\n```"))]);
    user.turn(&thread, "Once more").await;
    assert_eq!(user.artifacts(&thread).await.len(), 2);
}

#[tokio::test]
async fn a_fence_that_is_cut_off_is_not_run() {
    let (app, user, thread) = chat_with(&TEXT_MODE).await;
    for body in ["{\"content\": \"Half", "Half"] {
        app.model.reply([text(format!("```update_document\n{body}")), Part::Finish("length")]);
        assert_eq!(text_of(&user.turn(&thread, "Go").await), "Done.");
        assert_eq!(user.last_message(&thread).await["steps"][0]["draft"], "Half");
        assert_eq!(user.document(&thread).await["revision"], 0);
    }
}

#[tokio::test]
async fn a_bare_code_block_does_not_cut_the_document_short() {
    let (app, user, thread) = chat_with(&TEXT_MODE).await;
    let old = "# Setup\n\nRun:\n\n```\nmake\n```\n\nThen log in.\n";
    let new = old.replace("Setup", "Install");
    user.save(&thread, old, 0).await.ok();
    app.model.reply([text(format!("```update_document\n{new}```"))]);
    app.model.reply([text(json!({"content": new}).to_string())]);
    user.turn(&thread, "Rename it").await;
    assert_eq!(user.text(&thread).await, new);
}
